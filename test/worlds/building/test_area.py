"""Passages whose area is a polygon, in all that uses areas."""

import numpy as np
import pytest
import shapely
from building_files import write_building, write_description, write_map

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.ros.nav2.costs import keepout
from xar_ros.ros.nav2.layout import Layout
from xar_ros.ui.drawings import drawing_of
from xar_ros.worlds import load_model
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.description import Description
from xar_ros.worlds.building.layers import Layers
from xar_ros.worlds.building.site import Site

HALL = "<.....> " + "....... " * 6
ELL = [[2, 2], [5, 2], [5, 3], [3, 3], [3, 5], [2, 5]]


def gate(area, is_open=False):
    return {"passages": {"gate": {"area": area, "open": is_open}}}


def slanted(folder, reach=0.9, **fields):
    """A hall of 8 m, parted along its diagonal by a wall with a door in the middle and a gap."""
    x, y = np.meshgrid(*[np.arange(0.05, 8, 0.1)] * 2)
    wall = (abs(x - y) < 0.15) & (abs(x + y - 8) > 1.6) & (x < 6.8)
    write_map(folder, np.where(wall, 0, 254)[::-1])
    low, high = 4 - reach, 4 + reach
    area = [[low + 0.02, low], [high + 0.02, high], [high, high + 0.02], [low, low + 0.02]]
    usual = {"start": [2, 5], "goal": [5, 2], "cell_size": 0.25}
    return load_model(write_description(folder, **usual | gate(area) | fields))


@pytest.mark.parametrize("radius", [0, 0.2])
def test_a_thin_slanted_door_stops_the_robot_and_is_named(tmp_path, radius):
    dialogue = Dialogue(Atlas.learn(slanted(tmp_path, robot_radius=radius), embedding="spectral"))
    assert dialogue.share().length > 10
    dialogue.query_via("gate")
    answer = dialogue.explain()
    assert list(answer.blockers) == ["gate"]
    assert answer.extra < -5


def test_a_slanted_door_drawn_too_short_is_stretched_along_itself(tmp_path):
    area = shapely.Polygon(slanted(tmp_path, reach=0.2).areas["gate"])
    assert area.bounds == pytest.approx((3.2, 3.2, 4.8, 4.8), abs=0.1)
    assert area.area < 0.1


def test_four_upright_corners_are_the_box_of_two(tmp_path):
    four = write_building(tmp_path, HALL, **gate([[4, 3], [3, 3], [3, 4], [4, 4]]))
    assert load_model(four).areas["gate"] == ((3, 3), (4, 4))


def test_a_polygon_takes_what_the_boxes_that_make_it_up_take(tmp_path):
    whole = load_model(write_building(tmp_path, HALL, **gate(ELL)))
    arms = {"a": [[2, 2], [5, 3]], "b": [[2, 2], [3, 5]]}
    passages = {name: {"area": area, "open": False} for name, area in arms.items()}
    path = write_building(tmp_path, HALL, passages=passages)
    parts = Building("as drawn", Site(Description.read(path), Layers(whole.map)))
    cells = np.arange(len(whole.points))
    one, other = (each.world(each.default_world).successors(cells) for each in (whole, parts))
    assert np.array_equal(one, other)
    assert np.array_equal(whole.closed_mask({}), parts.closed_mask({}))
    assert whole.closed_mask({}).sum() == 500
    masks = [keepout(Layout(each, {})).grid for each in (whole, parts)]
    assert np.array_equal(*masks)


def test_the_hollow_of_a_polygon_is_no_part_of_it(tmp_path):
    building = load_model(write_building(tmp_path, HALL, **gate(ELL)))
    assert [building.site.subject(point) for point in [(2.5, 4), (4, 4)]] == ["gate", (4, 4)]
    layout = Layout(building, {})
    assert layout.entered(np.array([(6, 4), (3.5, 4)])) is None
    assert layout.entered(np.array([(6, 4), (1, 4)])) == "gate"
    thing = drawing_of(building).rviz_layout().thing("gate", building.default_world)
    assert shapely.Polygon(thing.outline).equals(shapely.Polygon(ELL))
    assert shapely.Polygon(ELL).contains(shapely.Point(thing.centre))
    widths = [line.count("X") for line in building.render_text({}).splitlines() if "X" in line]
    assert widths[-1] > 2 * widths[0]


def test_a_stored_atlas_keeps_its_polygons(tmp_path):
    atlas = Atlas.learn(slanted(tmp_path), embedding="spectral")
    atlas.save(tmp_path / "atlas")
    assert Atlas.load(tmp_path / "atlas").model.areas == atlas.model.areas


@pytest.mark.parametrize(
    ("area", "message"),
    [
        ([[2, 2], [4, 4], [4, 2], [2, 4]], "has sides that cross"),
        ([[2, 2], [3, 3], [4, 4]], "has sides that cross or enclose nothing"),
        ([[2, 2]], "should be two opposite corners"),
    ],
)
def test_what_is_no_polygon_is_refused(tmp_path, area, message):
    with pytest.raises(XarError, match=f"passages: gate: area: {message}"):
        load_model(write_building(tmp_path, HALL, **gate(area)))
