import pytest

from xar_ros.dialogue.trials import Trial
from xar_ros.experiments.brute_force import examine, is_shortest

ROBOT = {"key_x": 1, "key_y": 3, "door_x": 4, "door_y": 2}
USER = {"key_x": 2, "key_y": 3, "door_x": 4, "door_y": 5}
START = {"x": 1, "y": 1, "dir": 0, "has_key": 0, "door_open": 0}
KEY, DOOR = ("key_x", 2, 1), ("door_y", 5, 2)


def actions(atlas, start):
    return [action for _, action in atlas.plan(ROBOT, start)]


def test_only_a_shortest_way_to_the_goal_counts(paper_atlas):
    family, plan = paper_atlas.family, actions(paper_atlas, START)
    assert is_shortest(family, ROBOT, START, plan)
    assert not is_shortest(family, ROBOT, START, ["left", "right", *plan])
    assert not is_shortest(family, ROBOT, START, plan[:-1])
    assert not is_shortest(family, USER, START, plan)
    assert not is_shortest(family, ROBOT | {"key_x": 4}, START, plan)


@pytest.mark.parametrize(
    ("has_key", "differences", "expected"),
    [
        (0, [KEY, DOOR], (True, True, True, 2)),
        (0, [DOOR], (True, False, True, 2)),
        (0, [KEY, ("door_y", 4, 2)], (False, True, True, 2)),
        (1, [DOOR], (True, True, True, 1)),
        (1, [KEY, DOOR], (True, True, False, 1)),
        (1, [("key_y", 3, 3)], (False, False, True, 1)),
    ],
)
def test_each_kind_of_bad_explanation_is_caught(paper_atlas, has_key, differences, expected):
    start = START | {"has_key": has_key}
    trial = Trial(ROBOT, USER, start)
    found = examine(paper_atlas.family, trial, actions(paper_atlas, start), differences)
    assert (found.true, found.sufficient, found.minimal, found.needed) == expected
