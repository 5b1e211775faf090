import numpy as np
import pytest
from generated_floors import grid_floor, office_floor

from xar_ros.policies.floor import FloorPlanner, exact_way
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.area import centre


@pytest.fixture(scope="module", params=[grid_floor, office_floor])
def building(request, tmp_path_factory):
    return Building.read(request.param(tmp_path_factory.mktemp("floor"), 30, seed=7))


def test_the_rooms_that_are_left_out_hold_no_better_way(building, monkeypatch):
    planner, world, start = FloorPlanner(building), building.default_world, building.default_start
    for place in building.place_names:
        ways = []
        for share in (1, 0):
            monkeypatch.setattr(exact_way, "_MOSTLY", share)
            ways.append(planner.way_by(world, start, place))
        assert ways[0].cost == pytest.approx(ways[1].cost)
        assert ways[0].changes == ways[1].changes


def test_there_is_a_way_by_each_spot_beside_a_closed_door(building):
    planner, world, start = FloorPlanner(building), building.default_world, building.default_start
    for door in building.closed_in(world)[:3]:
        apart = np.hypot(*(building.points - centre(building.areas[door])).T)
        for spot in building.points[(apart > 0.3) & (apart < 0.6)].tolist():
            assert planner.way_by(world, start, building.place(spot)).exists, spot
