"""A second opinion on routes through a building, which shares no code with the package.

It follows docs/buildings.md, and searches the whole grid for every question.

    oracle = Oracle("clinic.yaml")
    oracle.way_by("north door", "reception", "pharmacy", closed={"staff door"}).cost
    assert faults(oracle, {}, "reception", "pharmacy", "north door", dialogue.explain()) == []

A spot is a place's name, (x, y) or {"x": x, "y": y}. `closed` holds the names of all closed
passages. A `world` maps passages to "open" or "closed", and the rest are as in the file.
"""

import itertools
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from PIL import Image
from ruamel.yaml import YAML
from scipy import ndimage, sparse, spatial
from scipy.sparse import csgraph

EPSILON = 1e-6
OTHER_CELLS = 0.03
"""The share by which the cost of one way may differ between two sizes of cell."""
STEPS = ((1, 0), (0, 1), (1, 1), (1, -1))
NOTHING = frozenset()


@dataclass(frozen=True)
class Way:
    """A way over the grid. Where there is none, it is false and its cost is infinite.

    Attributes:
        cost: The sum of its moves' costs.
        path: The cell centres, ((x, y), ...).
        pins: The indices in `path` where it passes what was asked about.
        dead_end: Whether it goes into a passage and comes back.
    """

    cost: float = math.inf
    path: tuple = ()
    pins: tuple = ()
    dead_end: bool = False

    def __bool__(self):
        return bool(self.path)


def _read_map(path):
    """Return a map_server file's free pixels [x, y], its resolution and its origin."""
    settings = YAML(typ="safe").load(path)
    if settings["origin"][2] or settings.get("negate") or settings.get("mode") == "raw":
        raise ValueError("The oracle reads no turned, negated or raw maps.")
    grey = np.asarray(Image.open(path.parent / settings["image"]).convert("L"))
    free = (grey > 255 * (1 - settings["free_thresh"])) & (grey != 205)
    return free[::-1].T, settings["resolution"], np.array(settings["origin"][:2], float)


def _box_distance(points, low, high):
    """Return the distances from points (..., 2) to boxes with the corners `low` and `high`."""
    gap = np.maximum(np.maximum(low - points, points - high), 0)
    return np.hypot(gap[..., 0], gap[..., 1])


def _segment_distance(points, a, step):
    """Return the distances from points (..., 2) to the segments from `a` to `a + step`."""
    along = np.clip(((points - a) * step).sum(-1) / (step * step).sum(-1), 0, 1)
    gap = points - a - along[..., None] * step
    return np.hypot(gap[..., 0], gap[..., 1])


def _resample(points, spacing):
    """Return points (n, 2) along a line, its own among them, at most `spacing` apart."""
    along = np.r_[0, np.cumsum(np.hypot(*np.diff(points, axis=0).T))]
    marks = np.union1d(along, np.arange(0, along[-1], spacing))
    return np.column_stack([np.interp(marks, along, axis) for axis in points.T])


def path_cost(path):
    """Return the length of the line through the points of `path`."""
    return sum(itertools.starmap(math.dist, itertools.pairwise(path)))


class Oracle:
    """The geometry of one building file, and searches over it.

    Attributes:
        places: Each place's (x, y).
        passages: Each passage's lowest and highest corner, shape (2, 2).
        start, goal, closed: As in the file.
        points: The centres of the cells where the robot fits, shape (cells, 2).
        tails, heads, costs: Each move's two cells and its cost, shape (moves,).
        barred: For each passage, the moves that closing it takes away.
        gates: For each passage, the moves across its middle, in both directions.
    """

    def __init__(self, path, cell_size=None):
        """Its cells are never moved, so tight gaps take a finer `cell_size` than the file's."""
        path = Path(path)
        file = YAML(typ="safe").load(path)
        self.radius = file["robot_radius"]
        self.clearance = file.get("clearance", 0.3)
        self.cell_size = cell_size or file.get("cell_size", 0.25)
        self.has_own_cells = cell_size is not None
        self.places = {name: tuple(point) for name, point in file.get("places", {}).items()}
        self.start, self.goal = file["start"], file["goal"]
        passages = file.get("passages", {})
        self.passages = {n: np.sort(np.array(p["area"], float), 0) for n, p in passages.items()}
        self.closed = frozenset(name for name in passages if not passages[name]["open"])
        self.free, self.resolution, self.origin = _read_map(path.parent / file["map"])
        self._lay_moves()
        self.barred, self.gates, self._middles = {}, {}, {}
        for name in self.passages:
            self._lay_passage(name)
        self._search = lru_cache(max(16, 10_000_000 // len(self.points)))(self._search)
        for method in ("_shortest", "_through", "_near", "_walked"):
            setattr(self, method, lru_cache(4096)(getattr(self, method)))
        self._snap = cache(self._snap)
        self._reach = cache(self._reach)

    def closed_in(self, world):
        """Return the names of the passages that are closed in `world`."""
        world = world or {}
        shut = {name for name, value in world.items() if value == "closed"}
        return frozenset(self.closed - set(world) | shut)

    def point(self, spot):
        """Return a spot's (x, y)."""
        if isinstance(spot, str):
            return self.places[spot]
        return (spot["x"], spot["y"]) if isinstance(spot, Mapping) else tuple(spot)

    def cell(self, spot):
        """Return the index of the nearest cell that no wall parts from a spot."""
        return self._snap(self.point(spot))

    def shortest(self, start, goal, closed):
        """Return the shortest Way between two spots."""
        return self._shortest(self.cell(start), self.cell(goal), frozenset(closed))

    def way_through(self, passage, start, goal, closed, closed_dead_ends=False):
        """Return the best Way in at one side of a passage and out at the other, only once.

        If the passage leads into a dead end however many doors are opened, the Way goes just
        past it and back. With `closed_dead_ends` it also does so if closed doors make the dead end.
        """
        ends, closed = (self.cell(start), self.cell(goal)), frozenset(closed)
        if passage in closed:
            return Way()
        way = self._through(passage, *ends, closed)
        if way or (not closed_dead_ends and self._through(passage, *ends, NOTHING)):
            return way
        rim = np.unique(self.heads[self.barred[passage]])
        beyond = rim[np.isinf(self._search(ends[0], closed, passage)[0][rim])]
        clear = _box_distance(self.points[beyond], *self.passages[passage]) > self.radius - EPSILON
        way = self._by_cells(beyond[clear] if clear.any() else beyond, *ends, closed)
        return Way(way.cost, way.path, way.pins, dead_end=bool(way))

    def way_by(self, subject, start, goal, closed, closed_dead_ends=False):
        """Return the best Way through a passage, or the best that passes a place or a point."""
        if isinstance(subject, str) and subject in self.passages:
            return self.way_through(subject, start, goal, closed, closed_dead_ends)
        return self._near(self.point(subject), self.cell(start), self.cell(goal), frozenset(closed))

    def crossed(self, path):
        """Return the passages whose middle a path [(x, y), ...] crosses, in order."""
        points = np.array(path, float).reshape(-1, 2)
        found = []
        for name, (axis, middle) in self._middles.items():
            side = points[:, axis] > middle
            low, high = self.passages[name][:, 1 - axis]
            for index in np.flatnonzero(side[1:] != side[:-1]):
                a, b = points[index : index + 2]
                at = a + (b - a) * (middle - a[axis]) / (b[axis] - a[axis])
                if low <= at[1 - axis] <= high:
                    found.append((index, name))
        return [name for _, name in sorted(found)]

    def places_passed(self, path):
        """Return the names of the places that a path of cell centres passes."""
        on_path = np.zeros(len(self.points), bool)
        on_path[self.cells_of(path)] = True
        points = self.points[on_path]
        return [
            name
            for name, point in self.places.items()
            if np.hypot(*(points - point).T).min() < 3 and on_path[self._reach(point)].any()
        ]

    def cells_of(self, path):
        """Return the index of the cell under each point of a path, or -1 where there is none."""
        i, j = ((np.array(path) - self.origin) // self.cell_size).astype(int).T
        return self._index[i, j]

    def walked(self, path, closed, pins=()):
        """Return the length of a Way or a path when it is pulled taut, as far as that is cheaper.

        The points at the indices `pins` stay where they are. A Way brings its own.
        """
        if isinstance(path, Way):
            path, pins = path.path, path.pins
        return self._walked(tuple(map(tuple, path)), frozenset(closed), tuple(pins))

    def fewest_to_open(self, start, goal, closed):
        """Return a smallest set of closed passages that opens a way, or None if none does."""
        names = sorted(closed)
        tolls = self.costs.copy()
        for name in names:
            tolls[self.gates[name]] += 1e6
        way = self.cheapest(start, goal, NOTHING, tolls)
        return set(self.crossed(way.path)) & set(names) if way else None

    def cheapest(self, start, goal, closed, costs):
        """Return the best Way under other `costs`, shape (moves,). It is not cached."""
        distances, before = self._run(self.cell(start), closed, costs)
        goal = self.cell(goal)
        if np.isinf(distances[goal]):
            return Way()
        return Way(float(distances[goal]), self._trace(before, goal)[::-1])

    def moves_of(self, path):
        """Return the index of each move of a path of cell centres, or -1 where there is none."""
        cells = self.cells_of(path)
        keys = cells[:-1] * len(self.points) + cells[1:]
        found = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[found] == keys, found, -1)

    @cached_property
    def rooms(self):
        """A number for each cell that is the same within a room, shape (cells,)."""
        inside = np.ones(len(self.lengths), bool)
        for gate in self.gates.values():
            inside[gate] = False
        moves = (self.lengths[inside], (self.tails[inside], self.heads[inside]))
        return csgraph.connected_components(sparse.csr_array(moves, (len(self.points),) * 2))[1]

    def _lay_moves(self):
        """Find the cells and moves that keep the radius from every pixel that is not free."""
        size, pixel = self.cell_size, self.resolution
        free = np.pad(self.free, 1)
        low = (np.argwhere(ndimage.binary_dilation(free) & ~free) - 1) * pixel
        shape = np.ceil(np.array(self.free.shape) * pixel / size).astype(int)
        span = math.ceil((self.radius + pixel) / size)
        margin = span + 3
        under = [((np.arange(n) + 0.5) * size / pixel).astype(int) + 1 for n in shape]
        under = [np.minimum(index, n - 1) for index, n in zip(under, free.shape, strict=True)]
        fits = np.pad(free[np.ix_(*under)], margin)
        allowed = {step: np.ones_like(fits) for step in STEPS}
        corners = self._corners(free) * pixel
        for offset in itertools.product(range(-span - 1, span + 2), repeat=2):
            cells = (low // size).astype(int) + offset
            hit = _box_distance((cells + 0.5) * size, low, low + pixel) < self.radius - EPSILON
            fits[tuple((cells[hit] + margin).T)] = False
            cells = (corners // size).astype(int) + offset
            for step in STEPS:
                gap = _segment_distance(corners, (cells + 0.5) * size, np.array(step) * size)
                allowed[step][tuple((cells[gap < self.radius - EPSILON] + margin).T)] = False
        index = np.where(fits, np.cumsum(fits).reshape(fits.shape) - 1, -1)
        self._index = index[margin:, margin:]
        self.points = (self.origin + (np.argwhere(fits) - margin + 0.5) * size).round(9)
        pairs = []
        for dx, dy in STEPS:
            ahead = np.roll(index, (-dx, -dy), (0, 1))
            beside = np.roll(fits, -dx, 0) & np.roll(fits, -dy, 1)
            keep = fits & (ahead >= 0) & beside & allowed[dx, dy]
            pairs += [(index[keep], ahead[keep]), (ahead[keep], index[keep])]
        self._keys = np.sort(np.concatenate([a * len(self.points) + b for a, b in pairs]))
        self.tails, self.heads = (a.astype(np.int32) for a in divmod(self._keys, len(self.points)))
        self.lengths = np.hypot(*(self.points[self.heads] - self.points[self.tails]).T)
        walls = spatial.KDTree(self.origin + low + pixel / 2)
        weights = self._weights(walls.query(self.points)[0] - pixel / 2)
        self.costs = self.lengths * (weights[self.tails] + weights[self.heads]) / 2
        self._first = np.searchsorted(self.tails, np.arange(len(self.points) + 1)).astype(np.int32)

    def _weights(self, gaps):
        """Return the cost of a metre at some distances from a wall: 2 where the robot touches."""
        if not self.clearance:
            return np.ones(len(gaps))
        return np.interp(gaps - self.radius, [0, self.clearance], [2, 1])

    def _corners(self, free):
        """Return the pixel corners (n, 2) that may be nearer to a move than to both its ends."""
        count = free[1:, 1:].astype(np.uint8) + free[1:, :-1] + free[:-1, 1:] + free[:-1, :-1]
        if 2 * self.radius < self.cell_size * math.sqrt(2):  # a move could jump a wall
            return np.argwhere((count > 0) & (count < 4))
        return np.argwhere((count == 3) | ((count == 2) & (free[1:, 1:] == free[:-1, :-1])))

    def _cells_around(self, low, high, margin):
        """Return the cells within `margin` metres of a box, along each axis."""
        a = ((low - margin - self.origin) // self.cell_size).astype(int).clip(0)
        b = ((high + margin - self.origin) // self.cell_size).astype(int).clip(0) + 1
        cells = self._index[a[0] : b[0], a[1] : b[1]]
        return cells[cells >= 0]

    def _lay_passage(self, name):
        """Find the moves that a passage bars, and those that cross its middle."""
        low, high = self.passages[name]
        cells = self._cells_around(low, high, self.radius + 2 * self.cell_size)
        moves = np.array([m for c in cells for m in range(*self._first[c : c + 2])], int)
        a, b = self.points[self.tails[moves]], self.points[self.heads[moves]]
        squares = (a, b, np.c_[a[:, 0], b[:, 1]], np.c_[b[:, 0], a[:, 1]])
        gaps = [_box_distance(points, low, high) for points in squares]
        corners = itertools.product(*self.passages[name].T)
        gaps += [_segment_distance(np.array(corner), a, b - a) for corner in corners]
        axis = self._travel_axis(low, high)
        middle = (low[axis] + high[axis]) / 2 + EPSILON
        aside = (a + b)[:, 1 - axis] / 2
        across = (a[:, axis] > middle) != (b[:, axis] > middle)
        across &= (low[1 - axis] <= aside) & (aside <= high[1 - axis])
        self._middles[name] = (axis, middle)
        self.gates[name] = moves[across]
        self.barred[name] = moves[across | (np.min(gaps, 0) < self.radius - EPSILON)]

    def _travel_axis(self, low, high):
        """Return the axis along which one walks through an area: its ends are free, or near."""
        centre, half = (low + high) / 2, np.diag((high - low) / 2 + self.resolution)
        open_ends = [self._is_free(np.array([centre - h, centre + h])).sum() for h in half]
        return max((0, 1), key=lambda axis: (open_ends[axis], low[axis] - high[axis]))

    def _is_free(self, points):
        pixels = ((points - self.origin) // self.resolution).astype(int)
        return self.free[tuple(pixels.clip(0, np.array(self.free.shape) - 1).T)]

    def _snap(self, point):
        point = np.array(point, float)
        cells = self._cells_around(point, point, self.radius + 1)
        gaps = np.hypot(*(self.points[cells] - point - EPSILON).T)  # a tie goes up and right
        for cell in cells[np.argsort(gaps, kind="stable")]:
            if self._is_free(np.linspace(point, self.points[cell], 60)).all():
                return int(cell)
        raise ValueError(f"The robot fits nowhere near {point}.")

    def _run(self, source, closed, costs, gate=None, limit=np.inf):
        """Return each cell's distance from `source`, and the cell before it on the way."""
        costs = costs.copy()
        for name in closed:
            costs[self.barred[name]] = np.inf
        if gate is not None:
            costs[self.gates[gate]] = np.inf
        graph = sparse.csr_array((costs, self.heads, self._first), (len(self.points),) * 2)
        return csgraph.dijkstra(graph, indices=source, return_predecessors=True, limit=limit)

    def _search(self, source, closed, gate):
        return self._run(source, closed, self.costs, gate)

    def _trace(self, before, cell):
        """Return the points from a cell back to the source of a search."""
        cells = [cell]
        while before[cells[-1]] >= 0:
            cells.append(before[cells[-1]])
        return tuple(map(tuple, self.points[cells].tolist()))

    def _shortest(self, start, goal, closed):
        distances, before = self._search(goal, closed, None)
        if np.isinf(distances[start]):
            return Way()
        return Way(float(distances[start]), self._trace(before, start))

    def _through(self, passage, start, goal, closed):
        moves = self.gates[passage]
        for name in closed:
            moves = moves[~np.isin(moves, self.barred[name])]
        out, before = self._search(start, closed, passage)
        back, after = self._search(goal, closed, passage)
        costs = out[self.tails[moves]] + self.costs[moves] + back[self.heads[moves]]
        if not np.isfinite(costs).any():
            return Way()
        move = moves[costs.argmin()]
        first = self._trace(before, self.tails[move])[::-1]
        path = first + self._trace(after, self.heads[move])
        return Way(float(costs.min()), path, (len(first) - 1, len(first)))

    def _by_cells(self, cells, start, goal, closed):
        out, before = self._search(start, closed, None)
        back, after = self._search(goal, closed, None)
        costs = out[cells] + back[cells]
        if not np.isfinite(costs).any():
            return Way()
        cell = cells[costs.argmin()]
        first = self._trace(before, cell)[::-1]
        return Way(float(costs.min()), first + self._trace(after, cell)[1:], (len(first) - 1,))

    def _near(self, point, start, goal, closed):
        return self._by_cells(self._reach(point), start, goal, closed)

    def _reach(self, point):
        """Return the cells that count as passing a point."""
        cell = self._snap(point)
        reach = np.clip(self._clearance(np.array([point]))[0] + self.resolution / 2, 1, 2)
        ends = [
            name
            for name, area in self.passages.items()
            if self.radius - EPSILON < _box_distance(self.points[cell], *area) < 4
        ]
        distances = self._run(cell, ends, self.lengths, limit=reach + EPSILON)[0]
        return np.flatnonzero(np.isfinite(distances))

    @cached_property
    def _corner_clearance(self):
        """The distance in metres from each pixel corner to the nearest obstacle."""
        free = np.pad(self.free, 1)
        clear = free[1:, 1:] & free[1:, :-1] & free[:-1, 1:] & free[:-1, :-1]
        return (ndimage.distance_transform_edt(clear) * self.resolution).astype(np.float32)

    def _clearance(self, points):
        pixels = ((points - self.origin) / self.resolution).T
        return ndimage.map_coordinates(self._corner_clearance, pixels, order=1)

    def _walked(self, path, closed, pins):
        if len(path) < 2:
            return 0.0
        points = np.array(path)
        areas = np.array([self.passages[name] for name in closed]).reshape(-1, 2, 2)
        areas = areas[_box_distance(points[:, None], areas[:, 0], areas[:, 1]).min(0) < 3]
        total = 0.0
        for first, last in itertools.pairwise(sorted({0, *pins, len(path) - 1})):
            line = points[first : last + 1]
            lengths = [math.inf, math.inf, path_cost(line)]
            while lengths[-1] < lengths[-3] - 0.05:
                line = self._pull(_resample(line, 0.05), areas)[::-1]
                lengths.append(path_cost(line))
            total += lengths[-1]
        return total

    def _pull(self, points, areas):
        """Return those of the points (n, 2) that are left when straight lines skip the rest."""
        kept, along = [0], self._costs_along(points)

        def may_skip(to):
            most = along[to] - along[kept[-1]] + 0.002
            return self._in_sight(points[kept[-1]], points[to], areas, most)

        while kept[-1] < len(points) - 1:
            seen = kept[-1] + 1  # feel ahead in strides, so as not to leap over an obstacle
            while seen + 8 < len(points) and may_skip(seen + 8):
                seen += 8
            hidden = min(seen + 8, len(points))
            while hidden > seen + 1:
                trial = (seen + hidden) // 2
                if may_skip(trial):
                    seen = trial
                else:
                    hidden = trial
            kept.append(seen)
        return points[kept]

    def _costs_along(self, points):
        """Return the cost from the first of some close points (n, 2) to each."""
        steps = np.diff(points, axis=0)
        weights = self._weights(self._clearance(points[:-1] + steps / 2))
        return np.r_[0, np.cumsum(np.hypot(*steps.T) * weights)]

    def _in_sight(self, a, b, areas, most):
        """Return whether the line from a to b is clear, and costs no more than `most`."""
        count = int(math.dist(a, b) / self.resolution) + 1
        line = a + (b - a) * (np.arange(count + 1) / count)[:, None]
        least = self.radius - 0.1 * self.resolution
        gaps = self._clearance(line)
        if (
            gaps.min() < least
            or self._weights(gaps[1:] / 2 + gaps[:-1] / 2).mean() * math.dist(a, b) > most
        ):
            return False
        low, high = np.minimum(a, b) - least, np.maximum(a, b) + least
        near = areas[((areas[:, 0] < high) & (areas[:, 1] > low)).all(1)]
        return all(_box_distance(line, *area).min() >= least for area in near)


def mentions(text, name):
    """Return whether a text holds a name as whole words: "door 12" does not hold "door 1"."""
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE) is not None


def faults(oracle, world, start, goal, asked, explanation, tolerance=0.5, closed_dead_ends=False):
    """Return what is wrong with one answer, a sentence for each fault.

    Args:
        oracle: The building's Oracle.
        world: The robot's world.
        start: Where the plan on show starts.
        goal: Where it ends.
        asked: The passage, place or point asked about, or None if there was no question.
        explanation: The answer.
        tolerance: The metres by which `extra` may be off. Spoken metres may be off by that, by
            their rounding and by 3%. A dead end gets more, since one may turn anywhere in its door.
        closed_dead_ends: Accept a way in and back where opening a door would give a way through.
    """
    answer = _Answer(oracle, world, (start, goal), asked, explanation, tolerance, closed_dead_ends)
    return list(answer.faults())


class _Answer:
    """One answer under review. Each method yields the faults of one part of it."""

    def __init__(self, oracle, world, trip, asked, explanation, tolerance, closed_dead_ends):
        self.oracle, self.trip, self.asked, self.said = oracle, trip, asked, explanation
        self.tolerance, self.closed_dead_ends = tolerance, closed_dead_ends
        self.name = asked if isinstance(asked, str) else None
        self.closed = oracle.closed_in(world)
        self.blockers = set(explanation.blockers)
        self.others = self.blockers - {self.name}
        self.still_closed = self.closed - self.blockers
        self.plan = oracle.shortest(*trip, self.closed)

    def way(self, closed):
        return self.oracle.way_by(self.asked, *self.trip, closed, self.closed_dead_ends)

    def faults(self):
        yield from self.names()
        if (self.said.kind == "no_route") == bool(self.plan):
            route = "a" if self.plan else "no"
            yield f"The kind is {self.said.kind!r}, but there is {route} route."
        if self.asked is None:
            if not self.plan:
                yield from self.fewest_doors()
        elif way := self.way(self.still_closed):
            yield from self.needless_blockers(way)
            if self.plan:
                yield from self.missed_blockers(way)
                yield from self.figures(way)
        elif self.way(NOTHING):
            yield f"With {sorted(self.blockers)} opened there is no way by {self.asked}."
        elif self.too_narrow(self.name) and "narrow" not in self.said.text:
            yield f"The text does not say that {self.name} is too narrow."

    def too_narrow(self, name):
        return name in self.oracle.gates and not len(self.oracle.gates[name])

    def names(self):
        text = self.said.text
        if self.name is not None and self.said.subject != self.name:
            yield f"The subject is {self.said.subject!r}, not {self.name!r}."
        if self.name in self.closed - self.blockers:
            yield f"{self.name} is closed, but is no blocker."
        if len(self.blockers) < len(self.said.blockers):
            yield "A blocker is listed twice."
        for name in sorted(self.blockers - self.closed):
            if not self.too_narrow(name):
                yield f"The blocker {name} is not closed."
        for name in sorted((self.blockers | {self.name}) - {None}):
            if not mentions(text, name):
                yield f"The text does not name {name}."
        if self.blockers & self.closed and "closed" not in text:
            yield 'The text does not say "closed".'
        for word in ("world", "objection", "="):
            if word in text.lower():
                yield f"The text has {word!r}."

    def fewest_doors(self):
        fewest = self.oracle.fewest_to_open(*self.trip, self.closed)
        if fewest is None:
            return
        if not self.oracle.shortest(*self.trip, self.still_closed):
            yield f"Opening {sorted(self.blockers)} gives no route; {sorted(fewest)} would."
        elif len(self.blockers) > len(fewest):
            yield f"{sorted(self.blockers)} are more doors than {sorted(fewest)}."

    def needless_blockers(self, way):
        without = {name: self.way(self.still_closed | {name}) for name in sorted(self.others)}
        for name, other in without.items():
            if other.cost < way.cost + EPSILON and other.dead_end == way.dead_end:
                yield f"The way by {self.asked} does not need {name}."
        # Doors without which there is no way at all are rightly named, whatever else they open.
        if self.plan and any(without.values()) and way.cost < self.plan.cost - self.tolerance:
            best = self.oracle.shortest(*self.trip, self.still_closed)
            if best.cost < way.cost - self.tolerance:
                yield f"With {sorted(self.blockers)} opened the best route avoids {self.asked}."

    def missed_blockers(self, way):
        limit = self.plan.cost - 1
        if self.others or way.cost < limit or self.way(NOTHING).cost >= limit:
            return
        if not self.blockers and way.cost < self.plan.cost + EPSILON:
            return  # nothing bars a subject that the plan passes, or might as well
        for name in sorted(self.still_closed):
            closed = self.still_closed - {name}
            best = self.oracle.shortest(*self.trip, closed).cost
            if best < limit and self.way(closed).cost < best + EPSILON:
                saving = self.plan.cost - best
                yield f"{name} is not named, but opening it saves {saving:.1f} m that way."

    def figures(self, way):
        oracle, tolerance = self.oracle, self.tolerance
        if way.dead_end:
            thickness = np.ptp(oracle.passages[self.name], axis=0).min()
            tolerance += 2 * (thickness + oracle.radius + oracle.cell_size)
        extra = way.cost - self.plan.cost
        if oracle.has_own_cells:
            tolerance += OTHER_CELLS * way.cost
        if self.said.extra is None or not abs(self.said.extra - extra) <= tolerance:
            yield f"The extra is {self.said.extra}, not {extra:.2f}."
        walked = oracle.walked(way, self.still_closed) - oracle.walked(self.plan, self.closed)
        spoken = re.findall(r"(\d+(?:\.\d+)?) (?:m|metres?)\b", self.said.text)
        slack = tolerance + 0.03 * abs(walked)
        if any(abs(float(m) - abs(walked)) <= slack + (0.05 if "." in m else 0.5) for m in spoken):
            if abs(walked) > slack + 0.5:
                yield from self.direction(walked)
        elif abs(walked) > 0.5 + slack and abs(extra) > EPSILON:
            yield f"The text gives {spoken or 'no'} metres, but the difference is {walked:.1f} m."
        elif spoken and not self.said.differences and self.said.follow_up is None:
            yield f"The text gives {spoken} metres, but the difference is {walked:.1f} m."

    def direction(self, walked):
        text = self.said.text
        if walked > 0 and "shorter" in text and "longer" not in text and self.blockers:
            yield f"The text says shorter, but that way is {walked:.1f} m longer."
