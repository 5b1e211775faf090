"""Finding a user's world and start in a family."""

import numpy as np

from xar_ros.aliases import Row
from xar_ros.errors import XarError
from xar_ros.worlds.family import Family


def placement(family: Family, world: Row, base: Row | None = None) -> tuple[Family, int]:
    """Return a family that holds `world`, even if it is no candidate, and its number there."""
    world = family.whole_world(world, base)
    if family.derived:
        family = family.with_worlds([world])
    return family, family.worlds.find(world)


def start_in(family: Family, world: int, state: Row | None = None) -> int:
    """Return the number of a start in `world`: `state`, or else the family's own start.

    A world that lacks the family's own start begins in the first start that it has.
    """
    if state:
        start = family.state_number(state)
    else:
        start = family.default_start
        if not family.derived and not family.has(world, start):
            start = int(np.argmax(family.is_start(world, family.all_states)))
    if not family.has(world, start):
        raise XarError(
            f"the world ({family.wording.row(family.worlds[world])}) lacks the state "
            f"{family.wording.row(family.states[start])}"
        )
    return start
