"""The nodes as separate processes: query to explanation, stopping, start-up and idling."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, redirect_stdout, suppress
from functools import partial
from io import StringIO
from pathlib import Path

import numpy as np
from action_msgs.msg import GoalStatus, GoalStatusArray
from generated_floors import office_floor
from moody_method import with_moods

from benchmarks.table import Row
from benchmarks.timing import median_ms, seconds
from ros_fixtures import DIALOGUE_NODES, Graph, eventually
from xar_ros import XarError
from xar_ros.nodes.client import Client
from xar_ros.resources import resource_path
from xar_ros.ros import qos
from xar_ros.ros.conversions import row_from_ros

SEED = 0
PAUSE_SECONDS = 0.01
IDLE_SECONDS = 4.0
BUSY_SECONDS = 0.3
EMPTY = "an empty service round trip"
BARE_SERVER = """
import sys, rclpy, std_srvs.srv
rclpy.init(args=sys.argv)
node = rclpy.create_node("bare_server")
node.create_service(std_srvs.srv.Empty, "empty", lambda request, response: response)
rclpy.spin(node)
"""
BARE_CLIENT = f"""
import statistics, sys, threading, time, rclpy, std_srvs.srv
rclpy.init(args=sys.argv)
node = rclpy.create_node("bare_client")
client, times = node.create_client(std_srvs.srv.Empty, "empty"), []
threading.Thread(target=rclpy.spin, args=[node], daemon=True).start()
while not client.call(std_srvs.srv.Empty.Request(), timeout_sec=0.2):
    pass
for _ in range(200):
    time.sleep({PAUSE_SECONDS})
    began = time.perf_counter()
    client.call(std_srvs.srv.Empty.Request())
    times.append(time.perf_counter() - began)
print(1000 * statistics.median(times), flush=True)
time.sleep(600)
"""


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CACHE_HOME=scratch, XDG_STATE_HOME=scratch)
        os.environ["XAR_DISCOVERY_RANGE"] = "LOCALHOST"
        os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
        round_trip, bare_idle = bare_nodes()
        yield from doorkey(round_trip, bare_idle)
        yield floor(office_floor(Path(scratch), doors=200, seed=SEED), round_trip)
        yield stopping(round_trip)
        yield from start_up()


@contextmanager
def graph() -> Iterator[Graph]:
    with (
        tempfile.TemporaryDirectory() as folder,
        redirect_stdout(StringIO()),
        closing(Graph(Path(folder))) as ros,
    ):
        yield ros


def bare_nodes() -> tuple[float, float]:
    """Return plain rclpy's milliseconds for an empty round trip, and an idle server's load."""
    with graph() as ros:
        options = "--ros-args", "-r", f"__ns:={ros.namespace}"
        server = ros.spawn("server", [sys.executable, "-c", BARE_SERVER, *options])
        ros.spawn("client", [sys.executable, "-c", BARE_CLIENT, *options])
        round_trip = float(eventually(lambda: ros.output("client")))
        idle = load([server])
        ros.kill("client")
        ros.kill("server")
    return round_trip, idle


def load(processes: list[subprocess.Popen]) -> float:
    """Return the percentage of one core that some processes use together."""

    def used() -> float:
        threads = (Path(f"/proc/{each.pid}/task").glob("*/schedstat") for each in processes)
        return sum(int(file.read_text().split()[0]) for files in threads for file in files) / 1e9

    before = used()
    time.sleep(IDLE_SECONDS)
    return 100 * (used() - before) / IDLE_SECONDS


def query_times(client: Client, queries: list[Callable[[], object]]) -> list[float]:
    """Return the seconds until the explanation of each query that is not refused."""
    times = []
    for query in queries:
        with suppress(XarError):
            times.append(seconds(query))
            client.undo()
        time.sleep(PAUSE_SECONDS)
    return times


def doorkey(round_trip: float, bare_idle: float) -> list[Row]:
    rng = np.random.default_rng(SEED)
    with graph() as ros:
        client = ros.client()
        ros.start_all()
        steps = rng.integers(len(client.plan().steps), size=300)
        actions = rng.choice(["left", "right", "pickup"], size=300)
        queries = [partial(client.query, *asked) for asked in zip(steps, actions, strict=True)]
        median = median_ms(query_times(client, queries))
        idle = load(list(ros.processes.values()))
    what = "ROS: query to published explanation, DoorKey"
    return [
        Row(what, median, "ms", round_trip, EMPTY, 3 * round_trip),
        Row("ROS: five idle nodes", idle, "% of a core", 5 * bare_idle, "five bare nodes", 3),
    ]


def floor(building: Path, round_trip: float) -> Row:
    with graph() as ros:
        client = ros.client()
        ros.start_all(world=str(building))
        doors = list(row_from_ros(client.plan().world))
        asked = np.random.default_rng(SEED).choice(doors, 100, replace=False)
        times = query_times(client, [partial(client.query_via, door) for door in asked])
    what = "ROS: query to published explanation, 200 doors"
    return Row(what, median_ms(times), "ms", round_trip, EMPTY, 25)


def stopping(round_trip: float) -> Row:
    """Time from an objection until the robot reports that it stops, while the estimator is busy."""
    statuses, times = [], []

    def note(message: GoalStatusArray) -> None:
        driving = any(goal.status == GoalStatus.STATUS_EXECUTING for goal in message.status_list)
        statuses.append((time.perf_counter(), driving))

    with graph() as ros, ThreadPoolExecutor() as pool:
        client, busy = ros.client(), ros.folder / "busy"
        others = [node for node in DIALOGUE_NODES if node != "user_model"]
        clinic = str(resource_path("clinic.yaml"))
        ros.start_all(others, world=clinic, embedding="spectral", step_seconds=60.0)
        ros.start("user_model", **with_moods(ros.folder))
        topic = "xar/act/_action/status"
        client.node.create_subscription(GoalStatusArray, topic, note, qos.LATCHED)
        start = row_from_ros(client.plan().start)
        client.send("execute")
        for _ in range(12):
            eventually(lambda: statuses and statuses[-1][1])
            busy.touch()
            pool.submit(client.observe, start, "north")
            time.sleep(BUSY_SECONDS)
            statuses.clear()
            began = time.perf_counter()
            asked = pool.submit(client.call, "query", step=0, action="west")
            times.append(eventually(lambda: statuses)[0][0] - began)
            busy.unlink()
            asked.result()
            client.undo()
    what = "ROS: objection to stop, with a busy estimator"
    return Row(what, median_ms(times), "ms", round_trip, EMPTY, 50)


def start_up() -> Iterator[Row]:
    """Time until a client that was already waiting has the first plan, with the atlas cached."""
    ways: dict[str, Callable[[Graph], object]] = {"five processes": Graph.start_all}
    if shutil.which("ros2"):
        ways["`ros2 launch`"] = lambda ros: ros.launch(
            "all", "sim.launch.py", sim_user="false", namespace=ros.namespace, folder=ros.folder
        )
    imports = min(seconds(import_five_times) for _ in range(2))
    for label, start in ways.items():
        times = []
        for _ in range(3):
            with graph() as ros:
                client = ros.client()
                times.append(seconds(partial(start, ros), client.plan))
        baseline = "five processes that import rclpy and SciPy"
        yield Row(f"ROS: {label} to the first plan", np.median(times), "s", imports, baseline, 3)


def import_five_times() -> None:
    command = [sys.executable, "-c", "import rclpy.node, scipy.sparse.csgraph"]
    for process in [subprocess.Popen(command) for _ in range(5)]:
        process.wait()
