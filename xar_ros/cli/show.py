"""Draw a world with its places, passages and plan.

Without -o, the world is printed as text.
"""

import argparse
import io
from pathlib import Path

from xar_ros.checks import known_name

_FORMATS = ("png", "svg", "pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("world", help="a building .yaml, doorkey, doorkey-N or an atlas folder")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="a .png, .svg or .pdf")
    parser.add_argument("--goal", metavar="PLACE", help="plan to this place instead")
    parser.add_argument(
        "--set",
        nargs=2,
        action="append",
        default=[],
        metavar=("FEATURE", "VALUE"),
        help="draw another world, as in: --set 'north door' open",
    )


def run(args: argparse.Namespace) -> None:
    from xar_ros.atlas import Atlas
    from xar_ros.files import write_atomically
    from xar_ros.worlds import load_family

    family = Atlas.load(args.world).family if _is_atlas(args.world) else load_family(args.world)
    if args.goal is not None:
        family = family.with_goal(args.goal)
    world = family.whole_world(dict(args.set), family.worlds[family.default_robot])
    if args.output is None:
        print(family.render_text(world, family.states[family.default_start]))
        return

    from xar_ros.ui.drawing import draw

    kind, picture = known_name(args.output.suffix[1:], _FORMATS, "picture format"), io.BytesIO()
    draw(family, world).savefig(picture, format=kind, dpi=120, bbox_inches="tight")
    write_atomically(args.output, picture.getvalue())
    print(f"saved {args.output}")


def _is_atlas(name: str) -> bool:
    from xar_ros.atlas.storage import FILE_NAME

    return Path(name, FILE_NAME).is_file()
