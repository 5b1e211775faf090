"""More candidates, for answers that fit none of a map's first ones."""

from collections.abc import Sequence

from xar_ros.aliases import Row
from xar_ros.estimation import Answer, Setting

MOST_WORLDS = 2_000
"""The most candidates that widening adds to an atlas."""


def further_worlds(setting: Setting, answers: Sequence[Answer]) -> list[Row]:
    """Return worlds with one more mistake than the candidates that fit the most answers."""
    atlas = setting.atlas
    fitting = sum(answer.fits(atlas).astype(int) for answer in answers)
    found: list[Row] = []
    for number in (-fitting).argsort(kind="stable").tolist():  # type: ignore[attr-defined]
        world = atlas.worlds[number]
        for name, values in atlas.worlds.values.items():
            changed = ({**world, name: value} for value in values)
            found += [other for other in changed if other not in atlas.worlds]
        if len(found) >= MOST_WORLDS:
            break
    return found[:MOST_WORLDS]
