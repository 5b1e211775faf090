"""Query to explanation across processes, start-up times, and what idle nodes cost."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
import psutil
from std_srvs.srv import Empty
from tabulate import tabulate

from xar_ros.cli._simulation import private_namespace
from xar_ros.nodes.client import Client

NODES = ("world_model", "sim_env", "policy_executor", "user_model", "explainer")
ROUNDS = 300
IDLE_SECONDS = 5.0
EMPTY_SERVER = """
import sys, rclpy, std_srvs.srv
rclpy.init(args=sys.argv)
node = rclpy.create_node("baseline")
node.create_service(std_srvs.srv.Empty, "empty", lambda request, response: response)
rclpy.spin(node)
"""


@contextmanager
def process(code: str, *ros_args: str) -> Iterator[psutil.Process]:
    command = [sys.executable, "-c", code, "--ros-args", *ros_args]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as child:
        try:
            yield psutil.Process(child.pid)
        finally:
            child.terminate()


def milliseconds(timed: Callable[[], object], between: Callable[[], object]) -> list[str]:
    times = []
    for _ in range(ROUNDS):
        begun = time.perf_counter()
        timed()
        times.append(time.perf_counter() - begun)
        between()
        time.sleep(0.01)
    return [f"{1000 * value:.1f} ms" for value in np.percentile(times, [50, 99])]


def seconds(*arguments: str, runs: int = 3) -> str:
    times = []
    for _ in range(runs):
        begun = time.perf_counter()
        subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - begun)
    return f"{np.median(times):.2f} s"


def commands() -> list[list[str]]:
    return [
        ["Python with nothing to do", seconds("-c", "")],
        ["`xar --help`", seconds("-m", "xar_ros", "--help")],
        ["`xar demo`, cold", seconds("-m", "xar_ros", "demo", runs=1)],
        ["`xar demo`, warm", seconds("-m", "xar_ros", "demo")],
    ]


def start_nodes(stack: ExitStack) -> tuple[Client, list[psutil.Process], float]:
    """Return a client, the nodes, and the seconds until the client had the first plan."""
    namespace, folder = private_namespace(), stack.enter_context(tempfile.TemporaryDirectory())
    options = "-r", f"__ns:={namespace}", "-p", f"folder:={folder}"
    client = stack.enter_context(Client(namespace))
    begun = time.perf_counter()
    nodes = [
        stack.enter_context(process(f"import xar_ros.nodes.{name} as n; n.main()", *options))
        for name in NODES
    ]
    client.plan()
    return client, nodes, time.perf_counter() - begun


def launch(stack: ExitStack) -> float:
    """Return the seconds from `ros2 launch` until a client had the first plan."""
    namespace, folder = private_namespace(), stack.enter_context(tempfile.TemporaryDirectory())
    options = "sim_user:=false", f"namespace:={namespace}", f"folder:={folder}"
    client = stack.enter_context(Client(namespace))
    begun = time.perf_counter()
    command = ["ros2", "launch", "xar_ros", "sim.launch.py", *options]
    child = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
    stack.callback(child.send_signal, signal.SIGINT)
    client.plan()
    return time.perf_counter() - begun


def start_up() -> list[list[str]]:
    ways = {"Five processes": lambda stack: start_nodes(stack)[-1]}
    if shutil.which("ros2"):
        ways["`ros2 launch`"] = launch
    rows = []
    for label, start in ways.items():
        times = []
        for _ in range(5):
            with ExitStack() as stack:
                times.append(start(stack))
        figures = f"{np.median(times):.1f} s", f"{max(times):.1f} s"
        rows.append([f"{label} to the first plan, warm", *figures])
    return rows


def running_nodes() -> list[list[str]]:
    rng = np.random.default_rng(0)
    with ExitStack() as stack:
        client, nodes, _ = start_nodes(stack)
        steps = len(client.plan().steps)
        stack.enter_context(process(EMPTY_SERVER, "-r", f"__ns:={client.node.get_namespace()}"))
        empty = client.node.create_client(Empty, "empty")
        client.node.executor.wake()
        # DDS drops what is sent before both ends have found each other.
        if not any(empty.call(Empty.Request(), timeout_sec=0.5) for _ in range(60)):
            raise TimeoutError("the baseline's server does not answer")

        def query() -> None:
            client.query(int(rng.integers(steps)), str(rng.choice(["left", "right", "pickup"])))

        rows = [
            ["Empty service round trip", *milliseconds(lambda: empty.call(Empty.Request()), list)],
            ["Query to explanation", *milliseconds(query, client.undo)],
        ]
        before = sum(sum(node.cpu_times()[:2]) for node in nodes)
        time.sleep(IDLE_SECONDS)
        used = sum(sum(node.cpu_times()[:2]) for node in nodes) - before
        rows.append(["Five idle nodes, of one core", f"{used / IDLE_SECONDS:.1%}"])
    return rows


def main() -> None:
    os.environ["XAR_DISCOVERY_RANGE"] = os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
        rows = commands() + start_up() + running_nodes()
    print(
        tabulate(
            [[*row, ""][:3] for row in rows], ["DoorKey", "Median", "99th percentile"], "github"
        )
    )


if __name__ == "__main__":
    main()
