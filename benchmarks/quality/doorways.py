"""How many labelled doorways `xar annotate` finds, and how many of its proposals are right.

A folder may hold two kinds of labelled map:

- `NAME.yaml`, a map_server file, with `NAME.doorways.csv`: a line `x1,y1,x2,y2` for each doorway,
  from jamb to jamb in metres.
- `NAME.png`, `NAME_furnitures.png` and `NAME_gt_segmentation.png` of Bormann et al.'s room
  segmentation data. The furnished plan is the map, and the doorways are the lines of 0.5 to 3 m
  that their ground truth draws across the free space of the bare plan.

A proposal is right if its middle is within 0.5 m of a label, and each label counts once.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapely
from PIL import Image
from scipy.optimize import linear_sum_assignment
from skimage.measure import label, regionprops
from tabulate import tabulate

from xar_ros.worlds.building.annotation.doorways import find_doorways
from xar_ros.worlds.building.annotation.space import FreeSpace
from xar_ros.worlds.building.occupancy import FREE, OCCUPIED, OccupancyMap

TOLERANCE = 0.5
PLAN_PIXEL, PLAN_WHITE = 0.05, 250


def labelled_maps(folder: Path) -> Iterator[tuple[str, OccupancyMap, list[shapely.Geometry]]]:
    """Yield the name, the map and the doorways of each labelled map in a folder."""
    for file in sorted(folder.glob("*.doorways.csv")):
        name = file.name.removesuffix(".doorways.csv")
        lines = np.loadtxt(file, delimiter=",").reshape(-1, 2, 2)
        yield name, OccupancyMap.read(folder / f"{name}.yaml"), list(shapely.linestrings(lines))
    for file in sorted(folder.glob("*_gt_segmentation.png")):
        name = file.name.removesuffix("_gt_segmentation.png")
        bare, furnished, parted = (
            np.array(Image.open(folder / f"{name}{kind}.png").convert("L"))[::-1] >= PLAN_WHITE
            for kind in ("", "_furnitures", "_gt_segmentation")
        )
        grid = np.where(furnished, FREE, OCCUPIED).astype(np.int8)
        doorways = [
            shapely.multipoints((line.coords[:, ::-1] + 0.5) * PLAN_PIXEL)
            for line in regionprops(label(bare & ~parted))
            if 0.5 <= line.feret_diameter_max * PLAN_PIXEL <= 3
        ]
        yield name, OccupancyMap(grid, PLAN_PIXEL, (0, 0, 0)), doorways


def matches(proposals: list[shapely.Geometry], labels: list[shapely.Geometry]) -> int:
    """Count the pairs of a proposal and a label, using neither twice."""
    near = shapely.distance(np.array(proposals, object)[:, None], labels) <= TOLERANCE
    return int(near[linear_sum_assignment(near, maximize=True)].sum())


def score(folder: Path) -> str:
    """Return a table of a folder's maps and their sum."""
    counts = {}
    for name, grid, labels in labelled_maps(folder):
        space = FreeSpace(grid)
        doorways, _ = find_doorways(space)
        middles = [shapely.Point(space.to_points(door.jambs).mean(axis=0)) for door in doorways]
        counts[name] = len(labels), len(middles), matches(middles, labels)
    if not counts:
        raise SystemExit(f"{folder} holds no labelled map")
    counts["all"] = tuple(np.sum(list(counts.values()), axis=0))
    rows = [
        (name, labels, proposals, right, right / labels, right / max(proposals, 1))
        for name, (labels, proposals, right) in counts.items()
    ]
    headers = folder.name, "Labels", "Proposals", "Right", "Recall", "Precision"
    return tabulate(rows, headers, floatfmt=".1%")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path, help="with labelled maps")
    for folder in parser.parse_args().folders:
        print(score(folder), end="\n\n")
