"""`xar study FILE` with 100 simulated participants at once, on loopback.

It times their clicks on DoorKey and on the clinic. Then it kills the server at 50 random moments,
and lets its files grow no further, and each time compares the records with what was acknowledged.
"""

import asyncio
import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import yaml
from study_crowd import Crowd, Server, with_full_disk, with_kills

from xar_ros.resources import resource_path

PARTICIPANTS = 100
PAUSE_SECONDS = 1.0
TIMED_SECONDS = 10
KILLS = 50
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


async def for_a_while(crowd: Crowd) -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(crowd.take_part(), TIMED_SECONDS)


def processor_seconds(server: Server) -> float:
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def time_clicks(name: str, study: dict, pause: float) -> None:
    with serving(study, PARTICIPANTS) as server:
        crowd, before = Crowd(server, pause), processor_seconds(server)
        asyncio.run(for_a_while(crowd))
        work = 1000 * (processor_seconds(server) - before) / len(crowd.waits)
    median, most, longest = 1000 * np.percentile(crowd.waits, [50, 99, 100])
    pace = f"a click each {pause:g} s" if pause else "no pause"
    print(
        f"{name}, {PARTICIPANTS} participants, {pace}: {len(crowd.waits)} clicks, "
        f"median {median:.0f} ms, 99% in {most:.0f} ms, longest {longest:.0f} ms; "
        f"the server's processor time is {work:.1f} ms a click"
    )


def verdict(crowd: Crowd) -> str:
    return (
        f"{len(crowd.waits)} clicks, {crowd.repeated} repeated and {crowd.unsaved} refused; "
        f"participants with an answer lost or doubled: {len(crowd.mismatches())}"
    )


def main() -> None:
    time_clicks("DoorKey", DOORKEY, PAUSE_SECONDS)
    time_clicks("clinic", CLINIC, PAUSE_SECONDS)
    time_clicks("DoorKey", DOORKEY, 0)
    with serving(DOORKEY, 50) as server:
        asyncio.run(with_kills(server, crowd := Crowd(server), KILLS, apart=10))
        print(f"{KILLS} kills: {verdict(crowd)}")
    with serving(DOORKEY, 20) as server:
        asyncio.run(with_full_disk(crowd := Crowd(server), server.take_room, server.give_room))
        print(f"no room: {verdict(crowd)}")


if __name__ == "__main__":
    main()
