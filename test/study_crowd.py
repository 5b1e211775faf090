"""`xar study FILE` in a process of its own, and simulated participants on its WebSockets.

What the participants were told is saved is checked against the database by plain SQL.
"""

import asyncio
import contextlib
import csv
import json
import multiprocessing
import os
import random
import resource
import socket
import sqlite3
import time

import aiohttp
from page_messages import followed

from xar_ros.study.design import Study
from xar_ros.study.simulated import SimulatedParticipant

PATIENCE_SECONDS = 120
_ANSWERS = ("accept", "query", "query_via", "tell")
_PROCESSES = multiprocessing.get_context("forkserver")  # so that a restart imports nothing again
_PROCESSES.set_forkserver_preload(["study_crowd", "xar_ros.study.online", "xar_ros.cli.main"])


def _serve(arguments, environment):
    from xar_ros.cli.main import main

    os.environ.update(environment)
    multiprocessing.set_start_method("fork", force=True)  # or each kill leaks a semaphore
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
    raise SystemExit(main(arguments))


class Server:
    """Serves a study file on one port of 127.0.0.1, however often it is killed."""

    def __init__(self, file):
        self.file, self.folder = file, file.with_name(f"{file.stem}-results")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def __enter__(self):
        self.start()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (self.folder / "links.csv").exists():
            assert self.process.is_alive()
            assert time.monotonic() < deadline
            time.sleep(0.02)
        with (self.folder / "links.csv").open() as file:
            self.links = {row["participant"]: row["link"] for row in csv.DictReader(file)}
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        arguments = ["study", str(self.file), "--port", str(self.port)]
        self.process = _PROCESSES.Process(target=_serve, args=(arguments, dict(os.environ)))
        self.process.start()

    def kill(self):
        self.process.kill()
        self.process.join()

    def take_room(self):
        """Let the server's files grow only a little further, so that a write fails half-way."""
        self._limit_files((self.folder / "study.sqlite-wal").stat().st_size + 10_000)

    def give_room(self):
        self._limit_files(resource.RLIM_INFINITY)

    def _limit_files(self, size):
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def kept(self, name):
        """Return a participant's answers and ratings as the database has them, each in order."""
        with contextlib.closing(sqlite3.connect(self.folder / "study.sqlite")) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            events = database.execute(
                "SELECT event FROM events JOIN attempts ON attempt = id WHERE participant = ? "
                "ORDER BY trial, attempts.number, events.number",
                [name],
            )
            events = [json.loads(event) for (event,) in events]
            replies = database.execute(
                "SELECT reply FROM replies WHERE participant = ? AND question NOT LIKE 'route%' "
                "ORDER BY rowid",
                [name],
            )
            return (
                [_gist(e, "place") for e in events if e.get("event") in _ANSWERS],
                [json.loads(reply) for (reply,) in replies],
            )


def _gist(answer, place):
    return answer.get("action") or answer.get(place) or answer.get("value") or "yes"


class Crowd:
    """All listed participants of a study at once.

    Someone who gets no reply, or is told that nothing was saved, sends the same command again.

    Attributes:
        sent: each participant's commands that were acknowledged.
        waits: the seconds from each command to its reply.
        unsaved: how often a command was refused for lack of room.
        repeated: how many commands were sent again, and had been carried out already.
    """

    def __init__(self, server, pause=0.0):
        """`pause` is the mean of the seconds that they think before a click."""
        self._server, self._pause = server, pause
        self._study = Study.read(server.file)
        self._atlas = self._study.atlas()
        self.sent = {name: [] for name in server.links}
        self.waits, self.unsaved, self.repeated = [], 0, 0

    async def take_part(self):
        connector = aiohttp.TCPConnector(limit=0)
        async with (
            asyncio.timeout(PATIENCE_SECONDS * 5),
            aiohttp.ClientSession(connector=connector) as session,
        ):
            await asyncio.gather(*(self._one(session, *each) for each in enumerate(self.sent)))

    async def until(self, clicks):
        """Wait until so many commands have been answered."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while len(self.waits) < clicks:  # noqa: ASYNC110
                await asyncio.sleep(0.002)

    def mismatches(self):
        """Name the participants whose records are not exactly what was acknowledged to them."""
        return [name for name in self.sent if self._server.kept(name) != self._acknowledged(name)]

    def _acknowledged(self, name):
        commands = json.loads(json.dumps(self.sent[name]))
        answers = [_gist(c, "via") for c in commands if c["move"] in ("accept", "object", "tell")]
        replies = []
        for command in commands:
            replies += command.get("replies", {}).values()
            if command["move"] == "draw":
                replies.append([command["line"][0], *command["line"]])
        return answers, replies

    async def _one(self, session, seed, name):
        participant, rng = SimulatedParticipant(self._study, self._atlas, seed), random.Random(seed)
        command = None
        while True:
            with contextlib.suppress(aiohttp.ClientError, ConnectionError):
                async with session.ws_connect(f"{self._server.links[name]}socket") as page:
                    view, again = await _next(page, "view", {}), command is not None
                    while command := command or participant.command(view["view"], {}):
                        await asyncio.sleep(self._pause and rng.expovariate(1 / self._pause))
                        if await self._click(page, view, command, again):
                            self.sent[name].append(command)
                            command, again = None, False
                    return
            await asyncio.sleep(0.05)

    async def _click(self, page, seen, command, again):
        """Say whether a command has been carried out."""
        began = time.perf_counter()
        await page.send_json(command)
        error = (await _next(page, "reply", seen))["reply"]["error"]
        if "could not be saved" in error:
            self.unsaved += 1
            await asyncio.sleep(0.05)
            return False
        assert not error or (again and "moved on" in error), error
        self.repeated += bool(error)
        self.waits.append(time.perf_counter() - began)
        return True


async def _next(page, key, seen):
    """Add messages to `seen` until one has a key."""
    async for message in page:
        news = json.loads(message.data) if isinstance(message.data, str) else {}
        seen |= news | {"view": followed(seen.get("view", {}), news)}
        if key in news:
            return seen
    raise ConnectionError


async def with_kills(server, crowd, kills, apart):
    """Kill the server at random moments, up to `apart` clicks from each other, and restart it."""
    rng, running = random.Random(0), asyncio.create_task(crowd.take_part())
    for _ in range(kills):
        await crowd.until(len(crowd.waits) + rng.randint(1, apart))
        await asyncio.sleep(rng.uniform(0, 0.02))
        assert not running.done(), "the study ended before the last kill"
        server.kill()
        server.start()
    await running


async def with_full_disk(crowd, fill, free):
    """Call `fill` in mid-study, and `free` once everyone has had to try again."""
    running = asyncio.create_task(crowd.take_part())
    await crowd.until(2 * len(crowd.sent))
    fill()
    async with asyncio.timeout(PATIENCE_SECONDS):
        while crowd.unsaved < 3 * len(crowd.sent) and not running.done():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    free()
    await running
