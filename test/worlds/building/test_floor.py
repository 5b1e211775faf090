import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from xar_ros import XarError
from xar_ros.worlds.building.costs import Costs
from xar_ros.worlds.building.floor import Floor
from xar_ros.worlds.building.lattice import MOVES
from xar_ros.worlds.building.occupancy import OccupancyMap


def two_rooms(gap=0, wall=100):
    """Return 4 m by 2 m, halved by a wall of one 5 cm pixel, with a gap of so many pixels."""
    grid = np.zeros((40, 80), np.int8)
    grid[:, 40] = wall
    grid[14 : 14 + gap, 40] = 0
    return OccupancyMap(grid, 0.05, (0, 0, 0))


def crosses(grid, cell, radius):
    return Floor(grid, cell, Costs(radius, 0), (1, 1)).points[:, 0].max() > 2.1


@pytest.mark.parametrize("wall", [100, -1, 30])
@pytest.mark.parametrize("radius", [0, 0.15])
def test_a_wall_thinner_than_a_cell_holds(wall, radius):
    assert not crosses(two_rooms(wall=wall), 0.5, radius)


def test_a_wall_of_pixels_that_touch_at_their_corners_holds():
    grid = OccupancyMap(100 * np.eye(40, dtype=np.int8), 0.05, (0, 0, 0))
    x, y = Floor(grid, 0.05, Costs(0, 0), (1.5, 0.5)).points.T
    assert (x > y).all()


def test_a_gap_must_be_as_wide_as_the_robot():
    assert not crosses(two_rooms(gap=7), 0.05, 0.2)
    assert crosses(two_rooms(gap=9), 0.05, 0.2)
    assert crosses(two_rooms(gap=13), 0.25, 0.2)


def test_a_point_never_snaps_through_a_wall():
    floor = Floor(two_rooms(gap=20), 0.3, Costs(0.1, 0), (1, 1))
    assert floor.points[floor.snap((1.99, 0.15))].tolist() == [1.65, 0.15]
    assert floor.points[floor.snap((2.06, 0.15))].tolist() == [2.25, 0.15]


@given(
    seed=st.integers(0, 10**6),
    cell=st.sampled_from([0.07, 0.1, 0.25, 0.4]),
    radius=st.sampled_from([0, 0.05, 0.12, 0.3]),
    yaw=st.sampled_from([0, 0, 0.4, -1, np.pi / 2]),
)
@example(seed=0, cell=0.07, radius=0.12, yaw=-1)
def test_every_move_keeps_its_distance_and_no_clear_one_is_missing(seed, cell, radius, yaw):
    pixels = np.where(np.random.default_rng(seed).random((20, 24)) < 0.02, 100, 0).astype(np.int8)
    grid = OccupancyMap(pixels, 0.1, (-3.0, 2.0, yaw))
    try:
        floor = Floor(grid, cell, Costs(radius, 0), grid.to_points((12.5, 10.5)), fit_gaps=False)
    except XarError:
        assume(False)
    walls = np.argwhere(np.pad(pixels, 1, constant_values=100))[:, ::-1] - 0.5
    cells = np.arange(len(floor.points))[:: len(floor.points) // 40 + 1]
    here = floor.points[cells, None]
    there = here + MOVES * cell

    def clearance(points):
        apart = np.abs(grid.to_pixels(points)[..., None, :] - walls) - 0.5
        return np.linalg.norm(apart.clip(0), axis=-1).min(axis=-1) * grid.resolution

    shares = np.linspace(0, 1, 7)[:, None, None, None]
    allowed = floor.neighbours[cells] >= 0
    on_the_way = clearance(here + shares * (there - here)).min(axis=0)
    assert (on_the_way[allowed] > max(radius - 1e-5, 0)).all()
    np.testing.assert_allclose(
        floor.points[floor.neighbours[cells]][allowed], there[allowed], atol=1e-5
    )
    # A turned pixel counts as the upright square around it, whose corners jut out by half a pixel.
    jut = 0.05 * abs(np.sin(2 * yaw)) ** 0.5
    assert allowed[:, :4][on_the_way[:, :4] > radius + cell / 12 + jut + 1e-5].all()
    for diagonal, sides in {4: (0, 1), 5: (1, 2), 6: (2, 3), 7: (3, 0)}.items():
        assert (allowed[:, diagonal] <= allowed[:, sides].all(axis=1)).all()
