from rclpy.action import ActionServer, CancelResponse

from ros_fixtures import eventually, refused
from xar_ros.action import Act, Execute
from xar_ros.msg import Result, RobotState
from xar_ros.ros import qos
from xar_ros.ros.conversions import row_from_ros

WAITING = Execute.Feedback.WAITING


def at_goal(outcome):
    return outcome.state[:2] == ["x=4", "y=4"]


def set_off(client):
    """Send `execute`, and return it and its feedback once the robot has taken a step."""
    feedback = []
    drive = client.send("execute", feedback.append)
    eventually(lambda: any(report.step for report in feedback))
    return drive, feedback


def test_it_waits_for_an_objection_then_drives_and_reports_its_steps(client):
    plan, heard = client.plan(), client.wait("atlas", lambda info: info.hash).steps_heard
    client.query(0, "pickup")
    feedback = []
    drive = client.send("execute", feedback.append)
    with refused(Result.TIMED_OUT):
        client.wait("state", lambda robot: robot.state != plan.start, timeout=0.5)
    with refused(Result.BUSY):
        client.execute()
    client.finish()
    outcome = client.result(drive)
    assert at_goal(outcome)
    assert outcome.steps_done == len(plan.steps)
    assert client.plan().id == plan.id
    client.wait("atlas", lambda info: info.steps_heard == heard + len(plan.steps))


def test_an_objection_stops_it_and_a_corrected_world_sends_it_on(client):
    drive, feedback = set_off(client)
    client.query(0, "pickup")
    eventually(lambda: feedback[-1].phase == WAITING)
    assert feedback[-1].step < feedback[-1].steps
    client.set_world({"door_y": 3})
    assert at_goal(client.result(drive))
    assert client.latest["estimate"].answers == 1


def test_a_new_world_in_mid_drive_is_planned_for_and_shared(client):
    drive, _ = set_off(client)
    client.call("set_world", world=["door_y=3"])
    assert at_goal(client.result(drive))
    passed = [row_from_ros(step.state) for step in client.plan().steps]
    assert [state["y"] for state in passed if state["x"] == 3] == [3]


def test_cancel_stops_the_robot_and_execute_carries_on(client):
    drive, _ = set_off(client)
    client.cancel(drive)
    with refused(Result.CANCELED):
        client.result(drive)
    assert not at_goal(drive.outcome)
    rest = client.execute()
    assert drive.outcome.steps_done + rest.steps_done == len(client.plan().steps)


def test_a_reset_ends_the_drive(client):
    drive, _ = set_off(client)
    client.reset_dialogue()
    with refused(Result.ABORTED, "reset"):
        client.result(drive)


def test_an_outdated_plan_is_not_driven(client):
    old = client.plan().id
    client.set_world({"door_y": 2})
    with refused(Result.OUTDATED):
        client.result(client.send("execute", plan_id=old))


def test_a_world_that_lacks_the_robots_state_is_refused(client):
    plan = client.plan()
    with refused(Result.INVALID, "lacks the state"):
        client.set_world({"key_y": 1})
    assert client.plan().id == plan.id


def test_the_simulator_refuses_steps_that_begin_elsewhere(client):
    with refused(Result.ABORTED, "not where"):
        client.result(client.send("act", steps=client.plan().steps[1:]))


def test_a_robot_that_meets_another_world_is_blocked_and_says_where(ros):
    believed = "key_x=1, key_y=4, door_x=3, door_y=1"
    ros.start_all(world="doorkey-6", robot_world=believed, real_world="door_y=3", step_seconds=0.0)
    client = ros.client()
    client.plan()
    with refused(Result.BLOCKED, "'open' at x=2, y=1"):
        client.execute()
    client.set_world({"door_y": 3})
    assert at_goal(client.execute())


def test_steps_that_reach_a_restarted_robot_before_its_state_is_heard_are_canceled(ros):
    ros.start_all(("world_model", "policy_executor", "user_model"), world="doorkey-5")
    client, goals = ros.client(), []
    states = client.node.create_publisher(RobotState, "xar/state", qos.LATCHED)
    ActionServer(
        client.node,
        Act,
        "xar/act",
        execute_callback=lambda _: Act.Result(),
        handle_accepted_callback=goals.append,
        cancel_callback=lambda _: CancelResponse.ACCEPT,
    )
    client.node.executor.wake()
    start = ["x=1", "y=1", "dir=1", "has_key=0", "door_open=0"]
    states.publish(RobotState(episode="before", state=start))
    client.plan()
    drive = client.send("execute")
    eventually(lambda: goals)
    states.publish(RobotState(episode="after", state=start))
    with refused(Result.ABORTED, "restarted"):
        client.result(drive)
    eventually(lambda: goals[0].is_cancel_requested, 20)
