"""One level of an Open-RMF `.building.yaml`, in the file's own coordinates."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xar_ros.aliases import Floats, Ints
from xar_ros.errors import XarError
from xar_ros.io.document import naming
from xar_ros.worlds.lanes import fields
from xar_ros.worlds.lanes.graph import check_size
from xar_ros.worlds.lanes.rmf_graph import door_name

_PARALLEL = 0.01
"""RMF finds no crossing where the determinant, in the file's own units, is smaller than this."""


class DrawnLane(NamedTuple):
    """A lane as it is drawn in the traffic editor."""

    start: int
    end: int
    graph: int
    two_way: bool
    speed_limit: float
    mock_lift: bool
    name: str


@dataclass(frozen=True, eq=False)
class DrawnLevel:
    """What the traffic editor keeps of a level.

    Attributes:
        points: each vertex as x + iy, with y as the file has it.
        names, docks: each vertex's name, and whether a robot docks there.
        doors: each door's two vertices and its name.
        walls: each wall's two vertices (walls, 2).
        measurements: two vertices, and the metres between them.
        fiducials: a name, and its point as x + iy.
    """

    name: str
    elevation: float
    points: NDArray[np.complex128]
    names: list[str]
    docks: list[bool]
    lanes: list[DrawnLane]
    doors: list[tuple[int, int, str]]
    walls: Ints
    measurements: list[tuple[int, int, float]]
    fiducials: list[tuple[str, complex]]

    @classmethod
    def read(cls, name: str, content: Any) -> DrawnLevel:
        """Return the level in some parsed content, or raise an error that says what is broken."""
        with naming(f"level {name}"):
            content = fields.mapping(content, "it")
            rows = {
                key: fields.sequence(content.get(key), key)
                for key in ("vertices", "lanes", "doors", "walls", "measurements", "fiducials")
            }
            count = len(rows["vertices"])
            check_size(count, len(rows["lanes"]))

            def each(key: str, noun: str, read: Any) -> list[Any]:
                found = []
                for number, row in enumerate(rows[key]):
                    with naming(f"{noun} {number}"):
                        found.append(read(fields.sequence(row, "it", 2), count))
                return found

            vertices = each("vertices", "vertex", _vertex)
            return cls(
                name,
                fields.real(content.get("elevation", 0), "elevation"),
                np.array([point for point, _, _ in vertices], complex),
                [vertex_name for _, vertex_name, _ in vertices],
                [docks for _, _, docks in vertices],
                each("lanes", "lane", _lane),
                each("doors", "door", _door),
                np.array(each("walls", "wall", fields.vertex_pair), int).reshape(-1, 2),
                each("measurements", "measurement", _measurement),
                each("fiducials", "fiducial", _fiducial),
            )

    def doors_on_lanes(self) -> list[str]:
        """Return the door that each lane crosses, or "". Of several, RMF takes the last."""
        ends = np.array([lane[:2] for lane in self.lanes], int).reshape(-1, 2)
        start, end = self.points[ends].T
        crossed = np.full(len(ends), -1)
        for number, (first, second, _) in enumerate(self.doors):
            post, leaf = self.points[first], self.points[first] - self.points[second]
            determinant = _cross(start - end, leaf)
            lanes = np.flatnonzero(np.abs(determinant) >= _PARALLEL)
            offset = start[lanes] - post
            shares = np.array([_cross(offset, leaf), _cross(offset, (start - end)[lanes])])
            shares /= determinant[lanes]
            crossed[lanes[((shares >= 0) & (shares <= 1)).all(axis=0)]] = number
        names = [*(name for _, _, name in self.doors), ""]
        return [names[number] for number in crossed.tolist()]


def parameter(parameters: dict[str, Any], name: str, default: Any = None) -> Any:
    """Return the value of a parameter, which the editor writes as [type, value]."""
    if name not in parameters:
        return default
    if not isinstance(pair := parameters[name], list) or len(pair) != 2:
        raise XarError(f"{name} should be [type, value], as the traffic editor writes it")
    return pair[1]


def _cross(first: Any, second: Any) -> Floats:
    return np.asarray(first.real * second.imag - first.imag * second.real)


def _parameters(row: list[Any], position: int) -> dict[str, Any]:
    return fields.mapping(row[position] if len(row) > position else None, "its parameters")


def _point(row: list[Any]) -> complex:
    return complex(fields.real(row[0], "x"), fields.real(row[1], "y"))


def _vertex(row: list[Any], count: int) -> tuple[complex, str, bool]:
    dock = fields.text(parameter(_parameters(row, 4), "dock_name"), "dock_name")
    return _point(row), fields.text(row[3] if len(row) > 3 else "", "its name"), bool(dock)


def _lane(row: list[Any], count: int) -> DrawnLane:
    given = _parameters(row, 2)
    return DrawnLane(
        *fields.vertex_pair(row, count),
        fields.index(parameter(given, "graph_idx", 0), "graph_idx"),
        fields.flag(parameter(given, "bidirectional", False), "bidirectional"),
        max(0.0, fields.real(parameter(given, "speed_limit", 0), "speed_limit")),
        bool(fields.text(parameter(given, "demo_mock_floor_name"), "demo_mock_floor_name")),
        fields.text(parameter(given, "name"), "name"),
    )


def _door(row: list[Any], count: int) -> tuple[int, int, str]:
    name = fields.text(parameter(_parameters(row, 2), "name"), "name")
    return *fields.vertex_pair(row, count), door_name(name)


def _measurement(row: list[Any], count: int) -> tuple[int, int, float]:
    metres = fields.real(parameter(_parameters(row, 2), "distance"), "distance")
    return *fields.vertex_pair(row, count), metres


def _fiducial(row: list[Any], count: int) -> tuple[str, complex]:
    return fields.text(row[2] if len(row) > 2 else "", "its name"), _point(row)
