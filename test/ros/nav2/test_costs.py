import numpy as np
from clinic_costs import clinic, costmap

from xar_ros.ros.nav2.costs import from_raw, keepout, shows


def test_raw_costs_keep_their_meaning():
    raw = np.array([0, 1, 252, 253, 254, 255], np.uint8)
    assert from_raw(raw).tolist() == [0, 1, 98, 99, 100, -1]


def test_the_mask_covers_the_map_and_makes_closed_passages_like_walls():
    building, mask = clinic().building, keepout(clinic())
    assert (mask.grid.shape, mask.origin) == (building.map.grid.shape, building.map.origin)
    door, touching, near, far, open_door = mask.at([(4, 9), (4, 8.8), (4, 8.4), (4, 8), (8, 6)])
    assert (door, touching, far, open_door) == (100, 99, -1, -1)
    assert 0 < near < 60


def test_a_costmap_shows_only_the_mask_that_it_has():
    layouts = clinic("open"), clinic("closed")
    for layout in layouts:
        assert not shows(costmap(), keepout(layout), layout)
        for held in layouts:
            assert shows(costmap(keepout(held)), keepout(layout), layout) == (held is layout)
