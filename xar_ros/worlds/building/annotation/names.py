"""Names that say where a thing is, such as "north room" or "2nd north room from the west"."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from xar_ros.aliases import Floats

_PARTS = (
    ("southwest", "south", "southeast"),
    ("west", "middle", "east"),
    ("northwest", "north", "northeast"),
)
_MIDDLE = 1 / 3, 2 / 3
"""The shares of a building's length between which its middle lies."""
_ENDINGS = {1: "st", 2: "nd", 3: "rd"}


def by_position(
    kind: str, points: Sequence[Floats], bounds: Floats, in_rows: bool = True
) -> list[str]:
    """Name things of one kind after the parts of the building that they are in.

    Args:
        kind: a noun, such as "room".
        points: where each thing is.
        bounds: the building's lower left and upper right corner.
        in_rows: if two along one of its long sides would share a name, count that whole side
            through, as someone who walks along it would.
    """
    size = bounds[1] - bounds[0]
    ninths = np.digitize((np.reshape(points, (-1, 2)) - bounds[0]) / size, _MIDDLE)
    parts = np.array([_PARTS[row][column] for column, row in ninths], object)
    across = int(size[0] >= size[1])
    for edge in (0, 2):
        along = ninths[:, across] == edge
        if in_rows and len(set(parts[along])) < along.sum():
            parts[along] = _PARTS[edge][1] if across else _PARTS[1][edge]
    return told_apart([f"{part} {kind}" for part in parts], points)


def side_of(way: Floats) -> str:
    """Name the main compass direction that is nearest to a vector."""
    quarter = round(float(np.arctan2(way[1], way[0])) / (np.pi / 2))
    return ("east", "north", "west", "south")[quarter % 4]


def told_apart(names: Sequence[str], points: Sequence[Floats]) -> list[str]:
    """Return the names, with those that are equal counted from the west or the north."""
    namesakes = defaultdict(list)
    for number, name in enumerate(names):
        namesakes[name].append(number)
    distinct = list(names)
    for name, numbers in namesakes.items():
        if len(numbers) == 1:
            continue
        x, y = np.array([points[number] for number in numbers]).T
        end, order = ("west", (-y, x)) if np.ptp(x) >= np.ptp(y) else ("north", (x, -y))
        for rank, index in enumerate(np.lexsort(order), 1):
            distinct[numbers[index]] = f"{_ordinal(rank)} {name} from the {end}"
    return distinct


def _ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number % 100 < 14 else _ENDINGS.get(number % 10, 'th')}"
