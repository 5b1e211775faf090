"""When an agent that estimates its partner's goal takes it up."""

import math

from xar_ros.atlas import Atlas
from xar_ros.worlds.blocks.personality import Personality
from xar_ros.worlds.blocks.rules import COMPLETION

CLASH = 10.0
"""What one move against an agent's goal is taken to cost, in reward."""


def patience(personality: Personality) -> float:
    """Return after how many moves against its goal an agent gives way; infinity for never.

    It weighs its own penalty by alpha and the partner's loss by the rest. It is willing if the
    partner's finished shape outweighs the penalty, and waits until the clashes have cost as much.
    """
    price, care = personality.alpha * personality.penalty, 1 - personality.alpha
    if price >= care * COMPLETION:
        return math.inf
    return max(1, math.ceil(price / (care * CLASH) - 1e-9))


class GivingWay:
    """Decides when an agent takes up its partner's goal, by counting their moves against its own.

    Only such a move can make the agent switch, and never a pass. A partner who has just given way
    passes and then builds the agent's shape, so two accommodating agents cannot keep swapping.
    Nor does the agent take up one goal twice without a move in between, so it never just dithers.

    Args:
        atlas: its planner says which moves are against a goal.
        personality: the agent's, from which its `patience` follows.
    """

    def __init__(self, atlas: Atlas, personality: Personality) -> None:
        self._planner, self._patience = atlas.planner, patience(personality)
        self._clashes, self._provoked = 0, False
        self._tried: set[int] = set()

    def see(self, own: int, state: int, action: int | None) -> None:
        """Note the partner's move, or None for a pass, while the agent's world is `own`."""
        self._provoked = action is not None and not self._planner.endorses(own, state)[action]
        self._clashes += self._provoked

    def decide(self, own: int, believed: int) -> bool:
        """Say whether an agent in world `own` spends this turn on taking up world `believed`."""
        switch = self._provoked and self._clashes >= self._patience and believed != own
        switch &= believed not in self._tried
        self._provoked, self._tried = False, self._tried | {believed} if switch else set()
        return switch
