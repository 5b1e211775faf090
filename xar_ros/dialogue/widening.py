"""More candidates, for answers that fit none of a map's first ones."""

from collections.abc import Sequence

import numpy as np

from xar_ros.aliases import Row
from xar_ros.estimation import Answer, Setting

MOST_WORLDS = 2_000
"""The most candidates that widening adds to an atlas."""


def further_worlds(setting: Setting, answers: Sequence[Answer]) -> list[Row]:
    """Return worlds with one more mistake than the candidates that fit the most answers."""
    atlas = setting.atlas
    fitting = np.sum([answer.fits(atlas) for answer in answers], axis=0)
    found: list[Row] = []
    for number in (-fitting).argsort(kind="stable").tolist():
        world = atlas.worlds[number]
        for name, values in atlas.worlds.values.items():
            changed = ({**world, name: value} for value in values)
            found += [other for other in changed if other not in atlas.worlds]
        if len(found) >= MOST_WORLDS:
            break
    return found[:MOST_WORLDS]
