"""The robot's size and the inflation layer's settings, as a published costmap shows them."""

import numpy as np
from scipy import ndimage

from xar_ros.worlds.building.nav2_parameters import Nav2Parameters
from xar_ros.worlds.building.occupancy import OCCUPIED, OccupancyMap

USUAL = Nav2Parameters(robot_radius=0.22, inscribed_radius=0.22, inflation_radius=0)
"""Nav2's usual robot, for a costmap that shows no inflation."""

_INSCRIBED = 99
"""In a published costmap: the robot's centre here would put it in collision."""
_WINDOW = 100
"""Pixels, on each side of the spot that is measured."""
_TELLING = 5
"""Lower costs are rounded too coarsely to tell how fast they fall."""


def measured(costmap: OccupancyMap) -> Nav2Parameters | None:
    """Measure the inflation in one part of a costmap, or return None if it shows none."""
    if not len(cells := np.flatnonzero(costmap.grid == _INSCRIBED)):
        return None
    centre = np.unravel_index(cells[len(cells) // 2], costmap.grid.shape)
    window = tuple(slice(max(0, int(at) - _WINDOW), int(at) + _WINDOW) for at in centre)
    costs = costmap.grid[window]
    if not (lethal := costs == OCCUPIED).any():
        return None
    pixels = ndimage.distance_transform_edt(~lethal)
    # Near the window's edge, what is inflated may lie outside it.
    inside = np.pad(np.ones(costs.shape, bool), 1)
    sure = (pixels <= ndimage.distance_transform_cdt(inside)[1:-1, 1:-1]) & (costs >= 0) & ~lethal
    distances, which = np.unique(pixels[sure] * costmap.resolution, return_inverse=True)
    # A keepout zone is lethal but not inflated, so the walls' costs are the higher ones.
    order = np.lexsort((costs[sure], which))
    counts = np.bincount(which)
    curve = costs[sure][order][counts.cumsum() - 1 - counts // 8].astype(float)
    if not (curve == _INSCRIBED).any():
        return None

    radius = round(float(distances[curve == _INSCRIBED].max()), 3)
    falling = (curve >= _TELLING) & (curve < _INSCRIBED) & (distances > radius)
    scaling = 0.0
    if falling.sum() > 1:
        scaling = -np.median(np.log(curve[falling] / _INSCRIBED) / (distances[falling] - radius))
    return Nav2Parameters(
        robot_radius=min(round(radius, 2), 5),
        inscribed_radius=radius,
        inflation_radius=min(round(float(distances[curve > 0].max()), 2), 20),
        cost_scaling_factor=round(float(scaling), 1),
    )
