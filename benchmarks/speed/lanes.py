"""Lanes: routes and answers beside networkx, and speed beside one bare SciPy Dijkstra pass.

Without a folder, it measures a generated site of 100,000 lanes only. A folder is searched for Nav2
.geojson files and for Open-RMF buildings. A building is judged if the graphs that RMF's generator
made of it lie beside it, as nav_graphs/0.yaml and so on. Times are processor time.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import yaml
from generated_lanes import nav_graph
from lane_oracle import LaneOracle
from lane_sweep import answer_faults, random_trip, route_fault
from scipy.sparse.csgraph import dijkstra
from tabulate import tabulate

from xar_ros import Atlas, Dialogue
from xar_ros.worlds.lanes import Lanes

ROUTES, MOST_CLOSED, TIMED_TRIPS, QUESTIONS_A_TRIP = 100, 3, 20, 5


def milliseconds(times: list[float]) -> str:
    median, high = np.percentile(times, [50, 95]) * 1000
    return f"{median:.1f} ({high:.0f}) ms"


def timed(path: Path, seed: int) -> dict[str, str]:
    """Ask about a lift, a door and lanes on random trips, each question in a new dialogue."""
    begin = time.process_time()
    atlas = Atlas.learn(path)
    Dialogue(atlas).share()
    ready, model, rng = time.process_time() - begin, atlas.model, np.random.default_rng(seed)
    names, lifts = model.layout.vertex_names, list(model.layout.lifts)
    doors = sorted({lane.door for lane in model.graph.lanes} - {""})
    plans, answers, passes = [], [], []
    matrix = model.network.arcs.matrix(
        model.graph.costs().mean() + model.network.limited_costs[None]
    )
    for _ in range(TIMED_TRIPS):
        start, goal = rng.choice(np.flatnonzero(model.layout.is_own), 2, replace=False)
        subjects = [kind[rng.integers(len(kind))] for kind in (lifts, doors) if kind]
        lanes = rng.integers(len(model.graph.lanes), size=QUESTIONS_A_TRIP - len(subjects))
        for number, subject in enumerate(subjects + [model.layout.lane_names[i] for i in lanes]):
            begin = time.process_time()
            dialogue = Dialogue(atlas, start={"at": names[start]}, goal=names[goal])
            dialogue.share()
            shared = time.process_time()
            dialogue.query_via(subject)
            dialogue.explain()
            answers.append(time.process_time() - shared)
            plans += [shared - begin] * (number == 0)
        begin = time.process_time()
        dijkstra(matrix, indices=start)
        passes.append(time.process_time() - begin)
    return {
        "site": path.name,
        "size": atlas.model.extent,
        "ready": f"{ready:.2f} s",
        "new trip": milliseconds(plans),
        "answer": milliseconds(answers),
        "Dijkstra": milliseconds(passes),
    }


def judged(name: str, atlas: Atlas, oracle: LaneOracle, trips: int, seed: int) -> dict[str, str]:
    """Compare routes, and on some trips the answer about every lane, door and lift."""
    rng = np.random.default_rng(seed)
    drawn = [random_trip(oracle, rng, MOST_CLOSED) for _ in range(max(ROUTES, trips))]
    routes = [route_fault(atlas, oracle, *trip) for trip in drawn]
    answers = [fault for trip in drawn[:trips] for _, fault in answer_faults(atlas, oracle, *trip)]
    for fault in list(filter(None, routes + answers))[:5]:
        print(f"{name}: {fault}")
    return {
        "graph": name,
        "same cost": f"{routes.count(None)} of {len(routes)}",
        "true answers": f"{answers.count(None)} of {len(answers)}" if answers else "",
    }


def farthest_apart(model: Lanes, generated: Path) -> float:
    """Return the metres between our vertices and the generator's, at most."""
    levels = yaml.load(generated.read_text(), yaml.CSafeLoader)["levels"].values()
    points = np.array([vertex[:2] for level in levels for vertex in level["vertices"]])
    return float(np.hypot(*(model.points[: len(points)] - points).T).max())


def judge_folder(folder: Path, trips: int, seed: int) -> list[dict[str, str]]:
    rows = []
    for building in sorted(folder.rglob("*.building.yaml")):
        generated = sorted(building.parent.glob("nav_graphs/*.yaml"))
        for path in generated:
            model = Lanes.read(building, graph=int(path.stem))
            oracle = LaneOracle.of_nav_graph(path, others=[p for p in generated if p != path])
            name, asked = f"{model.name} {path.stem}", trips * (path.stem == "0")
            row = judged(name, Atlas.learn(model), oracle, asked, seed)
            rows.append(row | {"vertices apart": f"{farthest_apart(model, path):.0e} m"})
    return rows + [
        judged(path.stem, Atlas.learn(path), LaneOracle.of_geojson(path), trips, seed)
        for path in sorted(folder.rglob("*.geojson"))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="holds real graphs")
    parser.add_argument("--trips", type=int, default=20, help="on which to ask about everything")
    parser.add_argument("--only", choices=["speed", "truth"])
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.only != "truth":
        paths = sorted(args.folder.rglob("*.building.yaml")) if args.folder else []
        with tempfile.TemporaryDirectory() as scratch:
            paths.append(nav_graph(Path(scratch, "generated.yaml"), side=85, levels=4, lifts=6))
            print("Median (95th percentile)")
            print(tabulate([timed(path, args.seed) for path in paths], "keys"))
    if args.folder is None:
        print("Give a folder of real graphs to judge routes and answers.")
    elif args.only != "speed":
        print(tabulate(judge_folder(args.folder, args.trips, args.seed), "keys"))


if __name__ == "__main__":
    main()
