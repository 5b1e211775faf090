"""How to speak of shapes."""

from collections.abc import Collection, Iterator

from typing_extensions import override

from xar_ros.aliases import Bools, Ints, Row, Value
from xar_ros.worlds.space import Space
from xar_ros.worlds.wording import Contrast, Wording


class BlocksWording(Wording):
    """Phrases for the block task, in which a world is the shape that someone is building."""

    @override
    def step(self, action: int) -> str:
        return "that move"

    @override
    def thing(self, feature: str) -> str:
        return "my shape"

    @override
    def condition(self, feature: str, value: Value) -> str:
        return f"the {value}"

    @override
    def question(self, feature: str, value: Value) -> str:
        return f"Did you think our shape was the {value}?"

    @override
    def contrast(
        self, group: str, features: Collection[str], believed: Row, actual: Row
    ) -> Contrast:
        return Contrast(f"be building the {believed[group]}", f"I am building the {actual[group]}")

    @override
    def words(self, worlds: Space, believed: Ints, actual: Ints) -> Iterator[tuple[str, Bools]]:
        for goal, world in enumerate(worlds):
            yield f"we are building the {world['goal']}", (believed == goal) & (actual != goal)

    @override
    def mishap(self, believed: Row, actual: Row, state: int, action: int) -> str:
        """Say what goes wrong: the rules are the same for all shapes, so only the end differs."""
        return f"go on after the {actual['goal']} is finished"
