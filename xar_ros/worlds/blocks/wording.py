"""How to speak of shapes."""

from collections.abc import Collection, Iterator

from xar_ros.aliases import Bools, Ints, Row
from xar_ros.worlds.wording import Contrast, Wording


class BlocksWording(Wording):
    """A world is the shape that someone is building."""

    def contrast(
        self, group: str, features: Collection[str], believed: Row, actual: Row
    ) -> Contrast:
        """Name both shapes."""
        return Contrast(f"be building the {believed[group]}", f"I am building the {actual[group]}")

    def words(self, believed: Ints, actual: Ints) -> Iterator[tuple[str, Bools]]:
        """Yield one word for each shape."""
        for goal, world in enumerate(self.family.worlds):
            yield f"we are building the {world['goal']}", (believed == goal) & (actual != goal)

    def mishap(self, believed: int, actual: int, state: int, action: int) -> str:
        """Say what goes wrong: the rules are the same for all shapes, so only the end differs."""
        return f"go on after the {self.family.worlds[actual]['goal']} is finished"
