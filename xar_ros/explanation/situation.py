"""What goes into an explanation, and what comes out."""

from dataclasses import dataclass, field

from xar_ros.aliases import Goal, Row, Step, Value
from xar_ros.estimation.ranking import Candidate

Difference = tuple[str, Value, Value]
"""A feature, its believed value and its actual value."""


@dataclass(frozen=True)
class Situation:
    """All that the explainer needs besides the atlas, as plain data."""

    robot: Row
    start: Row
    steps: list[Step]
    """The robot's own plan."""
    believed: Row
    """The person's estimated world: the robot's, unless an answer speaks against that."""
    goal: Goal | None = None
    confidence: float | None = None
    """The probability of the corrections that `believed` needs, if the method gives one."""
    rivals: list[Candidate] = field(default_factory=list)
    """Worlds whose corrections are about as probable, and that no further plan would rule out."""
    fit: str = "all"
    """How many of the objections the best world explains: "all", "most" or "few"."""
    suggestion: Step | None = None
    """The last objection, if it named an action."""
    via: Goal | None = None
    """The last objection, if it named a place."""


@dataclass(frozen=True)
class Explanation:
    """What the robot says."""

    text: str
    kind: str
    """One of:

    - "difference": `differences` corrects what the person believes;
    - "harmless": the person seems mistaken, but not so that it bears on the plan;
    - "just_as_good", "better", "worse": how the suggestion compares, in the same world;
    - "unexplained": no known world explains the objections;
    - "agreed": there is nothing to explain.
    """
    differences: list[Difference] = field(default_factory=list)
    confidence: float | None = None

    def __str__(self) -> str:
        return self.text
