"""Arguments that several subcommands share."""

import argparse
from pathlib import Path

SOURCES = (
    "doorkey, doorkey-N, blocks, a building or lanes file (.yaml, .geojson), "
    "recorded transitions (.csv) or module:function"
)
"""What `load_model` takes, for a help text."""
WORLDS = f"a folder from `xar learn`, {SOURCES}"
"""What `Atlas.cached` takes."""
METHODS = "bayes, cav, probability, and1, and2 or module:Class"
POLICIES = "planner (default), ppo or dqn"
EMBEDDINGS = "graph2vec (default), spectral or module:function"


def add_seed(parser: argparse._ActionsContainer, decides: str) -> None:
    """Add --seed, whose help says what it `decides`."""
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help=f"decides {decides} (default: 0)"
    )


def add_goal(parser: argparse._ActionsContainer) -> None:
    """Add --goal. `parse_place` reads its value."""
    parser.add_argument(
        "--goal",
        metavar="PLACE",
        help='on a map, plan to this place, or to a point such as "3.5 12"',
    )


def add_memories(parser: argparse.ArgumentParser) -> None:
    """Add --memories."""
    parser.add_argument(
        "--memories",
        type=Path,
        metavar="DIR",
        help="where memories are kept (default: ~/.local/state/xar_ros/memories)",
    )


def add_logs(parser: argparse.ArgumentParser) -> None:
    """Add the logs to replay, and --person."""
    parser.add_argument(
        "logs",
        nargs="+",
        type=Path,
        metavar="LOG",
        help="a .jsonl log, a folder of logs, or a study's results folder",
    )
    parser.add_argument(
        "--person",
        metavar="module:Class",
        help="import your own model of a person, if the logs were made with one",
    )
