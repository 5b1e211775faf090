"""All nodes of a simulation in one process, for machines without `ros2 launch`."""

import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from xar_ros.errors import XarError
from xar_ros.nodes.explainer import Explainer
from xar_ros.nodes.policy_executor import PolicyExecutor
from xar_ros.nodes.sim_env import SimEnv
from xar_ros.nodes.sim_user import SimUser
from xar_ros.nodes.user_model import UserModel
from xar_ros.nodes.world_model import WorldModel
from xar_ros.ros.base import XarNode
from xar_ros.ros.runner import Runner
from xar_ros.signals import wait_for_signal

_WATCH_SECONDS = 0.02
_PATIENCE_SECONDS = 2.0


@contextmanager
def simulation(namespace: str, settings: dict[str, Any]) -> Iterator[Runner]:
    """Run a simulated robot. Each node takes the `settings` that are parameters of its own."""
    args = ["--ros-args", "--log-level", "fatal", "-r", f"__ns:={namespace}"]
    with Runner(args, own_process=True) as runner:
        for node in (WorldModel, SimEnv, PolicyExecutor, UserModel, Explainer):
            runner.add(node, settings=settings)
        yield runner


def watch(runner: Runner, done: Callable[[], bool]) -> None:
    """Wait until `done`, and raise the first problem that a node reports."""
    while not done():
        if runner.fault:
            raise runner.fault
        for node in runner.nodes:
            if isinstance(node, XarNode) and (node.problem or node.fault):
                raise XarError(node.problem or node.fault)
        time.sleep(_WATCH_SECONDS)


def private_namespace() -> str:
    """Return a fresh namespace, so that a demo never commands a robot that is running."""
    return f"/xar_demo_{uuid.uuid4().hex[:8]}"


def play(settings: dict[str, Any], say: Callable[[str], None]) -> dict[str, Any]:
    """Run one dialogue with a simulated user, until the robot is at the goal; return a summary."""
    with simulation(private_namespace(), settings) as runner:
        user = runner.add(SimUser, say, settings=settings)
        soon = time.monotonic() + _PATIENCE_SECONDS
        watch(runner, lambda: not user.waiting_for() or time.monotonic() > soon)
        if any(isinstance(node, WorldModel) and node.waiting_for() for node in runner.nodes):
            say("Learning the atlas; the next run will find it in the cache.\n")
        watch(runner, user.done.is_set)
        return user.summary


def serve(settings: dict[str, Any]) -> None:
    """Serve the web page of a simulated robot, until Ctrl-C."""
    from xar_ros.nodes.user_interface import UserInterface

    with simulation(private_namespace(), settings) as runner:
        page = runner.add(UserInterface, settings=settings)
        watch(runner, lambda: not page.waiting_for())
        print(f"Logs go to {settings['folder']}\nPress Ctrl-C to end.", flush=True)
        wait_for_signal()
