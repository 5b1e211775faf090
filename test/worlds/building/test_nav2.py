"""Building files that name Nav2's parameters and masks."""

import json
from pathlib import Path

import numpy as np
import pytest
import shapely
import yaml
from PIL import Image

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.resources import resource_path
from xar_ros.worlds.building.nav2_parameters import Nav2File

NAVFN = json.loads(Path(__file__).with_name("navfn_on_the_clinic.json").read_text())
INFLATION = {"inflation_radius": 0.7, "cost_scaling_factor": 3.0}
COSTMAP = {"robot_radius": 0.22, "inflation_layer": INFLATION}
SLIT = [(5.9, 0, 6.1, 2.7), (5.9, 3.3, 6.1, 6.0)]
"""Walls that leave 0.6 m on the straight line, and 2 m at the far side of the room."""


def parameters(folder, costmap=COSTMAP, **others):
    nodes = {"global_costmap": {"global_costmap": {"ros__parameters": costmap}}, **others}
    (folder / "nav2.yaml").write_text(yaml.safe_dump(nodes))
    return folder / "nav2.yaml"


def picture(folder, name, boxes, value=100, pixel=0.05):
    """Write 12 m by 8 m, with a value in some boxes."""
    values = np.zeros((round(8 / pixel), round(12 / pixel)), np.uint8)
    for left, bottom, right, top in np.rint(np.array(boxes) / pixel).astype(int):
        values[bottom:top, left:right] = value
    Image.fromarray(values[::-1]).save(folder / f"{name}.png")
    content = {"image": f"{name}.png", "mode": "raw", "resolution": pixel, "origin": [0, 0, 0]}
    content |= {"occupied_thresh": 0.65, "free_thresh": 0.25}
    (folder / f"{name}.yaml").write_text(yaml.safe_dump(content))
    return f"{name}.yaml"


def hall(folder, walls=(), **keys):
    content = {"map": picture(folder, "map", walls), "nav2": str(parameters(folder))}
    content |= {"start": [2, 3], "goal": [10, 3], **keys}
    (folder / "hall.yaml").write_text(yaml.safe_dump(content))
    dialogue = Dialogue(Atlas.learn(folder / "hall.yaml"))
    dialogue.share()
    return dialogue


def asked(dialogue, place):
    dialogue.query_via(place)
    return dialogue.explain()


@pytest.fixture(scope="module")
def bare_clinic(tmp_path_factory):
    folder, first = tmp_path_factory.mktemp("clinic"), NAVFN["paths"][0]
    content = {"map": str(resource_path("clinic_map.yaml")), "nav2": str(parameters(folder))}
    path = folder / "clinic.yaml"
    path.write_text(yaml.safe_dump(content | {"start": first[0], "goal": first[-1]}))
    return Atlas.learn(path)


@pytest.mark.parametrize("path", NAVFN["paths"])
def test_the_plan_is_navfns_and_navfns_can_be_followed(bare_clinic, path):
    start = dict(zip("xy", path[0], strict=True))
    dialogue, theirs = Dialogue(bare_clinic, start=start, goal=path[-1]), shapely.LineString(path)
    planned, followed = dialogue.share(), dialogue.follow(path)
    for plan, apart in ((planned, 1.5), (followed, 0.3)):
        assert theirs.hausdorff_distance(shapely.LineString(plan.path)) < apart
        assert plan.length == pytest.approx(theirs.length, rel=0.05)
    assert planned.cost <= followed.cost + 1e-9


def test_a_shorter_way_may_be_too_close_to_the_walls(tmp_path):
    walls = [(3.5, 0, 8.5, 2.65), (3.5, 3.35, 8.5, 6)]
    dialogue = hall(tmp_path, walls)
    said = asked(dialogue, (6, 3))
    assert max(y for _, y in dialogue.plan.path) > 6.5
    assert said.text.startswith("The way by that spot is 5")
    assert "m shorter than my route. But it would take me closer to walls" in said.text
    assert (said.kind, said.extra > 0) == ("worse", True)


@pytest.mark.parametrize(("width", "passes"), [(0.45, True), (0.4, False)])
def test_a_doorway_passes_as_it_does_for_navfn(tmp_path, width, passes):
    said = asked(hall(tmp_path, [(5.9, 0, 6.1, 2.8), (5.9, 2.8 + width, 6.1, 6)]), (6, 3))
    assert ("It is 0.4 m wide, and I need 0.45 m." not in said.text) == passes


def test_a_closed_passage_is_inflated_like_a_wall(tmp_path):
    box = shapely.box(5.5, 2.5, 6.5, 3.5)
    crate = {"area": np.reshape(box.bounds, (2, 2)).tolist(), "open": False}
    assert (
        box.distance(shapely.LineString(hall(tmp_path, passages={"crate": crate}).plan.path)) > 0.55
    )


@pytest.mark.parametrize("pixel", [0.05, 0.1])
def test_a_keepout_zone_is_a_barrier_that_the_robot_may_touch(tmp_path, pixel):
    zone, walls = (5, 0, 7, 5), [(0, 7.8, 12, 8)]
    dialogue = hall(tmp_path, walls, keepout=picture(tmp_path, "mask", [zone, *walls], pixel=pixel))
    assert 0 < shapely.box(*zone).distance(shapely.LineString(dialogue.plan.path)) < 0.2
    said = asked(dialogue, (6, 3))
    assert said.text.startswith("Keepout zone 1 is closed to robots. If it were open")
    assert list(dialogue.robot) == said.blockers == ["keepout zone 1"]


def test_a_ring_of_keepout_leaves_the_floor_within(tmp_path):
    ring = [(1, 1, 11, 1.5), (1, 6, 11, 6.5), (1, 1, 1.5, 6), (10.5, 1, 11, 6)]
    dialogue = hall(tmp_path, keepout=picture(tmp_path, "mask", ring))
    assert dialogue.plan.length == pytest.approx(8, abs=0.2)
    assert asked(dialogue, (6, 7.5)).blockers


def test_a_grey_keepout_zone_is_avoided_but_bars_nothing(tmp_path):
    dialogue = hall(tmp_path, keepout=picture(tmp_path, "mask", [(5.5, 0, 6.5, 6)], 90))
    said = asked(dialogue, (6, 3))
    assert not said.blockers
    assert "over floor that I am told to avoid" in said.text


def test_a_speed_zone_leaves_the_route_and_tells_why_the_robot_is_slow(tmp_path):
    dialogue = hall(tmp_path, speed=picture(tmp_path, "mask", [(0, 0, 4, 8)], 70))
    assert dialogue.plan.length == pytest.approx(8, abs=0.2)
    text = dialogue.ask("why are you so slow?").text
    assert text == "I am in a speed zone, where I may drive at only 30% of my top speed."


def test_an_atlas_needs_none_of_the_files(tmp_path):
    masks = {key: picture(tmp_path, key, [(4, 0, 5, 5)]) for key in ("keepout", "speed")}
    before = hall(tmp_path, SLIT, **masks)
    after = Dialogue(Atlas.from_bytes(before.atlas.to_bytes()))
    assert (after.share().path, after.robot) == (before.plan.path, before.robot)
    assert after.atlas.model.site.layers.speed_mask.at((4.5, 1))


def test_without_nav2_a_plan_keeps_clear_of_walls_unless_told_not_to(tmp_path):
    block = (5, 0, 7, 5)
    for clearance, least, most in (({}, 0.4, 0.7), ({"clearance": 0}, 0.25, 0.4)):
        plan = hall(tmp_path, [block], nav2="", robot_radius=0.25, **clearance).plan
        assert least <= shapely.box(*block).distance(shapely.LineString(plan.path)) < most


def test_the_footprint_counts_above_the_radius(tmp_path):
    footprint = "[[0.5, 0.3], [0.5, -0.3], [-0.4, -0.3], [-0.4, 0.3]]"
    read = Nav2File.read(parameters(tmp_path, COSTMAP | {"footprint": footprint}))
    assert (read.robot_radius, read.inscribed_radius) == pytest.approx((0.3, 0.31))


def test_parameters_are_found_under_a_namespace_by_dotted_names(tmp_path):
    costmap = {"plugins": ["walls", "cushion"], "cushion.inflation_radius": 1.2}
    costmap |= {"cushion.plugin": "nav2_costmap_2d::InflationLayer"}
    server = {"type": 2, "mask_topic": "speed", "base": 1.0, "multiplier": -0.01}
    nodes = {"/robot1/global_costmap/global_costmap": costmap, "speed_info": server}
    path = tmp_path / "nav2.yaml"
    path.write_text(yaml.safe_dump({name: {"ros__parameters": p} for name, p in nodes.items()}))
    read = Nav2File.read(path)
    assert (read.robot_radius, read.inflation_radius, read.cost_scaling_factor) == (0.1, 1.2, 10)
    assert (read.speed_in_percent, read.speed_multiplier) == (False, -0.01)


@pytest.mark.parametrize(
    ("costmap", "words"),
    [
        ({"robot_radius": "wide"}, "robot_radius: should be a valid number"),
        ({"footprint": "[[0, 1], [1"}, "footprint: should be three or more corners"),
        ({"inflation_layer": {"inflation_radius": -1}}, "inflation_radius: should be greater"),
        ({}, "one global_costmap; it has 0"),
    ],
)
def test_bad_parameters_are_named(tmp_path, costmap, words):
    with pytest.raises(XarError, match=f"nav2.yaml: .*{words}"):
        Nav2File.read(parameters(tmp_path, costmap))
