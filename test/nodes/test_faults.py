"""Killed nodes, floods of requests and neighbours, with every node in a process of its own."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest
from rclpy.node import Node
from rclpy.time import Time

from ros_fixtures import DIALOGUE_NODES, eventually, refused
from xar_ros.msg import Result
from xar_ros.ros import qos
from xar_ros.ros.conversions import row_from_ros
from xar_ros.ros.runner import Runner
from xar_ros.srv import Ask

TOPICS = {
    "world_model": "atlas",
    "sim_env": "plan",
    "policy_executor": "plan",
    "user_model": "estimate",
    "explainer": "explanation",
}
MALFORMED = [
    {"step": 0, "action": "fly"},
    {"step": 10**9, "action": "left"},
    {"state": ["x=", "=", '"'], "action": "left"},
    {"state": ["x=" + "9" * 5000], "action": "left"},
    {"step": 0, "action": "left", "weight": -1.0},
    {"via_point": [float("inf"), 0.0]},
    {},
]


def restart(ros, client, node):
    """Kill a node, and return once its successor has made itself felt."""
    episode = client.wait("state", lambda robot: robot.state).episode
    ros.kill(node)
    killed = client.node.get_clock().now().nanoseconds
    ros.restart(node)
    client.wait(TOPICS[node], lambda m: Time.from_msg(m.header.stamp).nanoseconds > killed)
    if node == "sim_env":  # it keeps the robot's world for the executor, which is killed next
        world = client.plan().world
        client.wait("state", lambda robot: robot.episode != episode and robot.world == world)


def test_the_dialogue_outlives_each_node(ros):
    """The nodes start in reverse order, and find their own folder again."""
    ros.start_all(reversed(DIALOGUE_NODES), world="doorkey-6", step_seconds=0.0, folder="")
    client = ros.client()
    client.plan()
    plan = client.set_world({"door_y": 3})
    client.query(0, "pickup")
    check = client.next_check()
    dialogue = client.latest["estimate"].dialogue

    def ask(request_id):
        client.call("query", step=0, action="left", plan_id=check.id, request_id=request_id)

    for node in TOPICS:
        ask(node)
        restart(ros, client, node)
        ask(node)
    ros.kill("user_model")
    with ThreadPoolExecutor() as pool:
        asked_meanwhile = pool.submit(ask, "meanwhile")
        ros.restart("user_model")
        asked_meanwhile.result()

    estimate = client.finish()
    assert (estimate.dialogue, estimate.answers) == (dialogue, 2 + len(TOPICS))
    assert (estimate.robot_plan_id, estimate.plan_id) == (plan.id, check.id)
    assert row_from_ros(client.plan().world)["door_y"] == 3
    assert client.execute().steps_done == len(plan.steps)

    client.reset_dialogue()
    ros.start("sim_user")
    eventually(lambda: "reached the goal" in ros.output("sim_user"))
    assert [ros.kill(node, signal.SIGINT) for node in list(ros.processes)] == [0] * 6


def test_a_robot_restarted_in_mid_drive_waits_for_a_new_execute(ros):
    ros.start_all(world="doorkey-5", step_seconds=60.0, robot_timeout=300.0)
    client, feedback = ros.client(), []
    plan, episode = client.plan(), client.wait("state", lambda robot: robot.state).episode
    drive = client.send("execute", feedback.append)
    eventually(lambda: feedback and feedback[-1].phase == "driving")
    ros.kill("sim_env")
    ros.start("sim_env", step_seconds=0.0)
    with refused(Result.ABORTED, "restarted"):
        client.result(drive)
    client.wait("state", lambda robot: robot.episode != episode and robot.state)
    client.wait("plan", lambda shared: shared.header != plan.header)
    with refused(Result.TIMED_OUT):
        client.wait("state", lambda robot: robot.state != plan.start, timeout=1.0)
    assert client.execute().steps_done == len(plan.steps)


def test_two_robots_in_two_namespaces_keep_apart(client, ros):
    ros.start_all(world="doorkey-5", step_seconds=0.0)
    other = ros.client()
    ours, theirs = client.plan(), other.plan()
    client.query(0, "pickup")
    assert other.execute().steps_done == len(theirs.steps)
    assert other.finish().answers == 0
    assert client.observe(row_from_ros(ours.start), "left").objection_open
    assert (client.plan().id, client.latest["state"].state) == (ours.id, ours.start)
    assert ours.atlas != theirs.atlas


@pytest.mark.timeout(900)
def test_ten_thousand_queries_are_all_answered_in_level_memory(client, module_ros):
    nodes = [psutil.Process(process.pid) for process in module_ros.processes.values()]
    burst, memory = 50, []
    with ExitStack() as stack:
        callers = []
        for i in range(4):
            node = stack.enter_context(Runner()).add(Node, f"c{i}", namespace=module_ros.namespace)
            callers.append(node.create_client(Ask, "xar/query", qos_profile=qos.REQUESTS))
            node.executor.wake()
            eventually(lambda: is_answered(callers[-1]))
        for _ in range(10_000 // (burst * len(callers))):
            sent = [(i % 2, send(caller, i)) for i in range(burst) for caller in callers]
            eventually(lambda sent=sent: all(future.done() for _, future in sent))
            for bad, future in sent:
                assert future.result().result.code == (Result.INVALID if bad else Result.OK)
            memory.append([node.memory_info().rss for node in nodes])
    assert client.finish().answers == 5_000
    # What remains is the evidence itself: while one objection is open, each answer is kept.
    growth = [last - early for early, last in zip(memory[10], memory[-1], strict=True)]
    assert max(growth) < 16 * 2**20


def send(caller, i):
    good = {"step": i % 5, "action": ("left", "right", "pickup")[i % 3]}
    return caller.call_async(Ask.Request(**(MALFORMED[i % len(MALFORMED)] if i % 2 else good)))


def is_answered(caller):
    """DDS drops what is sent before both ends have found each other."""
    future, answered = caller.call_async(Ask.Request()), threading.Event()
    future.add_done_callback(lambda _: answered.set())
    return answered.wait(0.5)
