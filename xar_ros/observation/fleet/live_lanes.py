"""One fleet's lanes as they are now, and the world model that answers about them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from xar_ros.aliases import Value
from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.observation.fleet.observed_lanes import ObservedLanes
from xar_ros.observation.fleet.routes import Routes
from xar_ros.observation.fleet.tracing import Tracer
from xar_ros.worlds.lanes import Lanes
from xar_ros.worlds.lanes.graph import LaneGraph
from xar_ros.worlds.lanes.restrictions import CLOSED

_NOTICEABLY_FASTER = 1.02
"""A plan must be faster than all before by this factor for the costs to be worked out anew."""


class LiveLanes:
    """A published graph, with the closures and speed limits that operators have set since.

    Args:
        graph: its lanes are numbered as the planner numbers them.
        blind_spots: what the planner weighs that nobody else can see, as a sentence.
        trouble: says what a door or a lift reports to be wrong with it, as `ObservedLanes` needs.
        whole_routes: whether the planner publishes each route up to the goal, which RMF does not.

    Attributes:
        graph: with the present limits and speed.
        closed: the numbers of the closed lanes.
        tells_closures: whether the planner has ever published which lanes are closed.
        tracer: lays paths and positions on the graph.
    """

    def __init__(
        self,
        graph: LaneGraph,
        blind_spots: str,
        trouble: Callable[[str], str | None] = lambda _: None,
        *,
        whole_routes: bool = False,
    ) -> None:
        self._trouble, self.whole_routes = trouble, whole_routes
        self.graph, self.blind_spots, self.tracer = graph, blind_spots, Tracer(graph)
        self.closed: frozenset[int] = frozenset()
        self.tells_closures = False
        self._limits: dict[int, float] = {}
        self._planned_speed = 0.0

    @cached_property
    def model(self) -> Lanes:
        """The world model. It is made when it is first needed, and again if the costs change."""
        return ObservedLanes(self.graph, self._trouble, lambda: self.tells_closures)

    @cached_property
    def atlas(self) -> Atlas:
        """The atlas of `model`."""
        return Atlas.learn(self.model)

    @cached_property
    def routes(self) -> Routes:
        """Finds the best routes that are open now."""
        return Routes(self.model, self.atlas, self.world)

    @property
    def world(self) -> dict[str, Value]:
        """The features of `model` that are not as usual."""
        names = self.model.layout.lane_names
        return {names[lane]: CLOSED for lane in sorted(self.closed)}

    def see_states(self, closed: Iterable[int], limits: Mapping[int, float]) -> None:
        """Take in all closed lanes, and all speed limits that operators have set, in m/s.

        A lane whose limit RMF lifts has none, even if the graph's file gave it one.

        Raises:
            XarError: A limit is no number above 0. The rest has then been taken in.
        """
        count = len(self.graph.lanes)
        closed = frozenset(lane for lane in closed if lane < count)
        if closed != self.closed or not self.tells_closures:
            self.closed, self.tells_closures = closed, True
            vars(self).pop("routes", None)
        unusable = [lane for lane, limit in limits.items() if not 0 < limit < np.inf]
        limits = {n: limit for n, limit in limits.items() if n < count and 0 < limit < np.inf}
        if limits != self._limits:
            lanes = list(self.graph.lanes)
            for lane in {*self._limits, *limits}:
                lanes[lane] = lanes[lane]._replace(speed_limit=limits.get(lane, 0.0))
            self._limits = limits
            self._set_graph(replace(self.graph, lanes=lanes))
        if unusable:
            raise XarError(f"the speed limit of lane {unusable[0]} is no number above 0")

    def see_speed(self, speed: float) -> None:
        """Take in the top speed of a plan. The highest of all is taken for the fleet's speed."""
        if self._planned_speed * _NOTICEABLY_FASTER < speed < np.inf:
            self._planned_speed = speed
            self._set_graph(replace(self.graph, speed=round(speed, 3) or speed))

    def lanes_along(self, route: list[int]) -> list[int]:
        """Return the lane from each vertex of a route to the next."""
        return list(self.model.places.arcs_between(np.array(route)).tolist())

    def names_along(self, route: list[int]) -> list[str]:
        """Return the lanes, doors, lifts and places that a route takes."""
        things = self.model.places.things_on(np.array(self.lanes_along(route), int))
        return [*things, *map(self.name, route)]

    def closed_on(self, route: list[int]) -> dict[str, Value]:
        """Return the part of `world` that bars a route."""
        names = self.model.layout.lane_names
        lanes = self.lanes_along(route) if self.closed else []
        return {names[lane]: CLOSED for lane in lanes if lane in self.closed}

    def name(self, vertex: int) -> str:
        """Return the name by which `model` knows a vertex."""
        return self.model.layout.vertex_names[vertex]

    def spoken(self, vertex: int) -> str:
        """Name a vertex in a sentence."""
        return self.model.wording.place(self.name(vertex))

    def _set_graph(self, graph: LaneGraph) -> None:
        """Take a graph with other costs, and drop all that was made from the last."""
        self.graph = graph
        for made in ("model", "atlas", "routes"):
            vars(self).pop(made, None)
