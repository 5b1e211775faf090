"""Seeded floors of any size, written as a map and a building file.

    grid_floor(folder, doors=200, size=(100, 60), seed=1)
    office_floor(folder, doors=8)

Lengths within this module are pixels, and a box is (left, bottom, right, top).
"""

import itertools
import math
import random
from pathlib import Path

import networkx as nx
import numpy as np
from PIL import Image
from scipy import ndimage

RESOLUTION = 0.05
WALL = 4
CORRIDOR = 44  # with one of its walls
DOORWAY = (18, 28)
JAMB = 4
AREA_PER_DOOR = 30.0  # square metres: 200 doors on 100 x 60 m
CLOSED_SHARE = 0.2
MAX_PLACES = 500


def grid_floor(folder, doors=200, size=None, seed=0):
    """Write a grid of rooms with doorways in the walls, and return the building file's path.

    Args:
        folder: Where the files go. It is made if need be.
        doors: The number of passages, at least 3.
        size: Width and height in metres. By default there are 30 square metres for each door.
        seed: The same seed gives the same files.
    """
    draft = _Draft(doors, size, seed)
    columns, rows = _grid_shape(doors, draft.width / draft.height)
    xs = draft.divide(0, draft.width, columns)
    ys = draft.divide(0, draft.height, rows)
    rooms = {
        (i, j): draft.add_room((xs[i], ys[j], xs[i + 1], ys[j + 1]))
        for i in range(columns)
        for j in range(rows)
    }
    walls = nx.grid_2d_graph(columns, rows)
    for wall in walls.edges:
        walls.edges[wall]["weight"] = draft.random.random()
    tree = nx.minimum_spanning_tree(walls)
    others = [wall for wall in walls.edges if not tree.has_edge(*wall)]
    for a, b in sorted([*tree.edges, *draft.random.sample(others, doors - len(tree.edges))]):
        draft.add_door(rooms[a], rooms[b])
    return draft.write(folder, "grid")


def office_floor(folder, doors=200, size=None, seed=0):
    """Write blocks of rooms within one network of corridors, and return the building file's path.

    Every room has a door to a corridor. Some have a second one, or one to a neighbour, and the
    rest are dead ends. A few passages, "corridor 1" and so on, are sections of a corridor. The
    arguments are those of `grid_floor`; `doors` counts the sections too, and is at least 6.
    """
    draft = _Draft(doors, size, seed)
    across = _blocks(draft.width, 700)
    up = _blocks(draft.height, 280)
    for left in [0, *(end for _, end in across)]:
        draft.clear((left, 0, left + CORRIDOR, draft.height))
    for bottom in [0, *(end for _, end in up)]:
        draft.clear((0, bottom, draft.width, bottom + CORRIDOR))

    sections = max(1, doors // 16)
    strips = list(itertools.product(across, up, (False, True)))
    rooms = max(2 * len(strips), round((doors - sections) / 1.4))
    if rooms + sections > doors:
        raise ValueError(f"An office of this size needs more than {doors} doors.")
    spare, cuts, behind = [], [], []
    for index, ((left, right), (bottom, top), upper) in enumerate(strips):
        middle = (bottom + top) // 2
        low, high = (middle, top) if upper else (bottom, middle)
        y = top if upper else bottom - CORRIDOR
        xs = draft.divide(left, right, (rooms + index) // len(strips))
        row = [draft.add_room((a, low, b, high)) for a, b in itertools.pairwise(xs)]
        for room in row:
            draft.add_door(room, (left, y, right, y + CORRIDOR))
        spare += itertools.pairwise(row)
        spare.append((row[0], (left - CORRIDOR, low, left, high)))
        spare.append((row[-1], (right, low, right + CORRIDOR, high)))
        if upper:
            spare += [pair for pair in itertools.product(behind, row) if _shared_wall(*pair)]
        if upper or y == 0:
            cuts += [(x, y + WALL, x + WALL, y + CORRIDOR) for x in xs[1:-1]]
        behind = row
    for pair in draft.random.sample(spare, doors - sections - rooms):
        draft.add_door(*pair)
    for number, box in enumerate(draft.random.sample(cuts, sections), 1):
        draft.passages[f"corridor {number}"] = box
    return draft.write(folder, "office")


def _grid_shape(doors, aspect):
    """Return columns and rows for near-square rooms, with a door in about 4 of 5 walls."""

    def misfit(shape):
        columns, rows = shape
        walls = 2 * columns * rows - columns - rows
        return abs(math.log(columns / rows / aspect)) + 4 * abs(doors / walls - 0.8)

    sides = range(2, 3 * math.isqrt(doors) + 2)
    shapes = itertools.product(sides, sides)
    return min(((c, r) for c, r in shapes if c * r - 1 <= doors <= 2 * c * r - c - r), key=misfit)


def _blocks(length, pitch):
    """Return the (start, end) of blocks about `pitch` apart, with a corridor on both sides."""
    count = max(1, round(length / pitch))
    edges = [round(i * (length - CORRIDOR) / count) for i in range(count + 1)]
    return [(a + CORRIDOR, b) for a, b in itertools.pairwise(edges)]


def _shared_wall(a, b):
    """Return the line where two boxes meet as a flat box, or None if no door fits into it."""
    line = (max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3]))
    length = max(line[2] - line[0], line[3] - line[1])
    return line if length >= WALL + 2 * JAMB + DOORWAY[1] else None


def _metres(x, y):
    return f"[{x * RESOLUTION:.2f}, {y * RESOLUTION:.2f}]"


class _Draft:
    """A floor being drawn. A room's box includes its left and bottom walls."""

    def __init__(self, doors, size, seed):
        if size is None:
            height = math.sqrt(max(doors, 9) * AREA_PER_DOOR * 0.6)
            size = (height / 0.6, height)
        self.width, self.height = (round(side / RESOLUTION) - WALL for side in size)
        self.free = np.zeros((self.width + WALL, self.height + WALL), bool)
        self.random = random.Random(seed)
        self.centres = []
        self.passages = {}

    def divide(self, start, end, parts):
        """Return the edges of `parts` slightly unequal parts."""
        step = (end - start) / parts
        inner = [start + step * (i + self.random.uniform(-0.12, 0.12)) for i in range(1, parts)]
        return [start, *map(round, inner), end]

    def clear(self, box):
        self.free[box[0] + WALL : box[2], box[1] + WALL : box[3]] = True

    def add_room(self, box):
        self.clear(box)
        centre = ((box[0] + WALL + box[2]) // 2, (box[1] + WALL + box[3]) // 2)
        self.centres.append(tuple(v - v % 5 + 2 for v in centre))  # never between two cells
        return box

    def add_door(self, a, b):
        """Cut a doorway at a random spot of the wall between two boxes."""
        line = _shared_wall(a, b)
        if line is None:
            raise ValueError("The floor is too small for so many doors.")
        left, bottom, right, top = line
        width = self.random.randint(*DOORWAY)
        offset = self.random.randint(WALL + JAMB, max(right - left, top - bottom) - JAMB - width)
        if left == right:
            box = (left, bottom + offset, left + WALL, bottom + offset + width)
        else:
            box = (left + offset, bottom, left + offset + width, bottom + WALL)
        self.free[box[0] : box[2], box[1] : box[3]] = True
        self.passages[f"door {len(self.passages) + 1}"] = box

    def choose_trip(self, places):
        """Return the passages to close, and a start and a goal far apart that are still joined."""
        while True:
            count = round(CLOSED_SHARE * len(self.passages))
            closed = self.random.sample(list(self.passages), count)
            free = self.free.copy()
            for left, bottom, right, top in map(self.passages.get, closed):
                free[left:right, bottom:top] = False
            parts = ndimage.label(free)[0]
            largest = np.bincount([parts[point] for point in places.values()]).argmax()
            joined = [name for name, point in places.items() if parts[point] == largest]
            if len(joined) > 1:
                start = self.random.choice(joined)
                joined.sort(key=lambda name: math.dist(places[name], places[start]))
                return closed, start, self.random.choice(joined[2 * len(joined) // 3 :])

    def write(self, folder, name):
        """Write the image, the map file and the building file, and return the last one's path."""
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        named = self.random.sample(range(len(self.centres)), min(len(self.centres), MAX_PLACES))
        places = {f"room {index + 1}": self.centres[index] for index in sorted(named)}
        closed, start, goal = self.choose_trip(places)
        image = Image.fromarray(self.free.T[::-1] * np.uint8(254))
        image.save(folder / f"{name}_map.png", compress_level=1)
        (folder / f"{name}_map.yaml").write_text(
            f"image: {name}_map.png\nresolution: {RESOLUTION}\norigin: [0.0, 0.0, 0.0]\n"
            "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
        )
        lines = [f"map: {name}_map.yaml", "robot_radius: 0.25", "places:"]
        lines += [f"  {place}: {_metres(*point)}" for place, point in places.items()]
        lines += [f"start: {start}", f"goal: {goal}", "passages:"]
        for passage, box in self.passages.items():
            area = f"[{_metres(*box[:2])}, {_metres(*box[2:])}]"
            is_open = "false" if passage in closed else "true"
            lines.append(f"  {passage}: {{area: {area}, open: {is_open}}}")
        path = folder / f"{name}.yaml"
        path.write_text("\n".join(lines) + "\n")
        return path
