"""What the robot says, as text and as data."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from xar_ros.aliases import Difference, Value


@dataclass(frozen=True)
class Explanation:
    """An answer: the fact, which is certain, and perhaps a guess at what the person has wrong.

    Attributes:
        text: the sentences.
        kind: what they come to. One of:

            - "difference": `differences` corrects what the person believes;
            - "harmless": the person is mistaken, but not so that it bears on the plan;
            - "just_as_good", "better", "worse": how the way asked about compares with the plan;
            - "fact": something bars that way, or the answer is to a `what_if`;
            - "no_route": the goal cannot be reached;
            - "unexplained": the step asked for leads nowhere, whatever one believes; or a
              sentence was not understood;
            - "agreed": there is nothing to explain.
        differences: the beliefs that it corrects, as (feature, believed, actual).
        confidence: the probability that the person held them all or, if there are none, that they
            need no correction beyond what is said. None if the method gives no probabilities.
        question: what it answers: "why_not", "belief", "what_if" or, if nothing is asked, "status".
            A sentence may also be "why", "why_stopped", "why_slow", "where" or "unclear".
        subject: the passage, place or feature that was asked about, as its file spells it.
        blockers: the names of all that bars the way asked about, the subject included.
        alternatives: where there is no route, each smallest set of things whose reopening would
            give one. The first is `blockers`.
        extra: that way's cost with the blockers lifted, less the plan's. It is None where there
            is no such way, and infinite where only one of the two exists.
        follow_up: the (feature, value) that the robot asks about; `Dialogue.tell` answers it.
        told: each feature whose true value the text gives, with that value.
        way: the way asked about, as the numbers of its states in `atlas.model.states`; empty if
            there is none, or if it is the plan.
        choices: the names among which the robot asks "which do you mean?".
        offered_world: a correction of the robot's world that a sentence suggests. It is not made:
            whoever has the right passes it to `set_world`.
        offered_goal: the same for a place that the robot was asked to go to, and `set_goal`.
        changes: for a drawn route, the likeliest changes that would make it the best: none if it
            is so already, and None if no changes were found.
        proven: whether no likelier `changes` exist. It is False if the search ran out of time.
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
        """Return the fields as JSON data, but for `way`. An infinite `extra` is null."""
        finite = self.extra is not None and np.isfinite(self.extra)
        fields = {name: value for name, value in vars(self).items() if name != "way"}
        return fields | {"extra": self.extra if finite else None}
