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
