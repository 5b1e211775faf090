import numpy as np
import pytest
from scipy import ndimage

from xar_ros import XarError
from xar_ros.resources import resource_path
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.annotation import annotate
from xar_ros.worlds.building.annotation.names import by_position
from xar_ros.worlds.building.area import centre
from xar_ros.worlds.building.description import Description
from xar_ros.worlds.building.layers import Layers
from xar_ros.worlds.building.occupancy import OCCUPIED, UNKNOWN, OccupancyMap
from xar_ros.worlds.building.site import Site

DOORS = [(2, 2.05), (6, 2.05), (10, 2.05)]


def offices(pixel=0.05):
    """Return the grid of three offices of 4 by 3 m, north of a corridor of 2 m."""
    x, y = np.meshgrid(np.arange(pixel / 2, 12, pixel), np.arange(pixel / 2, 5.1, pixel))
    walls = (abs(y - 2.05) < 0.05) & (abs(x % 4 - 2) > 0.45)
    walls |= (y > 2) & (abs(abs(x - 6) - 2) < 0.05)
    return (walls * OCCUPIED).astype(np.int8)


def doors_of(description):
    return sorted(centre(area) for name, area in description.areas.items() if "door" in name)


def test_finds_the_doors_that_the_clinic_names():
    path = resource_path("clinic.yaml")
    drawn = Description.read(path)
    found = annotate(Layers.read(drawn, path).map, drawn.robot_radius)
    apart = np.linalg.norm(np.array(doors_of(drawn))[:, None] - doors_of(found), axis=2)
    assert apart.min(axis=1).max() < 0.1
    assert len(found.places) == len(drawn.places)


@pytest.mark.parametrize("pixel", [0.02, 0.05, 0.1])
def test_names_say_where_things_are(pixel):
    found = annotate(OccupancyMap(offices(pixel), pixel, (0, 0, 0)), 0.2)
    rooms = ["northwest room", "north room", "northeast room"]
    assert sorted(found.places, key=found.places.get) == rooms
    assert set(found.passages) == {"south corridor", *(f"door of the {room}" for room in rooms)}
    for room, door in zip(rooms, DOORS, strict=True):
        assert centre(found.areas[f"door of the {room}"]) == pytest.approx(door, abs=0.1)


def test_furniture_and_speckles_make_no_doors():
    grid = offices()
    grid[70:90, 20:45] = grid[70:90, 100:125] = OCCUPIED
    grid[np.random.default_rng(0).random(grid.shape) < 0.0005] = UNKNOWN
    found = annotate(OccupancyMap(grid, 0.05, (0, 0, 0)), 0.15)
    assert np.array(doors_of(found)) == pytest.approx(np.array(DOORS), abs=0.1)


@pytest.mark.parametrize(("degrees", "yaw"), [(30, 0), (0, 0.6)])
def test_a_slanted_building_gets_slanted_doors_that_shut_its_rooms(degrees, yaw):
    grid = ndimage.rotate(offices(), degrees, order=0, cval=OCCUPIED)
    turned = OccupancyMap(grid, 0.05, (-3, 5, yaw))
    found = annotate(turned, 0.2)
    assert [len(area) for area in found.areas.values()] == [4] * 4
    site = Site(found, Layers(turned))
    for door in (f"door of the {room}" for room in (found.start, found.goal)):
        assert site.closures.doorway(site.passages[door]).has_two_sides


def test_an_empty_hall_has_a_trip_across_it():
    found = annotate(OccupancyMap(np.zeros((160, 200), np.int8), 0.05, (0, 0, 0)), 0.2)
    assert (found.start, found.passages) == ("main hall", {})
    assert np.hypot(*np.subtract(found.goal, found.places["main hall"])) > 3


def test_a_robot_too_wide_for_the_doors_stays_in_one_room():
    grid = OccupancyMap(offices(), 0.05, (0, 0, 0))
    found = annotate(grid, 0.6)
    building = Building("offices", Site(found, Layers(grid)))
    assert len(doors_of(found)) == 3
    assert building.default_start != building.goal_state


def test_a_side_with_namesakes_is_counted_through():
    points = [np.array([x, 9.0]) for x in (28, 2, 15, 6)] + [np.array([15.0, 1.0])]
    assert by_position("room", points, np.array([(0, 0), (30, 10)])) == [
        *(f"{rank} north room from the west" for rank in ("4th", "1st", "3rd", "2nd")),
        "south room",
    ]


@pytest.mark.parametrize(
    ("value", "radius", "message"),
    [(UNKNOWN, 0.2, "no free space"), (0, 2, "no room for a robot"), (0, -1, "robot_radius")],
)
def test_refusals(value, radius, message):
    with pytest.raises(XarError, match=message):
        annotate(OccupancyMap(np.full((40, 40), value, np.int8), 0.05, (0, 0, 0)), radius)
