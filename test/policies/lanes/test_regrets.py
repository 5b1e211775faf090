import numpy as np
import pytest
from generated_lanes import nav_graph

from xar_ros import Atlas
from xar_ros.policies.lanes import regrets
from xar_ros.policies.lanes.planner import LanePlanner


@pytest.mark.parametrize("near_arcs", [2_000, 150], ids=["whole", "near first"])
def test_the_costs_of_many_worlds_are_those_of_each_alone(tmp_path, monkeypatch, near_arcs):
    monkeypatch.setattr(regrets, "_NEAR_ARCS", near_arcs)
    model = Atlas.learn(nav_graph(tmp_path / "0.yaml", side=12)).model
    planner, start, features = LanePlanner(model), model.default_start, model.features
    plan, own = planner.plan(model.default_world, start), features.encode(model.default_world)
    touched = planner.route_regrets(own[None], plan.route, own).touched[0]
    worlds = own ^ np.eye(len(own), dtype=own.dtype)
    worlds, touched = worlds[touched | (own > 0)], touched[touched | (own > 0)]
    exact = np.array([planner.plan(features.decode(codes), start).cost for codes in worlds])
    found = planner.route_regrets(worlds, plan.route, own).best[:, 0]
    assert found == pytest.approx(exact, rel=0.03 if near_arcs < 2_000 else 1e-9)
    assert planner.step_regrets(worlds, np.array([start])).best.ravel() == pytest.approx(
        exact, rel=0.03
    )
    assert exact[~touched] == pytest.approx(plan.cost, rel=0.03 if near_arcs < 2_000 else 1e-9)
    assert (exact != plan.cost).any()
