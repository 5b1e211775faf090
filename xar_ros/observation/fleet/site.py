"""All that an observer has heard of a site: its fleets, robots, doors, lifts and traffic."""

from dataclasses import dataclass, field

from xar_ros.observation.fleet.facilities import Facilities
from xar_ros.observation.fleet.live_lanes import LiveLanes
from xar_ros.observation.fleet.robot import Robot
from xar_ros.observation.fleet.traffic import Traffic


@dataclass(eq=False)
class Site:
    """The present state of everything that is observed.

    Attributes:
        time: Seconds, on any clock that does not run backwards.
        fleets: Each fleet's lanes, once its graph has come.
        robots: Each robot, by its `full_name`.
        facilities: What doors and lifts report, and who asks for them.
        traffic: Who must give way to whom.
    """

    time: float = 0.0
    fleets: dict[str, LiveLanes] = field(default_factory=dict)
    robots: dict[str, Robot] = field(default_factory=dict)
    facilities: Facilities = field(default_factory=Facilities)
    traffic: Traffic = field(default_factory=Traffic)

    def trouble(self, name: str) -> str | None:
        """Say what is wrong with a door or a lift now, in words that follow "it is".

        That is empty if nothing is, and None if it does not report how it is.
        """
        if lift := self.facilities.lifts.get(name, self.time):
            return lift.trouble
        door = self.facilities.doors.get(name, self.time)
        return None if door in (None, "unknown") else "offline" if door == "offline" else ""
