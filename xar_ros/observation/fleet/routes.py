"""The best routes on a fleet's lanes, for as long as its costs and closures stay as they are."""

import numpy as np

from xar_ros.aliases import Value
from xar_ros.atlas import Atlas
from xar_ros.caching import cached_method
from xar_ros.dialogue import Dialogue
from xar_ros.explanation import Explanation
from xar_ros.worlds.lanes import Lanes

_KEPT = 512
"""Pairs of a start and a goal. Each robot that stands needs its own again with every position."""


class Routes:
    """Finds routes between vertices in one world.

    Args:
        model: The fleet's lanes.
        atlas: The atlas of that model.
        world: The features that are not as usual.
    """

    def __init__(self, model: Lanes, atlas: Atlas, world: dict[str, Value]) -> None:
        self._model, self._atlas, self._world = model, atlas, world
        self._costs = model.network.costs(model.features.encode(model.whole_world(world))[None])

    @cached_method(_KEPT)
    def best(self, start: int, goal: int) -> list[int]:
        """Return the vertices of the best open route, from `start` to `goal`; empty if none is."""
        arcs = self._model.network.arcs
        tree = arcs.reverse.search(self._costs, goal)
        if np.isinf(tree.reached[0, start]):
            return []
        return [start, *arcs.heads[tree.path(start)].tolist()]

    def dialogue(self, start: int, goal: int) -> Dialogue:
        """Return a new dialogue about a trip between two vertices. It has no plan yet."""
        names = self._model.layout.vertex_names
        return Dialogue(self._atlas, self._world, {"at": names[start]}, names[goal])

    @cached_method(_KEPT)
    def why_none(self, start: int, goal: int) -> Explanation:
        """Say what keeps a robot from a goal to which `best` finds no route."""
        dialogue = self.dialogue(start, goal)
        dialogue.share()
        return dialogue.fact()
