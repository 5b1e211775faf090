"""The phrases that explanations are made of. A world model overrides those it can say better."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from xar_ros.aliases import Bools, Goal, Ints, Row, Value
from xar_ros.worlds.space import Space, Variables
from xar_ros.worlds.tables import UNTRIED, World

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
    """Return a length in words, as in "4.5 m" or "31 m"."""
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


class Described(Protocol):
    """The part of a `WorldModel` that its wording reads."""

    @property
    def actions(self) -> tuple[str, ...]:
        """The names of the actions."""

    @property
    def states(self) -> Space:
        """All states."""

    @property
    def goal(self) -> Goal | None:
        """The goal that all worlds share, if it can be chosen."""

    @property
    def features(self) -> Variables:
        """The features and their values."""

    @property
    def groups(self) -> dict[str, tuple[str, ...]]:
        """The things that a person can be wrong about, each with its features."""

    @property
    def worlds_are_goals(self) -> bool:
        """Whether the worlds differ in their goal alone."""

    def world(self, world: Row) -> World:
        """Return the steps of one world."""

    def place(self, place: Goal) -> Goal:
        """Return the model's spelling of a name or a point."""


class Wording:
    """Plain phrases that suit any world model. Subclass it to say some of them better.

    States and actions are numbers here. Unless a method says otherwise, it returns part of a
    sentence, with no capital and no full stop.

    Args:
        model: The world model to speak of.

    Attributes:
        tells_mishaps: Whether a correction goes on to say what the person's own route would meet.
        goes_by_length: Whether ways are compared by their length, rather than by their cost.
        no_margin: What a way is to another of the same length, as in "just as good as".
        unnoticed: A difference in length below this counts as none.
        uses: What a route does with a passage, as in "goes through".
        legend: Explains the characters of the model's `render_text`; empty if that needs none.
    """

    tells_mishaps: bool = True
    goes_by_length: bool = True
    no_margin: str = "just as good as"
    unnoticed: float = 0.0
    uses: str = "goes through"
    legend: str = ""

    def __init__(self, model: Described) -> None:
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
        """Return a cost with its unit, as in "3 steps", to stand before "longer"."""
        return f"{cost:g} step{'' if cost == 1 else 's'}"

    def extent(self, cost: float, length: float) -> str:
        """Say how long a whole way of this cost and length is, as in "31 m"."""
        return self.cost(length)

    def margin(self, longer: float, farther: float | None, than: str) -> str:
        """Word a difference between two ways, as in "15 m longer than my route".

        Args:
            longer: The difference in length or, unless `goes_by_length`, in cost.
            farther: The difference in metres, or None if that is not known.
            than: The name of the other way.
        """
        if longer == 0:
            return f"{self.no_margin} {than}"
        return f"{self.cost(abs(longer))} {'longer' if longer > 0 else 'shorter'} than {than}"

    def remarks(self, world: Row, way: Steps, plan: Steps) -> tuple[str, list[str]]:
        """Say what makes a way cost more than the plan besides its length.

        Args:
            world: The robot's world.
            way: The states and actions of the way asked about.
            plan: Those of the robot's plan.

        Returns:
            Whole sentences, which may be empty, and the features whose true values they give.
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
        """Name a numbered action as the subject of a sentence, as in "turning left"."""
        return f"choosing '{self.model.actions[action]}'"

    def thing(self, feature: str) -> str:
        """Name what a feature is about, as in "the north door"."""
        return f"the {_spaced(feature)}"

    def condition(self, feature: str, value: Value) -> str:
        """Word a feature's value to follow "is", "was" or "were", as in "closed"."""
        return str(value)

    def truth(self, feature: str, value: Value) -> str:
        """Word a feature's true value to follow "is": its `condition`, and any reason for it."""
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
        """Say how some things that bar a way are. By default these are their `statements`."""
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
        """Word one mistake and its correction.

        Args:
            group: The thing that the mistake is about: a key of the model's `groups`.
            features: Those of its features that the person has wrong.
            believed: The person's world.
            actual: The robot's world.
        """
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
        """Yield the phrases of the style "words" (Sakai and Nagai, Eq. 7).

        Args:
            worlds: The listed worlds.
            believed: The number of the person's world in each pair (pairs,).
            actual: The number of the robot's world in each pair (pairs,).

        Yields:
            A phrase, and for each pair whether the phrase describes its difference (pairs,).
        """
        for features in self.model.groups.values():
            for name in features:
                codes = worlds.codes[:, worlds.names.index(name)]
                held, real = codes[believed], codes[actual]
                for code, value in enumerate(worlds.values[name]):
                    yield f"the {name} is {value}", (held == code) & (real != code)


class MapWording(Wording):
    """The phrases that all maps share, where ways are compared in metres."""

    no_margin = "about as long as"
    unnoticed = 0.5
    legend = "R: the robot   G: its goal   X: a closed passage   /: an open one"


def _spaced(name: str) -> str:
    return name.replace("_", " ")
