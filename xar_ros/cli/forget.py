"""Remove all that the robot remembers under one id.

Logs are left as they are. They do not hold the id.
"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="as given to `xar chat --id`, or as memory_id")
    parser.add_argument("--memories", type=Path, metavar="DIR", help="if not in the usual folder")


def run(args: argparse.Namespace) -> None:
    from xar_ros.dialogue.memories import forget

    forget(args.id, args.memories)
    print("forgotten")
