"""The block task as transition tables: one world for each goal shape."""

from __future__ import annotations

from typing import Any

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Arrays, Bools, Index, Ints, Row
from xar_ros.worlds.blocks import rules, views
from xar_ros.worlds.blocks.wording import BlocksWording
from xar_ros.worlds.family import Family
from xar_ros.worlds.space import Space
from xar_ros.worlds.tables import UNAVAILABLE


class Blocks(Family):
    """Stack and take blocks on a 4x4 board until a shape stands.

    A world has one feature, `goal`: ell, tower, stairs or wall. A state is the heights of the
    columns, `h0` to `h3`. The action `cell_C_R` stacks or takes the block in column C and row R; a
    move that the stacking rules forbid leaves the board as it is. A change of goal is no action
    here, but a change of world.
    """

    kind = name = "blocks"
    actions = rules.BOARD_ACTIONS
    drift = 0.1

    def __init__(self) -> None:
        columns = (f"h{column}" for column in range(rules.SIZE))
        self.states = Space("state", columns, map(tuple, rules.HEIGHTS.tolist()))
        self.worlds = Space("world", ("goal",), ((name,) for name in rules.SHAPES))
        self.default_robot = self.worlds.numbers["tower",]
        self.default_start = int(rules.STARTS[1])  # the first block belongs to every shape

    @property
    @override
    def wording(self) -> BlocksWording:
        return BlocksWording(self)

    @override
    def _successors(self, worlds: Index, states: Index) -> Ints:
        reached = rules.NEXT_BOARD[states, : rules.FIRST_CHANGE]
        return np.where(self.is_goal(worlds, states)[..., None], UNAVAILABLE, reached)

    @override
    def _has(self, worlds: Index, states: Index) -> Bools:
        return np.ones(np.broadcast(worlds, states).shape, bool)

    @override
    def is_goal(self, worlds: Index, states: Index) -> Bools:
        return np.asarray(rules.FINISHED[worlds] == states)

    @override
    def is_start(self, worlds: Index, states: Index) -> Bools:
        return np.asarray(self.has(worlds, states) & np.isin(states, rules.STARTS))

    @override
    def stored(self) -> tuple[dict[str, Any], Arrays]:
        return {}, {}

    @classmethod
    @override
    def restore(cls, spec: dict[str, Any], arrays: Arrays) -> Blocks:
        return cls()

    @override
    def render_text(self, world: Row, state: Row | None = None) -> str:
        """Draw the shape's blocks (#), those it still lacks (o) and those too many (x)."""
        goal = self.worlds.find(world)
        board = self.states.find(state) if state else int(rules.FINISHED[goal])
        marks = np.array(list(".xo#"))[views.cells(goal, board) @ (1, 2)]
        return "\n".join(" ".join(line) for line in marks)
