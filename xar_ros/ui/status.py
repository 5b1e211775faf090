"""What the page knows of the robot, as plain data, and what it can ask of the robot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from xar_ros.aliases import Goal, Row, Value
from xar_ros.atlas import Atlas
from xar_ros.dialogue import Evidence
from xar_ros.explanation import Explanation
from xar_ros.worlds import WorldModel

WORLDS_SHOWN = 5
"""How many of the likeliest worlds the page lists."""


@dataclass(frozen=True)
class SharedPlan:
    """A plan with its steps written out. `states` has one entry more than `actions`: its end."""

    id: str
    kind: str
    world: Row
    goal: Goal | None
    states: list[Row]
    actions: list[str]
    no_route: bool
    length: float
    cost: float


@dataclass(frozen=True)
class Guess:
    """What the robot thinks that the person believes, as far as it differs from the robot's world.

    Attributes:
        believed: the values that they seem to have wrong.
        ranking: the same for each of the likeliest worlds, with its score.
        probabilities: whether the scores are probabilities.
        scores: that of each world, where the model lists its worlds.
        chances: the probability of each (feature, value). The faintest may be left out.
    """

    believed: Row
    ranking: list[tuple[Row, float]]
    probabilities: bool
    scores: Sequence[float]
    chances: Mapping[tuple[str, Value], float]


@dataclass(frozen=True, eq=False)
class DialogueStatus:
    """Where a dialogue stands. Fields that are not described are as in the message `Estimate`.

    Attributes:
        model: its worlds.
        plan: the robot's plan.
        check: the plan last shared, if that is a check plan.
        fit: how many objections the likeliest world explains: "all", "most" or "few".
        answers: how many answers the person has given and not taken back.
        evidence: the latest of them, oldest first.
        explanation: the robot's answer, once that has arrived.
    """

    id: str
    model: WorldModel
    method: str
    plan: SharedPlan
    check: SharedPlan | None
    answered: bool
    objecting: bool
    finished: bool
    fit: str
    answers: int
    evidence: list[Evidence]
    guess: Guess
    explanation: Explanation | None

    @property
    def asking(self) -> SharedPlan | None:
        """The check plan that awaits an answer, if there is one."""
        waits = self.check and self.check.actions and self.objecting and not self.answered
        return self.check if waits else None

    @property
    def shown(self) -> SharedPlan:
        """The plan on the page: a check plan that awaits an answer, or else the robot's."""
        return self.asking or self.plan

    @property
    def follow_up(self) -> tuple[str, Value] | None:
        """The feature and the value of a "Did you think ...?" that awaits a reply, if any."""
        said = self.explanation
        return said.follow_up if said and self.objecting and not self.asking else None


@dataclass(frozen=True)
class RobotStatus:
    """The whole robot at one moment.

    Attributes:
        state: where the robot is; empty if it has not said.
        mishap: why the last drive ended short of the goal.
        turn: the robot's action and its words in its last turn, where turns are taken.
        learning: the stage of learning an atlas, and the share of it that is done.
        missing: the nodes that are not running.
        problems: the errors that the others report.
        complete: is false while messages that belong together are still arriving.
    """

    atlas: Atlas | None = None
    dialogue: DialogueStatus | None = None
    state: Row = field(default_factory=dict)
    driving: bool = False
    mishap: str = ""
    turn: tuple[str, str] | None = None
    learning: tuple[str, float] | None = None
    missing: Sequence[str] = ()
    problems: Sequence[str] = ()
    complete: bool = True


class RobotLink(Protocol):
    """The robot's nodes. Each call but `status` blocks, and raises `XarError` if it is refused."""

    def status(self) -> RobotStatus:
        """Return the latest news."""

    def dialogue(self) -> DialogueStatus:
        """Return the dialogue, as soon as the plans that it names have arrived."""

    def hear(self, evidence: Evidence) -> object:
        """Give the robot one of the person's answers."""

    def ask_in_words(self, text: str) -> Explanation:
        """Return the robot's answer to a sentence."""

    def suppose(self, changes: Row) -> str:
        """Return what the robot says of its route with some features otherwise."""

    def undo(self) -> object:
        """Take back the person's last answer."""

    def next_check(self) -> object:
        """Have the robot share its next check plan."""

    def finish(self) -> object:
        """Close the person's objection, so that the robot may drive."""

    def set_world(self, world: Row) -> object:
        """Correct some features of the robot's world."""

    def set_goal(self, goal: Goal) -> object:
        """Choose the robot's destination. It plans again, and does not move."""

    def reset_dialogue(self) -> object:
        """Begin a new dialogue."""

    def go(self, plan_id: str) -> None:
        """Let the robot drive its plan, and return at once."""

    def take_turn(self, action: str) -> None:
        """Make the person's move, or given "" pass, and wait for the robot's."""

    def stop(self) -> None:
        """Stop the robot, whoever let it go."""
