"""Whether routes and answers on real lane graphs are those that networkx finds.

FOLDER is searched for Nav2 .geojson files and for Open-RMF buildings. A building is judged if the
graphs that RMF's generator made of it lie beside it, as nav_graphs/0.yaml and so on.
"""

import argparse
from pathlib import Path

import numpy as np
import yaml
from lane_oracle import LaneOracle
from lane_sweep import answer_faults, random_trip, route_fault
from tabulate import tabulate

from xar_ros import Atlas
from xar_ros.worlds.lanes import Lanes

ROUTES, MOST_CLOSED = 100, 3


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
    parser.add_argument("folder", type=Path, help="holds real graphs")
    parser.add_argument("--trips", type=int, default=20, help="on which to ask about everything")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    print(tabulate(judge_folder(args.folder, args.trips, args.seed), "keys"))


if __name__ == "__main__":
    main()
