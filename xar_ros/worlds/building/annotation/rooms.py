"""Rooms: the regions between doorways that are more than a corridor."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.worlds.building.annotation.corridors import Corridor
from xar_ros.worlds.building.annotation.space import FreeSpace

_WIDER, _HALL = 1.6, 6.0
"""A region with corridors is a room too if it is so many times as wide, or so many metres."""
_AMPLE = 0.8
"""Metres from furniture that are as good as more, for a place to stand."""


@dataclass(frozen=True, eq=False)
class Room:
    """A room in the map frame.

    Attributes:
        middle: its centre of area.
        point: a spot near that that is clear of furniture.
        area: its square metres.
    """

    middle: Floats
    point: Floats
    area: float


def find_rooms(
    space: FreeSpace, regions: Ints, corridors: list[Corridor], drivable: Bools
) -> dict[int, Room]:
    """Return the rooms by the numbers of their regions, the largest first.

    A room's point is among the `drivable` pixels, if it has any.
    """
    ease = space.elbow_room.clip(max=_AMPLE) + drivable
    rooms = {}
    for region, (rows, columns) in ndimage.value_indices(regions, ignore_value=0).items():
        widths = [each.crossing.width for each in corridors if region in each.crossing.sides]
        clearance = space.clearance[rows, columns]
        if widths and 2 * clearance.max() < min(_WIDER * float(np.median(widths)), _HALL):
            continue
        off_centre = np.hypot(rows - rows.mean(), columns - columns.mean()) * space.pixel
        best = (100 * ease[rows, columns] + clearance - 0.1 * off_centre).argmax()
        middle, point = space.to_points(
            [(rows.mean(), columns.mean()), (rows[best], columns[best])]
        )
        rooms[int(region)] = Room(middle, point, len(rows) * space.pixel**2)
    return dict(sorted(rooms.items(), key=lambda item: -item[1].area))
