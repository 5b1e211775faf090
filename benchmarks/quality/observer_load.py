"""The share of a core that the observer takes while real Nav2 drives and nobody asks.

It needs nav2_bringup and nav2_loopback_sim on the ament path. tf comes a hundred times a second,
as with upstream's simulator, and on simulated time `/clock` fifty times.
"""

import argparse
import sys
import tempfile
import time
from contextlib import closing, redirect_stdout
from pathlib import Path

import psutil
from nav2_observed import Observed
from nav2_setup import Setup, require_nav2, share
from tabulate import tabulate

from ros_fixtures import Graph, eventually
from xar_ros.resources import resource_path


def load(map_file: Path, start: tuple, goal: tuple, sim_time: bool, seconds: float) -> list:
    """Return a row of the table."""
    from live_nav2 import LiveNav2

    setup = Setup(sim_time=sim_time, changes={"loopback_simulator.update_duration": 0.02})
    with tempfile.TemporaryDirectory() as folder, closing(Graph(Path(folder))) as ros:
        client = ros.client()
        observer = Observed(ros, client)
        observer.start(use_sim_time=sim_time)
        nav2 = LiveNav2(ros, client, map_file, start, setup)
        eventually(lambda: "Nobody" in observer.why("stopped"))
        metres = len(nav2.plan(start, goal)) * nav2.map.resolution / 2
        nav2.navigate(*goal)
        eventually(lambda: observer.events)  # it has then named the map's rooms, once and for all
        [process] = psutil.Process(ros.processes["observer"].pid).children()
        before = sum(process.cpu_times()[:2])
        time.sleep(seconds)
        used = sum(process.cpu_times()[:2]) - before
        assert not nav2.idle
    clock = "simulated" if sim_time else "wall"
    return [map_file.stem, f"{metres:.0f} m", clock, f"{used / seconds:.1%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="how long to watch each drive")
    options = parser.parse_args()
    require_nav2()
    maps = share("nav2_bringup") / "maps"
    drives = [
        (resource_path("clinic_map.yaml"), (2.5, 5.5), (21.5, 14.0), False),
        (maps / "depot.yaml", (-4.0, 0.0), (21.0, -5.0), True),
        (maps / "warehouse.yaml", (0.0, 0.0), (10.0, 18.0), False),
    ]
    with redirect_stdout(sys.stderr):
        rows = [load(*drive, options.seconds) for drive in drives]
    print(tabulate(rows, ["Map", "Route", "Clock", "Of one core"], tablefmt="github"))


if __name__ == "__main__":
    main()
