"""The bridge and the other nodes, as processes, against real Nav2. Skipped where that is absent."""

import contextlib
import math
import signal
import time

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from nav2_robot import Robot, point, route
from nav2_setup import ABSENT, INSTALLED
from scipy.spatial import KDTree

from ros_fixtures import eventually, refused
from xar_ros.msg import Result
from xar_ros.resources import resource_path

pytestmark = pytest.mark.skipif(not INSTALLED, reason=ABSENT)

CLINIC, MAP = resource_path("clinic.yaml"), resource_path("clinic_map.yaml")
HALL, NEARBY, FAR = (2.5, 1.5, 0.0), (5.0, 1.5), (15.0, 1.5)
BY_NORTH_DOOR, BEYOND_NORTH_DOOR = (4.0, 7.75, math.pi / 2), (4.0, 10.25)
FIRE_DOOR = [[21.3, 8.9], [22.7, 9.1]]


@pytest.fixture(scope="module")
def module_robot(module_ros):
    """A robot in a clinic whose fire door is shut, which nobody knows."""
    robot = Robot(module_ros, CLINIC, MAP, HALL)
    robot.nav2.obstruct(robot.nav2.under(FIRE_DOOR))
    return robot


@pytest.fixture
def robot(module_robot):
    eventually(lambda: module_robot.nav2.idle and not module_robot.nav2.speed)
    module_robot.use_bridge(retry_pause=0.5, waypoint_spacing=2.0, odom_topic="odom")
    module_robot.put(HALL, FAR)
    module_robot.client.set_world({"north door": "closed"})
    return module_robot


@contextlib.contextmanager
def frozen(robot, name):
    robot.ros.processes[name].send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        robot.ros.processes[name].send_signal(signal.SIGCONT)


@contextlib.contextmanager
def new_goals(robot, action):
    """Collect how the goals ended that an action got meanwhile."""
    before, codes = robot.nav2.goals(action), []
    yield codes
    codes += [code for key, code in robot.nav2.goals(action).items() if key not in before]


def stands(robot):
    here = robot.nav2.position
    time.sleep(1)
    return robot.nav2.idle and math.dist(robot.nav2.position, here) < 0.02


def comes_to_a_stop(robot):
    return eventually(lambda: stands(robot), 15) and math.dist(robot.nav2.position, FAR) > 3


def arrives(robot, plan):
    robot.client.execute(90)
    trail = np.array(robot.nav2.trail)[:, 1:3]
    assert KDTree(route(plan)).query(trail)[0].max() < 1.5
    return math.dist(robot.nav2.position, route(plan)[-1]) < 0.4


def test_a_trip_is_one_goal_and_begins_only_with_execute(robot):
    plan = robot.put((6.0, 4.0, 1.0), (10.0, 6.5))
    with new_goals(robot, "navigate_to_pose") as codes:
        assert stands(robot)
        assert arrives(robot, plan)
    assert codes == [GoalStatus.STATUS_SUCCEEDED]
    assert robot.client.wait("state", lambda state: point(state.state) == route(plan)[-1])
    assert robot.client.plan().id == plan.id


def test_execute_ends_only_once_the_robot_stands(robot):
    call = robot.set_out()
    robot.client.cancel(call)
    with refused(Result.CANCELED):
        robot.client.result(call)
    assert stands(robot)


def test_an_objection_stops_the_robot_until_it_is_closed(robot):
    robot.client.set_goal((7.0, 1.5))
    call = robot.set_out()
    robot.client.query_via("ward door")
    assert comes_to_a_stop(robot)
    assert call.outcome is None
    robot.client.finish()
    robot.client.result(call, 60)
    assert math.dist(robot.nav2.position, (7.0, 1.5)) < 0.4


@pytest.mark.parametrize("attempt", range(3))
def test_a_door_that_has_just_been_opened_is_driven_through(robot, attempt):
    robot.put(BY_NORTH_DOOR, BEYOND_NORTH_DOOR)
    time.sleep(2 + attempt / 3)  # anywhere between two updates of the costmap
    with new_goals(robot, "navigate_to_pose") as codes:
        assert arrives(robot, robot.client.set_world({"north door": "open"}))
    assert codes == [GoalStatus.STATUS_SUCCEEDED]


def test_a_door_that_is_shut_after_all_blocks_the_robot(robot):
    robot.put((22.0, 6.0, math.pi / 2), (22.0, 10.5))
    with refused(Result.BLOCKED, "blocked at"):
        robot.client.execute(200)
    assert stands(robot)
    assert all(x > 20 and y < 8.9 for _, x, y, _ in robot.nav2.trail)


def test_it_yields_to_another_goal_and_does_not_interrupt_it(robot):
    call = robot.set_out()
    other = robot.nav2.navigate(7.0, 1.5)
    with refused(Result.YIELDED):
        robot.client.result(call)
    with refused(Result.YIELDED):
        robot.client.execute(30)
    eventually(lambda: robot.nav2.idle)
    assert robot.nav2.goals()[other] == GoalStatus.STATUS_SUCCEEDED


def test_a_goal_that_someone_cancels_is_not_sent_again(robot):
    with new_goals(robot, "navigate_to_pose") as codes:
        call = robot.set_out()
        robot.nav2.cancel()
        with refused(Result.YIELDED, "canceled"):
            robot.client.result(call)
    assert codes == [GoalStatus.STATUS_CANCELED]


def test_it_stops_for_a_silent_executor(robot):
    call = robot.set_out()
    time.sleep(1.5)  # Fast DDS loses a process that is frozen while it announces a new endpoint
    with frozen(robot, "policy_executor"):
        assert comes_to_a_stop(robot)
    with refused(Result.LOST):
        robot.client.result(call)


def test_it_stops_when_the_pose_is_lost(robot):
    call = robot.set_out()
    with frozen(robot, "loopback_simulator"), refused(Result.LOST, "pose is lost.*may still be"):
        robot.client.result(call)
    assert comes_to_a_stop(robot)


def test_the_controller_is_stopped_even_if_the_navigator_hangs(robot):
    call = robot.set_out()
    with frozen(robot, "bt_navigator"):
        robot.client.cancel(call)
        with refused(Result.LOST, "may still be moving"):
            robot.client.result(call)
        assert robot.nav2.speed == 0
    assert comes_to_a_stop(robot)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_restarted_bridge_leaves_no_goal_running_and_waits_for_execute(robot, how):
    call = robot.set_out()
    with frozen(robot, "bridge_watchdog"):
        robot.ros.kill("robot_bridge", how)
        if how == signal.SIGKILL:
            robot.use_bridge()
        assert comes_to_a_stop(robot)
    assert eventually(lambda: call.outcome).result.code in (Result.ABORTED, Result.LOST)


@pytest.mark.parametrize("keep_route", [True, False])
def test_the_watchdog_stops_the_robot_if_the_bridge_dies(robot, keep_route):
    robot.ros.kill("robot_bridge", signal.SIGINT)
    robot.use_bridge(keep_route=keep_route)
    call, here = robot.set_out(), robot.nav2.position
    robot.ros.kill("robot_bridge")
    assert comes_to_a_stop(robot)
    assert math.dist(robot.nav2.position, here) < 2
    assert eventually(lambda: call.outcome).result.code == Result.LOST


def test_the_watchdog_stops_the_robot_if_the_bridge_hangs(robot):
    call = robot.set_out()
    with frozen(robot, "robot_bridge"):
        assert comes_to_a_stop(robot)
    with refused(Result.LOST):
        robot.client.result(call)


def test_it_stops_when_nav2_goes_away_and_drives_again_once_it_is_back(robot):
    call = robot.set_out()
    robot.nav2.stop_servers()
    assert eventually(lambda: call.outcome).result.code == Result.LOST
    robot.says("navigate_to_pose")
    robot.nav2.start_servers()
    robot.says("ready")
    assert arrives(robot, robot.put(HALL, NEARBY))
