import math

from building_files import write_building, write_map

from xar_ros.ros.nav2.fitness import unfit
from xar_ros.worlds import load_model
from xar_ros.worlds.building import Building


def test_a_map_that_nav2_would_not_turn_is_refused(tmp_path):
    assert unfit(Building.read(write_building(tmp_path, "##### #<.># #####"))) == ""
    places = {"dock": [2.5, 5.5], "desk": [2.5, 7.5]}
    turned = write_building(tmp_path, "##### #<.># #####", places=places)
    write_map(tmp_path, None, origin=[4, 4, math.pi / 2])
    assert "origin has a yaw" in unfit(Building.read(turned))


def test_a_world_that_is_no_building_is_refused():
    assert "needs a building" in unfit(load_model("doorkey-5"))
