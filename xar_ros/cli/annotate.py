"""Write a first building file from a map: its doorways, corridors and rooms, with names.

A picture of the result is saved beside the file. Look at it, then correct it with `xar edit`.
"""

import argparse
import os
from pathlib import Path

from xar_ros.errors import XarError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("map", type=Path, help="the .yaml file of a map, as Nav2's map_server reads it")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="the .yaml file to write")
    add(
        "--robot-radius",
        type=float,
        default=0.22,
        metavar="METRES",
        help="places are put where a robot of this radius can go (default: 0.22)",
    )
    add(
        "--picture",
        type=Path,
        metavar="FILE",
        help="the .png, .svg or .pdf to write (default: the output's name, as .png)",
    )
    add("--force", action="store_true", help="replace the file and the picture if they exist")


def run(args: argparse.Namespace) -> None:
    from xar_ros.io.document import naming
    from xar_ros.io.files import write_atomically
    from xar_ros.ui.figures import draw, save
    from xar_ros.worlds.building import Building
    from xar_ros.worlds.building.annotation import annotate
    from xar_ros.worlds.building.layers import Layers
    from xar_ros.worlds.building.occupancy import OccupancyMap

    grid, output = OccupancyMap.read(args.map), args.output
    if output.suffix.lower() not in (".yaml", ".yml"):
        raise XarError(f"{output}: a building file's name ends in .yaml")
    if output.exists() and output.samefile(args.map):
        raise XarError(f"{output} is the map itself; choose another name")
    picture = args.picture or output.with_suffix(".png")
    for path in (output, picture):
        if path.exists() and not args.force:
            raise XarError(f"{path} exists; choose another name, or replace it with --force")

    map_file = os.path.relpath(args.map.parent.resolve() / args.map.name, output.parent.resolve())
    with naming(args.map):
        description = annotate(grid, args.robot_radius, map_file)
        building = Building.described(output.stem, description, Layers(grid))
    save(draw(building), picture)
    write_atomically(output, description.as_yaml().encode())
    print(f"rooms: {len(description.places)}; doorways and corridors: {len(description.passages)}")
    print(f"saved {output} and {picture}")
