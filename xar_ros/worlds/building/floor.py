"""The cells of a map that a round robot can reach, and the moves between them with their costs.

Cells lie along the axes of the map frame, so compass moves keep their meaning on a turned map.
"""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import breadth_first_order
from scipy.spatial import KDTree

from xar_ros.aliases import Floats, Ints
from xar_ros.errors import XarError
from xar_ros.io.document import naming
from xar_ros.worlds.building.area import bounds, distances, widened
from xar_ros.worlds.building.cells import Cells
from xar_ros.worlds.building.costs import Costs
from xar_ros.worlds.building.lattice import MOVES, TOUCH, Lattice, limit_cells
from xar_ros.worlds.building.occupancy import OccupancyMap, point_text
from xar_ros.worlds.building.walls import Walls
from xar_ros.worlds.space import Space
from xar_ros.worlds.steps import step_graph
from xar_ros.worlds.tables import UNAVAILABLE

STANDING = 1 << len(MOVES)
"""In a cell's bits: being there. The lower bits stand for the moves from there."""

MOST_CELLS = 1_000_000
_WIDEST_RADIUS = 20


class Floor:
    """The cells that the robot can reach from its start while all passages are open.

    Args:
        grid: the map.
        cell: the side of a cell.
        rule: gives the robot's radius, and what driving near walls costs.
        start: a point.
        fit_gaps: whether cells are moved into gaps that their centres would miss.

    Attributes:
        points: where the robot stands in each cell (cells, 2).
        neighbours: where each move leads from each cell (cells, moves), or UNAVAILABLE.
        weights: the cost of a metre at each cell.
        costs: the cost of each move (cells, moves).
        has_tight_gaps: whether any cell was moved into a gap.
        tie: costs that differ by less are as good as equal. No stride reaches across the joint of
            two searches, so with strides a way in parts loses a little.
    """

    def __init__(
        self, grid: OccupancyMap, cell: float, rule: Costs, start: ArrayLike, fit_gaps: bool = True
    ) -> None:
        self.map, self.cell, self.rule, self.radius = grid, cell, rule, rule.radius
        if self.radius > _WIDEST_RADIUS * cell:
            raise XarError(f"cell_size: must be at least 1/{_WIDEST_RADIUS} of robot_radius")
        self._walls = Walls(rule.obstacles(grid))
        self._lattice = Lattice(grid, self._walls.outline, cell, self.radius)
        cells = Cells(grid, self._walls, self._lattice, self.radius, fit_gaps)
        self.has_tight_gaps = cells.moved
        self._settle(cells.points)
        with naming("start"):
            home = self.snap(start)
        kept = np.sort(breadth_first_order(step_graph(cells.neighbours[None]), home, True, False))
        limit_cells(len(kept), MOST_CELLS, "the robot can reach")
        self._settle(cells.points[kept])

        self._numbers = np.full(self._lattice.shape, UNAVAILABLE, np.int32)
        self._numbers[*cells.indices[kept].T] = np.arange(len(kept))
        renumbered = np.append(self._numbers[*cells.indices.T], np.int32(UNAVAILABLE))
        self.neighbours: Ints = renumbered[cells.neighbours[kept]]
        reach = self.radius + rule.clearance + grid.resolution
        gaps = self._walls.distances(self.points, reach) - grid.resolution / 2
        self.weights = rule.weights(gaps, self.points)
        self.costs = self.move_costs(np.arange(len(kept)), self.weights)
        self.tie = cell if rule.any_angle else TOUCH

    @cached_property
    def states(self) -> Space:
        """Each cell's x and y."""
        return Space("state", ("x", "y"), map(tuple, self.points.tolist()))

    @cached_property
    def lengths(self) -> Floats:
        """The metres of each move (cells, moves)."""
        return self.move_costs(np.arange(len(self.points)), np.ones(len(self.points)))

    def snap(self, point: ArrayLike, slack: float = 0.0) -> int:
        """Return the nearest cell that no wall parts from a point.

        It is about the robot's radius away at most, or by `slack` metres more.
        """
        self.map.check_free(point)
        reach = self.radius + 1.5 * self.cell + slack
        # The nudge gives a point on a border to the cell that begins there.
        distances, near = self._cells.query(np.add(point, TOUCH), 16, distance_upper_bound=reach)
        near = near[np.isfinite(distances)]
        near = near[self.map.sees(point, self.points[near])]
        if not len(near):
            raise XarError(
                f"{point_text(point)} cannot be reached by a robot of radius {self.radius:g} m "
                f"on cells of {self.cell:g} m, even with all passages open"
            )
        return int(near[0])

    def clearance(self, points: ArrayLike) -> Floats:
        """Return the distance from each point to the nearest wall."""
        return self._walls.distances(points)

    def cells_at(self, x: Floats, y: Floats) -> Ints:
        """Return the cell of each point near the floor, or UNAVAILABLE if it is too near a wall."""
        return self._lattice.look_up(self._numbers, x, y)

    def move_costs(self, cells: Ints, weights: Floats) -> Floats:
        """Return the cost of each move from some cells (cells, moves), given all cells' weights."""
        there = self.neighbours[cells]
        x, y = (axis[there] - axis[cells, None] for axis in self.points.T)
        costs = np.sqrt(x * x + y * y) * (weights[cells, None] + weights.take(there)) / 2
        return np.asarray(np.where(there < 0, np.hypot(*MOVES.T) * self.cell, costs))

    def nearest(self, points: Floats) -> tuple[Floats, Ints]:
        """Return the distance from each point (points, 2) to the nearest cell, and that cell."""
        apart, cells = self._cells.query(points)
        return apart, cells

    def near(self, point: ArrayLike, reach: float) -> Ints:
        """Return the cells within some metres of a point, in rising order."""
        return np.array(self._cells.query_ball_point(point, reach + TOUCH, return_sorted=True), int)

    def near_line(self, line: Floats, reach: float) -> Ints:
        """Return the cells within about some metres of a line of close points, in rising order."""
        stride = max(1, int(reach / self.cell))
        near = self._cells.query_ball_point(np.vstack([line[::stride], line[-1]]), reach)
        return np.asarray(np.unique(np.concatenate(near)), np.intp)

    def inside(self, area: ArrayLike) -> Ints:
        """Return the cells in an area. A thin one is widened, so that no route steps over it."""
        return self._within(widened(area, self.cell), TOUCH)

    def blocked_by(self, area: ArrayLike, radius: float) -> tuple[Ints, Ints]:
        """Return the cells that lose by keeping a `radius` off an area, and the bits they lose."""
        cells = self._within(area, radius + 3 * self.cell)
        here, others = self.points[cells, None], self.neighbours[cells, :, None]
        there = np.where(others < 0, here + MOVES * self.cell, self.points[others[..., 0]])
        there = np.hstack([there, here])
        box = np.minimum(here, there), np.maximum(here, there)
        blocked = distances(area, *box) < radius - TOUCH
        blocked |= distances(widened(area, self.cell), *box) < TOUCH
        bits = blocked @ (1 << np.arange(len(MOVES) + 1))
        return cells[bits > 0], bits[bits > 0]

    def inflated_by(self, area: ArrayLike) -> tuple[Ints, Floats]:
        """Return the cells whose weights an obstacle on this area raises, and to what."""
        cells = self._within(area, self.radius + self.rule.clearance + TOUCH)
        weights = self.rule.weights(distances(area, self.points[cells]), self.points[cells])
        raised = weights > self.weights[cells]
        return cells[raised], weights[raised]

    def _within(self, area: ArrayLike, reach: float) -> Ints:
        low, high = bounds(area)
        cells = self.near((low + high) / 2, float(np.hypot(*(high - low))) / 2 + reach)
        return cells[distances(area, self.points[cells]) < reach]

    def _settle(self, points: Floats) -> None:
        self.points: Floats = points.round(6) + 0.0
        self._cells = KDTree(self.points, balanced_tree=False)
