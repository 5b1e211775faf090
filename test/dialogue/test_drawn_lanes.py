"""Routes drawn over lanes."""

import random

import networkx as nx
import pytest

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.dialogue import drawn_routes
from xar_ros.worlds.lanes import Lane, LaneGraph, Lanes, Lift, Vertex


def both_ways(start, end, **fields):
    return [Lane(start, end, **fields), Lane(end, start, **fields)]


@pytest.fixture(scope="module")
def hotel():
    """Lift A is beside the lobby and the room, but does not stop on L2. Lift B is 20 m away."""
    vertices = [
        Vertex(0, 0, "L1", "lobby"),
        Vertex(0, 4, "L1", lift="lift A"),
        Vertex(20, 0, "L1", lift="lift B"),
        Vertex(0, 0, "L2", "room"),
        Vertex(20, 0, "L2", lift="lift B"),
        Vertex(10, -12, "L1", "bar"),
    ]
    lanes = [lane for ends in [(0, 1), (0, 2), (2, 4), (4, 3), (0, 5)] for lane in both_ways(*ends)]
    lanes.append(Lane(2, 5, name="ramp"))
    lifts = [Lift("lift A", 0, 4, levels=("L1",)), Lift("lift B", 20, 0, levels=("L1", "L2"))]
    return Atlas.learn(Lanes(LaneGraph("hotel", vertices, lanes, lifts=lifts), "lobby", "room"))


def answer(atlas, line, **options):
    dialogue = Dialogue(atlas, **options)
    dialogue.share()
    dialogue.query_route(line)
    return dialogue.explain()


BY_LIFT_A = [(0, 0), (0.4, 3.5), (0.3, 3.6, "L2"), (0, 0)]
BY_THE_RAMP = [(0, 0), (9, -11), (20, 1), (20, 0, "L2"), (0, 1)]


@pytest.mark.parametrize(
    "line", [BY_LIFT_A, BY_LIFT_A[:2], [(0, 0, "L2"), (0, 4), (0, 4, "L1"), (0, 0)]]
)
def test_a_line_by_a_lift_that_does_not_stop_there(hotel, line):
    said = answer(hotel, line)
    assert (said.changes, said.blockers) == ({"lift A at L2": "served"}, ["lift A"])
    assert said.text.startswith("Lift A does not stop on level L2.")


def test_a_line_against_a_one_way_lane(hotel):
    said = answer(hotel, BY_THE_RAMP)
    assert said.changes == {"ramp direction": "two-way", "lane 2": "closed"}
    assert "one-way, against me" in said.text


def test_a_line_on_the_goals_level_alone_is_joined_to_the_start(hotel):
    assert answer(hotel, [(18, 1, "L2"), (3, -1)]).kind == "agreed"


def test_a_line_far_from_the_lanes_says_so(hotel):
    said = answer(hotel, [(0, 0), (10, 8), (20, 0)])
    assert said.text.startswith("I know of no way along part of your line")


def test_what_is_not_drawn_is_filled_in_with_the_cheapest_way_not_the_shortest():
    spots = [(0, 0), (10, 0), (5, 6), (20, 0)]
    lanes = [Lane(0, 1, delay=60), Lane(0, 2), Lane(2, 1), Lane(1, 3)]
    model = Lanes(LaneGraph("site", [Vertex(*spot) for spot in spots], lanes), "node 0", "node 3")
    assert answer(Atlas.learn(model), [(14, 0), (20, 0)]).kind == "agreed"


def test_a_loop_is_never_best(hotel):
    said = answer(hotel, [(0, 0), (10, -12), (0, 0), (20, 0)])
    assert (said.kind, said.changes, said.proven) == ("worse", None, True)


def test_a_route_across_levels_replays(hotel, tmp_path):
    dialogue = Dialogue(hotel, log=tmp_path / "talk.jsonl")
    dialogue.query_route(BY_LIFT_A)
    assert dialogue.belief.chances()["lift A at L2"]["served"] > 0.5
    assert Dialogue.resume(tmp_path / "talk.jsonl").preview() == dialogue.preview()


def test_another_planners_path_becomes_the_plan(hotel):
    plan = Dialogue(hotel).follow([(10, -12), (0, 0), (20, 0), (20, 0, "L2"), (0, 0)])
    assert [state["at"] for state, _ in plan.steps[:2]] == ["bar", "lobby"]
    assert plan.length == pytest.approx(40 + (10**2 + 12**2) ** 0.5)
    with pytest.raises(XarError, match=r"barred by .*ramp direction"):
        Dialogue(hotel).follow(BY_THE_RAMP)


def test_an_unknown_level_is_refused(hotel):
    with pytest.raises(XarError, match=r"unknown level 'L9'.*L1, L2"):
        answer(hotel, [(0, 0), (0, 4, "L9")])


def random_site(seed, columns=3, rows=3):
    """Return a grid with some one-way lanes, speed limits and shared doors, and a trip over it."""
    chance, grid = random.Random(seed), nx.grid_2d_graph(columns, rows)
    numbers = {node: number for number, node in enumerate(grid)}
    vertices = [
        Vertex(10 * x + chance.uniform(-3, 3), 10 * y + chance.uniform(-3, 3)) for x, y in grid
    ]
    lanes = []
    for edge in grid.edges:
        limit, door = chance.choice([0, 0, 0.1, 0.3]), chance.choice(["", "", "", "gate", "hatch"])
        pair = both_ways(*map(numbers.get, edge), speed_limit=limit, door=door)
        lanes += chance.sample(pair, chance.choice([1, 2, 2, 2]))
        grid.edges[edge]["whim"] = chance.random() ** 3
    way = [numbers[n] for n in nx.shortest_path(grid, (0, 0), (columns - 1, rows - 1), "whim")]
    return Lanes(LaneGraph("site", vertices, lanes), "node 0", f"node {way[-1]}"), way


def is_best(model, world, way):
    """Judge by NetworkX, from the world's steps alone."""
    graph, steps = nx.DiGraph(), model.world(world)
    for state in range(len(model.states)):
        reached = zip(steps.successors(state), steps.costs(state), strict=True)
        graph.add_weighted_edges_from((state, to, cost) for to, cost in reached if to >= 0)
    least = nx.is_path(graph, way) and nx.shortest_path_length(graph, 0, way[-1], "weight")
    return bool(least) and nx.path_weight(graph, way, "weight") <= least + 1e-6


def lighter_sets(weights, most):
    for position, (name, weight) in enumerate(weights):
        if weight < most:
            yield from (
                [name, *rest] for rest in lighter_sets(weights[position + 1 :], most - weight)
            )
    yield []


def test_no_lighter_changes_make_the_way_best():
    sizes, kinds = set(), set()
    for seed in range(12):
        model, way = random_site(seed, rows=2)
        chance, world = random.Random(seed), model.default_world
        weights = {name: chance.uniform(1, 2) for name in world}
        line = [tuple(model.points[vertex]) for vertex in way]
        drawn = Atlas.learn(model).path_planner.way_along(world, 0, line)
        found = drawn.changes(lambda name, _, weights=weights: weights[name], 60)
        assert drawn.way.route.states.tolist() == way[:-1]
        assert found.proven
        assert is_best(model, world | dict(found.chosen), way)
        other = {n: next(v for v in vs if v != world[n]) for n, vs in model.features.values.items()}
        free = [(name, weight) for name, weight in weights.items() if name not in drawn.way.changes]
        most = sum(weights[name] for name, _ in found.chosen if name not in drawn.way.changes)
        for names in lighter_sets(free, most - 1e-9) if most else ():
            assert not is_best(model, world | drawn.way.changes | {n: other[n] for n in names}, way)
        sizes.add(len(found.chosen))
        kinds |= {value for _, value in found.chosen}
    assert max(sizes) >= 3
    assert kinds >= {"closed", "two-way", "none"}


def test_an_answer_says_when_it_is_not_proven(monkeypatch):
    model, way = random_site(1, columns=6, rows=6)
    line, atlas = [tuple(model.points[vertex]) for vertex in way], Atlas.learn(model)
    monkeypatch.setattr(drawn_routes, "SEARCH_SECONDS", 60)
    best = answer(atlas, line)
    monkeypatch.setattr(drawn_routes, "SEARCH_SECONDS", 0)
    hurried = answer(atlas, line)
    assert (best.proven, hurried.proven) == (True, False)
    assert ["make sure" in said.text for said in (best, hurried)] == [False, True]
    assert all(is_best(model, model.default_world | s.changes, way) for s in (best, hurried))
