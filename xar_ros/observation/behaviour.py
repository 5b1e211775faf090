"""Reading the behaviour tree's log, which alone shows that planning fails or a recovery runs."""

from collections.abc import Iterable

_RECOVERIES = {
    "spin": "turning on the spot to look around",
    "wait": "waiting before I try again",
    "backup": "backing up",
    "driveonheading": "edging forward",
}


class Behaviour:
    """What the tree is doing on one trip. Its nodes are known by the names in Nav2's own trees.

    Attributes:
        no_path: whether the last attempt to plan has failed.
        cannot_follow: whether the controller has given up since the robot last made headway.
        recovery: the one that is running, worded to follow "I am"; or empty.
    """

    def __init__(self) -> None:
        self.no_path = self.cannot_follow = False
        self.recovery = ""

    def see(self, changes: Iterable[tuple[str, str]]) -> None:
        """Take in each node's name and new status: IDLE, RUNNING, SUCCESS or FAILURE."""
        for node, status in changes:
            name = node.casefold()
            if name.startswith("computepath") and status in ("SUCCESS", "FAILURE"):
                self.no_path = status == "FAILURE"
            elif name.startswith("followpath") and status == "FAILURE":
                self.cannot_follow = True
            elif recovery := _RECOVERIES.get(name.removesuffix("recovery")):
                if status == "RUNNING":
                    self.recovery = recovery
                elif recovery == self.recovery:
                    self.recovery = ""

    @property
    def in_trouble(self) -> bool:
        """Whether anything has gone wrong."""
        return self.no_path or self.cannot_follow or bool(self.recovery)
