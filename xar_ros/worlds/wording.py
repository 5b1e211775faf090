"""The phrases that explanations are made of. A world model overrides those it can say better."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from xar_ros.aliases import Bools, Goal, Ints, Row, Value
from xar_ros.worlds.space import Space
from xar_ros.worlds.tables import UNTRIED

if TYPE_CHECKING:
    from xar_ros.worlds.model import WorldModel

Steps = tuple[Ints, Ints]
"""States, and the action taken in each."""

_NEEDS_NO_ARTICLE = re.compile(r"(?i:the|a|an|my|our) .*|.* ([A-Za-z]?\d+[A-Za-z]?|[A-Z])|.*'s .*")
"""As in "the lab", "door 3", "ward B" and "Kim's office"."""


def joined(phrases: Sequence[str], conjunction: str = "and") -> str:
    """Join phrases as in "a, b and c"."""
    return f" {conjunction} ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def capitalised(phrase: str) -> str:
    """Begin a phrase with a capital, and leave the rest of it as it is."""
    return phrase[:1].upper() + phrase[1:]


def with_article(name: str) -> str:
    """Put "the" before a name that needs it."""
    return name if _NEEDS_NO_ARTICLE.fullmatch(name) else f"the {name}"


def metres(length: float) -> str:
    """Give metres to two or three figures."""
    return f"{length:.0f} m" if length >= 10 else f"{length:.2g} m"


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
    goes_by_length: bool = True
    """Whether ways are compared by the metres that a person would walk, rather than by cost."""
    uses: str = "goes through"
    """What a route does with a passage."""
    legend: str = "R: the robot   G: its goal   X: a closed passage   /: an open one"
    """For the characters of a map's `render_text`."""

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

    def near(self, point: tuple[float, float]) -> str:
        """Name what stands close to a point on a map, as in "the lab"; empty if nothing does."""
        return ""

    def destination(self) -> str:
        """Name the goal, after "I cannot get to"."""
        return self.place(self.model.goal) if isinstance(self.model.goal, str) else "my goal"

    def failure(self) -> str:
        """Say what happens where the goal is lost for good, after "I would"."""
        return "fail"

    def cost(self, cost: float) -> str:
        """Give an amount of cost its unit, to stand before "longer" or "shorter"."""
        return f"{cost:g} step{'' if cost == 1 else 's'}"

    def extent(self, cost: float, length: float) -> str:
        """Say how long a whole way is."""
        return self.cost(length)

    def margin(self, longer: float, farther: float | None, than: str) -> str:
        """Word a difference between two ways, as in "15 m longer than my route".

        Args:
            longer: in what ways are compared by; see `goes_by_length`.
            farther: in metres, if that is known.
            than: names the other way.
        """
        if longer == 0:
            return f"{'about as long as' if self.model.from_map else 'just as good as'} {than}"
        return f"{self.cost(abs(longer))} {'longer' if longer > 0 else 'shorter'} than {than}"

    def remarks(self, world: Row, way: Steps, plan: Steps) -> tuple[str, list[str]]:
        """Say what makes a way cost more than the plan besides its length, if anything does.

        Returns:
            Whole sentences, and the features whose true values they give.
        """
        return "", []

    def drawback(self, world: Row, way: Steps, other: Steps, extra: float) -> str:
        """Say why a way costs `extra` more than another, if that is mostly not for its length.

        The words follow "it would". They are empty where length is the reason.
        """
        return ""

    def slowness(self, visited: Ints) -> str:
        """Say in a sentence what slows the robot on a route through some states, if anything."""
        return ""

    def dead_end(self, amount: str, *, supposed: bool) -> str:
        """Say that a way turns back, after "it" or, if it is `supposed`, after "would"."""
        lead, add = ("lead", "add") if supposed else ("leads", "adds")
        return f"{lead} into a dead end, and {add} {amount} to my route"

    def out_of_reach(self, subject: str | None, name: str) -> str:
        """Say in a sentence that no way leads by a subject, which goes by `name`."""
        return f"I know of no way to {name}: my map shows it walled off."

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

    def barriers(self, features: Row) -> str:
        """Give the `statements` of some things that stand in a way."""
        return self.statements(features)

    def supposition(self, changes: Row, *, just_named: bool = False) -> str:
        """Word some changes to follow "if". What was `just_named` becomes "it" or "they"."""
        conditions = {name: self.condition(name, value) for name, value in changes.items()}
        if just_named and len(alike := set(conditions.values())) == 1:
            return f"{'it' if len(changes) == 1 else 'they'} were {alike.pop()}"
        things: dict[str, list[str]] = {}
        for name, state in conditions.items():
            things.setdefault(self.thing(name), []).append(state)
        return joined(
            [f"{it} were {joined([*dict.fromkeys(ways)])}" for it, ways in things.items()]
        )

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
