"""Trips through `robot_bridge`, each beside a plain `NavigateToPose` on the same Nav2.

It needs nav2_bringup and nav2_loopback_sim on the ament path.
"""

import argparse
import math
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import yaml
from action_msgs.msg import GoalStatus
from nav2_robot import Robot, route
from nav2_setup import require_nav2, share
from scipy.ndimage import distance_transform_edt
from tabulate import tabulate

from ros_fixtures import Graph, eventually
from xar_ros import XarError
from xar_ros.resources import resource_path
from xar_ros.ros.nav2.route import RouteLine
from xar_ros.worlds.building.occupancy import FREE, OccupancyMap

CLEARANCE = 0.6
"""Metres around a trip's start and goal that are free."""
STOP_SECONDS, STOP_SPEED = 0.5, 0.05
TRIP_SECONDS = 240


class Run(NamedTuple):
    arrived: bool
    seconds: float
    stops: int
    followed: bool
    before: float
    after: float


def roomy_points(map_file: Path) -> np.ndarray:
    floor = OccupancyMap.read(map_file)
    room = distance_transform_edt(np.pad(floor.grid == FREE, 1))[1:-1, 1:-1] * floor.resolution
    return floor.to_points(np.argwhere(room >= CLEARANCE)[:, ::-1] + 0.5)


def bare_building(map_file: Path, points: np.ndarray, folder: Path) -> Path:
    """Describe a map with no passages, from the middle of its free space to a metre or two on."""
    order = np.hypot(*(points - points.mean(axis=0)).T).argsort()
    places = {"a": points[order[0]].tolist(), "b": points[order[len(order) // 50]].tolist()}
    sizes = {"map": str(map_file.resolve()), "cell_size": 0.25, "robot_radius": 0.25}
    path = folder / "building.yaml"
    path.write_text(yaml.safe_dump(sizes | {"places": places, "start": "a", "goal": "b"}))
    return path


def trips(robot: Robot, points: np.ndarray, options: argparse.Namespace, seed: Any) -> Iterator:
    """Yield random starts and goals, facing along a route that has one of the lengths asked for."""
    random, (shortest, longest) = np.random.default_rng(seed), options.metres
    for _ in range(100 * options.trips):
        start, goal = random.choice(points, 2)
        if not shortest / 2 <= math.dist(start, goal) <= longest:
            continue
        cells = np.array(route(robot.put(start.tolist(), tuple(goal.tolist()))))
        if shortest <= np.hypot(*np.diff(cells, axis=0).T).sum() <= longest:
            heading = float(RouteLine(cells[::-1]).end[2]) + math.pi
            yield (*start.tolist(), heading), RouteLine(cells).end.tolist()


def stops(trail: list, goal: list[float]) -> int:
    """Count the standstills, turns on the spot included, between setting out and the goal."""
    on_the_way = [(at, v) for at, x, y, v in trail if math.dist((x, y), goal[:2]) > 0.4]
    moving = [at for at, v in on_the_way if v > STOP_SPEED]
    under_way = next((at for at, v in on_the_way if v > 4 * STOP_SPEED), math.inf)
    return int((np.diff([at for at in moving if at >= under_way]) > STOP_SECONDS).sum())


def plainly(robot: Robot, goal: list[float]) -> bool:
    key = robot.nav2.navigate(*goal)
    eventually(lambda: robot.nav2.goals()[key] >= GoalStatus.STATUS_SUCCEEDED, TRIP_SECONDS)
    return robot.nav2.goals()[key] == GoalStatus.STATUS_SUCCEEDED


def bridged(robot: Robot, _: list[float]) -> bool:
    try:
        robot.client.execute(TRIP_SECONDS)
    except XarError as error:
        print(error)
        return False
    return True


def run(robot: Robot, drive: Any, start: tuple, goal: list[float]) -> Run:
    nav2 = robot.nav2
    robot.put(start, tuple(goal[:2]))
    time.sleep(1)  # the cleared costmaps fill again
    before, begun = nav2.goals(), time.monotonic()
    arrived = drive(robot, goal) and math.dist(nav2.position, goal[:2]) <= 0.4
    seconds = time.monotonic() - begun
    navigated = [code for key, code in nav2.goals().items() if key not in before]
    eventually(lambda: nav2.idle and not nav2.speed)
    followed = GoalStatus.STATUS_SUCCEEDED not in navigated
    times = [at for span in list(nav2.spans.values()) if span[0] > begun for at in span] or [begun]
    extra = min(times) - begun, begun + seconds - max(times)
    return Run(
        arrived, round(seconds, 2), stops(nav2.trail, goal), followed, *np.round(extra, 2).tolist()
    )


def compare(map_file: Path, controller: str, options: argparse.Namespace, seed: Any) -> list:
    """Return a row of the table: the trips on one map with one controller."""
    points, pairs = roomy_points(map_file), []
    with tempfile.TemporaryDirectory() as folder, closing(Graph(Path(folder))) as ros:
        os.environ.update(XDG_STATE_HOME=folder)
        building = resource_path("clinic.yaml")
        if map_file != resource_path("clinic_map.yaml"):
            building = bare_building(map_file, points, ros.folder)
        at = next(iter(yaml.safe_load(building.read_text())["places"].values()))
        robot = Robot(ros, building, map_file, at, controller=controller)
        plainly(robot, at)  # a client's first goal takes longer
        robot.use_bridge(keep_route=options.keep_route)
        for number, trip in zip(range(options.trips), trips(robot, points, options, seed)):  # noqa: B905
            order = (plainly, bridged) if number % 2 else (bridged, plainly)
            runs = {drive: run(robot, drive, *trip) for drive in order}
            pairs.append((runs[bridged], runs[plainly]))
            ends, load = np.round(trip, 2).tolist(), round(os.getloadavg()[0], 1)
            print("trip", map_file.stem, controller, ends, *pairs[-1], "load", load, flush=True)
    ours, plain = (Run(*np.array(runs).T) for runs in zip(*pairs, strict=True))
    ratios = ours.seconds / plain.seconds
    return [
        map_file.stem,
        controller.upper(),
        len(pairs),
        f"{ours.arrived.sum():.0f} / {plain.arrived.sum():.0f}",
        f"{ours.stops.sum():.0f} / {plain.stops.sum():.0f}",
        f"{ours.seconds.sum():.0f} s / {plain.seconds.sum():.0f} s",
        f"{ratios.min():.2f} to {ratios.max():.2f}",
        (ratios <= 1.1).sum(),
        f"{np.median(ours.before):.2f} s, {np.median(ours.after):.2f} s",
        ours.followed.sum(),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--maps", nargs="*", type=Path, help="beside the clinic; default: the depot"
    )
    parser.add_argument(
        "--controllers", nargs="+", choices=["rpp", "mppi"], default=["rpp", "mppi"]
    )
    parser.add_argument("--trips", type=int, default=5, help="for each map and controller")
    parser.add_argument("--metres", nargs=2, type=float, default=[5, 8], help="least and most")
    parser.add_argument("--keep-route", action="store_true", help="set the bridge's keep_route")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    require_nav2()
    others = [share("nav2_bringup") / "maps/depot.yaml"] if options.maps is None else options.maps
    maps = [resource_path("clinic_map.yaml"), *others]
    settings = [(file, controller) for controller in options.controllers for file in maps]
    with redirect_stdout(sys.stderr):
        rows = [compare(*one, options, [options.seed, n]) for n, one in enumerate(settings)]
    heads = ["Map", "Controller", "Trips", "Arrived", "Stops", "Time", "Ratio", "Within 10%"]
    print("Through the bridge / plain NavigateToPose")
    print(tabulate(rows, [*heads, "Before, after", "By `FollowPath`"], tablefmt="github"))


if __name__ == "__main__":
    main()
