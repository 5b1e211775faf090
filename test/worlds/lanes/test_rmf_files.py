import cmath
import copy
import json
import math
from functools import reduce

import numpy as np
import pytest
import yaml

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.resources import resource_path
from xar_ros.worlds.lanes import Lanes
from xar_ros.worlds.lanes.reading import read_graph

HOSPITAL = resource_path("hospital.building.yaml")
BOTH = {"bidirectional": [4, True], "graph_idx": [2, 0]}
SPOTS = {"desk": 2 - 2j, "": 10 - 2j, "cabin": 10 - 6j, "post": 6 - 1j, "other post": 6 - 3j}


def level(name, to_pixels, elevation):
    """The same floor on any drawing: a desk, a door, a corner and a lift's cabin."""
    pixels = [to_pixels(spot.conjugate()) for spot in SPOTS.values()]
    return {
        "elevation": elevation,
        "vertices": [
            [p.real, p.imag, 0, "" if i else f"{name}_desk"] for i, p in enumerate(pixels)
        ],
        "lanes": [[0, 1, dict(BOTH)], [1, 2, dict(BOTH)]],
        "doors": [[3, 4, {"name": [1, f"{name}_door"]}]],
        "measurements": [[0, 1, {"distance": [3, 8.0]}]],
        "fiducials": [[pixels[i].real, pixels[i].imag, f"mark{i}"] for i in (0, 1, 2)],
    }


BUILDING = {
    "name": "two levels",
    "reference_level_name": "L1",
    "levels": {
        "L2": level("L2", lambda p: p * cmath.rect(35, 0.4) + (100 - 40j), 4),
        "L1": level("L1", lambda p: p * 20, 0),
    },
    "lifts": {
        "A": {"x": 200, "y": 120, "yaw": 0.3, "width": 2, "depth": 1.5}
        | {"level_doors": {"L1": ["front"], "L2": ["front"]}}
    },
}


@pytest.fixture
def write(tmp_path):
    def written(changes=(), content=BUILDING, name="site.building.yaml"):
        content = copy.deepcopy(content)
        for (*keys, last), value in dict(changes).items():
            reduce(lambda part, key: part[key], keys, content)[last] = value
        (tmp_path / name).write_text(yaml.safe_dump(content, sort_keys=False))
        return tmp_path / name

    return written


def cost(source, start="L1_desk", goal="L2_desk"):
    return Dialogue(Atlas.learn(source), start={"at": start}, goal=goal).share().cost


def test_a_turned_and_scaled_level_is_laid_on_the_reference(write):
    graph = read_graph(write())
    assert graph.points == pytest.approx(np.tile([[2, -2], [10, -2], [10, -6]], (2, 1)))
    assert [(v.level, v.lift) for v in graph.vertices][2::3] == [("L1", "A"), ("L2", "A")]
    assert [lane.door for lane in graph.lanes[:4]] == ["L1_door", "L1_door", "", ""]
    assert [lane[:2] for lane in graph.lanes[-2:]] == [(2, 5), (5, 2)]


def test_a_trip_costs_its_driving_and_rmfs_waits(write):
    driving, doors, lift = 24 / 0.5, 2 * 8, 4 + 1 + 4
    assert cost(write()) == pytest.approx(driving + doors + lift)


def test_a_fleet_gives_the_speed_and_a_limit_never_raises_it(write):
    fleet = write(content={"rmf_fleet": {"limits": {"linear": [0.8, 0.5]}}}, name="fleet.yaml")
    limits = {
        ("levels", "L1", "lanes", i, 2, "speed_limit"): [3, v] for i, v in enumerate([0.2, 5])
    }
    model = Lanes.read(write(limits), fleet=fleet)
    assert cost(model) == pytest.approx(8 / 0.2 + 16 / 0.8 + 25)
    assert model.default_world["lane 0 speed limit"] == 0.2
    assert "lane 2 speed limit" not in model.default_world


def test_docking_behind_a_door_takes_a_lane_and_a_waypoint_more(write):
    desk = [40, 40, 0, "L1_desk", {"dock_name": [1, "dock"]}]
    path = write({("levels", "L1", "vertices", 0): desk})
    assert [lane[:2] for lane in read_graph(path).lanes[:4]] == [(0, 1), (1, 3), (3, 0), (1, 2)]
    assert cost(path, "L2_desk", "L1_desk") == pytest.approx(cost(path) + 5)
    assert not [name for name in Lanes.read(path).features.names if "direction" in name]


def test_a_lane_is_one_way_unless_it_says_otherwise(write):
    path = write({("levels", "L1", "lanes", 0, 2): {"graph_idx": [2, 0]}})
    assert cost(path) < cost(path, "L2_desk", "L1_desk") == math.inf


def test_a_lift_has_no_cabin_above_its_highest_floor(write):
    assert cost(write({("lifts", "A", "highest_floor"): "L1"})) == math.inf


def test_longitudes_and_latitudes_are_projected(write):
    origin = [103.833333333333, 1.36666666666667]  # that of Singapore's grid
    vertices = [[*origin, 0, "a"], [origin[0] + 1e-3, origin[1], 0, "b"]]
    content = {"coordinate_system": "wgs84", "parameters": {"generate_crs": [1, "EPSG:3414"]}}
    content["levels"] = {"L1": {"vertices": vertices, "lanes": [[0, 1, BOTH]]}}
    points = read_graph(write(content=content)).points
    assert points == pytest.approx(
        np.array([[28001.642, 38744.572], [28112.93, 38744.572]]), abs=0.01
    )


def test_a_nav_graph_is_read_as_its_building_is(write):
    vertices = [[2, -2, {"name": "desk"}], [10, -2, {"name": ""}], [10, -6, {"lift": "A"}]]
    door = {"door_name": "door"}
    lanes = [[0, 1, door], [1, 0, door], [1, 2, {}], [2, 1, {}]]
    content = {"levels": {name: {"vertices": vertices, "lanes": lanes} for name in ("L1", "L2")}}
    content = json.loads(json.dumps(content))  # so that the levels share nothing
    for name, given in content["levels"].items():
        given["vertices"][0][2]["name"] = f"{name}_desk"
    assert cost(write(content=content, name="0.yaml")) == pytest.approx(cost(write()))


def test_another_graph_can_be_chosen_and_a_site_file_gathers_the_choices(write):
    assert Lanes.read(HOSPITAL, graph=1).extent == "4 lanes"
    write(content={"rmf_fleet": {"limits": {"linear": [1.0, 0.5]}}}, name="fleet.yaml")
    site = {"lanes": write().name, "fleet": "fleet.yaml", "start": "L2 desk", "goal": "L1_desk"}
    site |= {
        "names": {"hall": ["L1_desk", "node 1"], "ramp": "lane 4"},
        "world": {"ramp": "closed"},
    }
    atlas = Atlas.learn(write(content=site, name="site.yaml"))
    assert atlas.model.layout.things["hall"] == [0, 1]
    assert Dialogue(atlas).explain().blockers == ["ramp"]
    assert Dialogue(atlas, {"ramp": "open"}).share().cost == pytest.approx(24 + 25)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({("levels", "L2", "lanes", 1, 1): 9}, "level L2: lane 1: there is no vertex 9"),
        ({("levels", "L1", "vertices", 2, 0): "far"}, "level L1: vertex 2: x should be a number"),
        ({("levels", "L1", "vertices", 2, 1): math.nan}, "vertex 2: y should be a number"),
        ({("levels", "L1", "lanes", 0, 2, "graph_idx"): 0}, r"lane 0: graph_idx should be \[type"),
        ({("levels", "L1", "doors", 0): [3]}, "level L1: door 0: it should be a list"),
        ({("levels", "L1", "measurements"): []}, "level L1: it has no measurement"),
        ({("levels", "L1", "measurements", 0, 1): 0}, "level L1: measurement 0: its length"),
        ({("levels", "L2", "fiducials"): []}, "level L2: it shares 0 named fiducials"),
        ({("levels", "L2", "vertices", 0, 3): "L1_desk"}, "level L2: the name 'L1_desk' is also"),
        ({("levels", "L2", "doors", 0, 2, "name"): [1, "A"]}, "'A' names two things"),
        ({("levels", "L1"): "ground"}, "level L1: it should be a mapping"),
        ({("levels",): {}}, "it has no levels"),
        ({("lifts", "A", "level_doors"): {"L7": []}}, "lift A: level_doors: unknown level 'L7'"),
        ({("lifts", "A", "width"): None}, "lift A: width"),
        ({("reference_level_name",): "L0"}, "reference_level_name: unknown level 'L0'"),
        ({("coordinate_system",): "polar"}, "unknown coordinate_system 'polar'"),
        ({("coordinate_system",): "wgs84"}, "generate_crs is missing"),
    ],
)
def test_a_broken_building_is_refused_with_the_place_of_the_fault(write, changes, message):
    with pytest.raises(XarError, match=f"site.building.yaml: .*{message}"):
        Atlas.learn(write(changes))


@pytest.mark.parametrize(
    ("site", "message"),
    [
        ({"graph": 3}, "graph 3 has no lanes; choose one of 0, 1"),
        ({"fleet": str(HOSPITAL)}, "rmf_fleet: limits: linear"),
        ({"goal": "roof"}, "goal: unknown place 'roof'"),
        ({"names": {"hall": ["reception", "lab"]}}, "names: hall: no lane joins"),
        ({"names": {"hall": ["lane 999"]}}, "names: hall: there is no lane or place 'lane 999'"),
        ({"world": {"lift_1": "slow"}}, "world: no world has lift_1 = 'slow'"),
    ],
)
def test_a_faulty_site_file_is_refused(write, site, message):
    with pytest.raises(XarError, match=message):
        Atlas.learn(write(content={"lanes": str(HOSPITAL)} | site, name="site.yaml"))


def test_too_many_lanes_are_refused(write, monkeypatch):
    monkeypatch.setattr("xar_ros.worlds.lanes.graph.MOST_LANES", 4)
    with pytest.raises(XarError, match="the limit is 4 of each"):
        Atlas.learn(write())
