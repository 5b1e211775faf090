import pytest
import yaml
from generated_lanes import edge, geojson, node

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.resources import resource_path
from xar_ros.worlds.lanes import Lanes

NODES = [node(7, 0, 0), node(3, 3, 4, metadata={"name": "dock", "class": "ramp"})]
METADATA = {"speed_limit": 0.5, "penalty": 3.0, "abs_speed_limit": 2.0}


def one_edge(tmp_path, **properties):
    return geojson(tmp_path / "graph.geojson", [*NODES, edge(12, 7, 3, **properties)])


def cost(source):
    return Dialogue(Atlas.learn(source), start={"at": "node 7"}, goal="node 3").share().cost


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ({}, 5),
        ({"cost": 40.0}, 5),
        ({"cost": 40.0, "overridable": False, "metadata": METADATA}, 40),
        ({"metadata": METADATA}, 13),
        ({"metadata": {"speed_limit": 50.0}}, 0.1),
        ({"metadata": {"penalty": -1.0}}, 4),
    ],
)
def test_an_edge_costs_what_the_distance_and_penalty_scorers_give(tmp_path, properties, expected):
    assert cost(one_edge(tmp_path, **properties)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("scorers", "expected"),
    [
        (None, 10),
        ({}, 40),
        ({"a": {"plugin": "nav2_route::DistanceScorer", "weight": 2.0}}, 20),
        ({"a": {"plugin": "nav2_route::TimeScorer"}, "b": {"plugin": "x::CostmapScorer"}}, 2.5),
        ({"a": {"plugin": "nav2_route::PenaltyScorer", "penalty_tag": "speed_limit"}}, 0.5),
        ({"a": {"plugin": "x::SemanticScorer", "semantic_classes": ["ramp"], "ramp": 9.0}}, 9),
    ],
)
def test_a_parameter_file_chooses_the_scorers(tmp_path, scorers, expected):
    given = {} if scorers is None else {"edge_cost_functions": list(scorers), **scorers}
    parameters = tmp_path / "params.yaml"
    parameters.write_text(yaml.safe_dump({"robot": {"route_server": {"ros__parameters": given}}}))
    graph = one_edge(tmp_path, cost=40.0, metadata=METADATA)
    assert cost(Lanes.read(graph, nav2=parameters)) == pytest.approx(expected)


def test_things_go_by_their_names_or_their_ids(tmp_path):
    model = Lanes.read(one_edge(tmp_path))
    assert list(model.states) == [{"at": "node 7"}, {"at": "dock"}]
    assert [model.place(name) for name in ("Lane 12", "node 3", "node 7 to the dock", (2, 4))] == [
        "lane 12",
        "dock",
        "lane 12",
        "dock",
    ]


def test_edges_that_share_an_id_close_together(tmp_path):
    path = geojson(tmp_path / "graph.geojson", [*NODES, edge(12, 7, 3), edge(12, 3, 7)])
    dialogue = Dialogue(Atlas.learn(path), {"lane 12": "closed"}, {"at": "dock"}, "node 7")
    assert dialogue.explain().blockers == ["lane 12"]


def test_a_stored_atlas_keeps_the_graph_and_its_map(tmp_path):
    model = Lanes.read(one_edge(tmp_path, metadata=METADATA), map=resource_path("clinic_map.yaml"))
    restored = Atlas.from_bytes(Atlas.learn(model).to_bytes())
    assert restored.hash == Atlas.learn(restored.model).hash
    assert (restored.model.map.grid == model.map.grid).all()
    assert cost(restored.model) == 13


@pytest.mark.parametrize(
    ("features", "message"),
    [
        (NODES, "needs nodes .* and edges"),
        ([*NODES, edge(12, 7, 4)], "edge 12: its endid is 4, and there is no such node"),
        ([*NODES, edge(None, 7, 3)], "feature 2: id is missing"),
        ([*NODES, edge(12, 7, 3, overridable=False)], "edge 12: its cost.* is missing"),
        ([*NODES, edge(12, 7, 3, metadata={"speed_limit": 0})], "edge 12: speed_limit .* above 0"),
        ([*NODES, edge(12, 7, 3, metadata={"penalty": -9})], "edge 12: its cost in all"),
        ([*NODES, node(7, 1, 1), edge(12, 7, 3)], "node 7: another node has the same id"),
        ([*NODES, node(8, "x", 1), edge(12, 7, 3)], "node 8: a coordinate should be a number"),
        ([*NODES, node(8, 1, 1, frame="odom"), edge(12, 7, 3)], "node 8: .* several frames"),
        ([*NODES, "edge"], "feature 2: it should be a mapping"),
    ],
)
def test_a_broken_graph_is_refused_with_the_feature(tmp_path, features, message):
    with pytest.raises(XarError, match=f"graph.geojson: .*{message}"):
        Atlas.learn(geojson(tmp_path / "graph.geojson", features))
