"""What a Nav2 parameter file says of the robot's size, the inflation and the speed mask."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import shapely
from pydantic import Field, field_validator, model_validator

from xar_ros.aliases import Floats
from xar_ros.checks import quoted
from xar_ros.io.document import Document

_CIRCLE = np.linspace(0, 2 * np.pi, 16, endpoint=False)
"""Nav2 stands for a round robot by a polygon with these corners."""
_SPEED_TYPES = {"1": True, "2": False}
"""Whether the limits of a filter of each `type` are in percent."""


class Nav2Parameters(Document):
    """The settings that decide Nav2's routes, with Nav2's own defaults. Lengths are in metres.

    Attributes:
        robot_radius: that of the largest circle about the robot's centre that it covers.
        inscribed_radius: the same with the padding, as the costmap has it.
        inflation_radius: how far from obstacles costs are raised.
        cost_scaling_factor: how fast they fall with the distance.
        inflates_keepout: whether an inflation layer comes after the keepout filter.
        speed_base, speed_multiplier: a speed mask's value stands for base + multiplier * value.
        speed_in_percent: whether that is a share of the top speed, or else metres a second.
    """

    robot_radius: float = Field(ge=0, le=5)
    inscribed_radius: float = Field(ge=0)
    inflation_radius: float = Field(default=0.55, ge=0, le=20)
    cost_scaling_factor: float = Field(default=10.0, ge=0)
    inflates_keepout: bool = False
    speed_base: float = 100.0
    speed_multiplier: float = -1.0
    speed_in_percent: bool = True


class _Robot(Document):
    """The robot's shape in a costmap's parameters. A `footprint` counts above the radius."""

    robot_radius: float = Field(0.1, ge=0, le=5)
    footprint: tuple[tuple[float, float], ...] = Field((), max_length=1000)
    footprint_padding: float = Field(0.01, ge=0, le=5)

    def radii(self) -> dict[str, float]:
        """Return the `robot_radius` and the `inscribed_radius`."""
        circle = self.robot_radius * np.column_stack([np.cos(_CIRCLE), np.sin(_CIRCLE)])
        corners = np.array(self.footprint) if self.footprint else circle
        return {
            "robot_radius": round(_inscribed(corners), 6) if self.footprint else self.robot_radius,
            "inscribed_radius": _inscribed(corners + np.sign(corners) * self.footprint_padding),
        }

    @field_validator("footprint", mode="before")
    @classmethod
    def _parsed_footprint(cls, value: Any) -> Any:
        try:
            corners = json.loads(value) if isinstance(value, str) else value
            if len(corners) in (1, 2):
                raise ValueError
        except (ValueError, TypeError, RecursionError):
            raise ValueError(
                f'should be three or more corners, as "[[x, y], ...]"; got {quoted(value)}'
            ) from None
        return corners


class Nav2File(Nav2Parameters):
    """The parameters, read from among all that Nav2's nodes are given."""

    @model_validator(mode="before")
    @classmethod
    def _picked(cls, content: Any) -> dict[str, Any]:
        nodes: dict[tuple[str, ...], dict[str, Any]] = {}
        for path, value in _leaves(content, ()):
            if "ros__parameters" in path:
                split = path.index("ros__parameters")
                nodes.setdefault(path[:split], {})[".".join(path[split + 1 :])] = value
        costmaps = [found for node, found in nodes.items() if node[-1:] == ("global_costmap",)]
        if len(costmaps) != 1:
            raise ValueError(
                "should be a Nav2 parameter file with the ros__parameters of one global_costmap; "
                f"it has {len(costmaps)}"
            )
        costmap = nodes.get(("**",), {}) | costmaps[0]
        robot = _Robot.checked({key: costmap[key] for key in _Robot.model_fields if key in costmap})
        return robot.radii() | _inflation(costmap) | _speed_filter(list(nodes.values()))


def _leaves(content: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Yield each value with the keys that lead to it. "a/b" and "a.b" are two keys."""
    if isinstance(content, Mapping):
        for key, value in content.items():
            yield from _leaves(value, (*path, *filter(None, re.split("[/.]", key))))
    else:
        yield path, content


def _inflation(costmap: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings of the last inflation layer in use."""
    layers = [*costmap.get("plugins", ["inflation_layer"]), *costmap.get("filters", [])]
    found: dict[str, Any] = {"inflation_radius": 0}
    keepout = False
    for name in layers:
        plugin = str(costmap.get(f"{name}.plugin", name)).replace("_", "").lower()
        if str(costmap.get(f"{name}.enabled")).lower() == "false":
            continue
        keepout |= plugin.endswith("keepoutfilter")
        if plugin.endswith("inflationlayer"):
            keys = ("inflation_radius", "cost_scaling_factor")
            found = {key: costmap[f"{name}.{key}"] for key in keys if f"{name}.{key}" in costmap}
            found["inflates_keepout"] = keepout
    return found


def _speed_filter(nodes: list[dict[str, Any]]) -> dict[str, Any]:
    """Return the settings of the server that says how to read a speed mask, if there is one."""
    for node in nodes:
        if "mask_topic" in node and (kind := str(node.get("type"))) in _SPEED_TYPES:
            return {
                "speed_base": node.get("base", 0),
                "speed_multiplier": node.get("multiplier", 1),
                "speed_in_percent": _SPEED_TYPES[kind],
            }
    return {}


def _inscribed(corners: Floats) -> float:
    """Return the distance from the origin to the outline through some corners (corners, 2)."""
    return float(shapely.LinearRing(corners).distance(shapely.Point(0, 0)))
