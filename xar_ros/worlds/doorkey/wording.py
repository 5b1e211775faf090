"""How to speak of keys and doors."""

from collections.abc import Collection, Iterator

from xar_ros.aliases import Bools, Ints, Row
from xar_ros.worlds.wording import Contrast, Wording

_DIRECTIONS = {"x": ("further left", "further right"), "y": ("higher", "lower")}
_AXES = {"x": "column", "y": "row"}


class DoorKeyWording(Wording):
    """Positions as MiniGrid draws them: x grows to the right and y downwards."""

    def contrast(
        self, group: str, features: Collection[str], believed: Row, actual: Row
    ) -> Contrast:
        """Give both positions and the way from one to the other."""
        shifts = " and ".join(
            _DIRECTIONS[name[-1]][int(actual[name]) > int(believed[name])] for name in features
        )
        x, y = self.family.groups[group]
        if all(believed[name] == actual[name] or name in features for name in (x, y)):
            was, now = (f"at ({world[x]}, {world[y]})" for world in (believed, actual))
        else:  # the other coordinate is wrong too, but does not matter
            (name,) = features
            was, now = (f"in {_AXES[name[-1]]} {world[name]}" for world in (believed, actual))
        return Contrast(f"think the {group} is {was}", f"It is {now}, {shifts}")

    def mishap(self, believed: int, actual: int, state: int, action: int) -> str:
        """Say what is missing, or what is in the way."""
        name = self.family.actions[action]
        if name != "forward":
            return "find no key" if name == "pickup" else "find no door"
        ahead = self.family.states[int(self.family.successors(believed, state)[action])]
        world = self.family.worlds[actual]
        for thing, (x, y) in self.family.groups.items():
            carried = thing == "key" and ahead["has_key"]
            if (ahead["x"], ahead["y"]) == (world[x], world[y]) and not carried:
                return f"run into the {thing}"
        return "run into the wall"

    def words(self, believed: Ints, actual: Ints) -> Iterator[tuple[str, Bools]]:
        """Yield the paper's eight words: the key or the door, in one of four directions."""
        for thing, features in self.family.groups.items():
            for name in features:
                position = self.family.worlds.column(name)
                less, more = _DIRECTIONS[name[-1]]
                yield f"the {thing} is {less}", position[believed] < position[actual]
                yield f"the {thing} is {more}", position[believed] > position[actual]
