"""What a person believes and has been told, kept from one dialogue for the next.

memory = dialogue.memory()  # JSON data
Dialogue(atlas, memory=memory)
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from xar_ros.aliases import Row, Value
from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.estimation.belief import Belief
from xar_ros.estimation.estimator import Expected
from xar_ros.io.document import Document, naming
from xar_ros.worlds import WorldModel

FORMAT = "xar_ros memory"
VERSION = 1

_KEEPS_TOLD = 0.97
"""The chance that a person still believes what they were told, while it is true."""
_MISSES_CHANGE = 0.7
"""The chance that they have not heard of a change since."""
_SUSPECTED = 0.3
"""From this probability, a mistake that was not corrected is remembered."""
_SUREST = 0.8
"""The most that a remembered mistake counts for. It is below `LIKELY`, so that memory alone never
makes the robot say "You seem to"."""


class Mistake(Document):
    """A wrong value that a person may believe, with its probability."""

    value: Value
    chance: Annotated[float, Field(gt=0, le=1)]


class Memory(Document):
    """One person's memory, or what to expect of a stranger.

    Attributes:
        world: the name of the world model.
        was: each feature's value when the person could last have known it.
        told: the features whose value in `was` they have heard.
        mistakes: what they probably have wrong, and were not told of.
    """

    format: str = FORMAT
    version: int = VERSION
    world: str = ""
    was: dict[str, Value] = Field(default_factory=dict)
    told: list[str] = Field(default_factory=list)
    mistakes: dict[str, Mistake] = Field(default_factory=dict)

    @classmethod
    def of(cls, content: Mapping[str, Any] | None, model: WorldModel) -> Memory:
        """Check a memory's JSON data, and leave out what a world model no longer has."""
        if content is None:
            return cls(world=model.name)
        with naming("memory"):
            if not isinstance(content, Mapping):
                raise XarError(f"should be what `Dialogue.memory` returned; got {quoted(content)}")
            if (given_format := content.get("format")) != FORMAT:
                raise XarError(f"format: should be {quoted(FORMAT)}; got {quoted(given_format)}")
            if (version := content.get("version")) != VERSION:
                raise XarError(f"has version {quoted(version)}, and this release reads {VERSION}")
            given, values = cls.checked(content), model.features.values
            named = given.was.keys() | given.mistakes.keys()
            if named and named.isdisjoint(values):
                raise XarError(f"is of {quoted(given.world)}, which is unlike {quoted(model.name)}")
        was = {name: value for name, value in given.was.items() if value in values.get(name, ())}
        mistakes = {n: m for n, m in given.mistakes.items() if m.value in values.get(n, ())}
        told = [name for name in given.told if name in was]
        return cls(world=model.name, was=was, told=told, mistakes=mistakes)

    def expectations(self, world: Row) -> dict[str, Expected]:
        """Return what the person is expected to believe, now that the robot's world is this."""
        expected = {name: Expected(self.was[name], _KEEPS_TOLD) for name in self.told}
        for name, value in self.was.items():
            if value != world[name]:
                expected[name] = Expected(value, _MISSES_CHANGE, has_changed=True)
        for name, mistake in self.mistakes.items():
            expected.pop(name, None)
            if mistake.value != world[name]:
                expected[name] = Expected(mistake.value, min(mistake.chance, _SUREST))
        return expected

    def after(self, belief: Belief) -> Memory:
        """Return the memory with all that a dialogue, which began from this one, has shown."""
        world, heard = belief.setting.robot_world, belief.history.knowing(None)
        was, told, mistakes = dict(world), {*heard}, {}
        told |= {name for name in self.told if self.was[name] == world[name]}
        for name, (value, chance) in likeliest_mistakes(belief).items():
            if name in heard or chance < _SUSPECTED:
                continue
            told.discard(name)
            if self.was.get(name) == value:  # a change that they have yet to hear of
                was[name] = value
            else:
                mistakes[name] = Mistake(value=value, chance=round(chance, 3))
        return Memory(world=self.world, was=was, told=sorted(told), mistakes=mistakes)


def likeliest_mistakes(belief: Belief) -> dict[str, tuple[Value, float]]:
    """Return each feature's likeliest wrong value, with the chance that the person came with it."""
    world, found = belief.setting.robot_world, {}
    for name, chances in belief.chances().items():
        wrong = [(value, chance) for value, chance in chances.items() if value != world[name]]
        if wrong:
            found[name] = max(wrong, key=lambda each: each[1])
    return found
