import numpy as np
import pytest

from xar_ros.resources import resource_path
from xar_ros.ros.nav2.layout import Layout
from xar_ros.worlds.building import Building


@pytest.fixture(scope="module")
def layout():
    return Layout(Building.read(resource_path("clinic.yaml")), {})


@pytest.mark.parametrize(
    ("path", "passage"),
    [
        ([(4, 8), (4, 10)], "north door"),  # no point of it is in the door
        ([(3.5, 8), (4, 8.9)], "north door"),
        ([(4, 9), (4, 8)], None),
        ([(2, 8.7), (6, 8.7), (6, 8.7)], None),
        ([(7, 6), (9, 6)], None),  # the ward door is open
        ([(4, 8)], None),
    ],
)
def test_a_path_enters_a_closed_passage(layout, path, passage):
    assert layout.entered(np.array(path, float)) == passage


def test_a_state_is_held_against_jitter_but_not_through_a_door(layout):
    state = layout.locate(np.array([4.0, 8.4]), None, 0.4)
    assert layout.locate(np.array([4.2, 8.2]), state, 0.4) is state
    assert layout.locate(np.array([5.0, 8.2]), state, 0.4)["x"] > 4.8
    assert layout.locate(np.array([4.0, 9.25]), state, 2.0)["y"] > 9.2


def test_a_robot_has_no_state_in_a_wall_or_off_the_map(layout):
    assert layout.locate(np.array([6.0, 9.0]), None, 0.4) is None
    assert layout.locate(np.array([-50.0, 9.0]), None, 0.4) is None


def test_the_mask_covers_the_map_and_closed_passages_but_none_of_our_cells(layout):
    building, mask = layout.building, layout.keepout()
    assert (mask.grid.shape, mask.origin) == (building.map.grid.shape, building.map.origin)
    assert mask.at([(4, 9), (4, 8.78), (4, 8.5), (8, 6)]).tolist() == [100, 100, 0, 0]
    ours = building.world(building.default_world).has(np.arange(len(building.points)))
    assert not mask.at(building.points[ours]).any()


def test_the_mask_of_a_turned_map_is_upright(tmp_path):
    image = resource_path("clinic_map.png")
    (tmp_path / "map.yaml").write_text(
        f"{{image: {image}, resolution: 0.05, origin: [0, 0, 1.5707963267948966],"
        " occupied_thresh: 0.65, free_thresh: 0.25}"
    )
    (tmp_path / "turned.yaml").write_text(
        "{map: map.yaml, cell_size: 0.25, robot_radius: 0.25, start: a, goal: b,"
        " places: {a: [-6, 3], b: [-3, 6]},"
        " passages: {door: {area: [[-9.7, 3.7], [-9.3, 5.3]], open: false}}}"
    )
    mask = Layout(Building.read(tmp_path / "turned.yaml"), {}).keepout()
    assert mask.origin == pytest.approx((-17, 0, 0))
    assert mask.at([(-9.5, 4.5), (-6, 3)]).tolist() == [100, 0]
