"""How to speak of keys and doors."""

from collections.abc import Collection, Iterator

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Bools, Ints, Row, Value
from xar_ros.worlds.space import Space
from xar_ros.worlds.tables import UNTRIED
from xar_ros.worlds.wording import Contrast, Refusal, Wording

_DIRECTIONS = {"x": ("further left", "further right"), "y": ("higher", "lower")}
_AXES = {"x": "column", "y": "row"}
_STEPS = {
    "left": "turning left",
    "right": "turning right",
    "forward": "going forward",
    "pickup": "picking up the key",
    "open": "opening the door",
}
HEADINGS = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
"""Where each `dir` points. MiniGrid's y runs downwards."""


class DoorKeyWording(Wording):
    """Phrases for DoorKey. As MiniGrid draws it, x grows to the right and y downwards."""

    @override
    def step(self, action: int) -> str:
        return _STEPS[self.model.actions[action]]

    @override
    def thing(self, feature: str) -> str:
        return f"the {feature.partition('_')[0]}"

    @override
    def condition(self, feature: str, value: Value) -> str:
        return f"in {_AXES[feature[-1]]} {value}"

    @override
    def contrast(
        self, group: str, features: Collection[str], believed: Row, actual: Row
    ) -> Contrast:
        """Give the believed and the true position, and the direction from one to the other."""
        shifts = " and ".join(
            _DIRECTIONS[name[-1]][int(actual[name]) > int(believed[name])] for name in features
        )
        x, y = self.model.groups[group]
        if all(believed[name] == actual[name] or name in features for name in (x, y)):
            was, now = (f"at ({world[x]}, {world[y]})" for world in (believed, actual))
        else:  # the other coordinate is wrong too, but does not matter
            (name,) = features
            was, now = (self.condition(name, world[name]) for world in (believed, actual))
        return Contrast(f"think the {group} is {was}", f"It is {now}, {shifts}")

    @override
    def refusal(self, world: Row, state: int, action: int) -> Refusal:
        if self.model.world(world).successors(state)[action] == UNTRIED:
            return self.never_tried(action)
        name, here = self.model.actions[action], self.model.states[state]
        ahead = self._ahead(world, here)
        if name == "forward":
            blockers = () if ahead == "wall" else (ahead,)
            return Refusal(f"I cannot go forward there: the {ahead} is in the way", blockers)
        if name == "pickup" and here["has_key"]:
            return Refusal("I already have the key there")
        if name == "pickup":
            return Refusal("There is no key in front of me there")
        if ahead != "door":
            return Refusal("There is no door in front of me there")
        if here["door_open"]:
            return Refusal("The door is already open there")
        return Refusal("The door is locked, and I do not have the key there", ("key",))

    @override
    def mishap(self, believed: Row, actual: Row, state: int, action: int) -> str:
        name = self.model.actions[action]
        if self.model.world(actual).successors(state)[action] == UNTRIED:
            return super().mishap(believed, actual, state, action)
        if name != "forward":
            return "find no key" if name == "pickup" else "find no door"
        return f"run into the {self._ahead(actual, self.model.states[state])}"

    def _ahead(self, world: Row, state: Row) -> str:
        """Name what the robot faces: the key, the door, or else the wall."""
        x, y = np.add((int(state["x"]), int(state["y"])), HEADINGS[int(state["dir"])])
        for thing, (column, row) in self.model.groups.items():
            carried = thing == "key" and state["has_key"]
            if (x, y) == (world[column], world[row]) and not carried:
                return thing
        return "wall"

    @override
    def words(self, worlds: Space, believed: Ints, actual: Ints) -> Iterator[tuple[str, Bools]]:
        """Yield the paper's eight words: the key or the door, in one of four directions."""
        for thing, features in self.model.groups.items():
            for name in features:
                position = worlds.column(name)
                less, more = _DIRECTIONS[name[-1]]
                yield f"the {thing} is {less}", position[believed] < position[actual]
                yield f"the {thing} is {more}", position[believed] > position[actual]
