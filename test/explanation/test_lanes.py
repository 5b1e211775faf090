import math

import numpy as np
import pytest
from generated_lanes import nav_graph, route_graph
from lane_oracle import LaneOracle
from lane_sweep import answer_faults, random_trip, route_fault

from xar_ros import Atlas, Dialogue, SimulatedUser, XarError
from xar_ros.resources import resource_path
from xar_ros.worlds.lanes import Lane, LaneGraph, Lanes, Vertex

HOSPITAL = resource_path("hospital.building.yaml")


@pytest.fixture(scope="module")
def hospital():
    return Atlas.learn(HOSPITAL)


def answer(atlas, goal, subject=None, closed=()):
    dialogue = Dialogue(atlas, dict.fromkeys(closed, "closed"), goal=goal, follow_ups=False)
    dialogue.share()
    if subject:
        dialogue.query_via(subject)
    return dialogue.explain()


@pytest.mark.parametrize(
    ("goal", "subject", "blockers", "extra", "text"),
    [
        (
            "ward",
            "Lift 1",
            ["lift_1"],
            -88,
            (
                "Lift 1 does not stop on level L3. If it stopped there, "
                "that way would be 88 s faster and 44 m shorter than my route by lift 2."
            ),
        ),
        (
            "lab",
            "west corridor",
            ["west corridor"],
            -64,
            (
                "The west corridor is one-way, against me. "
                "If it were two-way, that way would be 64 s faster"
            ),
        ),
        (
            "ward",
            "courtyard",
            ["garden path"],
            -24,
            "On the way by the courtyard, the garden path is kept for other fleets.",
        ),
        (
            "ward",
            "north corridor",
            [],
            64 / 3,
            (
                "The north corridor is open, but that way is 21 s slower than my route. "
                "On that way, the north corridor is limited to 0.3 m/s."
            ),
        ),
        (
            "cafe",
            "lift 1",
            [],
            2 * (4 + 1 + 19),
            "Lift 1 is in service, but it means turning back, and adds 48 s to my route.",
        ),
        ("ward", "lift_2", [], 0, "We agree: lift 2 is in service, and my route takes it."),
        ("ward", "lane 0", [], 0, "We agree: lane 0 (from the reception) is open"),
    ],
)
def test_the_fact_is_given_in_seconds_and_metres(hospital, goal, subject, blockers, extra, text):
    said = answer(hospital, goal, subject)
    assert said.text.startswith(text)
    assert (said.blockers, said.extra) == (blockers, pytest.approx(extra))


def test_without_a_route_each_smallest_reopening_is_named(hospital):
    said = answer(hospital, "lab", closed=["lift_1", "lift_2", "pharmacy_door"])
    assert (said.kind, sorted(said.alternatives)) == ("no_route", [["lift_1"], ["lift_2"]])
    assert said.text.endswith("are out of service. I could if either were in service.")
    said = answer(hospital, "lab", closed=["lift_1", "lift_2", "lab_door"])
    assert sorted(said.alternatives) == [["lift_1", "lab_door"], ["lift_2", "lab_door"]]
    assert "It would also do if" in said.text


def test_closures_are_reopened_before_the_site_is_rebuilt(hospital):
    said = answer(hospital, "ward", closed=["lift_2", "ward corridor"])
    assert said.alternatives == [["lift_2", "ward corridor"]]
    assert answer(hospital, "courtyard").blockers == ["garden path"]


def test_a_corridor_of_many_lanes_counts_as_one_thing_to_reopen():
    corridor = [Lane(i, i + 1, name="corridor") for i in range(4)]
    vertices = [*(Vertex(i, 0) for i in range(5)), Vertex(2, 1)]
    atlas = Atlas.learn(Lanes(LaneGraph("yard", vertices, [*corridor, Lane(0, 5), Lane(5, 4)])))
    said = answer(atlas, "node 4", closed=["corridor", "lane 4", "lane 5"])
    assert said.alternatives == [["corridor"]]


def test_what_if_changes_nothing_and_gives_both_measures(hospital):
    dialogue = Dialogue(hospital, goal="ward")
    said = dialogue.what_if({"garden path": "open"})
    assert (said.extra, dialogue.robot) == (pytest.approx(-24), hospital.model.default_world)
    assert "24 s faster and 12 m shorter" in said.text
    assert dialogue.what_if({"lift_2 at L3": "skipped"}).extra == math.inf


def test_a_mistake_is_called_harmless_only_if_it_is(hospital):
    features = hospital.model.features
    for name, values in features.values.items():
        dialogue = Dialogue(hospital, goal="ward")
        plan, believed = dialogue.share(), values[1 - values.index(dialogue.robot[name])]
        dialogue.tell(name, believed)
        if dialogue.explain().kind == "harmless":
            assert Dialogue(hospital, {name: believed}, goal="ward").share().cost == plan.cost


@pytest.mark.parametrize(
    ("method", "start", "goal", "feature", "believed"),
    [
        ("bayes", "reception", "ward", "lift_1 at L3", "served"),
        ("probability", "reception", "ward", "lift_1 at L3", "served"),
        ("bayes", "reception", "ward", "garden path", "open"),
        ("bayes", "reception", "ward", "south corridor", "closed"),
        ("bayes", "pharmacy", "lab", "west corridor direction", "two-way"),
    ],
)
def test_a_simulated_user_is_set_right(hospital, method, start, goal, feature, believed):
    dialogue = Dialogue(hospital, start={"at": start}, goal=goal, method=method, max_updates=5)
    SimulatedUser(dialogue.atlas, {feature: believed}).converse(dialogue)
    assert feature in dialogue.explain().told or feature in dialogue.belief.history.known


def test_a_log_replays(hospital, tmp_path):
    dialogue = Dialogue(hospital, goal="lab", log=tmp_path / "log.jsonl")
    dialogue.share()
    dialogue.query_via("west corridor")
    dialogue.set_world({"lift_2": "closed"}, start={"at": "cafe"})
    dialogue.share()
    dialogue.tell("north corridor speed limit", "none")
    said = dialogue.explain()
    dialogue.log.release()
    assert Dialogue.resume(tmp_path / "log.jsonl").explain() == said


def test_a_point_that_could_be_on_several_levels_is_refused(hospital):
    with pytest.raises(XarError, match="several levels"):
        Dialogue(hospital, goal=(8, 14))


@pytest.mark.parametrize("kind", ["rmf", "nav2"])
def test_routes_and_answers_agree_with_the_oracle(tmp_path, kind):
    if kind == "rmf":
        oracle = LaneOracle.of_nav_graph(path := nav_graph(tmp_path / "0.yaml", side=3))
    else:
        oracle = LaneOracle.of_geojson(path := route_graph(tmp_path / "graph.geojson", side=4))
    atlas, rng = Atlas.learn(path), np.random.default_rng(0)
    trips = [random_trip(oracle, rng, most_closed=4) for _ in range(40)]
    assert not any(route_fault(atlas, oracle, *trip) for trip in trips)
    assert not [
        each for trip in trips[:4] for each in answer_faults(atlas, oracle, *trip) if each[1]
    ]
