"""What the robot has been told, kept on disk, so that no restart reopens a closed passage."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from xar_ros import checks
from xar_ros.aliases import Goal, Row
from xar_ros.atlas import Atlas
from xar_ros.dialogue.log import atlas_folder, read_log
from xar_ros.errors import XarError
from xar_ros.ros.run_folder import NodeFile, newest_log


@dataclass(frozen=True)
class Orders:
    """The robot's world and goal.

    Attributes:
        subject: the name of the world model that they are about.
        world: the robot's world; empty until there is a plan.
        goal: the goal, if one has been chosen.
        start: where the last plan began.
        run: the `run` of that plan.
        episode: the robot's episode at the time.
        requests: the ids of the latest requests that have been carried out.
    """

    subject: str = ""
    world: Row = field(default_factory=dict)
    goal: Goal | None = None
    start: Row = field(default_factory=dict)
    run: str = ""
    episode: str = ""
    requests: list[str] = field(default_factory=list)

    def concern(self, atlas: Atlas) -> bool:
        """Say whether there are orders, and they are about an atlas's worlds."""
        return self.subject == atlas.model.name


class OrdersFile(NodeFile):
    """The executor's file in a run's folder."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, "policy_executor")

    def load(self) -> Orders:
        """Return the orders last saved; empty ones in a new folder."""
        fields = self.read(
            subject=str, world=dict, goal=object, start=dict, run=str, episode=str, requests=list
        )
        if fields is None:
            log = newest_log(self.path.parent)
            return _from_log(log) if log else Orders()
        return Orders(goal=_goal(fields.pop("goal")), **fields)

    def save(self, orders: Orders) -> None:
        """Replace the orders."""
        self.write(**asdict(orders))


def _from_log(log: Path) -> Orders:
    """Read the orders in a folder of release 0.1, which kept nothing but logs."""
    header, *events = (event for _, event in read_log(log))
    try:
        world, goal, start = (header["options"][name] for name in ("robot", "goal", "start"))
        for event in events:
            if event["event"] in ("set_world", "set_goal"):
                world, goal = event.get("world", world), event.get("goal", goal)
                start = event["start"]
        subject = Atlas.load(atlas_folder(log, header["atlas"])).model.name
        return Orders(subject, dict(world), _goal(goal), dict(start))
    except (LookupError, TypeError, ValueError) as error:
        raise XarError(f"{log}: a field is missing or wrong: {checks.quoted(error)}") from error


def _goal(stored: Any) -> Goal | None:
    return None if stored is None else checks.place(stored)
