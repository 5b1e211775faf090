import pytest
from action_msgs.msg import GoalStatus

from xar_ros import XarError
from xar_ros.ros.nav2.goal_tracker import GoalTracker, Status

HERE, THERE = (1.0, 1.0), (9.0, 9.0)


def running(stamp):
    return Status(GoalStatus.STATUS_EXECUTING, stamp)


def aborted(stamp):
    return Status(GoalStatus.STATUS_ABORTED, stamp)


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "goals.json"


@pytest.fixture
def tracker(journal):
    """We have sent a pose at time 100."""
    tracker = GoalTracker(journal, 100)
    tracker.announce(HERE, 100)
    return tracker


def test_a_presumed_goal_is_spared_until_its_plan_comes_or_briefly(tracker):
    tracker.hear_statuses({"a": running(1)}, 100.1)
    assert tracker.to_cancel([], 100.2) == []
    assert tracker.to_cancel([], 100.7) == ["a"]
    tracker.hear_plan(HERE, 1.1)
    assert tracker.to_cancel([], 100.2) == ["a"]
    assert tracker.to_cancel(tracker.sent, 101) == []
    assert not tracker.taken_over(100)


@pytest.mark.parametrize("plan_first", [False, True])
def test_a_goal_planned_to_elsewhere_is_not_ours_and_ours_may_still_come(tracker, plan_first):
    if plan_first:
        tracker.hear_plan(THERE, 1.1)
    tracker.hear_statuses({"other": running(1)}, 100.1)
    if not plan_first:
        tracker.hear_plan(THERE, 1.1)
    assert tracker.taken_over(100)
    assert tracker.to_cancel([], 101) == []
    tracker.hear_statuses({"other": aborted(1), "a": running(2)}, 101)
    assert tracker.to_cancel([], 102) == ["a"]


def test_a_plan_from_before_a_goal_says_nothing_about_it(tracker):
    tracker.hear_plan(THERE, 0.5)
    tracker.hear_statuses({"a": running(1)}, 100.1)
    assert not tracker.taken_over(100)


def test_a_stray_plan_does_not_disown_a_proved_goal(tracker):
    tracker.hear_statuses({"a": running(1)}, 100.1)
    tracker.hear_plan(HERE, 1.1)
    tracker.hear_plan(THERE, 1.2)
    assert tracker.to_cancel([], 100.3) == ["a"]


@pytest.mark.parametrize(("end", "ours"), [(HERE, ["second"]), (THERE, [])])
def test_of_two_goals_at_once_the_plan_tells_whose_the_survivor_is(tracker, end, ours):
    tracker.hear_statuses({"first": aborted(1), "second": running(1.01)}, 100.1)
    tracker.tidy(100.1)
    tracker.hear_plan(end, 1.1)
    assert tracker.to_cancel([], 101) == ours
    assert tracker.taken_over(100)


@pytest.mark.parametrize(("delay", "ours"), [(20, ["a"]), (100, [])])
def test_a_very_late_goal_is_ours_only_by_proof_and_within_a_minute(tracker, delay, ours):
    tracker.tidy(100 + delay)
    tracker.hear_statuses({"a": running(1)}, 100 + delay)
    assert tracker.to_cancel([], 300) == []
    tracker.hear_plan(HERE, 1.1)
    assert tracker.to_cancel([], 300) == ours


def test_goals_that_ended_long_ago_are_no_takeover(journal):
    tracker = GoalTracker(journal, 100)
    tracker.hear_statuses({"old": aborted(1)}, 101)
    assert not tracker.taken_over(100)
    tracker.hear_statuses({"old": aborted(1), "brief": aborted(2)}, 102)
    assert tracker.taken_over(100)
    assert not tracker.taken_over(103)


def test_after_a_restart_our_goal_is_canceled_and_its_successor_is_not(tracker, journal):
    tracker.hear_statuses({"a": running(1)}, 100.1)
    tracker.tidy(100.1)
    restarted = GoalTracker(journal, 5000)
    assert restarted.to_cancel([], 5000) == ["a"]
    restarted.hear_statuses({"a": aborted(1), "other": running(2)}, 5000)
    restarted.hear_plan(HERE, 2.1)
    assert restarted.to_cancel([], 5001) == []


@pytest.mark.usefixtures("tracker")
@pytest.mark.parametrize(("end", "ours"), [(HERE, ["a"]), (THERE, [])])
def test_after_a_crash_before_the_confirmation_the_plan_decides(journal, end, ours):
    restarted = GoalTracker(journal, 102)
    restarted.hear_statuses({"a": running(1)}, 102)
    assert restarted.to_cancel([], 103) == []
    restarted.hear_plan(end, 3)
    assert restarted.to_cancel([], 103) == ours


def test_a_goal_that_nav2_does_not_know_is_given_up(tracker):
    tracker.hear_statuses({"a": running(1)}, 100.1)
    tracker.forget("a")
    assert tracker.to_cancel([], 101) == []


def test_a_damaged_journal_is_replaced_and_an_unwritable_one_refuses_goals(journal):
    journal.write_text("{")
    GoalTracker(journal, 100).announce(HERE, 100)
    assert len(GoalTracker(journal, 101).sent) == 1
    blocked = GoalTracker(journal / "below a file", 100)
    with pytest.raises(XarError, match="cannot be written"):
        blocked.announce(HERE, 100)
    assert not blocked.sent
