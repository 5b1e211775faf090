import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xar_ros.ros.nav2.route import Route
from xar_ros.worlds.building.floor import MOVES

ELL = np.array([*((x / 4, 0) for x in range(13)), *((3, y / 4) for y in range(1, 13))])


@given(
    st.lists(st.tuples(st.integers(0, 7), st.integers(1, 12)), min_size=1, max_size=6),
    st.sampled_from([0.05, 0.25, 1.0, 3.0]),
)
def test_waypoints_are_close_enough_and_the_way_between_them_keeps_to_the_route(runs, cell):
    moves = [MOVES[move] * cell for move, count in runs for _ in range(count)]
    cells = np.cumsum([(0.0, 0.0), *moves], axis=0)
    route = Route(cells, 2.0)
    assert route.waypoints[-1].point == tuple(cells[-1])
    for begin, end in pairwise([cells[0], *(waypoint.point for waypoint in route.waypoints)]):
        assert math.dist(begin, end) <= 2 + 1e-6
        assert route.distance(np.linspace(begin, end)) < 0.3


def test_each_waypoint_faces_the_next():
    first, corner, *_, last = Route(ELL, 2.0).waypoints
    assert first.point == pytest.approx((2, 0))
    assert math.dist(corner.point, (3, 0)) < 0.3
    assert corner.yaw == last.yaw == pytest.approx(math.pi / 2)


def test_progress_needs_the_route_and_leaves_the_last_step_to_arrival():
    route = Route(ELL, 2.0)
    last = route.waypoints[-1]
    assert route.progress(np.array([1.02, 0.3]), last, 0.4) == 4
    assert route.progress(np.array([1.0, 0.5]), last, 0.4) is None
    assert route.progress(ELL[-1], route.waypoints[0], 0.4) is None
    assert route.progress(ELL[-1], last, 0.4) == len(ELL) - 2
