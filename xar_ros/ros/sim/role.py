"""What the simulated user's node needs of the person that it plays."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from xar_ros.aliases import Value
from xar_ros.atlas import Atlas
from xar_ros.ros.conversions import row_from_ros


class Move(NamedTuple):
    """The name of a service or an action, and the fields of a request or a goal for it."""

    name: str
    fields: dict[str, Any]


@dataclass(frozen=True)
class Cast:
    """Who is played in one dialogue.

    Attributes:
        atlas: the atlas, with the robot's goal.
        world: what the person comes believing.
        seed: decides their choices.
        slip: the chance that they name or take a wrong action.
        latest: the node's last message on each topic, by name.
        say: gets each line of the dialogue.
    """

    atlas: Atlas
    world: dict[str, Value]
    seed: int
    slip: float
    latest: Mapping[str, Any]
    say: Callable[[str], None]


class Role(ABC):
    """A way to take part in a dialogue. Each move follows from the latest messages.

    Attributes:
        summary: the worlds, the updates and the explanation with which the dialogue ended.
    """

    def __init__(self, cast: Cast) -> None:
        self.summary: dict[str, Any] = {}
        self._cast, self._model, self._latest = cast, cast.atlas.model, cast.latest

    @abstractmethod
    def next_move(self) -> Move | None:
        """Return the person's next move, or None while they wait for a message."""

    @abstractmethod
    def see_result(self, goal: Any, outcome: Any) -> bool:
        """Take in the result of an action's goal that has succeeded; return whether all is over."""

    def _summarised(self) -> dict[str, Any]:
        estimate = self._latest["estimate"]
        return {
            "robot_world": row_from_ros(estimate.situation.robot_world),
            "user_world": self._cast.world,
            "estimated_world": row_from_ros(estimate.situation.believed),
            "updates": estimate.updates,
            "explanation": self._latest["explanation"].text,
        }
