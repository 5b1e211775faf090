"""What the page knows of the other nodes, as plain data, and what it can ask of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from xar_ros.aliases import Goal, Point, Row, Value
from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.explanation import Explanation
from xar_ros.worlds import WorldModel


@dataclass(frozen=True)
class SharedPlan:
    """A plan. `states` has one entry more than `actions`: where the plan ends."""

    id: str
    kind: str
    world: Row
    goal: Goal | None
    states: list[Row]
    actions: list[str]
    no_route: bool
    length: float
    cost: float = 0.0


@dataclass(frozen=True)
class Remark:
    """One of the person's answers; `kind` is as in the message `Evidence`."""

    kind: str
    state: Row
    action: str
    via: Goal | None
    believed: Row
    """What a "tell" says that they believed."""


@dataclass(frozen=True, eq=False)
class Talk:
    """Where a dialogue stands; the fields are those of the message `Estimate`."""

    id: str
    method: str
    plan: SharedPlan
    check: SharedPlan | None
    """The plan last shared, if that is a check plan."""
    answered: bool
    objecting: bool
    finished: bool
    fit: str
    updates: int
    answers: int
    remarks: list[Remark]
    believed: Row
    ranking: list[tuple[Row, float]]
    scores: Sequence[float]
    probabilities: bool
    chances: Mapping[tuple[str, Value], float]
    explanation: Explanation | None

    @property
    def asking(self) -> SharedPlan | None:
        """The check plan that awaits an answer."""
        waits = self.check and self.check.actions and self.objecting and not self.answered
        return self.check if waits else None

    @property
    def follow_up(self) -> tuple[str, Value] | None:
        """The feature and the value that the robot's question awaits a reply about."""
        said = self.explanation
        return said.follow_up if said and self.objecting and not self.asking else None


@dataclass(frozen=True)
class Facts:
    """The whole robot at one moment."""

    atlas: Atlas | None = None
    talk: Talk | None = None
    state: Row = field(default_factory=dict)
    driving: bool = False
    mishap: str = ""
    """Why the last drive ended short of the goal."""
    turn: tuple[str, str] | None = None
    """What the robot did and said in its last turn, where turns are taken."""
    learning: tuple[str, float] | None = None
    """The stage, and how much of it is done."""
    missing: Sequence[str] = ()
    problems: Sequence[str] = ()
    complete: bool = True
    """False while messages that belong together are still arriving."""


def talk_of(facts: Facts) -> Talk:
    """Return the dialogue, which a move needs."""
    if facts.talk is None:
        raise XarError("the robot has not shared a plan yet")
    return facts.talk


def model_of(facts: Facts) -> WorldModel:
    """Return the world model, which a move needs."""
    if facts.atlas is None:
        raise XarError("the robot has no atlas yet")
    return facts.atlas.model


class Link(Protocol):
    """The other nodes. The calls block, and raise `XarError` if they are refused."""

    def facts(self) -> Facts:
        """Return the latest news, at once."""

    def ask_step(self, plan_id: str, step: int, action: str) -> None:
        """Object at a step."""

    def ask_via(self, plan_id: str, place: Goal) -> None:
        """Ask "why not this way?"."""

    def ask_route(self, plan_id: str, points: Sequence[Point]) -> None:
        """Say "I would go this way" of a rough line."""

    def ask_in_words(self, text: str) -> Explanation:
        """Return the robot's answer to a sentence."""

    def reply(self, feature: str, value: Value) -> None:
        """Say what the person believed."""

    def suppose(self, changes: Row) -> str:
        """Return what the robot says of its route with some features otherwise."""

    def respond(self, service: str, plan_id: str = "") -> None:
        """Call `accept`, `undo`, `next_check` or `finish`."""

    def set_world(self, world: Row) -> object:
        """Correct the robot's world."""

    def set_goal(self, goal: Goal) -> object:
        """Choose the robot's destination. It plans again, and does not move."""

    def reset_dialogue(
        self, robot_world: Row | None = None, start: Row | None = None, **fields: Any
    ) -> Any:
        """Begin again. The result's `dialogue` is the new dialogue's id."""

    def go(self, plan_id: str) -> None:
        """Let the robot drive."""

    def take_turn(self, action: str) -> None:
        """Make the person's move, or given "" pass, and wait for the robot's."""

    def stop(self) -> None:
        """Stop the robot, whoever let it go."""
