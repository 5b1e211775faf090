"""The executor and the robot's contract, under any order of requests, kills and restarts.

A model of what has been acknowledged says when the robot may move, and where. The nodes are
processes, so a run cannot be repeated to the millisecond, and a failure is not shrunk.
"""

import contextlib
import itertools
import os
import time
import uuid
from collections import Counter

from action_msgs.msg import GoalStatusArray
from building_files import write_building
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from rclpy.time import Time

from ros_fixtures import eventually, under_way
from xar_ros.msg import Plan, Result, RobotState
from xar_ros.ros import qos
from xar_ros.ros.conversions import row_from_ros

PICTURE = """
    ####################
    #....a.............#
    #<...#.............#
    #....b............>#
    #....#.............#
    #..................#
    ####################
"""
DOORS = {"door A": (5.5, 5.5), "door B": (5.5, 3.5)}
PLACES = {"dock": [1.25, 4.25], "desk": [18.25, 3.25], "shelf": [18.25, 5.25]}
NODES = ("world_model", "sim_env", "policy_executor", "user_model")
STEP_SECONDS = 0.1
BRAKING_STEPS = 15
"""The steps that the robot may still take on a very busy machine. A trip has about 35."""
STEPS_UNDER_WAY = 2
"""... and those of a plan that has just been replaced."""
AFTER_A_KILL = {Result.ABORTED, Result.LOST, Result.NOT_READY, Result.BUSY}


def near(door, state, metres=0.5):
    point = row_from_ros(state).values()
    return all(abs(a - b) < metres for a, b in zip(DOORS[door], point, strict=True))


def stamp(message):
    return Time.from_msg(message.header.stamp).nanoseconds


class Witness:
    """The nodes, a client, and every plan and state that they have published."""

    def __init__(self, ros):
        self.ros, self.client = ros, ros.client()
        self.states = ros.listen(self.client, RobotState, "xar/state", qos.BATCHES)
        self.plans = ros.listen(self.client, Plan, "xar/plan", qos.BATCHES)
        self.acts = ros.listen(self.client, GoalStatusArray, "xar/act/_action/status", qos.LATCHED)
        building = str(write_building(ros.folder, PICTURE, places=PLACES))
        ros.start_all(NODES, world=building, embedding="spectral", step_seconds=STEP_SECONDS)
        self.start = self.client.plan().start
        self.happened = Counter()

    def moves(self, since):
        """Return the robot's steps after a time, as the states before and after each."""
        heard = sorted((robot for robot in list(self.states) if robot.state), key=stamp)
        return [
            (before.state, after.state)
            for before, after in itertools.pairwise(heard)
            if before.episode == after.episode and before.state != after.state
            if stamp(after) > since
        ]

    def stands_still(self):
        begun = time.time_ns()
        time.sleep(3 * STEP_SECONDS)
        acting = "sim_env" in self.ros.processes and under_way(self.acts)
        return not acting and not self.moves(begun)


class Robot(RuleBasedStateMachine):
    """Each rule makes a request or kills a node, and brings the model up to date.

    A request restarts the killed nodes and does not wait for them, so it also meets their start.
    """

    def __init__(self, witness):
        super().__init__()
        self.witness, self.ros, self.client = witness, witness.ros, witness.client
        self.world, self.goal = dict.fromkeys(DOORS, "open"), "desk"
        self.answers = self.dealt_with = 0
        self.acknowledged, self.drives, self.endings = [], [], {Result.OK}
        self.drive = None
        self.client.set_goal(self.goal)
        episode = self.client.latest["state"].episode
        self.client.reset_dialogue(self.world, row_from_ros(witness.start))
        self.client.wait("state", lambda robot: robot.episode != episode)
        self.nodes_agree()
        self.ordered_at = self.barred_at = time.time_ns()

    @initialize(driving=st.booleans())
    def begin(self, driving):
        if driving:
            self.drive_on()

    @rule()
    def execute(self):
        self.restart()
        if self.drive is None:
            with self.change(drive=True):
                self.drives.append(drive := self.client.send("execute"))
                self.drive = drive
                eventually(lambda: drive.accepted or drive.outcome)

    @rule()
    def cancel(self):
        if drive := self.drive:
            self.restart()
            self.endings.add(Result.CANCELED)
            with self.change(drive=None):
                self.client.cancel(drive)
                eventually(lambda: drive.outcome)

    @rule()
    def objection(self):
        with self.change(answers=self.answers + 1):
            self.request("query", state=self.witness.start, action="north")

    @rule()
    def undo(self):
        if (left := self.answers - 1) >= 0:
            with self.change(answers=left, dealt_with=min(self.dealt_with, left)):
                self.request("undo")

    @rule()
    def finish(self):
        with self.change(dealt_with=self.answers):
            self.request("finish")

    @rule(door=st.sampled_from(sorted(DOORS)))
    def set_world(self, door):
        value = "closed" if self.world[door] == "open" else "open"
        places = self.client.latest["state"].state, self.client.latest["plan"].start
        on_the_robot = value == "closed" and any(near(door, at, 2.0) for at in places if at)
        if not on_the_robot:
            self.order(
                "set_world", self.world | {door: value}, self.goal, world=[f"{door}={value}"]
            )

    @rule()
    def set_goal(self):
        goal = "shelf" if self.goal == "desk" else "desk"
        self.order("set_goal", self.world, goal, goal=goal)

    @rule(which=st.integers(0, 100))
    def repeat(self, which):
        if self.acknowledged:
            service, fields = self.acknowledged[which % len(self.acknowledged)]
            self.witness.happened["repeat"] += 1
            self.request(service, **fields)

    @rule(nodes=st.sets(st.sampled_from(NODES[1:]), min_size=1))
    def kill(self, nodes):
        self.endings |= AFTER_A_KILL
        with self.change(drive=None if "policy_executor" in nodes else self.drive):
            for node in sorted(nodes & set(self.ros.processes)):
                self.ros.kill(node)
                self.witness.happened[node] += 1

    @rule()
    def restart(self):
        if "sim_env" not in self.ros.processes:
            self.witness.acts.clear()
        for node in NODES:
            if node not in self.ros.processes:
                self.ros.restart(node)

    @rule()
    def drive_on(self):
        """What may move, does."""
        self.finish()
        self.execute()
        begun = time.time_ns()
        eventually(lambda: len(self.witness.moves(begun)) >= 3 or self.drive.outcome)

    @invariant()
    def moves_only_as_told(self):
        time.sleep(STEP_SECONDS)
        self.check_moves()
        if self.drive and self.drive.outcome:
            with self.change(drive=None):
                self.witness.happened["ended by itself"] += 1

    def teardown(self):
        self.cancel()
        self.objection()
        self.set_goal()
        self.check_moves()
        for drive in self.drives:
            assert eventually(lambda drive=drive: drive.outcome).result.code in self.endings

    @contextlib.contextmanager
    def change(self, **model):
        """Let the robot go as a request is made, or bar it once that is acknowledged."""
        self.check_moves()
        vars(self).update(model)
        may_move = self.drive is not None and self.answers == self.dealt_with
        if may_move:
            self.barred_at = None
        yield
        if not may_move and self.barred_at is None:
            acknowledged = time.time_ns()
            eventually(self.witness.stands_still)
            assert len(self.witness.moves(acknowledged)) <= BRAKING_STEPS
            self.barred_at = time.time_ns()
            self.witness.happened["stop"] += 1

    def request(self, service, **fields):
        self.restart()
        fields.setdefault("request_id", uuid.uuid4().hex)
        orders = service in ("set_world", "set_goal")
        (self.client.plan_after if orders else self.client.estimate_after)(service, **fields)
        self.acknowledged.append((service, fields))
        self.nodes_agree()

    def order(self, service, new_world, new_goal, **fields):
        self.check_moves()
        self.ordered_at = None
        with self.change(world=new_world, goal=new_goal, dealt_with=self.answers):
            self.request(service, **fields)
        self.ordered_at = time.time_ns()

    def is_current(self, plan):
        return (row_from_ros(plan.world), plan.goal.name) == (self.world, self.goal)

    def nodes_agree(self):
        """Check that every acknowledged request has counted exactly once."""

        def caught_up():
            plan, estimate = self.client.latest["plan"], self.client.latest["estimate"]
            taken_up = self.is_current(plan) and estimate.robot_plan_id == plan.id
            return taken_up and estimate

        estimate = eventually(caught_up)
        assert estimate.answers == self.answers
        assert estimate.objection_open == (self.answers > self.dealt_with)

    def check_moves(self):
        if self.barred_at:
            assert not self.witness.moves(self.barred_at)
        if not self.ordered_at:
            return
        moves, plans = self.witness.moves(self.ordered_at), list(self.witness.plans)
        assert all(self.is_current(plan) for plan in plans if stamp(plan) > self.ordered_at)
        steps = [step for plan in plans if self.is_current(plan) for step in plan.steps]
        planned = [(step.state, step.next_state) for step in steps]
        assert [move for move in moves[STEPS_UNDER_WAY:] if move not in planned] == []
        closed = [door for door, value in self.world.items() if value == "closed"]
        assert not [to for _, to in moves + planned for door in closed if near(door, to)]


def test_any_order_of_requests_kills_and_restarts(ros):
    witness = Witness(ros)
    run_state_machine_as_test(
        seed(int(os.environ.get("XAR_TEST_SEED", "0")))(lambda: Robot(witness)),
        settings=settings(
            max_examples=5, stateful_step_count=20, phases=[Phase.generate], derandomize=False
        ),
    )
    print(witness.happened)
    assert witness.moves(0)
    assert witness.happened["stop"]
