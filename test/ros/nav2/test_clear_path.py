import math

import numpy as np
import pytest
from clinic_costs import clinic, costmap, through

from xar_ros.ros.nav2.clear_path import clear_path
from xar_ros.ros.nav2.costs import keepout
from xar_ros.ros.nav2.limits import Limits


def path_for(route, start=None, obstacle=None):
    start = route.points[0] if start is None else np.array(start)
    return clear_path(route, start, costmap(obstacle=obstacle), keepout(clinic()), Limits())


def test_a_route_that_hugs_a_door_frame_becomes_a_smooth_path_through_its_middle():
    route = through((6, 4), (7.6, 5.6), (8.4, 5.6), (10, 5.6))
    path = path_for(route)
    assert math.dist(path[0, :2], (6, 4)) < 0.05
    assert path[-1] == pytest.approx(route.end, abs=0.05)
    assert path[np.abs(path[:, 0] - 8).argmin(), 1] == pytest.approx(6, abs=0.15)
    assert np.hypot(*np.diff(path[:, :2], axis=0).T).max() < 0.1
    assert np.abs(np.diff(path[:-1, 2])).max() < 0.2


def test_it_passes_an_obstacle_within_the_detour():
    route, obstacle = through((2, 1.5), (7, 1.5)), [[4, 1.3], [4.4, 1.7]]
    path = path_for(route, obstacle=obstacle)[:, :2]
    assert 0.5 < route.distance(path) <= Limits().max_detour
    assert costmap(obstacle=obstacle).at(path).max() < 50


def test_it_takes_no_short_cut_even_if_the_costmap_has_no_mask():
    route = through((11, 7.5), (8.5, 6), (7, 6), (7, 2), (14.5, 2), (14.5, 10.5), (11, 10.5))
    path = path_for(route)
    assert clinic().entered(path[:, :2]) is None
    assert path[:, 1].min() < 3


def test_a_robot_too_near_a_wall_gets_away():
    path = path_for(through((2, 0.5), (5, 1.5)), start=(2, 0.3))
    assert path[-1, :2] == pytest.approx((5, 1.5), abs=0.05)


@pytest.mark.parametrize(
    ("corners", "obstacle"),
    [
        ([(4, 8), (4, 10)], None),  # the north door is closed
        ([(6, 6), (10, 6)], [[7.9, 5], [8.1, 7]]),
        ([(2, 1.5), (5, 1.5)], [[4.8, 1.3], [5.2, 1.7]]),
        ([(-5, 1.5), (5, 1.5)], None),
    ],
)
def test_there_is_no_path_if_the_route_is_barred(corners, obstacle):
    assert path_for(through(*corners), obstacle=obstacle) is None
