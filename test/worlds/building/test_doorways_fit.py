"""A doorway is passable when the robot fits, and only then, wherever the cells happen to lie."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xar_ros.worlds.building import Building
from xar_ros.worlds.building.description import Description
from xar_ros.worlds.building.layers import Layers
from xar_ros.worlds.building.occupancy import OccupancyMap

RADIUS, PIXEL, MIDDLE = 0.25, 0.05, 4.0


def two_rooms(width, thickness, offset, slant):
    """Return 8 m square, halved by a wall with one opening, and the direction through that."""
    points = (np.indices((160, 160)).T + 0.5) * PIXEL - MIDDLE - offset * PIXEL
    through = np.array([np.cos(slant), np.sin(slant)])
    along, aside = points @ through, points @ [-through[1], through[0]]
    wall = (along > 0) & (along < thickness) & ((aside < 0) | (aside > width))
    return OccupancyMap(100 * wall.astype(np.int8), PIXEL, (0, 0, 0)), through


def passes(grid, through, cell):
    ends = dict.fromkeys(("start", "goal"), (MIDDLE - 2 * through).tolist())
    file = Description.checked({"map": "m", "robot_radius": RADIUS, "cell_size": cell, **ends})
    floor = Building.described("rooms", file, Layers(grid)).site.floor
    walls = (np.argwhere(grid.grid)[:, ::-1] + 0.5) * PIXEL
    here, move = np.nonzero(floor.neighbours >= 0)
    ends = floor.points[here], floor.points[floor.neighbours[here, move]]
    near = np.flatnonzero(np.hypot(*(ends[0] - MIDDLE).T) < 1.5)[::3]
    walls = walls[np.hypot(*(walls - MIDDLE).T) < 2]
    for share in (0, 0.3, 0.5):
        points = ends[0][near] * (1 - share) + ends[1][near] * share
        apart = (np.abs(points[:, None] - walls) - PIXEL / 2).clip(0)
        assert np.hypot(apart[..., 0], apart[..., 1]).min(initial=1) > RADIUS - 0.002
    return ((floor.points - MIDDLE) @ through).max() > 3


@pytest.mark.parametrize("cell", [0.1, 0.25, 0.3, 0.5, 1.0])
def test_a_straight_doorway_passes_from_the_robots_own_width(cell):
    for offset in range(0, 20, 4):
        for thickness in (0.05, 0.6):
            assert passes(*two_rooms(0.5, thickness, offset, 0), cell), (offset, thickness)
        assert not passes(*two_rooms(0.45, 0.05, offset, 0), cell)


@settings(max_examples=40)
@given(
    cell=st.sampled_from([0.15, 0.25, 0.5, 1.0]),
    thickness=st.sampled_from([0.1, 0.3, 1.0]),
    offset=st.integers(0, 19),
    degrees=st.integers(1, 179),
)
def test_a_slanted_doorway_passes_with_a_pixel_to_spare_at_each_side(
    cell, thickness, offset, degrees
):
    assert passes(*two_rooms(0.6, thickness, offset, np.radians(degrees)), cell)
    assert not passes(*two_rooms(0.42, thickness + 0.2, offset, np.radians(degrees)), cell)
