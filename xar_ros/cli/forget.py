"""Remove all that the robot remembers under one id.

Logs are left as they are. They do not hold the id.
"""

import argparse

from xar_ros.cli import _options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id", metavar="ID", help="the name given to `xar chat --id`, or to the nodes as memory_id"
    )
    _options.add_memories(parser)


def run(args: argparse.Namespace) -> None:
    from xar_ros.dialogue.memories import forget

    forget(args.id, args.memories)
    print("forgotten")
