"""The phrases that explanations are made of. A world model overrides those it can say better."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from xar_ros.aliases import Bools, Goal, Ints, Row, Value
from xar_ros.worlds.space import Space
from xar_ros.worlds.tables import UNTRIED

if TYPE_CHECKING:
    from xar_ros.worlds.model import WorldModel


def joined(phrases: Sequence[str], conjunction: str = "and") -> str:
    """Join phrases as in "a, b and c"."""
    return f" {conjunction} ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def capitalised(phrase: str) -> str:
    """Begin a phrase with a capital, and leave the rest of it as it is."""
    return phrase[:1].upper() + phrase[1:]


@dataclass(frozen=True)
class Contrast:
    """One mistake, in words."""

    belief: str
    """Follows "You seem to", as in "think the key is at (1, 2)"."""
    truth: str
    """A sentence without its full stop, as in "It is at (3, 5)"."""


@dataclass(frozen=True)
class Refusal:
    """Why a step gets the robot nowhere."""

    sentence: str
    """Without its full stop, as in "There is no key in front of me there"."""
    blockers: tuple[str, ...] = ()
    """The groups of features that stand in the way."""


class Wording:
    """Plain phrases that suit any world model."""

    tells_mishaps: bool = True
    """Whether a correction goes on to say what the person's own route would meet."""

    def __init__(self, model: WorldModel) -> None:
        self.model = model

    def row(self, row: Row) -> str:
        """Name a state or a world exactly, for operators and researchers."""
        return ", ".join(f"{name}={value}" for name, value in row.items())

    def where(self, state: int) -> str:
        """Name a state for a visitor, as in "when the room is hall"."""
        row = self.model.states[state]
        return f"when {joined([f'the {_spaced(name)} is {value}' for name, value in row.items()])}"

    def place(self, place: Goal) -> str:
        """Name a place or a point."""
        return f"the {place}" if isinstance(place, str) else f"({place[0]:g}, {place[1]:g})"

    def destination(self) -> str:
        """Name the goal, after "I cannot get to"."""
        return self.place(self.model.goal) if isinstance(self.model.goal, str) else "my goal"

    def failure(self) -> str:
        """Say what happens where the goal is lost for good, after "I would"."""
        return "fail"

    def cost(self, cost: float) -> str:
        """Give an amount of cost its unit, to stand before "longer" or "shorter"."""
        return f"{cost:g} step{'' if cost == 1 else 's'}"

    def step(self, action: int) -> str:
        """Name an action as the subject of a sentence."""
        return f"choosing '{self.model.actions[action]}'"

    def thing(self, feature: str) -> str:
        """Name what a feature is about, as in "the north door"."""
        return f"the {_spaced(feature)}"

    def condition(self, feature: str, value: Value) -> str:
        """Say how that thing is, after "is", "was" or "were"."""
        return str(value)

    def truth(self, feature: str, value: Value) -> str:
        """Say how that thing really is, after "is": its `condition`, and why if that is known."""
        return self.condition(feature, value)

    def statements(self, features: Row) -> str:
        """Say how some things really are, as in "the ward door and the staff door are closed"."""
        things: dict[str, list[str]] = {}
        for name, value in features.items():
            things.setdefault(self.truth(name, value), []).append(self.thing(name))
        clauses = [
            f"{joined(names)} {'is' if len(names) == 1 else 'are'} {truth}"
            for truth, names in things.items()
        ]
        return ", and ".join(clauses)

    def question(self, feature: str, value: Value) -> str:
        """Ask whether the person believed that a feature has this value."""
        return f"Did you think {self.thing(feature)} was {self.condition(feature, value)}?"

    def contrast(
        self, group: str, features: Collection[str], believed: Row, actual: Row
    ) -> Contrast:
        """Say what is wrong with some `features` of one of the model's groups."""
        was = joined([self.condition(name, believed[name]) for name in features])
        now = joined([self.truth(name, actual[name]) for name in features])
        return Contrast(f"think {self.thing(group)} is {was}", f"It is {now}")

    def refusal(self, world: Row, state: int, action: int) -> Refusal:
        """Say why a step that leads to no other state of `world` gets the robot nowhere."""
        if self.model.world(world).successors(state)[action] == UNTRIED:
            return self.never_tried(action)
        return Refusal(f"{capitalised(self.step(action))} there would change nothing")

    def never_tried(self, action: int) -> Refusal:
        """Say that the robot does not know where a step leads."""
        name = self.model.actions[action]
        return Refusal(f"I have never tried '{name}' there, so I do not know where it leads")

    def mishap(self, believed: Row, actual: Row, state: int, action: int) -> str:
        """Say how a step of the believed world fails in the actual one, after "would"."""
        if self.model.world(actual).successors(state)[action] == UNTRIED:
            return "take a step that I have never tried"
        return f"fail at '{self.model.actions[action]}' {self.where(state)}"

    def words(self, worlds: Space, believed: Ints, actual: Ints) -> Iterator[tuple[str, Bools]]:
        """Yield each word of Eq. 7, and for which pairs of numbered `worlds` it is true."""
        for features in self.model.groups.values():
            for name in features:
                codes = worlds.codes[:, worlds.names.index(name)]
                held, real = codes[believed], codes[actual]
                for code, value in enumerate(worlds.values[name]):
                    yield f"the {name} is {value}", (held == code) & (real != code)


def _spaced(name: str) -> str:
    return name.replace("_", " ")
