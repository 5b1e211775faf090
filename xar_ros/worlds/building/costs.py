"""What a metre of floor costs to drive: by our own rule, or as in Nav2's costmap.

A *gap* is the distance from the robot's centre to the edge of the nearest obstacle, in metres. A
*weight* is the cost of a metre there, which is 1 in the open.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Floats
from xar_ros.worlds.building.occupancy import FREE, OCCUPIED, OccupancyMap

_INSCRIBED, _LETHAL = 253, 254
"""In Nav2's costmap: the robot would touch an obstacle; and the obstacle itself."""
_NAVFN_WEIGHT = 0.8 / 50
"""What NavFn adds for each unit of costmap cost, as a share of the cost of open space."""
_TIE_BREAK = 1e-4


@dataclass(frozen=True)
class Costs:
    """Our own rule: a metre costs 1 in the open, and up to 2 as the robot comes near a wall.

    Attributes:
        radius: the least gap at which the robot fits.
        clearance: the room that it keeps beyond that, where it can.
        any_angle: whether a run of moves costs only the straight line between its ends.
        inflates_passages: whether a closed passage raises the weights around it, as walls do.
    """

    radius: float
    clearance: float
    any_angle: ClassVar[bool] = False
    inflates_passages: ClassVar[bool] = False

    def obstacles(self, grid: OccupancyMap) -> OccupancyMap:
        """Return a map on which all that is not free keeps the robot a radius away."""
        return grid

    def weights(self, gaps: Floats, points: Floats) -> Floats:
        """Return the weight at each of some points (points, 2), given their gaps (points,)."""
        if not self.clearance:
            return np.ones(len(gaps))
        return np.asarray(1 + (1 - (gaps - self.radius) / self.clearance).clip(0, 1))


@dataclass(frozen=True)
class Nav2Costs(Costs):
    """NavFn's costs on a static layer, an inflation layer and a keepout filter.

    Attributes:
        inscribed: Nav2's radius, from the centre of an obstacle's pixel.
        scaling: how fast the inflated cost falls, per metre.
        pixel: the side of the costmap's cells.
        mask: a keepout mask, whose values from 1 to 99 are costs.
    """

    inscribed: float
    scaling: float
    pixel: float
    mask: OccupancyMap | None = None
    any_angle: ClassVar[bool] = True
    inflates_passages: ClassVar[bool] = True

    @classmethod
    def of(
        cls,
        inscribed: float,
        inflation_radius: float,
        scaling: float,
        pixel: float,
        mask: OccupancyMap | None = None,
    ) -> "Nav2Costs":
        """Return the costs for Nav2's own figures, which count between the centres of pixels."""
        radius = round((int(inscribed / pixel + 1e-9) + 0.5) * pixel, 6)
        clearance = max(inflation_radius - pixel / 2 - radius, 0.0)
        return cls(radius, clearance, inscribed, scaling, pixel, mask)

    @override
    def obstacles(self, grid: OccupancyMap) -> OccupancyMap:
        # Nav2 inflates only what is occupied.
        return replace(grid, grid=np.where(grid.grid == OCCUPIED, OCCUPIED, FREE).astype(np.int8))

    @override
    def weights(self, gaps: Floats, points: Floats) -> Floats:
        beyond = (gaps + self.pixel / 2 - self.inscribed).clip(0, self.clearance + self.pixel)
        inflated = gaps <= self.radius + self.clearance + 1e-6
        costs = np.where(inflated, (_INSCRIBED - 1) * np.exp(-self.scaling * beyond), 0.0)
        if self.mask is not None:
            masked = self.mask.at(points)
            costs = np.maximum(costs, masked * (masked < OCCUPIED) * (_LETHAL / OCCUPIED))
        # Of many equally good routes over open floor, a little noise picks a nearly straight one.
        noise = np.random.default_rng(0).random(len(gaps)) * _TIE_BREAK
        return np.asarray(1 + _NAVFN_WEIGHT * costs + noise)
