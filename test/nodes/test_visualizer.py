import math
import re

import numpy as np
import pytest
from building_files import write_building
from fleet_bags import FILES
from nav_msgs.msg import OccupancyGrid, Path
from visualization_msgs.msg import Marker, MarkerArray

from ros_fixtures import eventually
from xar_ros.cli._simulation import simulation
from xar_ros.nodes.visualizer import Visualizer
from xar_ros.resources import resource_path
from xar_ros.ros import qos

TOPICS = {
    "map": OccupancyGrid,
    "lanes": MarkerArray,
    "plan": Path,
    "check_plan": Path,
    "differences": MarkerArray,
    "robot": MarkerArray,
}


@pytest.fixture
def watch(ros, request):
    """Return a client, and a function that waits for a message to RViz."""
    settings = {"embedding": "spectral", "folder": str(ros.folder), **request.param}
    with simulation(ros.namespace, settings) as runner:
        runner.add(Visualizer)
        client = ros.client()
        client.plan()
        heard = {t: ros.listen(client, k, f"xar/rviz/{t}", qos.LATCHED) for t, k in TOPICS.items()}
        yield client, lambda t, until=bool: eventually(lambda: [*filter(until, heard[t][-1:])])[0]
        assert runner.fault is None


def spot(pose):
    return pose.position.x, pose.position.y


def occupancy(grid, x, y):
    cells = np.reshape(grid.data, (grid.info.height, grid.info.width))
    left, bottom = spot(grid.info.origin)
    return cells[int((y - bottom) / grid.info.resolution), int((x - left) / grid.info.resolution)]


def believed(array):
    return [marker for marker in array.markers if marker.ns == "believed"]


DOORKEY = {
    "world": "doorkey-6",
    "robot_world": "key_x=1, key_y=4, door_x=3, door_y=1",
    "start": "x=1, y=1, dir=1, has_key=0, door_open=0",
}


@pytest.mark.parametrize("watch", [DOORKEY], indirect=True)
def test_doorkey_is_drawn_with_y_upwards(watch):
    client, shown = watch
    grid, path = shown("map"), shown("plan")
    assert [occupancy(grid, 3.5, y) for y in (4.5, 3.5)] == [0, 100]
    assert (spot(path.poses[0].pose), spot(path.poses[-1].pose)) == ((1.5, 4.5), (4.5, 1.5))
    assert 2 * math.asin(path.poses[0].pose.orientation.z) == pytest.approx(-math.pi / 2)
    assert not any(occupancy(grid, *spot(pose.pose)) for pose in path.poses)
    assert spot(shown("robot").markers[-1].pose) == (1.5, 4.5)

    client.query(0, "pickup")
    check = client.next_check()
    assert len(shown("check_plan", lambda path: path.poses).poses) == len(check.steps) + 1
    (arrow,) = (m for m in believed(shown("differences", believed)) if m.type == Marker.ARROW)
    assert [(point.x, point.y) for point in arrow.points] == [(1.5, 3.5), (1.5, 1.5)]
    client.undo()
    shown("check_plan", lambda path: not path.poses)
    assert shown("differences", lambda a: not believed(a)).markers[0].action == Marker.DELETEALL


@pytest.mark.parametrize("watch", [{"world": str(resource_path("clinic.yaml"))}], indirect=True)
def test_a_closed_passage_is_a_wall_until_the_robot_is_corrected(watch):
    client, shown = watch
    assert (shown("map").header.frame_id, occupancy(shown("map"), 4.0, 9.0)) == ("map", 100)
    client.query_via("north door")
    box, label = believed(shown("differences", believed))
    assert (spot(box.pose), label.text) == ((4.0, 9.0), "believed: north door open")
    assert 0 < label.scale.x < label.scale.z  # the width of a space
    client.set_world({"north door": "open"})
    shown("map", lambda grid: occupancy(grid, 4.0, 9.0) == 0)


def test_a_polygon_is_drawn_as_its_outline(ros, tmp_path):
    corners = [[2, 0], [3, 0], [2.5, 1]]
    world = write_building(tmp_path, "<...>", passages={"gate": {"area": corners, "open": True}})
    settings = {"embedding": "spectral", "folder": str(ros.folder), "world": str(world)}
    with simulation(ros.namespace, settings) as runner:
        runner.add(Visualizer)
        heard = ros.listen(ros.client(), MarkerArray, "xar/rviz/differences", qos.LATCHED)
        lines = eventually(
            lambda: [m for array in heard for m in array.markers if m.type == Marker.LINE_STRIP]
        )
    assert [[point.x, point.y] for point in lines[0].points] == [*corners, corners[0]]


ANNEXE = {
    "world": str(FILES / "annexe.yaml"),
    "robot_world": "lane 8=closed",
    "start": "at=lobby",
    "goal": "ward",
}


@pytest.mark.parametrize("watch", [ANNEXE], indirect=True)
def test_levels_lie_side_by_side_and_a_closed_lane_stands_out(watch):
    _, shown = watch
    markers, path = shown("lanes").markers, shown("plan")
    lines = {m.ns: [(p.x, p.y) for p in m.points] for m in markers if m.type == Marker.LINE_LIST}
    assert lines["closed"][:2] == [(4, 0), (4, 4)]
    assert len(lines["lanes"]) == 35 * 4  # a line and a barb for each of the other lanes
    names = {m.text: spot(m.pose) for m in markers if m.ns == "names"}
    assert names["ward"][0] > max(x for x, _ in [names["lobby"], names["cafe"], (14, 0)])
    assert [spot(path.poses[end].pose) for end in (0, -1)] == [names["lobby"], names["ward"]]
    labels = {m.text for m in shown("differences").markers if m.ns == "world"}
    assert labels == {"", "hall door open", "lift A open", "lift B open"}


def test_the_configuration_shows_every_topic():
    named = re.findall(r"Value: xar/rviz/(\w+)", resource_path("xar.rviz").read_text())
    assert sorted(named) == sorted(TOPICS)
