"""A drive's decisions, with the time and all that it would hear given by hand."""

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from clinic_costs import clinic, costmap, through

from xar_ros.msg import Result
from xar_ros.ros.nav2.costs import keepout
from xar_ros.ros.nav2.drive import Drive, Question
from xar_ros.ros.nav2.goals import FOLLOW, NAVIGATE, Goals
from xar_ros.ros.nav2.limits import Limits
from xar_ros.ros.nav2.localization import Localization, StampedPose

START, END = (4.0, 7.0), (4.0, 10.5)
ALONG = np.array([START, (4.5, 9.0), END])
ELSEWHERE = np.array([START, (7.0, 7.0), END])
OTHER = "a" * 32


class Trip:
    """A drive through the clinic's north door, which is open."""

    def __init__(self, folder, **limits):
        self.now, self.at, self.told = 0.0, START, []
        self.layout, self.mask = clinic("open"), keepout(clinic("open"))
        self.goals, self.pose = Goals(folder / "goals.json", 0), Localization(0.6, 1.0)
        route = through(START, (4.0, 8.0), (4.0, 9.5), END)
        self.drive = Drive(route, self.goals, self.pose, Limits(**limits), self.told.append, 0)

    def tick(self, seconds=0.05, at=None, filtered=True, may_go=True):
        self.now, self.at = self.now + seconds, at or self.at
        self.pose.hear_pose(StampedPose(*self.at, 0, self.now), self.now)
        self.pose.hear_odometry(StampedPose(*self.at, 0, self.now), self.now)
        wish = self.drive.advance(
            self.layout, self.mask, self.now, filtered=filtered, may_go=may_go
        )
        self.outcome = self.drive.outcome(self.now)
        return wish

    def set_out(self, preview=ALONG, obstacle=None):
        assert self.tick() is Question.COSTMAP
        self.drive.hear_costmap(costmap(self.mask, obstacle))
        if (order := self.tick()) is Question.PREVIEW:
            self.drive.hear_preview(preview)
            order = self.tick()
        if order:
            self.goal = order.goal
            self.status(GoalStatus.STATUS_EXECUTING)
        return order

    def status(self, code, **others):
        self.goals.hear_statuses(self.goal.action, {self.goal.id: code, **others}, self.now)

    def ends(self, code, words=""):
        self.tick()
        self.tick(1)
        self.tick(1)
        return self.outcome[0] == code and words in self.outcome[1]


@pytest.fixture
def trip(tmp_path):
    return Trip(tmp_path)


def test_nav2_navigates_the_whole_trip_if_its_plan_is_the_route(trip):
    order = trip.set_out()
    assert (order.goal.action, order.poses[:, :2].tolist()) == (NAVIGATE, [list(END)])
    assert trip.tick(5, at=(4.0, 10.3)) is None
    trip.status(GoalStatus.STATUS_SUCCEEDED)
    assert trip.ends(Result.OK)


@pytest.mark.parametrize("preview", [ELSEWHERE, ALONG[:0]])
def test_otherwise_it_is_given_the_path(trip, preview):
    order = trip.set_out(preview)
    assert order.goal.action == FOLLOW
    assert trip.drive.route.distance(order.poses[:, :2]) < 0.3


def test_it_asks_its_questions_before_it_may_go_but_sends_no_goal(trip):
    assert trip.tick(may_go=False) is Question.COSTMAP
    trip.drive.hear_costmap(costmap(trip.mask))
    assert trip.tick(may_go=False) is Question.PREVIEW
    trip.drive.hear_preview(ALONG)
    assert trip.tick(may_go=False) is None
    assert not trip.goals.busy
    assert trip.tick().goal.action == NAVIGATE


def test_keep_route_does_not_ask_for_a_plan(tmp_path):
    assert Trip(tmp_path, keep_route=True).set_out(ALONG).goal.action == FOLLOW


@pytest.mark.parametrize(
    ("plan", "detour", "words"),
    [(ELSEWHERE, 1.5, "another route"), (np.array([(11, 8), (11, 10)]), 100, "staff door")],
)
def test_a_new_plan_off_the_route_is_canceled_before_the_path_is_sent(
    tmp_path, plan, detour, words
):
    trip = Trip(tmp_path, max_detour=detour)
    trip.set_out()
    trip.drive.check_plan(plan, trip.layout, trip.now)
    assert trip.drive.wanted is None
    assert words in trip.told[0]
    assert trip.tick() is None
    trip.status(GoalStatus.STATUS_CANCELED)
    assert trip.set_out().goal.action == FOLLOW


def test_it_waits_for_the_mask_but_not_for_ever_nor_without_a_filter(trip):
    stale = costmap(keepout(clinic("closed")))
    trip.drive.hear_costmap(stale)
    assert trip.tick() is Question.COSTMAP
    trip.drive.hear_costmap(stale)
    assert trip.tick(filtered=False) is Question.PREVIEW
    assert trip.tick(5) is Question.PREVIEW
    trip.tick(7)
    assert trip.ends(Result.TIMED_OUT, "has not sent a plan")


def test_a_barred_route_is_tried_a_bounded_number_of_times(trip):
    for _ in range(3):
        assert trip.set_out(ELSEWHERE, obstacle=[[0, 8], [8, 8.1]]) is None
        assert trip.tick(1) is None
        trip.tick(1)
    assert trip.ends(Result.BLOCKED, "bars the route (3 tries)")


@pytest.mark.parametrize(
    ("code", "words"),
    [(GoalStatus.STATUS_ABORTED, "gave up"), (GoalStatus.STATUS_SUCCEEDED, "3.5 m from its goal")],
)
def test_an_end_short_of_the_goal_is_no_arrival(tmp_path, code, words):
    trip = Trip(tmp_path, retries=0)
    trip.set_out()
    trip.status(code)
    assert trip.ends(Result.BLOCKED, words)


def test_a_goal_that_is_not_confirmed_is_withdrawn_before_the_next(trip):
    first = trip.set_out().goal
    trip.goals.lose_server(NAVIGATE, trip.now)
    first.code, first.missing = GoalStatus.STATUS_UNKNOWN, False
    trip.tick(2.1)
    assert trip.tick(2.1) is None
    assert trip.goals.to_cancel(trip.drive.wanted, trip.now) == [(NAVIGATE, first.id)]
    trip.goals.hear_unknown(first.id, trip.now)
    assert trip.set_out().goal.id != first.id


def test_the_result_waits_for_nav2_and_then_for_the_wheels(trip):
    trip.set_out()
    trip.drive.stop(Result.CANCELED, "asked", trip.now)
    trip.tick(1)
    assert trip.outcome is None
    trip.status(GoalStatus.STATUS_CANCELED)
    for y in (7.1, 7.2, 7.3):
        trip.tick(0.5, at=(4.0, y))
        assert trip.outcome is None
    trip.tick(0.5)
    assert trip.outcome == (Result.CANCELED, "asked")


@pytest.mark.parametrize("confirmed", [False, True])
def test_a_stop_that_is_not_seen_is_reported(trip, confirmed):
    trip.set_out()
    trip.drive.stop(Result.CANCELED, "asked", trip.now)
    if confirmed:
        trip.status(GoalStatus.STATUS_CANCELED)
    trip.tick(5.1, at=(4.0, 7.5) if confirmed else START)
    assert trip.outcome[0] == Result.LOST
    assert "may still be moving" in trip.outcome[1]


def test_it_yields_to_a_goal_that_replaces_its_own(trip):
    trip.set_out()
    trip.status(GoalStatus.STATUS_ABORTED, **{OTHER: GoalStatus.STATUS_EXECUTING})
    assert trip.ends(Result.YIELDED, "another client")


def test_it_sends_nothing_while_another_client_drives(trip):
    trip.goals.hear_statuses(FOLLOW, {OTHER: GoalStatus.STATUS_EXECUTING}, -5)
    assert trip.tick() is None
    assert trip.outcome[0] == Result.YIELDED


def test_it_yields_to_a_cancel(trip):
    trip.set_out()
    trip.status(GoalStatus.STATUS_CANCELED)
    assert trip.ends(Result.YIELDED, "canceled")


def test_only_a_lack_of_progress_times_out(trip):
    trip.set_out()
    trip.tick(50, at=(4.0, 8.0))
    trip.tick(50)
    assert trip.drive.verdict is None
    trip.tick(11)
    assert trip.drive.verdict[0] == Result.TIMED_OUT


@pytest.mark.parametrize(("at", "words"), [((6.0, 7.0), "left its route"), ((4, 9), "run into")])
def test_it_stops_a_robot_that_is_where_it_should_not_be(trip, at, words):
    trip.set_out()
    trip.layout = clinic("closed")
    trip.tick(at=at)
    assert trip.drive.wanted is None
    assert words in trip.drive.verdict[1]
