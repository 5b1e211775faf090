"""What happened on a trip, as text and as data."""

from dataclasses import dataclass, field
from typing import Any

from xar_ros.aliases import Floats
from xar_ros.observation.causes import Cause
from xar_ros.observation.scene import Scene


@dataclass(frozen=True, eq=False)
class Event:
    """Something that happened on a trip, with its cause.

    Attributes:
        time: seconds on the observer's clock; in a bag, from its start.
        kind: "set_out", "rerouted", "dithering", "stopped", "failed" or "arrived".
        text: what the robot would say, with the cause or that it does not know one.
        scene: how things stood once the cause was known.
        cause: what the data shows, if anything.
        before: the route (points, 2) that a change gave up.
        worth_saying: whether a bystander should hear it unasked.
    """

    time: float
    kind: str
    text: str
    scene: Scene = field(repr=False)
    cause: Cause | None = None
    before: Floats | None = field(default=None, repr=False)
    worth_saying: bool = False

    def as_json(self) -> dict[str, Any]:
        """Return the event as `xar explain BAG --json` prints it.

        Returns:
            Its `time`, `kind` and `text`, and as `point` the [x, y] of its cause, or None.
        """
        point = self.cause and list(self.cause.point)
        return {"time": round(self.time, 2), "kind": self.kind, "text": self.text, "point": point}
