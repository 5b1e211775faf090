"""Run a dialogue over ROS, with a simulated user or with you at the web page.

All nodes run in this process. With --ui, --world may also be a bag recorded from Nav2, which the
page replays.
"""

import argparse
import gc
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from xar_ros.cli import _bag, _options
from xar_ros.errors import XarError

_SETTINGS = ("world", "method", "policy", "embedding", "robot_world", "user_world", "start")
"""The options that become the nodes' parameters of the same names."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, pairs = parser.add_argument, "NAME=VALUE,..."
    add("--world", help=f"{_options.WORLDS} (default: doorkey)")
    add("--method", help=f"how to estimate the user's world: {_options.METHODS} (default: bayes)")
    add("--policy", help=f"the robot's policy: {_options.POLICIES}")
    add("--embedding", help=f"how worlds become vectors: {_options.EMBEDDINGS}")
    add("--robot-world", metavar=pairs, help="the robot's world, as in 'key_x=1, key_y=2'")
    add(
        "--user-world",
        metavar=pairs,
        help="what the simulated user has wrong (default: drawn at random)",
    )
    add("--start", metavar=pairs, help="the robot's state (default: the world's own start)")
    _options.add_seed(parser, "the simulated user's world and choices")
    add("--log", metavar="DIR", help="keep the dialogue's log below this folder")
    add("--json", action="store_true", help="print only a summary, as JSON")

    add = parser.add_argument_group("the web page").add_argument
    add("--ui", action="store_true", help="serve the web page until Ctrl-C")
    add("--port", type=int, help="its port (default: 8080; 0 for any free one)")
    add("--host", help="the address that it listens on (default: 127.0.0.1)")
    add("--study", metavar="FILE", help="run the trials of this study file on it")
    _bag.add_source_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.world and _bag.is_bag(Path(args.world)):
        _bag.serve(args)
        return
    if any(getattr(args, name) is not None for name in _bag.SOURCE_OPTIONS):
        raise XarError("--building, --namespace and --base-frame go with a bag")
    if not (find_spec("rclpy") and find_spec("xar_ros.msg")):
        raise XarError("the ROS messages are not built; use `make demo` or `pip install .`")
    if args.ui or args.study:
        _serve(args)
        return
    if args.port is not None or args.host is not None:
        raise XarError("--port and --host go with --ui")
    with _collecting_rarely():
        _play(args)


@contextmanager
def _collecting_rarely() -> Iterator[None]:
    """Spare a short run the search for garbage among its imports, which is a tenth of its time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*thresholds)


def _settings(args: argparse.Namespace) -> dict[str, Any]:
    """Return the nodes' parameters."""
    from xar_ros.checks import number

    settings = {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}
    settings["seed"] = int(number(args.seed, "the seed", high=2**31 - 1))
    settings["vectors"] = bool(args.study) or args.method not in (None, "bayes")
    return settings


def _play(args: argparse.Namespace) -> None:
    """Print a dialogue with the simulated user."""
    from xar_ros.cli._simulation import play
    from xar_ros.ros.folders import fresh_name

    with tempfile.TemporaryDirectory(prefix="xar-") as scratch:
        own = {"folder": f"{args.log or scratch}/{fresh_name()}", "step_seconds": 0.001}
        say = (lambda _: None) if args.json else partial(print, flush=True)
        summary = play(_settings(args) | own, say)
    if args.json:
        print(json.dumps(summary))


def _serve(args: argparse.Namespace) -> None:
    """Serve the web page. A person's logs are always kept, by default with those of all runs."""
    from xar_ros.checks import number
    from xar_ros.cli._simulation import serve
    from xar_ros.ros.folders import fresh_name, runs_folder
    from xar_ros.study.design import Study
    from xar_ros.study.records import results_folder

    if args.json or args.user_world:
        raise XarError(
            "--json and --user-world need the simulated user, so they don't go with --ui"
        )
    settings = _settings(args)
    if args.port is not None:
        settings["port"] = int(number(args.port, "the port", high=65535))
    settings |= {name: value for name in ("host", "study") if (value := getattr(args, name))}
    kept = runs_folder()
    if args.study:
        study, kept = Study.read(path := Path(args.study).expanduser()), results_folder(path)
        named = {"world", "policy", "embedding"} & study.model_fields_set
        settings = {name: getattr(study, name) for name in named} | settings
    serve(settings | {"folder": f"{args.log or kept}/{fresh_name()}"})
