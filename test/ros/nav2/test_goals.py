import pytest
from action_msgs.msg import GoalStatus

from xar_ros import XarError
from xar_ros.ros.nav2.goals import FOLLOW, NAVIGATE, Goals

RUNNING, CANCELED = GoalStatus.STATUS_EXECUTING, GoalStatus.STATUS_CANCELED
OTHER, CHILD = "a" * 32, "b" * 32


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "goals.json"


@pytest.fixture
def goals(journal):
    return Goals(journal, 0)


def test_only_our_ids_are_ever_canceled(goals):
    goal = goals.announce(NAVIGATE, 0)
    goals.hear_statuses(NAVIGATE, {OTHER: RUNNING, goal.id: RUNNING, "0" * 32: RUNNING}, 1)
    assert goals.taken_over(5)
    assert goals.to_cancel(goal, 1) == []
    assert goals.to_cancel(None, 9) == [(NAVIGATE, goal.id)]


@pytest.mark.parametrize("action", [NAVIGATE, "navigate_through_poses", FOLLOW, "spin"])
def test_another_clients_goal_counts_until_the_next_drive(goals, action):
    goals.announce(FOLLOW, 0)
    goals.hear_statuses(action, {OTHER: RUNNING}, 1)
    goals.hear_statuses(action, {OTHER: CANCELED}, 2)
    assert goals.taken_over(0)
    assert not goals.taken_over(3)


def test_a_goal_that_the_tree_leaves_behind_is_canceled(goals):
    goal = goals.announce(NAVIGATE, 0)
    goals.hear_statuses(FOLLOW, {CHILD: RUNNING}, 0.1)  # the lists come in any order
    goals.hear_statuses(NAVIGATE, {goal.id: RUNNING}, 0.2)
    assert goals.to_cancel(goal, 1) == []
    goals.hear_statuses(NAVIGATE, {goal.id: CANCELED}, 1.1)
    assert goals.busy
    assert not goals.taken_over(0)
    assert goals.to_cancel(None, 1.2) == []
    assert goals.to_cancel(None, 2) == [(FOLLOW, CHILD)]
    goals.hear_statuses(FOLLOW, {CHILD: CANCELED}, 2.1)
    assert not goals.busy


def test_the_trees_goals_go_to_the_client_that_takes_over(goals):
    goal = goals.announce(NAVIGATE, 0)
    goals.hear_statuses(FOLLOW, {CHILD: RUNNING}, 0.1)
    goals.hear_statuses(NAVIGATE, {goal.id: GoalStatus.STATUS_ABORTED, OTHER: RUNNING}, 1)
    assert goals.to_cancel(None, 9) == []


def test_after_a_drive_a_path_is_another_clients(goals):
    goal = goals.announce(NAVIGATE, 0)
    goals.hear_statuses(NAVIGATE, {goal.id: CANCELED}, 1)
    goals.release()
    goals.hear_statuses(FOLLOW, {OTHER: RUNNING}, 1.1)
    assert goals.to_cancel(None, 9) == []


@pytest.mark.parametrize("server_lost", [False, True])
def test_a_goal_that_turns_up_late_is_canceled(goals, server_lost):
    goal = goals.announce(FOLLOW, 0)
    goals.hear_unknown(goal.id, 0.1)
    assert goals.busy
    goals.lose_server(FOLLOW, 2) if server_lost else goals.hear_unknown(goal.id, 2)
    goals.tidy()
    assert not goals.busy
    goals.hear_statuses(FOLLOW, {goal.id: RUNNING}, 500)
    assert goals.to_cancel(None, 500) == [(FOLLOW, goal.id)]


def test_a_restart_cancels_what_was_left_and_nothing_else(goals, journal):
    goal = goals.announce(NAVIGATE, 0)
    again = Goals(journal, 0)
    again.hear_statuses(FOLLOW, {CHILD: RUNNING}, 1)
    assert again.to_cancel(None, 1) == [(NAVIGATE, goal.id)]
    again.hear_statuses(NAVIGATE, {goal.id: RUNNING}, 2)
    assert again.to_cancel(None, 2) == [(NAVIGATE, goal.id), (FOLLOW, CHILD)]
    again.hear_statuses(NAVIGATE, {goal.id: CANCELED}, 3)
    again.tidy()
    assert not Goals(journal, 0).busy


@pytest.mark.parametrize("text", ["", "{", '{"version": 2, "actions": {"x": "follow_path"}}'])
def test_a_damaged_journal_is_ignored(journal, text):
    journal.write_text(text)
    assert not Goals(journal, 0).busy


def test_a_goal_that_cannot_be_recorded_is_not_announced(journal):
    journal.write_text("")
    goals = Goals(journal / "below a file", 0)
    with pytest.raises(XarError):
        goals.announce(NAVIGATE, 0)
    assert not goals.busy
