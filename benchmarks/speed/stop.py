"""How soon after an objection the robot is told to stop, with a free and a busy estimator."""

import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, redirect_stdout
from pathlib import Path

import numpy as np
from action_msgs.msg import GoalStatus, GoalStatusArray
from building_files import write_building
from moody_method import with_moods
from tabulate import tabulate

from ros_fixtures import Graph, eventually
from xar_ros.resources import resource_path
from xar_ros.ros import qos
from xar_ros.ros.conversions import row_from_ros

ROUNDS = 20
BUSY_SECONDS = 1.0


def hall(folder: Path, side: int = 150, doors: str = "aBcDeFgHiJkL") -> Path:
    """Write a square hall of `side` metres, which a wall with doors cuts in two."""
    rows = [["#" if x == side // 2 else "." for x in range(side)] for _ in range(side)]
    for number, door in enumerate(doors, start=1):
        rows[number * side // (len(doors) + 1)][side // 2] = door
    rows[side // 2][2], rows[side // 2][-3] = "<", ">"
    return write_building(folder, "\n".join(map("".join, rows)))


def stopping_times(ros: Graph, world: Path, *, busy: bool) -> list[float]:
    """Return the seconds from each request until the robot has reported the cancellation."""
    nodes = "world_model", "sim_env", "policy_executor", "explainer"
    ros.start_all(nodes, world=str(world), embedding="spectral", step_seconds=60.0)
    ros.start("user_model", **(with_moods(ros.folder) if busy else {}))
    client, statuses, times = ros.client(300), [], []

    def note(message: GoalStatusArray) -> None:
        driving = any(goal.status == GoalStatus.STATUS_EXECUTING for goal in message.status_list)
        statuses.append((time.perf_counter(), driving))

    client.node.create_subscription(GoalStatusArray, "xar/act/_action/status", note, qos.LATCHED)
    start, flag = row_from_ros(client.plan().start), ros.folder / "busy"
    client.send("execute")
    with ThreadPoolExecutor() as pool:
        for _ in range(ROUNDS):
            eventually(lambda: statuses and statuses[-1][1])
            if busy:
                flag.touch()
                pool.submit(client.observe, start, "north")
            time.sleep(0.3)
            statuses.clear()
            begun = time.perf_counter()
            asked = pool.submit(client.call, "query", step=0, action="west")
            time.sleep(BUSY_SECONDS * busy)
            flag.unlink(missing_ok=True)
            times.append(eventually(lambda: statuses)[0][0] - begun)
            asked.result()
            client.undo()
    return times


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", XDG_STATE_HOME=scratch)
        os.environ["XDG_CACHE_HOME"] = scratch
        clinic = resource_path("clinic.yaml")
        for label, world, busy in (
            ("The clinic", clinic, False),
            ("The clinic, estimator busy for 1 s", clinic, True),
            ("A hall of 90,000 cells", hall(Path(scratch)), False),
        ):
            folder = Path(tempfile.mkdtemp(dir=scratch))
            with redirect_stdout(sys.stderr), closing(Graph(folder)) as ros:
                times = stopping_times(ros, world, busy=busy)
            rows.append([label, *(f"{1000 * t:.0f} ms" for t in (np.median(times), max(times)))])
    print(tabulate(rows, ["Objection to stop", "Median", f"Worst of {ROUNDS}"], tablefmt="github"))


if __name__ == "__main__":
    main()
