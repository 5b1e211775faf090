"""`xar study FILE` with many simulated participants at once, on loopback.

The baseline is a bare aiohttp server that commits each click to SQLite before it replies.
"""

import asyncio
import contextlib
import multiprocessing
import random
import socket
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import aiohttp
import numpy as np
import yaml
from aiohttp import web
from study_crowd import Crowd, Server

from benchmarks.table import Row
from xar_ros.resources import resource_path

TIMED_SECONDS = 5
TARGET_MS = 200
DOORKEY = yaml.safe_load(resource_path("study.yaml").read_text())
CLINIC = DOORKEY | {
    "world": str(resource_path("clinic.yaml")),
    "practice": {"user_world": {"staff door": "open"}},
    "scenarios": {
        "north": {"user_world": {"north door": "open"}},
        "east": {"user_world": {"east corridor": "closed", "staff door": "open"}},
        "store": {"user_world": {"store door": "open"}},
        "ward": {"robot_world": {"staff door": "open"}, "user_world": {"staff door": "closed"}},
    },
}


@contextlib.contextmanager
def serving(study: dict, participants: int) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "study.yaml")
        file.write_text(yaml.safe_dump(study | {"participants": participants}, sort_keys=False))
        with Server(file) as server:
            yield server


def waits_in_study(study: dict, participants: int, pause: float) -> list[float]:
    """Return the seconds from each click to its reply, with a mean `pause` before each."""

    async def take_part(crowd: Crowd) -> None:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(crowd.take_part(), TIMED_SECONDS)

    with serving(study, participants) as server:
        asyncio.run(take_part(crowd := Crowd(server, pause)))
    return crowd.waits


def serve_bare(listener: socket.socket, file: Path) -> None:
    database = sqlite3.connect(file, isolation_level=None)
    database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE t (c)")

    async def keep(request: web.Request) -> web.WebSocketResponse:
        await (page := web.WebSocketResponse()).prepare(request)
        async for message in page:
            database.execute("INSERT INTO t VALUES (?)", [message.data])
            await page.send_str(message.data)
        return page

    app = web.Application()
    app.router.add_get("/", keep)
    web.run_app(app, sock=listener, print=None)


def waits_at_bare_server(participants: int, pause: float) -> list[float]:
    """Return the same for the baseline."""
    waits, rng = [], random.Random(0)

    async def click(session: aiohttp.ClientSession, port: int) -> None:
        async with session.ws_connect(f"http://127.0.0.1:{port}/") as page:
            for _ in range(2 if pause else 20):
                await asyncio.sleep(pause and min(rng.expovariate(1 / pause), pause))
                began = time.perf_counter()
                await page.send_json({"move": "accept"})
                await page.receive()
                waits.append(time.perf_counter() - began)

    async def take_part(port: int) -> None:
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
            await asyncio.gather(*(click(session, port) for _ in range(participants)))

    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0), backlog=participants) as listener,
    ):
        arguments = listener, Path(folder, "clicks.sqlite")
        server = multiprocessing.get_context("fork").Process(target=serve_bare, args=arguments)
        server.start()
        try:
            asyncio.run(take_part(listener.getsockname()[1]))
        finally:
            server.kill()
    return waits


def rows() -> Iterator[Row]:
    for name, study, participants, pause in (
        ("the clinic", CLINIC, 100, 1),
        ("DoorKey", DOORKEY, 100, 0),
        ("DoorKey", DOORKEY, 1000, 2),
    ):
        ours, bare = (
            1000 * np.percentile(waits, 99)
            for waits in (
                waits_in_study(study, participants, pause),
                waits_at_bare_server(participants, pause),
            )
        )
        pace = f"a click each {pause} s" if pause else "no pause"
        what = f"Study: 99% of clicks, {name}, {participants:,} participants, {pace}"
        target = TARGET_MS if participants == 100 else None
        yield Row(what, ours, "ms", bare, "bare aiohttp and SQLite", target)
