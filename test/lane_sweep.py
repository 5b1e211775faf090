"""Asks a robot about everything on a lane graph, and lets `lane_oracle` judge the answers."""

import math

from xar_ros import Dialogue


def random_trip(oracle, rng, most_closed):
    """Return a start, a goal, and some closed things, of which some lie near the best route."""
    vertices = sorted({vertex for edge in oracle.own for vertex in edge[:2]})
    start, goal = rng.choice(vertices, 2, replace=False).tolist()
    closed = []
    for _ in range(rng.integers(most_closed + 1)):
        barred = oracle.barred(closed)
        best = oracle.cost(start, goal, barred) * rng.choice([1.0001, 1.5])
        there, onward = oracle.search(barred, start, False), oracle.search(barred, goal, True)
        near = {
            name
            for edge in oracle.own
            if there.get(edge.start, math.inf) + edge.cost + onward.get(edge.end, math.inf) <= best
            for name in (edge.lift or edge.door or edge.name,)
        }
        closed += rng.choice(sorted(near - {*closed}), 1).tolist() if near - {*closed} else []
    return start, goal, closed


def dialogue_for(atlas, oracle, start, goal, closed):
    world = dict.fromkeys(closed, "closed")
    return Dialogue(atlas, world, {"at": oracle.names[start]}, oracle.names[goal])


def route_fault(atlas, oracle, start, goal, closed):
    """Say what is wrong with the plan's cost or, if there is no route, with what to reopen."""
    dialogue = dialogue_for(atlas, oracle, start, goal, closed)
    cost, expected = dialogue.share().cost, oracle.cost(start, goal, oracle.barred(closed))
    if not math.isclose(cost, expected, abs_tol=1e-4):
        return f"the cost is {cost}, and should be {expected}"
    if cost == math.inf and (smallest := oracle.smallest_reopenings(start, goal, closed)):
        given = [set(things) for things in dialogue.explain().alternatives]
        if len(given) != min(len(smallest), 5) or any(each not in smallest for each in given):
            return f"it would reopen {given}, and should reopen {smallest}"
    return None


def answer_faults(atlas, oracle, start, goal, closed):
    """Yield each lane, door and lift, and what is wrong with the answer about it, or None."""
    dialogue = dialogue_for(atlas, oracle, start, goal, closed)
    dialogue.share()
    for subject in (*oracle.lanes, *sorted(oracle.doors), *sorted(oracle.lifts)):
        dialogue.query_via(subject)
        said = dialogue.preview()
        dialogue.undo()
        fault = oracle.fault(start, goal, closed, subject, said)
        yield subject, fault and f"{fault}: {said.text}"
