import pytest
from action_msgs.msg import GoalStatus

from xar_ros import XarError
from xar_ros.nodes.bridge.ledger import Ledger, Status

HERE, THERE = (1.0, 1.0), (9.0, 9.0)


def running(stamp):
    return Status(GoalStatus.STATUS_EXECUTING, stamp)


def aborted(stamp):
    return Status(GoalStatus.STATUS_ABORTED, stamp)


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "goals.json"


@pytest.fixture
def ledger(journal):
    """We have sent a pose at time 100."""
    ledger = Ledger(journal, 100)
    ledger.announce(HERE, 100)
    return ledger


def test_a_presumed_goal_is_spared_until_its_plan_comes_or_briefly(ledger):
    ledger.hear_statuses({"a": running(1)}, 100.1)
    assert ledger.to_cancel([], 100.2) == []
    assert ledger.to_cancel([], 100.7) == ["a"]
    ledger.hear_plan(HERE, 1.1)
    assert ledger.to_cancel([], 100.2) == ["a"]
    assert ledger.to_cancel(ledger.sent, 101) == []
    assert not ledger.taken_over(100)


@pytest.mark.parametrize("plan_first", [False, True])
def test_a_goal_planned_to_elsewhere_is_not_ours_and_ours_may_still_come(ledger, plan_first):
    if plan_first:
        ledger.hear_plan(THERE, 1.1)
    ledger.hear_statuses({"other": running(1)}, 100.1)
    if not plan_first:
        ledger.hear_plan(THERE, 1.1)
    assert ledger.taken_over(100)
    assert ledger.to_cancel([], 101) == []
    ledger.hear_statuses({"other": aborted(1), "a": running(2)}, 101)
    assert ledger.to_cancel([], 102) == ["a"]


def test_a_plan_from_before_a_goal_says_nothing_about_it(ledger):
    ledger.hear_plan(THERE, 0.5)
    ledger.hear_statuses({"a": running(1)}, 100.1)
    assert not ledger.taken_over(100)


def test_a_stray_plan_does_not_disown_a_proved_goal(ledger):
    ledger.hear_statuses({"a": running(1)}, 100.1)
    ledger.hear_plan(HERE, 1.1)
    ledger.hear_plan(THERE, 1.2)
    assert ledger.to_cancel([], 100.3) == ["a"]


@pytest.mark.parametrize(("end", "ours"), [(HERE, ["second"]), (THERE, [])])
def test_of_two_goals_at_once_the_plan_tells_whose_the_survivor_is(ledger, end, ours):
    ledger.hear_statuses({"first": aborted(1), "second": running(1.01)}, 100.1)
    ledger.tidy(100.1)
    ledger.hear_plan(end, 1.1)
    assert ledger.to_cancel([], 101) == ours
    assert ledger.taken_over(100)


@pytest.mark.parametrize(("delay", "ours"), [(20, ["a"]), (100, [])])
def test_a_very_late_goal_is_ours_only_by_proof_and_within_a_minute(ledger, delay, ours):
    ledger.tidy(100 + delay)
    ledger.hear_statuses({"a": running(1)}, 100 + delay)
    assert ledger.to_cancel([], 300) == []
    ledger.hear_plan(HERE, 1.1)
    assert ledger.to_cancel([], 300) == ours


def test_goals_that_ended_long_ago_are_no_takeover(journal):
    ledger = Ledger(journal, 100)
    ledger.hear_statuses({"old": aborted(1)}, 101)
    assert not ledger.taken_over(100)
    ledger.hear_statuses({"old": aborted(1), "brief": aborted(2)}, 102)
    assert ledger.taken_over(100)
    assert not ledger.taken_over(103)


def test_after_a_restart_our_goal_is_canceled_and_its_successor_is_not(ledger, journal):
    ledger.hear_statuses({"a": running(1)}, 100.1)
    ledger.tidy(100.1)
    restarted = Ledger(journal, 5000)
    assert restarted.to_cancel([], 5000) == ["a"]
    restarted.hear_statuses({"a": aborted(1), "other": running(2)}, 5000)
    restarted.hear_plan(HERE, 2.1)
    assert restarted.to_cancel([], 5001) == []


@pytest.mark.usefixtures("ledger")
@pytest.mark.parametrize(("end", "ours"), [(HERE, ["a"]), (THERE, [])])
def test_after_a_crash_before_the_confirmation_the_plan_decides(journal, end, ours):
    restarted = Ledger(journal, 102)
    restarted.hear_statuses({"a": running(1)}, 102)
    assert restarted.to_cancel([], 103) == []
    restarted.hear_plan(end, 3)
    assert restarted.to_cancel([], 103) == ours


def test_a_goal_that_nav2_does_not_know_is_given_up(ledger):
    ledger.hear_statuses({"a": running(1)}, 100.1)
    ledger.forget("a")
    assert ledger.to_cancel([], 101) == []


def test_a_damaged_journal_is_replaced_and_an_unwritable_one_refuses_goals(journal):
    journal.write_text("{")
    Ledger(journal, 100).announce(HERE, 100)
    assert len(Ledger(journal, 101).sent) == 1
    blocked = Ledger(journal / "below a file", 100)
    with pytest.raises(XarError, match="cannot be written"):
        blocked.announce(HERE, 100)
    assert not blocked.sent
