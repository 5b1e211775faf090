"""Reading a site of lanes, planning on it and answering, beside PyYAML and networkx.

Times are processor time. Each trip has a new start and goal, and each question a new dialogue.
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import yaml

from benchmarks.speed._lane_sites import SIDES, as_networkx, site_file
from benchmarks.table import Row
from benchmarks.timing import cpu_seconds, median_ms
from xar_ros import Atlas, Dialogue
from xar_ros.resources import resource_path

TRIPS, STOPS = 12, 10


def rows() -> Iterator[Row]:
    hospital = times_on(Atlas.learn(resource_path("hospital.building.yaml")))
    yield row(hospital, "why not", "the example hospital", target=10)
    with tempfile.TemporaryDirectory() as folder:
        medium, large = (site_file(folder, size) for size in SIDES)
        yield row(times_on(Atlas.learn(medium)), "why not", "10,000 lanes")
        atlases: list[Atlas] = []
        ready = cpu_seconds(lambda: atlases.append(Atlas.learn(large)))
        yield Row("Read 100,000 lanes", ready, "s", parsing(large), "PyYAML's C loader alone")
    times = times_on(atlases[0])
    yield row(times, "plan", "100,000 lanes")
    yield row(times, "why not", "100,000 lanes", target=100)
    yield row(times, "what if", "100,000 lanes")
    yield row(times, "round", "100,000 lanes")


def parsing(path: Path) -> float:
    return cpu_seconds(lambda: yaml.load(path.read_text(), yaml.CSafeLoader))


def row(times: dict[str, list[float]], kind: str, site: str, target: float | None = None) -> Row:
    what, baseline = {
        "plan": ("A new dialogue and its plan", "networkx, one path"),
        "why not": ("Why not that lane, fact and guess", "networkx, the two paths by it"),
        "what if": ("What if a lane were closed", "networkx, one path"),
        "round": (f"The best round of {STOPS} stops", "networkx, the paths from each stop"),
    }[kind]
    ours, theirs = median_ms(times[kind]), median_ms(times[f"networkx {kind}"])
    return Row(f"{what}, {site}", ours, "ms", theirs, baseline, target)


def times_on(atlas: Atlas) -> dict[str, list[float]]:
    """Return the seconds of each kind of call, and of networkx's, on some random trips."""
    model, rng, times = atlas.model, np.random.default_rng(7), defaultdict(list)
    graph, names = as_networkx(model), model.layout.vertex_names
    vertices = sorted(max(nx.strongly_connected_components(graph), key=len))
    vertices = [vertex for vertex in vertices if model.layout.is_own[vertex]]

    def shared(start: int, goal: int) -> Dialogue:
        dialogue = Dialogue(atlas, start={"at": names[start]}, goal=names[goal])
        dialogue.share()
        return dialogue

    def paths(*pairs: tuple[int, int]) -> float:
        return cpu_seconds(*(partial(nx.dijkstra_path, graph, *pair) for pair in pairs))

    for trip in range(TRIPS):
        start, goal, by, *stops = rng.choice(vertices, 3 + STOPS, replace=False).tolist()
        times["plan"].append(cpu_seconds(partial(shared, start, goal)))
        times["networkx plan"].append(paths((start, goal)))

        dialogue, lane = shared(start, goal), model.network.arcs.leaving(by)[0]
        ask = partial(dialogue.query_via, model.layout.lane_names[lane])
        times["why not"].append(cpu_seconds(ask, dialogue.explain))
        times["networkx why not"].append(paths((start, by), (by, goal)))

        route = dialogue.robot_plan.route
        closed = str(rng.choice(model.features_on(route.states, route.actions)))
        changes = {closed: model.features.values[closed][1]}
        times["what if"].append(cpu_seconds(partial(dialogue.what_if, changes)))
        if trip < 2:
            places = [names[stop] for stop in stops]
            times["round"].append(cpu_seconds(partial(dialogue.plan_round, places)))
            searches = (partial(nx.single_source_dijkstra_path_length, graph, s) for s in stops)
            times["networkx round"].append(cpu_seconds(*searches))
    times["networkx what if"] = times["networkx plan"]
    return times
