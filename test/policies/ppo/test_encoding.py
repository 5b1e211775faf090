from types import SimpleNamespace

import numpy as np

from xar_ros.policies.ppo.encoding import Encoding
from xar_ros.worlds import Space, load_model


def test_the_layout_that_stored_weights_read_stays_as_it_is():
    family = load_model("doorkey")
    world = family.worlds.find({"key_x": 1, "key_y": 6, "door_x": 3, "door_y": 2})
    state = family.states.find({"x": 2, "y": 2, "dir": 3, "has_key": 1, "door_open": 0})
    (inputs,) = Encoding(family)(np.array([world]), np.array([state]))
    assert len(inputs) == 59
    assert np.flatnonzero(inputs).tolist() == [0, 9, 11, 15, 20, 26, 34, 36, 37, 40, 48, 52, 56]


def test_many_values_stay_apart_in_few_inputs():
    states = Space("state", ["cell"], ((number,) for number in range(3000)))
    family = SimpleNamespace(worlds=Space("world", ["to_cell"], [("far",)]), states=states)
    inputs = Encoding(family)(np.zeros(3000, int), np.arange(3000))
    assert inputs.shape[1] < 300
    assert len({row.tobytes() for row in inputs}) == 3000
