"""Repairs to a building file, so that doors stop the robot when they should, and only then."""

from contextlib import suppress

from xar_ros.errors import XarError
from xar_ros.worlds.building.description import Description
from xar_ros.worlds.building.layers import Layers
from xar_ros.worlds.building.sealing import stretched_areas
from xar_ros.worlds.building.site import Site


def repaired_site(description: Description, layers: Layers) -> Site:
    """Return the site of a description, repaired where that is needed.

    The cells are halved, down to the map's pixels, while they miss a passage or the way to the
    goal that is wide enough for the robot. Passages drawn too short are stretched to the walls.
    """
    site = Site(description, layers)
    with suppress(XarError):  # the finer cells would be too many
        while site.floor.cell / 2 >= layers.map.resolution and _misses_a_doorway(site):
            site = Site(
                site.description.model_copy(update={"cell_size": site.floor.cell / 2}), layers
            )
    areas = stretched_areas(site)
    return Site(site.description.with_areas(areas), layers, site.floor) if areas else site


def _misses_a_doorway(site: Site) -> bool:
    subjects = [*site.passages, site.spelt(site.description.goal)]
    gaps = (narrow[0] for subject in subjects if (narrow := site.narrow(subject)))
    return any(gap.width > 2 * site.floor.radius for gap in gaps)
