"""The part of `xar explain` that reads a bag."""

import argparse
import json
from pathlib import Path

from xar_ros.errors import XarError

_OWN = ("building", "at", "why", "why_not", "output", "namespace", "base_frame")
_FOREIGN = ("queries", "what_if", "person", "robot", "start", "goal", "method")
_STORAGE = (".mcap", ".db3", ".zstd")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for a bag")
    group.add_argument("--building", type=Path, metavar="FILE", help="names of places and doors")
    group.add_argument(
        "--at", type=float, metavar="SECONDS", help="from its start; default: its end"
    )
    asked = group.add_mutually_exclusive_group()
    asked.add_argument("--why", choices=("stopped", "slow", "turned"), help="ask the robot")
    asked.add_argument("--why-not", metavar="PLACE", help='a name, or a point such as "3.5 12"')
    asked.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write the timeline as HTML with pictures"
    )
    group.add_argument("--namespace", help="the robot's, if the bag holds several")
    group.add_argument("--base-frame", metavar="FRAME", help="if not base_link or base_footprint")


def is_meant(args: argparse.Namespace) -> bool:
    """Say whether the arguments are about a bag, and refuse options of the other use."""
    path: Path = args.atlas
    files = list(path.iterdir()) if path.is_dir() else [path]
    is_bag = any(file.suffix in _STORAGE or file == path / "metadata.yaml" for file in files)
    for name in _FOREIGN if is_bag else _OWN:
        if getattr(args, name) is not None:
            what = "does not apply to a bag" if is_bag else f"needs a bag, and {path} is none"
            raise XarError(f"--{name.replace('_', '-')} {what}")
    return is_bag


def run(args: argparse.Namespace) -> None:
    from xar_ros.dialogue.queries import parse_place
    from xar_ros.observation import Bag, Names, why, why_not

    bag = Bag(args.atlas, args.namespace, args.base_frame or "")
    observer = bag.replay(Names.read(args.building), args.at)
    if args.why or args.why_not is not None:
        said = why(observer, args.why) if args.why else why_not(observer, parse_place(args.why_not))
        print(json.dumps(said.as_json()) if args.json else said.text)
        return
    events = observer.events
    if args.output:
        from xar_ros.ui.timeline import write_timeline

        write_timeline(args.output, bag.path.resolve().name, events)
    if args.json:
        print(json.dumps([event.as_json() for event in events]))
    else:
        lines = (f"{event.time:7.1f} s  {event.kind:9}  {event.text}" for event in events)
        print("\n".join(lines) or "The robot made no trip.")
