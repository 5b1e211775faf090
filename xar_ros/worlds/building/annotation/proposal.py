"""From the doorways, corridors and rooms of a map to the description of a building."""

import math
from contextlib import suppress

import numpy as np
from scipy.spatial.distance import cdist

from xar_ros.aliases import Floats
from xar_ros.errors import XarError
from xar_ros.worlds.building.annotation.corridors import find_corridors
from xar_ros.worlds.building.annotation.doorways import find_doorways
from xar_ros.worlds.building.annotation.names import by_position, side_of, told_apart
from xar_ros.worlds.building.annotation.necks import Neck
from xar_ros.worlds.building.annotation.rooms import Room, find_rooms
from xar_ros.worlds.building.annotation.space import FreeSpace
from xar_ros.worlds.building.area import DOOR_DEPTH, strip
from xar_ros.worlds.building.area import bounds as box_around
from xar_ros.worlds.building.costs import Costs
from xar_ros.worlds.building.description import Description
from xar_ros.worlds.building.floor import Floor
from xar_ros.worlds.building.occupancy import OccupancyMap

_CORRIDOR_DEPTH = 0.5
"""Metres that a corridor's area measures along the way through it."""
_MAIN = 2.5
"""The largest room is the main hall if it has so many times the area of the next."""
_SHORTEST_TRIP = 0.4
"""A room is the goal only if it is this share of the way to the farthest cell, or farther."""


def annotate(grid: OccupancyMap, robot_radius: float, map_file: str = "map.yaml") -> Description:
    """Find and name the doorways, corridors and rooms of a map.

    Args:
        grid: the map. Only its largest connected free space is described.
        robot_radius: metres. Places are put where such a robot can get, if it can.
        map_file: what the description gives as its `map`.

    Returns:
        A description with an open passage for each doorway and corridor, a place for each room, and
        a start and a goal between which the robot can drive.

    Raises:
        XarError: if the map has no room for the robot.
    """
    fields = {"map": map_file, "robot_radius": robot_radius, "start": (0, 0), "goal": (0, 0)}
    blank = Description.checked(fields)
    space = FreeSpace(grid)
    drivable = space.drivable(robot_radius + blank.cell_size / 2)
    if not drivable.any():
        raise XarError(f"the map has no room for a robot of radius {robot_radius:g} m")
    doorways, regions = find_doorways(space)
    corridors = find_corridors(space, doorways, regions)
    rooms = find_rooms(space, regions, corridors, drivable)
    bounds = box_around(space.to_points(np.argwhere(space.floor)))

    room_names = _room_names(rooms, bounds)
    places = {room_names[region]: room.point.round(2).tolist() for region, room in rooms.items()}
    doors = [space.to_points(doorway.jambs) for doorway in doorways]
    crossings = [space.to_points(corridor.crossing.jambs) for corridor in corridors]
    middles = [space.to_points(corridor.middle.mean(axis=0)) for corridor in corridors]
    names = [
        *_door_names(doorways, doors, rooms, room_names, bounds),
        *by_position("corridor", middles, bounds, in_rows=False),
    ]
    areas = [strip(ends, DOOR_DEPTH, space.pixel) for ends in doors]
    areas += [strip(ends, _CORRIDOR_DEPTH, space.pixel) for ends in crossings]
    passages = {name: {"area": area, "open": True} for name, area in zip(names, areas, strict=True)}
    home = space.to_points(np.unravel_index((space.elbow_room * drivable).argmax(), drivable.shape))
    start, goal = _trip(Floor(grid, blank.cell_size, Costs(robot_radius, 0), home), home, places)
    return Description.checked(
        fields | {"places": places, "start": start, "goal": goal, "passages": passages}
    )


def _room_names(rooms: dict[int, Room], bounds: Floats) -> dict[int, str]:
    areas, points = [r.area for r in rooms.values()], [r.middle for r in rooms.values()]
    main = ["main hall"] if areas and areas[0] >= _MAIN * max(areas[1:], default=0) else []
    return dict(zip(rooms, main + by_position("room", points[len(main) :], bounds), strict=True))


def _door_names(
    doorways: list[Neck],
    ends: list[Floats],
    rooms: dict[int, Room],
    room_names: dict[int, str],
    bounds: Floats,
) -> list[str]:
    """Name each door after the smaller room at it, or else after its part of the building."""
    middles = [jambs.mean(axis=0) for jambs in ends]
    owners = [
        min(rooms.keys() & doorway.sides, key=lambda side: rooms[side].area, default=None)
        for doorway in doorways
    ]
    names = [""] * len(doorways)
    for owner in set(owners):
        own = [number for number, other in enumerate(owners) if other == owner]
        points = [middles[number] for number in own]
        if owner is None:
            kinds = by_position("door", points, bounds)
        else:
            sides = [side_of(_outward(ends[number], rooms[owner].middle)) for number in own]
            several = sum(owner in doorway.sides for doorway in doorways) > 1
            doors = told_apart([f"{side} door" if several else "door" for side in sides], points)
            kinds = [f"{door} of the {room_names[owner]}" for door in doors]
        for number, name in zip(own, kinds, strict=True):
            names[number] = name
    return names


def _outward(ends: Floats, inside: Floats) -> Floats:
    """Return the unit vector through a line (2, 2), away from a point."""
    x, y = ends[1] - ends[0]
    through = np.array([-y, x]) / np.hypot(x, y)
    return np.asarray(through if through @ (ends[0] - inside) >= 0 else -through)


def _trip(
    floor: Floor, home: Floats, places: dict[str, list[float]]
) -> tuple[str | list[float], str | list[float]]:
    """Choose the largest room in reach, or else `home`, and the room or spot farthest from it."""
    reached = []
    for name, point in places.items():
        with suppress(XarError):
            floor.snap(point)
            reached.append(name)
    start = places[reached[0]] if reached else home.round(2).tolist()
    clearance = floor.clearance(floor.points)
    roomy = floor.points[clearance >= np.median(clearance)]
    to_cells = cdist([start], roomy)[0]
    goal = max(reached, key=lambda name: math.dist(places[name], start), default=None)
    if goal is None or math.dist(places[goal], start) <= _SHORTEST_TRIP * to_cells.max():
        return next(iter(reached), start), roomy[to_cells.argmax()].round(2).tolist()
    return reached[0], goal
