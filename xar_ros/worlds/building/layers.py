"""The files that a building file names: its map and, from Nav2, the parameters and the masks."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from xar_ros.aliases import Arrays, Bools
from xar_ros.io.document import beside, naming
from xar_ros.worlds.building.costs import Costs, Nav2Costs
from xar_ros.worlds.building.description import Description
from xar_ros.worlds.building.keepout import barred_floor, outlines
from xar_ros.worlds.building.nav2_parameters import Nav2File, Nav2Parameters
from xar_ros.worlds.building.occupancy import FREE, OCCUPIED, OccupancyMap
from xar_ros.worlds.building.speed import SpeedMask

_MASKS = ("keepout", "speed")
NAV2_CELL = 0.15
"""Metres. Larger cells misjudge the inflation between obstacles that stand close together."""


@dataclass(frozen=True, eq=False)
class Layers:
    """A map, and what Nav2 lays over it.

    Attributes:
        fit_gaps: whether cells are moved into narrow gaps. Atlases of version 1 number their
            states without that.
    """

    map: OccupancyMap
    nav2: Nav2Parameters | None = None
    keepout: OccupancyMap | None = None
    speed: OccupancyMap | None = None
    fit_gaps: bool = True

    @classmethod
    def read(cls, description: Description, path: Path) -> Layers:
        """Read the files that the building file at `path` names."""
        readers = {"map": OccupancyMap.read, "nav2": Nav2File.read}
        layers: dict[str, Any] = {}
        for key, read in (readers | dict.fromkeys(_MASKS, OccupancyMap.read)).items():
            if name := getattr(description, key):
                with naming(f"{path}: {key}"):
                    layers[key] = read(beside(path, name))
        return cls(**layers)

    def completed(self, description: Description) -> Description:
        """Return a description with Nav2's robot, and each keepout zone as a closed passage."""
        content = description.model_dump(exclude_unset=True)
        if self.nav2:
            content = {"cell_size": max(NAV2_CELL, self.map.resolution)} | content
            content["robot_radius"] = self.nav2.robot_radius
        if self.keepout:
            areas = outlines(
                self.map, barred_floor(self.map, self.keepout, content["robot_radius"])
            )
            inflated = bool(self.nav2 and self.nav2.inflates_keepout)
            zone = {"open": False, "reason": "closed to robots", "keepout": not inflated}
            names = description.unused_names("keepout zone")
            zones = {name: {"area": area, **zone} for area, name in zip(areas, names, strict=False)}
            content["passages"] = content.get("passages", {}) | zones
        return Description.checked(content)

    def costs(self, description: Description) -> Costs:
        """Return what driving costs for the robot of a completed description."""
        if (nav2 := self.nav2) is None:
            return Costs(description.robot_radius, description.clearance)
        inflation = nav2.inscribed_radius, nav2.inflation_radius, nav2.cost_scaling_factor
        return Nav2Costs.of(*inflation, self.map.resolution, self.keepout)

    def discourages(self, points: ArrayLike) -> Bools:
        """Say at which points (..., 2) the keepout mask adds to Nav2's costs, but bars nothing."""
        if self.keepout is None or self.nav2 is None:
            return np.zeros(np.shape(points)[:-1], bool)
        values = self.keepout.at(points)
        return (values > FREE) & (values < OCCUPIED)

    @property
    def speed_mask(self) -> SpeedMask | None:
        """The speed mask with the meaning of its values, which by default is 100% less each."""
        nav2 = self.nav2 or Nav2Parameters(robot_radius=0, inscribed_radius=0)
        meaning = nav2.speed_base, nav2.speed_multiplier, nav2.speed_in_percent
        return SpeedMask(self.speed, *meaning) if self.speed else None

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Return the JSON data and the arrays from which `restore` rebuilds this."""
        masks = {key: mask for key in _MASKS if (mask := getattr(self, key))}
        spec = {
            **_placement(self.map),
            "masks": {key: _placement(mask) for key, mask in masks.items()},
            "nav2": self.nav2 and self.nav2.model_dump(mode="json"),
            "fit_gaps": self.fit_gaps,
        }
        return spec, {"grid": self.map.grid} | {key: mask.grid for key, mask in masks.items()}

    @classmethod
    def restore(cls, spec: dict[str, Any], arrays: Arrays) -> Layers:
        """Rebuild the layers from the JSON data and the arrays that `stored` returned."""
        masks = {key: _placed(arrays[key], where) for key, where in spec.get("masks", {}).items()}
        nav2 = Nav2Parameters.checked(spec["nav2"]) if spec.get("nav2") else None
        grid, fit_gaps = _placed(arrays["grid"], spec), spec.get("fit_gaps", False)
        return cls(grid, nav2, masks.get("keepout"), masks.get("speed"), fit_gaps)


def _placement(grid: OccupancyMap) -> dict[str, Any]:
    return {"resolution": grid.resolution, "origin": grid.origin}


def _placed(values: Any, placement: dict[str, Any]) -> OccupancyMap:
    return OccupancyMap(values, placement["resolution"], tuple(placement["origin"]))
