"""What the page sends, and how a visitor is told that it did not work."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from xar_ros.dialogue import Evidence
from xar_ros.errors import XarError

MOVED_ON = "The page has moved on. Please look again."
"""The refusal of a click on a view that is out of date."""
_REFUSALS = {
    "object": "I cannot answer that. On a map, please click a door, a place or the open floor.",
    "ask": "I cannot answer that just now. Please try again, or put it another way.",
    "route": "I cannot follow that line. Please draw it where I could drive.",
    "send": "I cannot go there. Please choose a place, or a spot on the open floor.",
    "correct": "I cannot make that change: I do not know my way about if things are like that.",
    "suppose": "I do not know my way about if things are like that.",
}
_REFUSED = "That did not work. Please try again, or tell whoever looks after me."


class Command(BaseModel):
    """One move that a person makes on the page.

    Attributes:
        move: its name, which is one of the view's `moves`.
        turn: that of the view on which the person clicked.
        step: the step of the plan at which they would take another `action`.
        action: that action, or their own in a game.
        via: the place or the point that they ask about, or send the robot to.
        text: a question in their own words.
        points: the line that they drew; on lanes, each point with its level.
        world: the features that they correct.
        value: their reply to "Did you think ...?".
    """

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    move: str
    turn: str = ""
    step: int = Field(default=0, ge=0, lt=2**31)
    action: str = ""
    via: str | tuple[float, float] = ""
    text: str = ""
    points: list[tuple[float, float] | tuple[float, float, str]] = []
    world: dict[str, int | float | str] = {}
    value: int | float | str = ""

    @classmethod
    def parse(cls, text: str | bytes) -> Self:
        """Return the command in some JSON, or raise an `XarError` that names its fault."""
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            raise XarError(
                ": ".join(["bad command", *map(str, fault["loc"]), fault["msg"]])
            ) from None

    def objection(self, plan_id: str) -> Evidence:
        """Return the evidence of an objection to a plan: by a line, a place, or another action."""
        if self.points:
            return Evidence("query_route", points=self.points, plan_id=plan_id)
        if self.via:
            return Evidence("query_via", place=self.via, plan_id=plan_id)
        return Evidence("query", self.step, self.action, plan_id=plan_id)


def plain_refusal(move: str, *, robot_is_well: bool = True) -> str:
    """Return what a visitor is told of a failed move. The true cause is written for programmers."""
    return _REFUSALS.get(move, _REFUSED) if robot_is_well else _REFUSED
