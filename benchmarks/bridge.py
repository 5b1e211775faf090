"""How soon `robot_bridge`, with its default limits, asks Nav2 to stop."""

import os
import signal
import sys
import tempfile
import time
from contextlib import closing, redirect_stdout
from pathlib import Path

import numpy as np
from std_srvs.srv import Empty
from tabulate import tabulate

sys.path.append(str(Path(__file__).parents[1] / "test"))

from nav2_robot import Robot

from ros_fixtures import Graph, eventually

ROUNDS = 5
CAUSES = {
    "`execute` is canceled": lambda robot, call: robot.client.cancel(call),
    "an objection": lambda robot, _: robot.client.query_via("north door"),
    "the executor freezes": lambda robot, _: signal_executor(robot, signal.SIGSTOP),
    "the odometry stops": lambda robot, _: robot.nav2.order(odometry=False),
    "AMCL stops, at 0.5 m/s": lambda robot, _: robot.nav2.order(amcl=False, speed=0.5),
    "Ctrl-C": lambda robot, _: robot.ros.kill("robot_bridge", signal.SIGINT),
    "the bridge is killed and restarted": lambda robot, _: restart_bridge(robot),
}


def signal_executor(robot: Robot, number: int) -> None:
    robot.ros.processes["policy_executor"].send_signal(number)


def restart_bridge(robot: Robot) -> None:
    robot.ros.kill("robot_bridge")
    robot.use_bridge()


def to_cancel(robot: Robot, cause: str) -> float:
    """Return the seconds from a cause until the stand-in has a cancel request."""
    robot.use_bridge()
    robot.reset()
    call = robot.set_out()
    time.sleep(np.random.default_rng().uniform(0.1, 0.3))  # anywhere between two heartbeats
    begun = time.monotonic()
    CAUSES[cause](robot, call)
    seconds = eventually(lambda: robot.nav2["cancels"])[0]["at"] - begun
    signal_executor(robot, signal.SIGCONT)
    robot.client.cancel(call)
    eventually(lambda: call.outcome)
    robot.client.finish()
    return seconds


def round_trips(robot: Robot) -> list[float]:
    client = robot.client.node.create_client(Empty, "request_nomotion_update")
    robot.client.node.executor.wake()
    eventually(lambda: client.call(Empty.Request(), timeout_sec=0.5))
    times = []
    for _ in range(ROUNDS):
        begun = time.monotonic()
        client.call(Empty.Request())
        times.append(time.monotonic() - begun)
    return times


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", XDG_STATE_HOME=folder)
        with redirect_stdout(sys.stderr), closing(Graph(Path(folder))) as ros:
            robot = Robot(ros)
            times = {cause: [to_cancel(robot, cause) for _ in range(ROUNDS)] for cause in CAUSES}
            times["baseline: an empty service call"] = round_trips(robot)
    rows = [
        [cause, *(f"{1000 * value:.0f} ms" for value in (np.median(values), max(values)))]
        for cause, values in times.items()
    ]
    print(tabulate(rows, ["Cause", "Median", f"Worst of {ROUNDS}"], tablefmt="github"))


if __name__ == "__main__":
    main()
