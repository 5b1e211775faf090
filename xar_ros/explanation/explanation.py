"""What the robot says, as text and as data."""

import math
from dataclasses import dataclass, field
from typing import Any

from xar_ros.aliases import Difference, Value


@dataclass(frozen=True)
class Explanation:
    """The robot's answer: a fact, which is certain, and perhaps a guess at the person's mistake.

    `Dialogue.explain`, `ask` and `what_if` return one. `xar explain --json` and the ROS message
    have the same fields.

    Attributes:
        text: The sentences to say. `str` gives them too.
        kind: What they come to. One of:

            - "difference": `differences` corrects what the person believes.
            - "harmless": the person is mistaken, but the plan is best either way.
            - "just_as_good", "better", "worse": the way asked about is open, and compares so with
              the plan.
            - "fact": something bars that way and no belief needs correcting, or the question was
              about how things are or might be.
            - "no_route": the goal cannot be reached.
            - "stopped": the robot stands still, as it has arrived or waits for the person.
            - "unexplained": the step asked for leads nowhere whatever one believes, or a sentence
              was not understood.
            - "agreed": nothing was asked, or the plan does what was asked.
        differences: The beliefs that it corrects, each as (feature, believed value, actual value).
            They include what bars a way that would be shorter: the subject always, and other
            things if the person had them wrong with a probability of at least 0.1.
        confidence: The probability that the person held all the `differences` or, if there are
            none, that the plan now looks best to them. None if the method gives no probabilities.
        question: What it answers: "why_not", "belief" (a `tell`), "what_if" or, if nothing was
            asked, "status". A sentence may also be "why", "why_stopped", "why_slow", "where" or
            "unclear".
        subject: The passage, place or feature that was asked about, as its file spells it, or None.
        blockers: The names of all that bars the way asked about, the subject included. If there is
            no route and no question, the fewest things that would have to change.
        extra: That way's cost with the blockers lifted, less the plan's: negative if it would be
            shorter. None if there is no such way, and infinite if only one of the two exists.
        follow_up: The (feature, value) that the text asks whether the person believed, or None.
            `Dialogue.tell` gives their reply.
        told: Each feature whose true value the text gives, with that value.
        way: The way asked about, as the numbers of its states in `atlas.model.states`; empty if
            there is none, or if it is the plan.
        choices: The names among which the robot asks "which do you mean?".
        offered_world: A correction of the robot's world that a sentence suggests. It is not made:
            whoever has the right passes it to `set_world`.
        offered_goal: A place that a sentence asks the robot to go to, for `set_goal`; or None.
        changes: For a drawn route, the likeliest changes of features that would make it the best:
            empty if it is so already, and None if no such changes were found.
        proven: Whether no likelier `changes` exist. It is False if the search ran out of time.
        alternatives: If there is no route, up to five sets of things whose reopening would give
            one, each as small as the first, which is `blockers`. A building gives one set.
    """

    text: str
    kind: str
    differences: list[Difference] = field(default_factory=list)
    confidence: float | None = None
    question: str = "status"
    subject: str | None = None
    blockers: list[str] = field(default_factory=list)
    extra: float | None = None
    follow_up: tuple[str, Value] | None = None
    told: dict[str, Value] = field(default_factory=dict)
    way: tuple[int, ...] = field(default=(), repr=False, compare=False)
    choices: list[str] = field(default_factory=list)
    offered_world: dict[str, Value] = field(default_factory=dict)
    offered_goal: str | None = None
    changes: dict[str, Value] | None = None
    proven: bool = True
    alternatives: list[list[str]] = field(default_factory=list)

    def __str__(self) -> str:
        return self.text

    def as_json(self) -> dict[str, Any]:
        """Return all fields except `way` as JSON data. An infinite `extra` becomes None."""
        finite = self.extra is not None and math.isfinite(self.extra)
        fields = {name: value for name, value in vars(self).items() if name != "way"}
        return fields | {"extra": self.extra if finite else None}
