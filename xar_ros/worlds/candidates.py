"""Some of a map's worlds as a list, for the methods and policies that need one."""

from __future__ import annotations

from typing import Any

from typing_extensions import override

from xar_ros.aliases import Arrays, Bools, Floats, Goal, Index, Ints, Row
from xar_ros.worlds.family import Family
from xar_ros.worlds.model import WorldModel
from xar_ros.worlds.space import Space
from xar_ros.worlds.wording import Wording


def listed(model: WorldModel, robot: Row | None = None) -> Family:
    """Return a model's worlds as a list: all of them, or the candidates around a robot's world."""
    if isinstance(model, Family):
        return model
    return Candidates(model, model.candidates(robot or model.default_world))


class Candidates(Family):
    """Chosen worlds of a model that has too many to list.

    Args:
        model: the model.
        codes: the chosen worlds (worlds, features). The first is the robot's.
    """

    kind = "candidates"
    is_factored = True
    needs_exploring = False

    def __init__(self, model: WorldModel, codes: Ints) -> None:
        self.model, self.name, self.goal = model, model.name, model.goal
        self.actions, self.states = model.actions, model.states
        self.default_start = model.default_start
        self.worlds = Space.of_codes(model.features, codes)
        self._tables, _ = model.tables_of(codes)

    @override
    def _successors(self, worlds: Index, states: Index) -> Ints:
        return self._tables.successors(worlds, states)

    @override
    def _has(self, worlds: Index, states: Index) -> Bools:
        return self._tables.has(worlds, states)

    @override
    def is_goal(self, worlds: Index, states: Index) -> Bools:
        return self._tables.is_goal(worlds, states)

    @override
    def costs(self, worlds: Index, states: Index) -> Floats:
        return self._tables.costs(worlds, states)

    @property
    @override
    def wording(self) -> Wording:
        return self.model.wording

    @override
    def state_number(self, state: Row) -> int:
        return self.model.state_number(state)

    @override
    def action_number(self, action: str) -> int:
        return self.model.action_number(action)

    @override
    def with_goal(self, goal: Goal) -> Candidates:
        return Candidates(self.model.with_goal(goal), self.worlds.codes)

    @override
    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Return the model's own data, from which its candidates follow."""
        return self.model.stored()
