"""How things stood at one moment."""

from collections.abc import Callable
from dataclasses import dataclass, field

from xar_ros.aliases import Floats
from xar_ros.observation.lines import NOWHERE
from xar_ros.observation.names import Names, Pose
from xar_ros.observation.obstacles import Obstacle
from xar_ros.worlds.building.nav2_parameters import Nav2Parameters
from xar_ros.worlds.building.occupancy import OccupancyMap


@dataclass(frozen=True, eq=False)
class Scene:
    """All that an answer or a picture rests on. Points are arrays (points, 2) in the map frame.

    Attributes:
        time: seconds on the observer's clock.
        naming: gives the names, which may take a search of the map the first time.
        nav2: the robot's size, and the costmap's inflation.
        preferences: a keepout mask with costs from 1 to 99, if Nav2 has one.
        obstacles: those that are there, and those that were lately.
        keepout: the cells of each keepout zone.
        route: what is left of Nav2's latest path, which ends at the goal; None if it has made none.
        unreached: the x and y that Nav2 has last failed to plan to on this trip, if any.
        new_walls: the cells of the walls that the latest maps have added.
    """

    time: float
    map: OccupancyMap
    naming: Callable[[], Names]
    nav2: Nav2Parameters
    preferences: OccupancyMap | None
    obstacles: tuple[Obstacle, ...]
    keepout: tuple[Floats, ...]
    pose: Pose | None
    route: Floats | None
    unreached: Floats | None = None
    new_walls: Floats = field(default_factory=lambda: NOWHERE)

    @property
    def radius(self) -> float:
        """The robot's radius in metres."""
        return self.nav2.robot_radius

    @property
    def goal(self) -> Floats | None:
        """The x and y that the robot is bound for, if that is known."""
        return self.unreached if self.route is None else self.route[-1]

    @property
    def names(self) -> Names:
        """The named places and passages."""
        return self.naming()

    @property
    def destination(self) -> str:
        """The goal's name, or "my goal"."""
        return self.names.destination(self.goal)

    def way(self, points: Floats) -> str:
        """Name the stretch that some points lie on."""
        return self.names.way(points, self.pose)

    def ago(self, time: float) -> str:
        """Say how long ago a time was, as in "40 s ago"."""
        return ago(self.time - time)


def ago(passed: float) -> str:
    """Put the seconds since something into words, as in "40 s ago"."""
    seconds = round(passed)
    if seconds < 2:
        return "just now"
    if seconds < 120:
        return f"{seconds} s ago"
    return f"{seconds // 60} minutes ago" if seconds < 7200 else f"{seconds // 3600} hours ago"
