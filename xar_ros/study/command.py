"""What a study's pages send."""

from typing import Annotated

from pydantic import Field, StrictInt, StrictStr

from xar_ros.io.document import Metres
from xar_ros.ui.commands import Command

_MOST_POINTS = 2000
_MOST_ACTIONS = 500


class StudyCommand(Command):
    """A command of the dialogue's page, with the fields that a study adds.

    Attributes:
        participant: whom the experimenter chooses.
        abandon: whether that may end the round of the participant before.
        replies: to a questionnaire, by the questions' names.
        line: the route that the participant expects, as points.
        actions: the same route as actions, where the world has no points.
    """

    participant: str = ""
    abandon: bool = False
    replies: dict[str, StrictInt | StrictStr] = Field({})
    line: Annotated[list[tuple[Metres, Metres]], Field(max_length=_MOST_POINTS)] = Field([])
    actions: Annotated[list[str], Field(max_length=_MOST_ACTIONS)] = Field([])
