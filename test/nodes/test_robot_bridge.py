"""The bridge and the other nodes, as processes, against one that stands in for Nav2."""

import math
import signal
import time
from itertools import pairwise

import pytest
from action_msgs.msg import GoalStatus
from nav2_robot import Robot, point
from nav2_stand_in import RECEPTION
from rclpy.action import ActionClient
from scipy.spatial import KDTree

from ros_fixtures import eventually, refused
from xar_ros import XarError
from xar_ros.action import Act
from xar_ros.msg import Result

ELSEWHERE, PHARMACY = (1.5, 1.5), (10.0, 14.0)
PATIENT = {"pose_timeout": 2.0, "executor_timeout": 2.0, "confirm_timeout": 1.0, "retry_pause": 0.0}
"""A busy machine must not pass for a lost pose or executor."""


@pytest.fixture(scope="module")
def module_robot(module_ros):
    return Robot(module_ros, **PATIENT)


@pytest.fixture
def robot(module_robot):
    module_robot.use_bridge()
    module_robot.reset()
    module_robot.client.set_world({"north door": "closed", "ward door": "open"})
    return module_robot


def test_after_an_explanation_the_robot_drives_the_route_that_it_explained(robot):
    client, nav2 = robot.client, robot.nav2
    plan = client.set_goal("pharmacy")
    explanation = client.query_via("north door")
    assert [(d.feature, d.actual) for d in explanation.differences] == [("north door", "closed")]
    assert "north door" in explanation.text
    client.finish()
    robot.says("ready")
    assert nav2["heard"] == 0

    robot.arrives(PHARMACY)
    route = [point(plan.start), *(point(step.next_state) for step in plan.steps)]
    assert KDTree(route).query(nav2.trail)[0].max() < 0.8
    goals = [goal["point"] for goal in nav2["goals"]]
    assert max(math.dist(*pair) for pair in pairwise([route[0], *goals])) <= 2 + 1e-9
    assert client.wait("state", lambda state: point(state.state) == route[-1])
    assert client.plan().id == plan.id


def test_steps_without_an_executor_move_nothing(robot):
    plan, act = robot.client.plan(), ActionClient(robot.client.node, Act, "xar/act")
    robot.client.node.executor.wake()
    assert act.wait_for_server(60)
    result = act.send_goal(Act.Goal(plan_id=plan.id, steps=plan.steps)).result.result
    assert (result.code, robot.nav2["heard"]) == (Result.LOST, 0)


def test_nothing_moves_without_the_cancel_service(robot):
    robot.nav2.order(cancel_service=False)
    robot.says("cancel_goal")
    with refused(Result.NOT_READY, "cancel_goal.*XAR_DISCOVERY_RANGE"):
        robot.client.execute(60)
    assert robot.nav2["heard"] == 0
    robot.nav2.order(cancel_service=True)
    robot.says("ready")


def test_a_cancel_is_repeated_until_no_goal_of_ours_is_active(robot):
    call = robot.set_out(deaf=3)
    robot.client.cancel(call)
    with refused(Result.CANCELED):
        robot.client.result(call)
    robot.nav2.order()
    assert not robot.nav2["active"]
    assert len(robot.nav2["cancels"]) > 3


def test_an_objection_stops_the_robot_until_it_is_closed(robot):
    call = robot.set_out()
    robot.client.query_via("north door")
    robot.was_stopped()
    robot.nav2.order(speed=8)
    robot.client.finish()
    robot.client.result(call)


def test_a_dropped_goal_is_sent_again(robot):
    robot.nav2.order(drop=1)
    robot.arrives()
    assert robot.nav2["heard"] == len(robot.nav2["goals"]) + 1


def test_a_goal_that_is_confirmed_late_is_canceled(robot):
    robot.nav2.order(hold=True, speed=0)
    with refused(Result.TIMED_OUT, r"not confirmed a goal \(3 tries\)"):
        robot.client.execute(60)
    robot.nav2.order(hold=False)
    robot.was_stopped()


def test_a_goal_and_its_repeat_may_both_arrive(robot):
    robot.nav2.order(hold=True)
    call = robot.client.send("execute")
    eventually(lambda: robot.nav2["heard"] > 1)
    robot.nav2.order(hold=False)
    robot.client.result(call)


def test_it_yields_to_another_goal_and_does_not_interrupt_it(robot):
    call = robot.set_out()
    robot.nav2.order(foreign=ELSEWHERE)
    with refused(Result.YIELDED, "another client"):
        robot.client.result(call)
    with refused(Result.YIELDED):
        robot.client.execute(60)
    robot.left_alone()


def test_another_goal_is_not_taken_for_a_dropped_one(robot):
    robot.nav2.order(drop=100, speed=0)
    call = robot.client.send("execute")
    eventually(lambda: robot.nav2["heard"])
    robot.nav2.order(foreign=ELSEWHERE)
    with refused(Result.YIELDED):
        robot.client.result(call)
    robot.left_alone()


def test_it_yields_to_a_goal_through_poses(robot):
    call = robot.set_out()
    robot.nav2.order(tour=GoalStatus.STATUS_EXECUTING)
    with refused(Result.YIELDED):
        robot.client.result(call)
    robot.nav2.order(tour=GoalStatus.STATUS_SUCCEEDED)


def test_a_goal_that_someone_cancels_is_not_sent_again(robot):
    call = robot.set_out()
    robot.nav2.order(cancel_all=True)
    with refused(Result.YIELDED, "canceled"):
        robot.client.result(call)


def test_aborts_are_retried_a_bounded_number_of_times(robot):
    robot.reset((7.4, 6.1), "ward")
    robot.nav2.order(abort=100)
    with refused(Result.BLOCKED, r"blocked at \(7\.\d+, 6\.\d+\) by the ward door.*3 tries"):
        robot.client.execute(60)
    robot.nav2.order(abort=2)
    robot.arrives((10.5, 6.5))


@pytest.mark.parametrize("abort", [0, 1], ids=["success", "abort"])
def test_from_elsewhere_the_executor_plans_again(robot, abort):
    robot.nav2.order(ends_at=(3.6, 6.0), abort=abort)
    robot.arrives()
    assert math.dist(point(robot.client.plan().start), (3.6, 6.0)) < 0.5


def test_success_short_of_the_goal_is_no_arrival(robot):
    robot.reset(goal=(4.0, 5.5))
    robot.nav2.order(ends_at=RECEPTION)
    robot.arrives((4.0, 5.5))


def test_it_stops_if_nav2_plans_through_a_closed_passage(robot):
    robot.nav2.order(keepout=False, via=(4.0, 9.6), speed=0)
    with refused(Result.BLOCKED, "through the north door, which is closed"):
        robot.client.execute(60)
    robot.was_stopped()


def test_the_mask_follows_the_world(robot):
    eventually(lambda: robot.nav2["kept_out"] == [100, 0])
    robot.client.set_world({"north door": "open", "ward door": "closed"})
    eventually(lambda: robot.nav2["kept_out"] == [0, 100])


def test_it_stops_if_nav2_goes_round_a_door_that_is_shut_after_all(robot):
    robot.client.set_world({"north door": "open"})
    robot.reset((4.0, 8.2), (4.0, 10.0))
    robot.nav2.order(obstacles=[[[3.0, 8.8], [5.0, 9.2]]], speed=0)
    with refused(Result.BLOCKED, "by the north door: Nav2 plans another route"):
        robot.client.execute(60)
    robot.was_stopped()


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"amcl": False, "speed": 0.3}, "AMCL has stopped"),
        ({"odometry": False}, "odometry is silent"),
        ({"variance": 9.0}, "uncertain by 3.0 m"),
        ({"place": (-5.0, 5.0)}, "off the map"),
    ],
)
def test_it_stops_when_the_pose_is_lost(robot, fault, words):
    call = robot.set_out()
    robot.nav2.order(**fault)
    with refused(Result.LOST, words):
        robot.client.result(call)
    robot.was_stopped()


def test_it_stops_for_a_silent_executor_but_not_for_standing_still(robot):
    call = robot.set_out()
    time.sleep(PATIENT["pose_timeout"] + 0.3)
    assert robot.nav2["active"]
    executor = robot.ros.processes["policy_executor"]
    executor.send_signal(signal.SIGSTOP)
    try:
        robot.was_stopped()
    finally:
        executor.send_signal(signal.SIGCONT)
    with refused(Result.LOST, "executor has been silent"):
        robot.client.result(call)


def test_it_stops_when_nav2_is_restarted_and_then_drives_again(robot):
    call = robot.set_out()
    robot.ros.restart("nav2")
    with refused(Result.LOST):
        robot.client.result(call)
    robot.reset()
    robot.says("ready")
    robot.arrives()


def test_a_restarted_bridge_cancels_its_goal_and_waits_for_execute(robot):
    call = robot.set_out()
    robot.says("ready")
    robot.ros.kill("robot_bridge")
    assert robot.nav2["active"]
    robot.use_bridge()
    robot.was_stopped()
    with pytest.raises(XarError, match=r"restarted|does not answer"):
        robot.client.result(call)
    heard = robot.nav2["heard"]
    robot.says("ready")
    assert robot.nav2["heard"] == heard
    robot.nav2.order(speed=8)
    robot.arrives()


def test_shutdown_and_time_outs(robot):
    call = robot.set_out()
    assert robot.ros.kill("robot_bridge", signal.SIGINT) == 0
    robot.was_stopped()
    with refused(Result.ABORTED, "shutting down"):
        robot.client.result(call)

    robot.use_bridge(goal_timeout=0.5, stop_timeout=0.5)
    robot.nav2.order(deaf=1000)
    with refused(Result.LOST, r"no progress in 0.5 s.*may still be moving"):
        robot.client.execute(60)
    with refused(Result.BUSY):
        robot.client.execute(60)
    robot.nav2.order(deaf=0)
    robot.was_stopped()
    robot.ros.kill("robot_bridge", signal.SIGINT)
