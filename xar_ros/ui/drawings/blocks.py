"""The board on which a person and the robot build with blocks."""

from collections.abc import Iterable

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Row
from xar_ros.ui.drawings.base import Scene
from xar_ros.ui.drawings.family import FamilyDrawing
from xar_ros.worlds.blocks import rules


class BlocksDrawing(FamilyDrawing):
    """Shows the board on the page, where the person and the robot take turns."""

    @override
    def layout(self) -> Scene:
        return {"kind": "blocks", "size": rules.SIZE, "shapes": rules.SHAPES}

    @override
    def game_phase(self, state: Row, worlds: Iterable[Row]) -> str:
        family = self.model
        numbers = np.array([family.worlds.find(world) for world in worlds])
        return "built" if family.is_goal(numbers, family.states.find(state)).any() else "turns"
