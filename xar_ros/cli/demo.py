"""Run a dialogue over ROS, with a simulated user or with a person at the web page.

All nodes run in this process. The first run learns the atlas, and later ones find it in the cache.
With --ui, --world may also be a bag of Nav2, which the page replays.
"""

import argparse
import json
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from xar_ros.cli import _bag
from xar_ros.errors import XarError

_SETTINGS = {
    "world": "a family, a .yaml, .geojson or .csv file, or an atlas folder (default: doorkey)",
    "method": "how to estimate the user's world",
    "policy": "the robot's policy (default: planner)",
    "embedding": "how world graphs become vectors (default: graph2vec)",
    "robot_world": "the robot's world, as 'key_x=1, key_y=2'",
    "user_world": "what the user has wrong, as 'key_x=1, key_y=2' (default: drawn by the seed)",
    "start": "the robot's start, as 'x=1, y=1, ...'",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name, text in _SETTINGS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", help=text)
    parser.add_argument("--seed", type=int, default=0, help="decides the user's world and choices")
    parser.add_argument("--log", metavar="DIR", help="keep the dialogue's log below this folder")
    parser.add_argument("--json", action="store_true", help="print only a summary, as JSON")
    parser.add_argument("--ui", action="store_true", help="serve the web page until Ctrl-C")
    parser.add_argument("--port", type=int, help="the page's port (default: 8080; 0: any free one)")
    parser.add_argument("--host", help="where the page listens (default: 127.0.0.1)")
    parser.add_argument("--study", metavar="FILE", help="run a study's trials on the web page")
    _bag.add_source_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.world and _bag.is_bag(Path(args.world)):
        _bag.serve(args)
        return
    if any(getattr(args, name) is not None for name in _bag.SOURCE_OPTIONS):
        raise XarError("--building, --namespace and --base-frame go with a bag")
    if not (find_spec("rclpy") and find_spec("xar_ros.msg")):
        raise XarError("the ROS messages are not built; use `make demo` or `pip install .`")
    from xar_ros.checks import number
    from xar_ros.cli._simulation import play
    from xar_ros.ros.folders import fresh_name

    settings = {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}
    settings["seed"] = int(number(args.seed, "the seed", high=2**31 - 1))
    settings["vectors"] = bool(args.study) or args.method not in (None, "bayes")
    if args.ui or args.study:
        _serve(args, settings)
        return
    if args.port is not None or args.host is not None:
        raise XarError("--port and --host go with --ui")
    with tempfile.TemporaryDirectory(prefix="xar-") as scratch:
        settings |= {"folder": f"{args.log or scratch}/{fresh_name()}", "step_seconds": 0.001}
        summary = play(settings, (lambda _: None) if args.json else partial(print, flush=True))
    if args.json:
        print(json.dumps(summary))


def _serve(args: argparse.Namespace, settings: dict[str, Any]) -> None:
    """Talk to a person. Their logs are kept, wherever --log does not say."""
    from xar_ros.checks import number
    from xar_ros.cli._simulation import serve
    from xar_ros.ros.folders import fresh_name, runs_folder
    from xar_ros.study.design import Study
    from xar_ros.study.records import results_folder

    if args.json or args.user_world:
        raise XarError(
            "--json and --user-world need the simulated user, so they don't go with --ui"
        )
    if args.port is not None:
        settings["port"] = int(number(args.port, "the port", high=65535))
    settings |= {name: value for name in ("host", "study") if (value := getattr(args, name))}
    kept = runs_folder()
    if args.study:
        study, kept = Study.read(path := Path(args.study).expanduser()), results_folder(path)
        named = {"world", "policy", "embedding"} & study.model_fields_set
        settings = {name: getattr(study, name) for name in named} | settings
    serve(settings | {"folder": f"{args.log or kept}/{fresh_name()}"})
