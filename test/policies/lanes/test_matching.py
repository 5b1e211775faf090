import numpy as np
import pytest
from generated_lanes import nav_graph

from xar_ros import Atlas
from xar_ros.policies.lanes import matching


@pytest.mark.parametrize(
    "part", [slice(None), slice(None, None, -1), slice(8), slice(-8, None)], ids=str
)
def test_the_lanes_around_a_line_give_the_way_that_all_lanes_do(tmp_path, monkeypatch, part):
    atlas = Atlas.learn(nav_graph(tmp_path / "0.yaml", side=14))
    model, planner, rng = atlas.model, atlas.path_planner, np.random.default_rng(0)
    start, world = model.default_start, model.default_world
    route = planner.plan(world, start).route
    closed = model.features_on(route.states, route.actions)[len(route) // 2]
    codes = model.features.encode(world | {closed: "closed"})
    vertices = [model.graph.vertices[v] for v in [*route.states, model.goal_state][part]]
    line = [(v.x + rng.normal(0, 0.4), v.y + rng.normal(0, 0.4), v.level) for v in vertices]

    among_all, _ = matching.arcs_along(model, codes, start, line)
    monkeypatch.setattr(matching, "_MANY_ARCS", 0)
    assert matching.arcs_along(model, codes, start, line)[0].tolist() == among_all.tolist()
    around = matching._LaneMatcher(model, codes, start, line).arcs_around()
    assert set(among_all) <= set(around)
    assert len(around) < 0.7 * len(model.network.arcs)
