"""Draw a world with its places, passages and plan.

Without -o, the world is printed as text.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from xar_ros.cli import _options
from xar_ros.errors import XarError

if TYPE_CHECKING:
    from xar_ros.aliases import Row
    from xar_ros.worlds import WorldModel


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("world", help=_options.WORLDS)
    add("-o", "--output", type=Path, metavar="FILE", help="the .png, .svg or .pdf to write")
    _options.add_goal(parser)
    add(
        "--set",
        nargs=2,
        action="append",
        default=[],
        metavar=("FEATURE", "VALUE"),
        help="draw another world, as in: --set 'north door' open",
    )
    add("--draft", action="store_true", help="draw a faulty building file as written, with no plan")


def run(args: argparse.Namespace) -> None:
    if args.output is None:
        if args.draft:
            raise XarError("--draft needs -o FILE")
        model, world = _chosen(args)
        print(model.render_text(world, model.states[model.default_start]))
        return

    from xar_ros.ui.figures import draw, draw_draft, save

    save(draw_draft(Path(args.world)) if args.draft else draw(*_chosen(args)), args.output)
    print(f"saved {args.output}")


def _chosen(args: argparse.Namespace) -> tuple[WorldModel, Row]:
    """Return the world model with the goal asked for, and the world to draw."""
    from xar_ros.atlas import Atlas, storage
    from xar_ros.dialogue.queries import parse_place
    from xar_ros.worlds import load_model

    model = (
        Atlas.load(args.world).model
        if Path(args.world, storage.FILE_NAME).is_file()
        else load_model(args.world)
    )
    if args.goal is not None:
        model = model.with_goal(parse_place(args.goal))
    return model, model.whole_world(dict(args.set), model.default_world)
