"""Questionnaires and checks of understanding: their questions, and the checking of replies."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import Field, model_validator

from xar_ros.checks import known_name, quoted
from xar_ros.errors import XarError
from xar_ros.io.document import Document

LONGEST_REPLY = 2000
"""Characters of free text."""

Reply = int | str


class Question(Document):
    """A Likert item if it has a `scale`, a choice if it has `choices`, and else free text."""

    ask: str = Field(min_length=1)
    scale: int | None = Field(None, ge=2, le=11)
    ends: tuple[str, str] = ("Strongly disagree", "Strongly agree")
    choices: list[str] = Field([], max_length=50)
    answer: str = ""
    """The right choice, in a check of understanding."""

    @model_validator(mode="before")
    @classmethod
    def _text_alone_is_a_question(cls, content: Any) -> Any:
        return {"ask": content} if isinstance(content, str) else content

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if self.scale and self.choices:
            raise ValueError("give a scale or choices, not both")
        if len(self.choices) == 1 or len(set(self.choices)) < len(self.choices):
            raise ValueError("choices: should be two or more, all different")
        if self.answer and self.answer not in self.choices:
            raise ValueError(f"answer: {quoted(self.answer)} is not one of its choices")
        return self

    def shown(self) -> dict[str, Any]:
        """Return what a participant sees of it, which leaves out the right answer."""
        return self.model_dump(exclude={"answer"}) | {"longest": LONGEST_REPLY}

    def takes(self, reply: Reply) -> bool:
        """Say whether a reply is one that the question allows. Only free text may be empty."""
        if self.scale:
            return reply in range(1, self.scale + 1)
        if self.choices:
            return reply in self.choices
        return isinstance(reply, str) and len(reply) <= LONGEST_REPLY


Questions = Mapping[str, Question]


def checked_replies(questions: Questions, replies: Mapping[str, Reply]) -> dict[str, Reply]:
    """Return a reply to each question, by its name, or raise an error that a participant reads."""
    given = {known_name(name, questions, "question"): reply for name, reply in replies.items()}
    for name, question in questions.items():
        if not question.takes(given.setdefault(name, "")):
            closed = question.scale or question.choices
            wish = "Please answer" if closed else f"Please use at most {LONGEST_REPLY} characters"
            raise XarError(f"{wish}: {question.ask}")
    return {name: given[name] for name in questions}
