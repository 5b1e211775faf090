"""Whole `xar` commands, from the start of Python to its end."""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.table import Row
from benchmarks.timing import seconds
from xar_ros.resources import resource_path

RUNS = 3
DEMO_LIBRARIES = "rclpy.node, minigrid, pydantic.main, scipy.sparse.csgraph"
MAP_LIBRARIES = "PIL.Image, pydantic.main, scipy.ndimage, scipy.sparse.csgraph, shapely, yaml"


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_STATE_HOME=scratch, ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST")
        caches = [Path(scratch, str(run)) for run in range(RUNS)]

        def python(*arguments: str, typed: str = "") -> float:
            """Return the median seconds of some runs, each with a cache folder of its own."""
            run = partial(subprocess.run, [sys.executable, *arguments], input=typed.encode())
            run = partial(run, stdout=subprocess.DEVNULL, check=True)
            environments = (os.environ | {"XDG_CACHE_HOME": str(cache)} for cache in caches)
            return statistics.median(seconds(partial(run, env=env)) for env in environments)

        xar = partial(python, "-m", "xar_ros")
        yield Row("`xar --help`", xar("--help"), "s", python("-c", ""), "Python with nothing to do")

        floor = python("-c", f"import {DEMO_LIBRARIES}"), "importing its libraries"
        yield Row("`xar demo`, with an empty cache", xar("demo"), "s", *floor, target=2)
        yield Row("`xar demo`, again", xar("demo"), "s", *floor)

        floor = python("-c", f"import {MAP_LIBRARIES}"), "importing its libraries"
        chat = xar("chat", str(resource_path("clinic.yaml")), typed="why not the fire door?")
        yield Row("`xar chat` on the clinic, with one question", chat, "s", *floor)
