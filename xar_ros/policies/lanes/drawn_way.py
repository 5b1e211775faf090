"""A line drawn over lanes: the arcs that it means, and the changes that would make them best."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from xar_ros.aliases import Ints, Point, Row
from xar_ros.checks import known_name, quoted
from xar_ros.errors import XarError
from xar_ros.policies.change_search import Found, lightest_changes
from xar_ros.policies.lanes.arc_changes import ArcChanges, within_reach
from xar_ros.policies.line_matching import Mesh, match, spacing
from xar_ros.policies.path_planner import Change, DrawnWay, PathPlanner, Regrets, Way, Weigh
from xar_ros.worlds.building.occupancy import point_text
from xar_ros.worlds.lanes import Lanes

_SHORTEST = 0.5
"""Metres that an arc counts for at least, so that a ride or a docking is not free."""


class DrawnLaneWay(DrawnWay):
    """The way that a line over a lane graph means, from `start` in the robot's `world`.

    Args:
        planner: the planner of the lanes.
        way_of: turns a world's codes and some arcs into a `Way`.
    """

    def __init__(
        self,
        planner: PathPlanner,
        way_of: Callable[[Ints, Ints], Way],
        world: Row,
        start: int,
        line: Sequence[Point],
    ) -> None:
        assert isinstance(planner.model, Lanes)
        self._planner, self._model = planner, planner.model
        self._codes = self._model.features.encode(world)
        self._arcs, self.parts_at = arcs_along(self._model, self._codes, start, line)
        self.way = way_of(self._codes, self._arcs)

    def changes(self, weigh: Weigh, seconds: float) -> Found[Change]:
        found = self._flips(lambda feature: weigh(*self._change(feature)), seconds)
        changes = None if found.chosen is None else frozenset(map(self._change, found.chosen))
        return Found(changes, found.proven)

    def regrets(self, worlds: Ints) -> Regrets:
        return self._planner.route_regrets(worlds, self.way.route, self._own)

    @cached_property
    def _own(self) -> Ints:
        """Any world in which the way is the best or, failing that, open."""
        codes = self._codes.copy()
        codes[list(self._flips(lambda _: 1.0, seconds=0).chosen or ())] ^= 1
        codes[self._model.network.barring(self._arcs)] = 0
        return codes

    @cached_property
    def _rivals(self) -> Ints:
        """The arcs of all routes that could beat the way."""
        network, eased = self._model.network, self._codes.copy()
        eased[network.barring(self._arcs)] = eased[network.slowing(self._arcs)] = 0
        return within_reach(network, eased, self._arcs, self.way.cost)

    def _flips(self, weigh: Callable[[int], float], seconds: float) -> Found[int]:
        network, route = self._model.network, self.way.route
        if len(set(route.states.tolist())) < len(route):  # no loop is ever best
            return Found(None, proven=True)
        part, _, features = network.part(self._rivals, route.states)
        way, columns = np.searchsorted(self._rivals, self._arcs), features.tolist()
        problem = ArcChanges(part, self._codes[features], way, lambda f: weigh(columns[f]))
        found = lightest_changes(problem, seconds)
        flips = None if found.chosen is None else frozenset(columns[f] for f in found.chosen)
        return Found(flips, found.proven)

    def _change(self, feature: int) -> Change:
        restriction = self._model.layout.restrictions[feature]
        return restriction.name, restriction.values[1 - self._codes[feature]]


def arcs_of_path(model: Lanes, codes: Ints, near: int, path: Sequence[Point]) -> tuple[int, Ints]:
    """Return the vertex nearest to where a planner's path begins, and the arcs that it takes.

    Raises:
        XarError: if the path leaves the lanes, or takes one that is barred.
    """
    graph, (x, y, *level) = model.layout.supposed, path[0]
    name = known_name(level[0], graph.level_names, "level") if level else graph.vertices[near].level
    there = model.layout.is_own & (graph.vertex_levels == graph.level_names.index(name))
    start = int(np.where(there, np.hypot(*(graph.points - (x, y)).T), np.inf).argmin())
    arcs, parts_at = arcs_along(model, codes, start, path)
    if parts_at is not None:
        raise XarError(f"the path leaves the lanes at {point_text(parts_at)}")
    if barring := [model.features.names[f] for f in model.network.barring(arcs) if codes[f]]:
        raise XarError(f"the path is barred by {quoted(barring)}")
    return start, arcs


def arcs_along(
    model: Lanes, codes: Ints, start: int, line: Sequence[Point]
) -> tuple[Ints, tuple[float, float] | None]:
    """Return the arcs from `start` to the goal that follow a line, and where it parts from them.

    Each arc is cut into short links of its own, so that a line can follow it but not turn on it.
    """
    graph, arcs = model.layout.supposed, model.network.arcs
    lengths = np.maximum(graph.lengths, _SHORTEST)
    costs = model.network.unbarred_costs(codes[None])[0]
    costs = costs * np.median(lengths / costs)
    cuts = (lengths / spacing(line)).astype(np.intp) + 1
    arc_of, firsts = np.repeat(np.arange(len(arcs)), cuts), cuts.cumsum() - cuts
    inner = np.arange(len(arc_of))
    shares = ((inner - firsts[arc_of] + 1) / (cuts[arc_of] + 1))[:, None]
    tails, heads = arcs.tails[arc_of], arcs.heads[arc_of]
    onward = arcs.size + inner + 1
    onward[firsts + cuts - 1] = arcs.heads
    links = np.append(np.arange(len(arcs)), arc_of)
    mesh = Mesh(
        np.vstack(
            [graph.points, graph.points[tails] * (1 - shares) + graph.points[heads] * shares]
        ),
        np.append(graph.vertex_levels, graph.vertex_levels[tails]),
        graph.level_names,
        np.append(arcs.tails, arcs.size + inner),
        np.append(arcs.size + firsts, onward),
        (lengths / (cuts + 1))[links],
        (costs / (cuts + 1))[links],
        model.network.barred(codes[None])[0, links],
    )
    if (matched := match(mesh, line, start, model.goal_state)) is None:
        raise XarError(f"no lanes lead to {model.goal}, even with all of them open")
    entered = matched.points[1:][matched.points[:-1] < arcs.size]
    return arc_of[entered - arcs.size], matched.parts_at
