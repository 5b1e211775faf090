"""What stops the robot: an objection, a sender that is gone, and a fault."""

import asyncio
import contextlib
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import pytest
from action_msgs.msg import GoalStatusArray
from moody_method import with_moods
from page_messages import followed

from page_fixtures import addresses
from ros_fixtures import DIALOGUE_NODES, eventually, refused, under_way
from xar_ros.msg import Result, RobotState
from xar_ros.nodes.robot import RobotNode
from xar_ros.ros import qos
from xar_ros.ros.base import XarNode
from xar_ros.ros.conversions import row_from_ros
from xar_ros.ros.presence import Presence
from xar_ros.ros.runner import Runner

OUR_CLIENT = """
import sys
from xar_ros.nodes.client import Client
Client(sys.argv[1]).execute()
"""
STOCK_CLIENT = """
import signal, sys, time, rclpy
from rclpy.action import ActionClient
from xar_ros.action import Execute
rclpy.init()
node = rclpy.create_node("stock", namespace=sys.argv[1])
client = ActionClient(node, Execute, "xar/execute")
client.wait_for_server()
if sys.argv[2] == "send":
    client.send_goal_async(Execute.Goal())
signal.signal(signal.SIGTERM, lambda *_: sys.exit(rclpy.shutdown()))
print("ready", flush=True)
while True:
    time.sleep(0.1)
"""


class Watched:
    """The nodes, with a robot that takes a minute for a step and so never arrives."""

    def __init__(self, ros):
        self.ros, self.client = ros, ros.client()
        others = [node for node in DIALOGUE_NODES if node != "user_model"]
        ros.start_all(others, world="doorkey-5", step_seconds=60.0)
        ros.start("user_model", **with_moods(ros.folder))
        self.says = ros.diagnostics(self.client)
        self._status = {
            name: ros.listen(
                self.client, GoalStatusArray, f"xar/{name}/_action/status", qos.LATCHED
            )
            for name in ("act", "execute")
        }
        self.start = row_from_ros(self.client.plan().start)

    def running(self, action):
        return under_way(self._status[action])

    def last_act(self):
        goals = [goal for message in self._status["act"][-1:] for goal in message.status_list]
        return [bytes(goal.goal_info.goal_id.uuid) for goal in goals[-1:]]

    def set_off(self):
        drive = self.client.send("execute")
        eventually(lambda: self.running("act"))
        return drive

    def has_stopped(self):
        eventually(lambda: not self.running("act"), 30)

    def sender(self, name, code, order="send"):
        self.ros.spawn(name, [sys.executable, "-c", code, self.ros.namespace, order])

    @contextlib.contextmanager
    def mood(self, name):
        (self.ros.folder / "at work").unlink(missing_ok=True)
        (self.ros.folder / name).touch()
        try:
            yield
        finally:
            (self.ros.folder / name).unlink()

    def at_work(self):
        eventually((self.ros.folder / "at work").exists)


@pytest.fixture(scope="module")
def nodes(module_ros):
    return Watched(module_ros)


@pytest.fixture
def robot(nodes):
    """A new episode ends any drive."""
    episode = nodes.client.latest["state"].episode
    nodes.client.reset_dialogue()
    nodes.client.wait("state", lambda state: state.episode != episode)
    eventually(lambda: not nodes.running("execute") and not nodes.running("act"))
    return nodes


def test_an_objection_stops_the_robot_while_the_estimator_is_still_on_an_earlier_answer(robot):
    client, drive = robot.client, robot.set_off()
    with ThreadPoolExecutor() as pool:
        with robot.mood("busy"):
            seen = pool.submit(client.observe, robot.start, "left")
            robot.at_work()
            assert robot.running("act")
            asked = pool.submit(client.query, 0, "pickup")
            robot.has_stopped()
            assert not seen.done()
            act = robot.last_act()
        asked.result()
    client.observe(robot.start, "left")
    assert robot.last_act() == act
    assert client.finish().answers == 3
    eventually(lambda: robot.running("act"))
    assert drive.outcome is None


def test_a_refused_objection_lets_the_robot_go_on(robot):
    drive = robot.set_off()
    with refused(Result.INVALID):
        robot.client.query(0, "fly")
    time.sleep(0.5)
    eventually(lambda: robot.running("act"))
    assert drive.outcome is None


def test_an_objection_on_the_page_does_not_wait_for_an_earlier_click(robot):
    robot.ros.start("user_interface", port=0)
    address = addresses(lambda: robot.ros.output("user_interface"))[0]
    drive = robot.set_off()

    async def click():
        async with (
            asyncio.timeout(60),
            aiohttp.ClientSession() as session,
            session.ws_connect(f"{address}socket", origin=address.rstrip("/")) as page,
        ):
            view = {}
            while view.get("phase") != "driving":
                view = followed(view, await page.receive_json())
            with robot.mood("busy"):
                await page.send_json({"move": "go", "turn": view["turn"]})
                await asyncio.to_thread(robot.at_work)
                await page.send_json({"move": "object", "turn": view["turn"], "action": "left"})
                await asyncio.to_thread(eventually, lambda: drive.outcome, 8)

    asyncio.run(click())
    assert drive.outcome.result.code == Result.CANCELED
    assert robot.ros.kill("user_interface", signal.SIGINT) == 0


def test_a_busy_node_is_not_missed_and_the_robot_waits_for_a_dead_one(robot):
    with Runner() as runner, ThreadPoolExecutor() as pool:
        node, gone = runner.add(XarNode, "watcher", namespace=robot.ros.namespace), []
        made = node.executor.create_task(Presence, node, lambda: None, gone.append)
        eventually(lambda: made.done() and not made.result().missing)
        drive = robot.set_off()
        with robot.mood("busy"):
            pool.submit(robot.client.observe, robot.start, "left")
            robot.at_work()
            time.sleep(6)
        assert not gone
        assert robot.running("act")
        robot.client.finish()
        robot.ros.kill("user_model")
        eventually(lambda: made.result().missing == ["user_model"], 15)
    robot.has_stopped()
    robot.ros.restart("user_model")
    eventually(lambda: robot.running("act"))
    assert drive.outcome is None


def test_an_executor_that_was_frozen_until_dds_gave_it_up_is_heard_again(robot):
    client, executor = robot.client, robot.ros.processes["policy_executor"]
    drive = robot.set_off()
    time.sleep(1.5)  # Fast DDS recovers only if the others have acknowledged all its endpoints
    executor.send_signal(signal.SIGSTOP)
    try:
        robot.has_stopped()
        eventually(lambda: not client.node.count_publishers("xar/plan"))
        time.sleep(0.5)  # until the other nodes have given it up too
    finally:
        executor.send_signal(signal.SIGCONT)
    with refused(Result.LOST):
        client.result(drive)
    assert client.reset_dialogue().robot_plan_id == client.plan().id


@pytest.mark.parametrize("mood", ["broken", "sulking"])
def test_a_fault_in_the_estimator_shows_and_ends_the_drive(robot, mood):
    client, drive = robot.client, robot.set_off()
    with robot.mood(mood):
        with refused(Result.FAILED, "a bug"):
            client.call("query", step=0, action="pickup", request_id="once")
        with refused(Result.FAILED, "user_model has failed.*a bug"):
            client.result(drive)
        robot.says("user_model", "a bug")
        robot.has_stopped()
        act, feedback = robot.last_act(), []
        client.send("execute", feedback.append)
        assert eventually(lambda: feedback)[0].phase == "waiting"
    revision = client.call("query", step=0, action="pickup", request_id="once").revision
    estimate = client.wait("estimate", lambda estimate: estimate.revision >= revision)
    assert (estimate.answers, estimate.objection_open, robot.last_act()) == (1, True, act)
    robot.says("user_model", "ready")
    robot.ros.forget_output("user_model")


def test_a_fault_in_the_executor_shows_ends_the_drive_and_stops_the_robot(robot):
    client, drive = robot.client, robot.set_off()
    states = client.node.create_publisher(RobotState, "xar/state", qos.LATCHED)
    states.publish(RobotState(state=["no entry"]))
    with refused(Result.FAILED, "name=value"):
        client.result(drive)
    client.node.destroy_publisher(states)
    robot.has_stopped()
    robot.says("policy_executor", "name=value")
    robot.set_off()
    robot.says("policy_executor", "ready")


def test_a_fault_in_a_robots_timer_shows_ends_its_goal_and_stops_it(ros):
    class Wobbly(RobotNode):
        moving = False

        def on_act(self, goal):
            self.moving = True
            self.every(0.01, lambda: 1 / (not self.moving))

        def on_cancel(self):
            self.moving = False
            self.finish_act(Result.CANCELED, "", 0)

    client = ros.client()
    says = ros.diagnostics(client)
    with Runner() as runner:
        wobbly = runner.add(Wobbly, "wobbly", namespace=ros.namespace)
        with refused(Result.FAILED, "ZeroDivisionError"):
            client.result(client.send("act"))
        assert not wobbly.moving
        says("wobbly", "ZeroDivisionError")


def test_a_stock_clients_goal_outlasts_a_bystander_and_not_its_sender(robot):
    client = robot.client
    client.query(0, "pickup")
    robot.sender("bystander", STOCK_CLIENT, "idle")
    eventually(lambda: "ready" in robot.ros.output("bystander"))
    robot.sender("stock", STOCK_CLIENT)
    eventually(lambda: robot.running("execute"))
    robot.ros.kill("bystander", signal.SIGTERM)
    client.finish()
    eventually(lambda: robot.running("act"))

    client.query(0, "pickup")
    robot.has_stopped()
    act = robot.last_act()
    robot.ros.kill("stock")
    client.finish()
    eventually(lambda: not robot.running("execute"))
    assert robot.last_act() == act


@pytest.mark.parametrize("waiting", [True, False], ids=["waiting", "driving"])
def test_the_goal_of_a_killed_client_ends(robot, waiting):
    """This comes last: DDS remembers a killed client for 20 s, and its silence casts doubt."""
    if waiting:
        robot.client.query(0, "pickup")
    robot.sender("sender", OUR_CLIENT)
    eventually(lambda: robot.running("execute" if waiting else "act"))
    act = robot.last_act()
    robot.ros.kill("sender")
    robot.client.finish()
    eventually(lambda: not robot.running("execute"), 15)
    robot.has_stopped()
    assert robot.last_act() == act
