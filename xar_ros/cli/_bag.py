"""The parts of `xar explain` and `xar demo` that read a bag."""

import argparse
import json
from contextlib import closing
from pathlib import Path

from xar_ros.errors import XarError
from xar_ros.signals import wait_for_signal

SOURCE_OPTIONS = ("building", "namespace", "base_frame")
_BAG_OPTIONS = (*SOURCE_OPTIONS, "at", "why", "why_not", "output")
_WORLD_OPTIONS = ("queries", "what_if", "person", "robot", "start", "goal", "method")
_STORAGE = (".mcap", ".db3", ".zstd")


def add_source_arguments(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """Add the options that say how to read a bag, and return their group."""
    group = parser.add_argument_group("for a bag")
    add = group.add_argument
    add(
        "--building",
        type=Path,
        metavar="FILE",
        help="take the names of places and doors from this building file (default: make them up)",
    )
    add("--namespace", help="the robot's namespace, if the bag holds several robots")
    add(
        "--base-frame",
        metavar="FRAME",
        help="the robot's tf frame (default: base_link or base_footprint)",
    )
    return group


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `xar explain` that are for a bag."""
    group = add_source_arguments(parser)
    group.add_argument(
        "--at",
        type=float,
        metavar="SECONDS",
        help="read the bag up to this time from its start (default: all of it)",
    )
    add = group.add_mutually_exclusive_group().add_argument
    add("--why", choices=("stopped", "slow", "turned"), help="ask why the robot did that")
    add(
        "--why-not",
        metavar="PLACE",
        help='ask why it did not go by this place, or by a point such as "3.5 12"',
    )
    add(
        "-o", "--output", type=Path, metavar="FILE", help="write the timeline as HTML with pictures"
    )


def is_bag(path: Path) -> bool:
    """Say whether a path is a rosbag2 folder or storage file, by its names alone."""
    files = list(path.iterdir()) if path.is_dir() else [path]
    return any(file.suffix in _STORAGE or file == path / "metadata.yaml" for file in files)


def is_meant(args: argparse.Namespace) -> bool:
    """Say whether the arguments are about a bag, and refuse options of the other use."""
    path = Path(args.world)
    meant = is_bag(path)
    for name in _WORLD_OPTIONS if meant else _BAG_OPTIONS:
        if getattr(args, name) is not None:
            what = "does not apply to a bag" if meant else f"needs a bag, and {path} is none"
            raise XarError(f"--{name.replace('_', '-')} {what}")
    return meant


def run(args: argparse.Namespace) -> None:
    """Print the timeline, or the answer to a question."""
    from xar_ros.dialogue.queries import parse_place
    from xar_ros.observation import Bag, Names, why, why_not

    bag = Bag(args.world, args.namespace, args.base_frame or "")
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


def serve(args: argparse.Namespace) -> None:
    """Replay the bag that `xar demo` was given on the web page, until Ctrl-C."""
    from xar_ros.checks import number
    from xar_ros.observation import Bag, Names
    from xar_ros.ui.access import Access
    from xar_ros.ui.observer_page import BagPage
    from xar_ros.ui.observer_server import ObserverServer

    if not args.ui or args.study or args.json:
        raise XarError("a bag goes with --ui alone; `xar explain` prints what happened in it")
    port = int(number(8080 if args.port is None else args.port, "the port", high=65535))
    bag = Bag(args.world, args.namespace, args.base_frame or "")
    access = Access.to(args.host or "127.0.0.1", str(bag.path.resolve()), staff=True)
    with (
        closing(BagPage(bag, Names.read(args.building))) as page,
        closing(ObserverServer(page.respond, access, port)) as server,
    ):
        print(f"{access.greeting(server.port)}\nPress Ctrl-C to end.", flush=True)
        wait_for_signal()
