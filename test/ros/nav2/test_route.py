import math

import numpy as np
import pytest

from xar_ros.ros.nav2.route import RouteLine

ELL = np.array([*((x / 4, 0) for x in range(13)), *((3, y / 4) for y in range(1, 13))])


def test_the_robot_arrives_facing_along_the_last_stretch():
    assert RouteLine(ELL).end == pytest.approx((3, 3, math.pi / 2))
    assert RouteLine(ELL[:2]).end == pytest.approx((0.25, 0, 0))


def test_distance_is_that_of_the_farthest_point_from_the_line_between_cells():
    route = RouteLine(np.array([(0.0, 0.0), (3.0, 0.0)]))
    assert route.distance(np.array([(1.5, 0.2), (1.0, -0.7)])) == pytest.approx(0.7)


def test_progress_leaves_the_last_step_to_arrival():
    assert RouteLine(ELL).progress(np.array([1.02, 0.9])) == 4
    assert RouteLine(ELL).progress(ELL[-1]) == len(ELL) - 2
