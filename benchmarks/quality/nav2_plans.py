"""Our plans, what-ifs and answers beside those of real Nav2's planner, on some maps.

It needs nav2_bringup and nav2_loopback_sim on the ament path. Nav2 runs on upstream's parameters,
which the building file names. For a what-if, a box is put on the middle of a route: here as a
passage that `what_if` closes, and for Nav2 as a wall on a map that it loads anew.
"""

import argparse
import math
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import shapely
import yaml
from nav2_setup import Setup, require_nav2, share
from PIL import Image
from scipy import ndimage
from tabulate import tabulate

from ros_fixtures import Graph, eventually
from xar_ros import Atlas, Dialogue
from xar_ros.observation import Observer, why_not
from xar_ros.resources import resource_path
from xar_ros.ros import qos
from xar_ros.worlds.building.occupancy import OccupancyMap

NEAR, SAME_LENGTH = 1.5, 0.05
ROOM, SHORTEST = 0.45, 5.0
"""Metres that the ends of a trip keep from the walls, and from each other."""
BOX = 0.6
"""Half the side of a what-if's box."""
Trip = tuple[tuple[float, float], tuple[float, float]]


def random_trips(grid: OccupancyMap, seed: int) -> Iterator[Trip]:
    """Yield trips within the largest stretch of floor that has room."""
    room = ndimage.distance_transform_edt(grid.grid == 0) * grid.resolution
    parts, _ = ndimage.label(room > 0.3)
    largest = np.bincount(parts[parts > 0]).argmax()
    points = grid.to_points(np.argwhere((parts == largest) & (room > ROOM))[:, ::-1] + 0.5)
    chance, shortest = np.random.default_rng(seed), min(SHORTEST, np.ptp(points, axis=0).max() / 2)
    while True:
        start, goal = map(tuple, chance.choice(points, 2).round(3).tolist())
        if math.dist(start, goal) > shortest:
            yield start, goal


def learned(folder: Path, map_file: Path, trip: Trip, **passages: Any) -> Atlas:
    parameters = share("nav2_bringup") / "params/nav2_params.yaml"
    content = {"map": str(map_file), "nav2": str(parameters), "passages": passages}
    path = folder / "building.yaml"
    path.write_text(yaml.safe_dump(content | {"start": list(trip[0]), "goal": list(trip[1])}))
    return Atlas.learn(path)


def plans(nav2: Any, atlas: Atlas, trips: list[Trip]) -> dict[str, str]:
    near = alike = 0
    for start, goal in trips:
        theirs = shapely.LineString(nav2.plan(start, goal))
        ours = Dialogue(atlas, start=dict(zip("xy", start, strict=True)), goal=goal).share()
        near += theirs.hausdorff_distance(shapely.LineString(ours.path)) <= NEAR
        alike += abs(ours.length / theirs.length - 1) <= SAME_LENGTH
    return {
        "within 1.5 m": f"{near} of {len(trips)}",
        "length within 5%": f"{alike} of {len(trips)}",
    }


def load(nav2: Any, costmaps: list[Any], folder: Path, box: list[list[float]]) -> None:
    """Have Nav2 load its map with a box walled in, and wait until its costmap shows that."""
    grid = nav2.map
    grey = np.select([nav2.under(box) | (grid.grid == 100), grid.grid == 0], [0, 254], 205)
    Image.fromarray(grey[::-1].astype(np.uint8)).save(folder / "changed.pgm")
    content = {"image": "changed.pgm", "resolution": grid.resolution, "origin": list(grid.origin)}
    content |= {"negate": 0, "occupied_thresh": 0.65, "free_thresh": 0.1}
    (folder / "changed.yaml").write_text(yaml.safe_dump(content))
    nav2.load_map(folder / "changed.yaml")
    walls = (grey == 0).ravel()
    eventually(lambda: np.array_equal(np.asarray(costmaps[-1].data) == 100, walls))
    del costmaps[:-1]


def what_ifs(
    nav2: Any, costmaps: list[Any], folder: Path, map_file: Path, trips: list[Trip]
) -> dict[str, str]:
    """Count the what-ifs whose length is Nav2's, or that find no route where Nav2 finds none."""
    right = 0
    routes = [np.array(nav2.plan(*trip)) for trip in trips]
    for trip, route in zip(trips, routes, strict=True):
        middle = route[len(route) // 2]
        box = [(middle - BOX).tolist(), (middle + BOX).tolist()]
        atlas = learned(folder, map_file, trip, box={"area": box, "open": True})
        load(nav2, costmaps, folder, atlas.model.areas["box"])
        theirs, dialogue = nav2.plan(*trip), Dialogue(atlas)
        said = dialogue.what_if({"box": "closed"})
        dialogue.set_world({"box": "closed"})
        ours = dialogue.share().length
        length = shapely.LineString(theirs).length if theirs else math.inf
        if ours == length or abs(ours / length - 1) <= SAME_LENGTH:
            right += 1
        else:
            print(f"{trip}, {box}: {said} It is {ours:.1f} m; Nav2's {length:.1f}", file=sys.stderr)
    return {"what-ifs within 5%": f"{right} of {len(trips)}"}


def speeds(nav2: Any, costmap: Any, trips: list[Trip]) -> dict[str, str]:
    """Time "why not by there?" beside Nav2's two paths, to that spot and on from it.

    The robot is somewhere new for each question. The first also waits for the map's names.
    """
    observer, grid = Observer(hears_goals=False), nav2.map
    values = np.asarray(costmap.data, np.int8).reshape(grid.grid.shape)
    observer.surroundings.see_map(grid)
    times: dict[str, list[float]] = {"costmap": [], "why not": [], "Nav2's path": []}
    for number, ((start, goal), (spot, _)) in enumerate(pairwise(trips)):
        observer.advance(100.0 * number)
        observer.see_pose(*start, 0.0)
        began = time.perf_counter()
        observer.surroundings.see_costmap(observer.time, replace(grid, grid=values))
        times["costmap"].append(time.perf_counter() - began)
        observer.see_plan(nav2.plan(start, goal))
        began = time.perf_counter()
        nav2.plan(start, spot), nav2.plan(spot, goal)
        times["Nav2's path"].append(time.perf_counter() - began)
        began = time.perf_counter()
        why_not(observer, spot)
        times["why not"].append(time.perf_counter() - began)
    first = {"first why not, s": f"{times['why not'][0]:.1f}"}
    return {
        f"{name}, ms": f"{1000 * statistics.median(t):.0f}" for name, t in times.items()
    } | first


def measure(map_file: Path, args: argparse.Namespace) -> dict[str, str]:
    from live_nav2 import LiveNav2
    from nav_msgs.msg import OccupancyGrid

    trips = random_trips(OccupancyMap.read(map_file), args.seed)
    setup = Setup(changes={"global_costmap.plugins": ["static_layer", "inflation_layer"]})
    with tempfile.TemporaryDirectory() as scratch, closing(Graph(Path(scratch))) as ros:
        folder, client, first = Path(scratch), ros.client(), next(trips)
        nav2 = LiveNav2(ros, client, map_file, first[0], setup)
        costmaps = ros.listen(client, OccupancyGrid, "global_costmap/costmap", qos.LATCHED)
        eventually(lambda: costmaps, 30)
        row = {"map": map_file.stem} | plans(
            nav2, learned(folder, map_file, first), [*islice(trips, args.trips)]
        )
        row |= speeds(nav2, costmaps[-1], [*islice(trips, 21)])
        return row | what_ifs(nav2, costmaps, folder, map_file, [*islice(trips, args.what_ifs)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", type=Path, help="map_server files")
    parser.add_argument("--trips", type=int, default=60, help="per map")
    parser.add_argument("--what-ifs", type=int, default=10, help="per map")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    require_nav2()
    maps = args.maps or [resource_path("clinic_map.yaml")]
    print(tabulate([measure(path.resolve(), args) for path in maps], "keys", "github"))


if __name__ == "__main__":
    main()
