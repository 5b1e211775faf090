"""What the page sends, and how a visitor is told that it did not work."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from xar_ros.errors import XarError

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
    """One move. `turn` is that of the view on which the person clicked."""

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
    participant: str = ""

    @classmethod
    def parse(cls, text: str | bytes) -> Self:
        """Read a command's JSON."""
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            raise XarError(
                ": ".join(["bad command", *map(str, fault["loc"]), fault["msg"]])
            ) from None


def plain_refusal(move: str, *, robot_is_well: bool) -> str:
    """Say that a move failed, without the cause, which is written for programmers."""
    return _REFUSALS.get(move, _REFUSED) if robot_is_well else _REFUSED
