"""Repairs to a building file, so that doors stop the robot when they should, and only then."""

from contextlib import suppress

from xar_ros.errors import XarError
from xar_ros.worlds.building.description import Description
from xar_ros.worlds.building.layers import Layers
from xar_ros.worlds.building.sealing import stretched_areas
from xar_ros.worlds.building.site import Site

_COARSE = 0.5
"""Metres. Too few larger cells lie in a tight gap to lead a smaller robot through it."""


def repaired_site(description: Description, layers: Layers) -> Site:
    """Return the site of a description, repaired where that is needed.

    The cells are halved, down to the map's pixels, while they are too coarse for a gap that the
    robot fits through. Passages drawn too short are stretched to the walls.
    """
    site = Site(description, layers)
    with suppress(XarError):  # the finer cells would be too many
        while site.floor.cell / 2 >= layers.map.resolution and _misses_a_doorway(site):
            site = Site(
                site.description.model_copy(update={"cell_size": site.floor.cell / 2}), layers
            )
    areas = stretched_areas(site)
    return Site(site.description.with_areas(areas), layers, site) if areas else site


def _misses_a_doorway(site: Site) -> bool:
    floor = site.floor
    if floor.has_tight_gaps and floor.cell > max(2 * floor.radius, _COARSE):
        return True
    subjects = [*site.passages, site.spelt(site.description.goal)]
    gaps = (narrow[0] for subject in subjects if (narrow := site.narrow(subject)))
    return any(gap.width > 2 * site.floor.radius for gap in gaps)
