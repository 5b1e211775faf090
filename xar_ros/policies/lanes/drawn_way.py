"""The way that a line drawn over lanes means, and the changes that would make it the best."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Ints, Point, Row
from xar_ros.policies.change_search import Found, lightest_changes
from xar_ros.policies.lanes.arc_changes import ArcChanges, within_reach
from xar_ros.policies.lanes.matching import arcs_along
from xar_ros.policies.lanes.regrets import LaneRegrets
from xar_ros.policies.lanes.searches import lifted
from xar_ros.policies.lanes.ways import way_of
from xar_ros.policies.path_planner import Change, DrawnWay, Regrets, Weigh
from xar_ros.worlds.lanes import Lanes


class DrawnLaneWay(DrawnWay):
    """The way that a line over a lane graph means, from `start` in the robot's `world`.

    Args:
        model: The lanes, with the goal.
        regrets: Judges ways on them.
    """

    def __init__(
        self, model: Lanes, regrets: LaneRegrets, world: Row, start: int, line: Sequence[Point]
    ) -> None:
        self._model, self._regrets, self._codes = model, regrets, model.features.encode(world)
        self._arcs, self.parts_at = arcs_along(model, self._codes, start, line)
        self.way = way_of(model, self._codes, self._arcs)

    @override
    def changes(self, weigh: Weigh, seconds: float) -> Found[Change]:
        found = self._flips(lambda feature: weigh(*self._change(feature)), seconds)
        changes = None if found.chosen is None else frozenset(map(self._change, found.chosen))
        return Found(changes, found.proven)

    @override
    def regrets(self, worlds: Ints) -> Regrets:
        return self._regrets.of_route(worlds, self._arcs, self._own)

    @cached_property
    def _own(self) -> Ints:
        """Any world in which the way is the best or, failing that, open."""
        codes = self._codes.copy()
        codes[list(self._flips(lambda _: 1.0, seconds=0).chosen or ())] ^= 1
        return lifted(codes, self._model.network.barring(self._arcs))

    @cached_property
    def _rivals(self) -> Ints:
        """The arcs of all routes that could beat the way."""
        network, arcs = self._model.network, self._arcs
        eased = lifted(self._codes, np.append(network.barring(arcs), network.slowing(arcs)))
        return within_reach(network, eased, arcs, self.way.cost)

    def _flips(self, weigh: Callable[[int], float], seconds: float) -> Found[int]:
        """Return the lightest features to flip, given each one's weight by its column."""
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
