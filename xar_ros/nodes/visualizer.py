"""The node that shows the dialogue in RViz."""

import math
from collections.abc import Iterator
from typing import Any

from geometry_msgs.msg import Point, PoseStamped, Vector3
from nav_msgs.msg import OccupancyGrid, Path
from std_msgs.msg import ColorRGBA
from typing_extensions import override
from visualization_msgs.msg import Marker, MarkerArray

from xar_ros.aliases import Row
from xar_ros.atlas import Atlas
from xar_ros.msg import Plan
from xar_ros.ros import qos
from xar_ros.ros.atlas_feed import AtlasFeed
from xar_ros.ros.base import XarNode
from xar_ros.ros.conversions import row_from_ros, value_from_ros
from xar_ros.ros.geometry import grid_to_ros, pose_to_ros
from xar_ros.ros.interfaces import follow
from xar_ros.ros.runner import run
from xar_ros.ui.drawings import drawing_of
from xar_ros.ui.rviz_layout import RvizLayout, Thing

_SHOWN = {
    "map": OccupancyGrid,
    "lanes": MarkerArray,
    "plan": Path,
    "check_plan": Path,
    "differences": MarkerArray,
    "robot": MarkerArray,
}
_ROBOT = ColorRGBA(r=0.12, g=0.34, b=0.79, a=1.0)
_ACTUAL = ColorRGBA(r=0.08, g=0.46, b=0.29, a=0.8)
_BELIEVED = ColorRGBA(r=0.9, g=0.4, b=0.05, a=0.8)
_LINES = {
    "lanes": (ColorRGBA(r=0.5, g=0.6, b=0.78, a=1.0), 0.06),
    "closed": (ColorRGBA(r=0.75, g=0.13, b=0.16, a=1.0), 0.14),
    "foreign": (ColorRGBA(r=0.6, g=0.6, b=0.6, a=0.5), 0.03),
    "walls": (ColorRGBA(r=0.35, g=0.38, b=0.45, a=1.0), 0.1),
}
"""The colour and the width of each kind."""
_TEXT_METRES = 0.35
_TEXT_SCALE = (_TEXT_METRES / 2, 0.0, _TEXT_METRES)
"""x is the width of a space. At 0, RViz takes that of text a metre high."""


class Visualizer(XarNode):
    """Publishes the map or the lanes, both plans, the differences and the robot under `xar/rviz/`.

    Of a family whose states are not places, it publishes the explanation's text alone.
    """

    vital = False

    def __init__(self, **options: Any) -> None:
        super().__init__("visualizer", **options)
        self._frame = self.parameter("map_frame", "map", "The frame of all that is drawn.")
        self._latest: dict[str, Any] = {}
        self._layout: RvizLayout | None = None
        self._mapped: list[str] | None = None
        self._shown = {
            topic: self.create_publisher(kind, f"xar/rviz/{topic}", qos.LATCHED)
            for topic, kind in _SHOWN.items()
        }
        self._feed = AtlasFeed(self, self._on_atlas)
        follow(self, ("plan", "check_plan", "explanation", "state"), self._latest, self._redraw)

    @override
    def waiting_for(self) -> str:
        return "the atlas" if self._feed.atlas is None else ""

    def _on_atlas(self, atlas: Atlas) -> None:
        self._layout, self._mapped = drawing_of(atlas.model).rviz_layout(), None
        self._redraw("plan")

    def _redraw(self, topic: str) -> None:
        """Publish what depends on the topic that has a new message."""
        atlas, plan = self._feed.atlas, self._latest["plan"]
        if atlas is None or plan.atlas != atlas.hash:
            return
        if topic in ("plan", "explanation"):
            self._show_markers("differences", self._differences(atlas))
        if self._layout is None:
            return
        if plan.world != self._mapped:
            world = row_from_ros(plan.world)
            if occupancy := self._layout.occupancy(world):
                self._shown["map"].publish(grid_to_ros(occupancy, self.header(self._frame)))
            self._show_markers("lanes", _lanes(self._layout, world))
            self._mapped = plan.world
        if topic in ("plan", "state"):
            self._show_markers("robot", self._robot(atlas, self._layout))
        for name in ("plan", "check_plan"):
            if topic in ("plan", name):
                shared = self._latest[name] if self._latest[name].atlas == atlas.hash else Plan()
                self._shown[name].publish(self._path(self._layout, shared))

    def _path(self, layout: RvizLayout, plan: Plan) -> Path:
        """Lay a plan out. A state that has no heading faces the way it is left, or was reached."""
        states = [plan.start, *(step.next_state for step in plan.steps)] if plan.steps else []
        spots = [layout.pose(row_from_ros(state)) for state in states]
        path = Path(header=self.header(self._frame))
        for index, (x, y, heading) in enumerate(spots):
            (x0, y0, _), (x1, y1, _) = spots[min(index, len(spots) - 2) :][:2]
            yaw = math.atan2(y1 - y0, x1 - x0) if heading is None else heading
            path.poses.append(PoseStamped(header=path.header, pose=pose_to_ros(x, y, yaw)))
        return path

    def _robot(self, atlas: Atlas, layout: RvizLayout) -> Iterator[Marker]:
        state = row_from_ros(self._latest["state"].state)
        if set(state) == set(atlas.model.states.names):
            x, y, heading = layout.pose(state)
            kind = Marker.CYLINDER if heading is None else Marker.ARROW
            size = (0.4, 0.4, 0.3) if heading is None else (0.5, 0.2, 0.2)
            yield _marker("robot", kind, (x, y, heading or 0.0), size, _ROBOT)

    def _differences(self, atlas: Atlas) -> Iterator[Marker]:
        said, plan, layout = self._latest["explanation"], self._latest["plan"], self._layout
        x, y, _ = layout.pose(row_from_ros(plan.start)) if layout else (0.0, 0.0, None)
        if said.text:
            yield _text("explanation", said.text.replace(". ", ".\n"), (x, y + 1.0), _ROBOT)
        if layout is None:
            return
        actual = row_from_ros(plan.world)
        # An explanation that is older than the plan may speak of a world that has been corrected.
        wrong = [d for d in said.differences if actual.get(d.feature) == value_from_ros(d.actual)]
        believed = actual | {d.feature: value_from_ros(d.believed) for d in wrong}
        for group, features in atlas.model.groups.items():
            if not layout.is_shown(group) and all(actual[f] == believed[f] for f in features):
                continue
            real, held = layout.thing(group, actual), layout.thing(group, believed)
            yield _box("world", real, _ACTUAL, 0.05)
            yield _text("world", real.label, real.centre, _ACTUAL)
            if held != real:
                yield from _mistake(held, real)

    def _show_markers(self, topic: str, markers: Iterator[Marker]) -> None:
        shown = [Marker(action=Marker.DELETEALL), *markers]
        for number, marker in enumerate(shown):
            marker.header, marker.id = self.header(self._frame), number
        self._shown[topic].publish(MarkerArray(markers=shown))


def _lanes(layout: RvizLayout, world: Row) -> Iterator[Marker]:
    for kind, lines in layout.lines(world).items():
        colour, width = _LINES[kind]
        marker = _marker(kind, Marker.LINE_LIST, (0.0, 0.0, 0.0), (width, 0.0, 0.0), colour)
        marker.points = [Point(x=x, y=y) for x, y in lines.reshape(-1, 2).tolist()]
        if marker.points:
            yield marker
    for name, point in layout.labels():
        yield _text("names", name, point, _LINES["walls"][0])


def _mistake(held: Thing, real: Thing) -> Iterator[Marker]:
    yield _box("believed", held, _BELIEVED, 0.2)
    x, y = held.centre
    yield _text("believed", f"believed: {held.label}", (x, y - 1.5 * _TEXT_METRES), _BELIEVED)
    if held.centre != real.centre:
        arrow = _marker("believed", Marker.ARROW, (0.0, 0.0, 0.0), (0.06, 0.2, 0.2), _BELIEVED)
        arrow.points = [Point(x=x, y=y, z=0.2) for x, y in (held.centre, real.centre)]
        yield arrow


def _box(space: str, thing: Thing, colour: ColorRGBA, height: float) -> Marker:
    if thing.outline:
        marker = _marker(space, Marker.LINE_STRIP, (0.0, 0.0, 0.0), (0.1, 0.1, 0.1), colour)
        marker.points = [Point(x=x, y=y, z=height) for x, y in (*thing.outline, thing.outline[0])]
        return marker
    width, depth = (max(side, 0.1) for side in thing.size)
    return _marker(space, Marker.CUBE, (*thing.centre, 0.0), (width, depth, height), colour)


def _text(space: str, text: str, at: tuple[float, float], colour: ColorRGBA) -> Marker:
    marker = _marker(space, Marker.TEXT_VIEW_FACING, (*at, 0.0), _TEXT_SCALE, colour)
    marker.text, marker.pose.position.z = text, 0.6
    return marker


def _marker(
    space: str,
    kind: int,
    pose: tuple[float, float, float],
    size: tuple[float, float, float],
    colour: ColorRGBA,
) -> Marker:
    scale = Vector3(x=float(size[0]), y=float(size[1]), z=float(size[2]))
    return Marker(ns=space, type=kind, pose=pose_to_ros(*pose), scale=scale, color=colour)


def main() -> int:
    """Run the node."""
    return run(Visualizer)
