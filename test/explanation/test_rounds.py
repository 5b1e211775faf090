import math
from itertools import pairwise, permutations

import numpy as np
import pytest

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.policies.stop_order import best_order
from xar_ros.resources import resource_path
from xar_ros.worlds.lanes import Lane, LaneGraph, Lanes, Vertex

STOPS = ["ward", "pharmacy", "lab", "cafe"]


@pytest.fixture(scope="module")
def hospital():
    return Atlas.learn(resource_path("hospital.building.yaml"))


@pytest.mark.parametrize("back", [False, True])
@pytest.mark.parametrize("before", [None, (3, 1)])
def test_the_best_order_is_the_best_of_all(back, before):
    rng = np.random.default_rng(0)
    for _ in range(10):
        costs = np.where(rng.random((6, 6)) < 0.2, np.inf, rng.random((6, 6)))

        def total(order, costs=costs):
            return sum(costs[pair] for pair in pairwise([5, *order, *[5] * back]))

        allowed = [o for o in permutations(range(5)) if not before or o.index(3) < o.index(1)]
        found = tuple(best_order(costs, back=back, before=before))
        assert found in allowed
        assert total(found) == pytest.approx(min(map(total, allowed)))


def test_an_order_is_set_against_the_best_one_with_two_stops_the_other_way_round(hospital):
    dialogue = Dialogue(hospital)
    costs = {o: dialogue.plan_round(o, ordered=True).cost for o in permutations(STOPS)}
    tour = dialogue.plan_round(STOPS)
    assert tour.cost == pytest.approx(min(costs.values()))
    for first, second in permutations(STOPS, 2):
        said = tour.why_before(first, second)
        if tour.stops.index(first) > tour.stops.index(second):
            assert (said.kind, said.text[:7]) == ("agreed", "In fact")
        else:
            other = min(cost for o, cost in costs.items() if o.index(second) < o.index(first))
            assert said.extra == pytest.approx(other - tour.cost, abs=1e-6)


def test_a_given_order_is_kept_and_the_robot_admits_a_better_one(hospital):
    tour = Dialogue(hospital).plan_round(["ward", "cafe"], ordered=True)
    said = tour.why_before("Ward", "the cafe")
    assert (tour.stops, said.kind) == (["ward", "cafe"], "better")
    assert said.text.startswith("I was given the stops in that order. With the cafe before the")


def test_a_stop_out_of_reach_is_explained(hospital):
    tour = Dialogue(hospital, {"lab_door": "closed"}).plan_round(STOPS, back=True)
    assert (tour.cost, tour.explain().kind) == (math.inf, "no_route")
    assert tour.why_before("cafe", "ward").blockers == ["lab_door"]


def test_a_one_way_lane_can_force_an_order():
    vertices = [Vertex(0, 0, name="gate"), Vertex(5, 0, name="shop"), Vertex(9, 0, name="yard")]
    lanes = [Lane(0, 1), Lane(1, 2, name="ramp")]
    tour = Dialogue(Atlas.learn(Lanes(LaneGraph("hill", vertices, lanes)))).plan_round(
        ["yard", "shop"]
    )
    said = tour.why_before("shop", "yard")
    assert (said.extra, said.blockers) == (math.inf, ["ramp"])
    assert "From the yard, I cannot get to the shop, because the ramp is one-way" in said.text


def test_on_a_floor_a_closed_door_is_named_as_the_reason():
    dialogue = Dialogue(Atlas.learn(resource_path("clinic.yaml")))
    tour = dialogue.plan_round(["lab", "pharmacy", "office"], ordered=True)
    assert tour.why_before("lab", "office").blockers == ["north door"]


@pytest.mark.parametrize(
    ("stops", "message"),
    [
        ([], "one or more stops"),
        ("lab", "a list"),
        (["lab", "Lab"], "twice"),
        (["roof"], "unknown place"),
        ([f"node {i}" for i in range(11)], "at most 10"),
    ],
)
def test_a_faulty_round_is_refused(hospital, stops, message):
    with pytest.raises(XarError, match=message):
        Dialogue(hospital).plan_round(stops)
