import numpy as np
import pytest
from building_files import write_building
from hypothesis import example, given
from hypothesis import strategies as st

from xar_ros.policies import OptimalPolicy
from xar_ros.worlds import load_family

ROOMS = """
<.#..#..#..#..
.......#......
..#..#..#..#..
#.#.###.##.##.
..............
#.##.##.##.#.#
..#..#..#..#..
.....#.....#.>
"""
FREE = [(x, y) for y, row in enumerate(ROOMS.split()[::-1]) for x, c in enumerate(row) if c == "."]
DOORWAYS = [(2, 6), (5, 6), (11, 6), (1, 4), (3, 4), (7, 4), (10, 4), (13, 4), (2, 0), (8, 0)]


def building(folder, corners, closed, goal):
    """Return every world within three mistakes of one in which the goal may be cut off."""
    passages = {
        f"door {i}": {"area": [[x, y], [x + 1, y + 1]], "open": True}
        for i, (x, y) in enumerate(corners)
    }
    family = load_family(write_building(folder, ROOMS, passages=passages, max_mistakes=3))
    robot = family.world_with(frozenset(f"door {i}" for i in closed))
    return family.with_worlds(family.candidates(robot)).with_goal(np.add(goal, 0.25))


def one_by_one(family):
    planner = OptimalPolicy(family)
    return [planner.endorses(world, family.all_states) for world in range(len(family.worlds))]


def together(family):
    return OptimalPolicy(family).endorses(family.all_worlds[:, None], family.all_states)


@given(
    st.lists(st.sampled_from(DOORWAYS) | st.sampled_from(FREE), min_size=5, max_size=7),
    st.sets(st.integers(0, 4)),
    st.sampled_from(FREE),
)
@example([(12, 5), (2, 0), (3, 4), (0, 5), (1, 4)], {1, 4}, (1, 7))  # opens between two shifts
def test_pieced_together_worlds_equal_searched_ones(tmp_path_factory, corners, closed, goal):
    family = building(tmp_path_factory.mktemp("building"), corners, closed, goal)
    assert np.array_equal(together(family), one_by_one(family))


@pytest.mark.parametrize("closed", [(), (0, 1, 2, 3)])
def test_doors_far_apart_need_one_search_each(tmp_path, monkeypatch, closed):
    family = building(tmp_path, [(0, 0), (6, 0), (13, 1), (13, 7)], closed, (6, 3))
    searched, search = [], OptimalPolicy._search
    monkeypatch.setattr(
        OptimalPolicy, "_search", lambda p, ws: searched.extend(ws) or search(p, ws)
    )
    together(family)
    assert (len(family.worlds), searched) == (15, [0, 1, 2, 3, 4])
