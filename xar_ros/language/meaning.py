"""What a sentence means, and what the next one may refer back to."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from xar_ros.aliases import Value
from xar_ros.explanation import Explanation

QUESTIONS = {
    "why_not": "why_not",
    "why": "why",
    "why_before": "why",  # "why the lab before the ward?"
    "why_turned": "why",
    "what_if": "what_if",
    "status": "status",
    "why_so": "status",  # "why is it closed?"
    "believed": "belief",  # "I thought it was open"
    "claimed": "belief",  # "it is open"
    "changed": "belief",  # "I opened it"
    "why_stopped": "why_stopped",
    "why_slow": "why_slow",
    "where": "where",
}
"""The intents that the robot answers, each with its `Explanation.question`."""


@dataclass(frozen=True)
class Meaning:
    """What a sentence asks or says, in the world's own names.

    Attributes:
        intent: One of `QUESTIONS`, or else "go_to", "order", "confirm", "thanks", "help" or
            "unclear".
        subject: The passage, place or other thing that it is about, as the world spells it.
        values: The values that it supposes or claims for some features.
        step: For "why not turn left?", the plan's step, from 0, and the action.
        is_open: Whether it speaks of things as open or as closed, if either.
        doubt: What keeps it from being answered, or empty: "which" of several things is meant,
            a thing that is "unknown", or one that has "no_value" such as the sentence gives it.
        choices: With a doubt, the names that may be meant.
        stops: For "why_before", the two places in the order named. The first is the subject.
        among: For "which doors are open?", all the things of that kind.
    """

    intent: str
    subject: str | None = None
    values: dict[str, Value] = field(default_factory=dict)
    step: tuple[int, str] | None = None
    is_open: bool | None = None
    doubt: str = ""
    choices: tuple[str, ...] = ()
    stops: tuple[str, ...] = ()
    among: tuple[str, ...] = ()

    @property
    def question(self) -> str:
        """The kind of question, as `Explanation` has it."""
        return "unclear" if self.doubt else QUESTIONS.get(self.intent, "unclear")


@dataclass(frozen=True)
class Context:
    """What has gone before a sentence, and where it is said.

    Attributes:
        last: the last question, for "that one", "and the lab?" and the reply to "which?".
        blockers: what the last answer said was in the way, for "what if it were open?".
        named: all the things that the last answer named, for "the other door".
        follow_up: the (feature, value) that the robot has just asked about, for a yes or a no.
        passed: gives the passages on the route, for "the other lift".
        beside: gives the passages on the "left" and the "right" of the route, in order.
    """

    last: Meaning = field(default_factory=lambda: Meaning("unclear"))
    blockers: Sequence[str] = ()
    named: Sequence[str] = ()
    follow_up: tuple[str, Value] | None = None
    passed: Callable[[], Sequence[str]] = tuple
    beside: Callable[[], Mapping[str, Sequence[str]]] = dict

    def after(self, meaning: Meaning, said: Explanation) -> Context:
        """Return the context for the next sentence. One that was not understood changes nothing."""
        if meaning.intent == "unclear":
            return self
        return Context(meaning, said.blockers, [*said.blockers, *said.told], said.follow_up)
