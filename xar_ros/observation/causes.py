"""What the data shows to be in a route's way, or to have left it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from xar_ros.aliases import Floats
from xar_ros.observation.lines import distances, middle
from xar_ros.observation.obstacles import Obstacle
from xar_ros.observation.scene import Scene

SOMETHING = "something that is not on my map"
_CLOSE = 0.5
"""Metres, besides the robot's radius, within which an obstacle makes a route dearer to Nav2."""
_CLAUSES = {
    "obstacle": SOMETHING + " blocks {way}",
    "close": SOMETHING + " narrows {way}",
    "cleared": "I no longer see what was blocking {way}",
    "keepout": "a keepout zone closes {way}",
    "wall": "my map has changed, and now shows {way} blocked",
    "goal": "it lies in a keepout zone",
    "unmapped": "it lies outside the free space on my map",
    "narrow": "{way} is too narrow for me",
}


@dataclass(frozen=True, eq=False)
class Cause:
    """One thing that bears on a route.

    Attributes:
        kind: "obstacle", "close", "cleared", "keepout", "wall", "narrow", or for a goal
            that cannot be stood on, "goal" in a keepout zone and else "unmapped".
        points: where it is (points, 2).
        obstacle: which one it is, for the first three kinds.
    """

    kind: str
    points: Floats = field(repr=False)
    obstacle: Obstacle | None = field(default=None, repr=False)

    @property
    def point(self) -> tuple[float, float]:
        """The x and y of the one of its points that is nearest to their middle."""
        return middle(self.points)

    def clause(self, scene: Scene) -> str:
        """Word it to follow "because", as seen from where the robot is in a scene."""
        return _CLAUSES[self.kind].format(way=scene.way(self.points))


def blocking(scene: Scene, route: Floats, since: float | None = None) -> Cause | None:
    """Return the first thing that a route runs into, now or at any moment `since` a time."""
    hits = []
    for cause, reach in _barriers(scene, since):
        if (touched := distances(route, cause.points) <= reach).any():
            hits.append((int(touched.argmax()), cause))
    reach = scene.radius - scene.map.resolution  # through unmapped space, Nav2 grazes the walls
    if len(walled := scene.new_walls[distances(scene.new_walls, route) <= reach]):
        hits.append((len(route), Cause("wall", walled)))
    return min(hits, key=lambda hit: hit[0])[1] if hits else None


def crowding(scene: Scene, route: Floats, since: float) -> Cause | None:
    """Return an obstacle that has come close to a route `since` a time."""
    for obstacle in scene.obstacles:
        if (distances(obstacle.new_since(since), route) <= scene.radius + _CLOSE).any():
            return Cause("close", obstacle.seen_since(since), obstacle)
    return None


def cleared(scene: Scene, route: Floats, earlier: Scene) -> Cause | None:
    """Return what stood in a route's way in an `earlier` scene, and does no more."""
    was = blocking(earlier, route)
    if was is None or blocking(scene, route[distances(route, was.points) <= _CLOSE]):
        return None
    return Cause("cleared", was.points, was.obstacle)


def _barriers(scene: Scene, since: float | None) -> Iterator[tuple[Cause, float]]:
    """Yield each barrier, and how near a route may come. Nav2 does not inflate keepout zones."""
    for obstacle in scene.obstacles:
        points = obstacle.points
        if since is not None and len(recent := obstacle.seen_since(since)):
            points = recent
        if len(points):
            yield Cause("obstacle", points, obstacle), scene.radius
    for zone in scene.keepout:
        yield Cause("keepout", zone), scene.map.resolution / 2**0.5
