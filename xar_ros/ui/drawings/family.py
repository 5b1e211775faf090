"""A family of listed worlds, which is shown with its own pictures if it has any."""

from collections.abc import Iterator, Sequence

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Row
from xar_ros.ui.drawings.base import Drawing, Scene
from xar_ros.worlds import Family


class FamilyDrawing(Drawing):
    """Shows the pictures that an environment drew of its states, or else lists."""

    model: Family

    @override
    def layout(self) -> Scene:
        family = self.model
        if family.picture(family.default_world, family.default_start):
            return {"kind": "frames", "random": family.is_random}
        return super().layout()

    @override
    def frame(self, world: Row, state: Row) -> bytes | None:
        family = self.model
        world = family.whole_world(world)
        return family.picture(world, family.states.find(state) if state else family.start_in(world))

    @override
    def joint_chances(
        self, features: Sequence[str], scores: Sequence[float]
    ) -> Iterator[tuple[Row, float]]:
        worlds = self.model.worlds
        sizes = [len(worlds.values[name]) for name in features]
        numbers = np.ravel_multi_index(tuple(worlds.codes[:, worlds.columns(features)].T), sizes)
        for number, chance in enumerate(np.bincount(numbers, np.asarray(scores)).tolist()):
            codes = zip(features, np.unravel_index(number, sizes), strict=True)
            yield {name: worlds.values[name][code] for name, code in codes}, chance
