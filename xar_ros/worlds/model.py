"""The world model: named features, and the steps that follow from any choice of their values.

model = load_model("clinic.yaml")
world = model.whole_world({"north door": "open"})
model.world(world).successors(model.default_start)  # where each action leads
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, cast

import numpy as np

from xar_ros import checks
from xar_ros.aliases import Arrays, Floats, Goal, Ints, Row, Value
from xar_ros.checks import known_name, quoted
from xar_ros.errors import XarError
from xar_ros.worlds.space import Space, Variables
from xar_ros.worlds.tables import Tables, World
from xar_ros.worlds.wording import Wording

if TYPE_CHECKING:
    import gymnasium


class WorldModel(ABC):
    """Worlds that share states and actions, and differ in named features.

    A world is a mapping of each feature to a value. Many worlds at once are an array of `codes`,
    worlds by features, that holds each value's position in `features.values`. A model never
    changes: `with_goal` returns another.

    Attributes:
        features: the names of what can differ, and the values of each.
        default_world: the robot's world unless another is given.
        default_start: the number of the robot's state unless another is given.
    """

    kind: ClassVar[str]
    """The name under which atlases store this model."""
    from_map: ClassVar[bool] = False
    """Whether the steps follow from a map. Then there is nothing to explore, the map has places
    to ask about, and any mix of feature values is a world."""
    drift: float = 0.0
    """The chance per move that a person takes up another goal, where the worlds are goals."""
    goal: Goal | None = None
    """The goal that all worlds share, where it can be chosen."""
    goal_state: int
    """The number of that goal's state."""
    place_names: tuple[str, ...] = ()
    """The passages and places that a person can ask about."""

    name: str
    actions: tuple[str, ...]
    states: Space
    default_start: int

    @property
    @abstractmethod
    def features(self) -> Variables:
        """The features and their values."""

    @property
    @abstractmethod
    def default_world(self) -> dict[str, Value]:
        """The robot's usual world."""

    @abstractmethod
    def whole_world(self, world: Row, base: Row | None = None) -> dict[str, Value]:
        """Check a user's world, and take the features that it leaves out from `base`."""

    @abstractmethod
    def tables_of(self, codes: Ints) -> tuple[Tables, Ints]:
        """Return the steps of some worlds, and each world's number in those tables."""

    @abstractmethod
    def candidates(self, robot: Row) -> Ints:
        """Return the codes of the worlds to list, for the methods that score a list of worlds."""

    @abstractmethod
    def state_number(self, state: Row) -> int:
        """Return the number of a user's state, which some world must have."""

    @abstractmethod
    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Return all that `restore` needs, as JSON data and arrays."""

    @classmethod
    @abstractmethod
    def restore(cls, spec: dict[str, Any], arrays: Arrays) -> WorldModel:
        """Rebuild a model from what `stored` returned."""

    def world(self, world: Row) -> World:
        """Return the steps, costs and goals of one whole world."""
        tables, numbers = self.tables_of(self.features.encode(world)[None])
        return World(tables, int(numbers[0]))

    @cached_property
    def groups(self) -> dict[str, tuple[str, ...]]:
        """The things a person can be wrong about, each with its features.

        A feature that merely labels the world belongs to no group.
        """
        return {name: (name,) for name in self.features.names}

    @property
    def aliases(self) -> dict[str, str]:
        """Other names that people use, each with the one of `place_names` that it stands for."""
        return {}

    @property
    def worlds_are_goals(self) -> bool:
        """Whether the worlds differ in their goal alone, so that a person may choose among them."""
        return self.drift > 0

    @property
    def wording(self) -> Wording:
        """How to speak of these worlds."""
        return Wording(self)

    @property
    def extent(self) -> str:
        """Say how large a map is, as in "8 passages"."""
        return f"{len(self.features.names)} passages"

    def mistake_weights(self, robot: Ints) -> Floats:
        """Return the odds of a mistake about each feature of a map, beside those about a door.

        Args:
            robot: the codes of the robot's world.
        """
        return np.ones(len(robot))

    def subject_of(self, feature: str) -> str:
        """Return the name of the thing that a feature is about, by which one can ask about it."""
        return feature

    def action_number(self, action: str) -> int:
        """Return the number of a user's action."""
        return self.actions.index(known_name(action, self.actions, "action"))

    def start_in(self, world: Row, state: Row | None = None) -> int:
        """Return the number of `state`, or of the usual start; refuse one that `world` lacks."""
        start = self.state_number(state) if state else self.default_start
        if not self.world(world).has(start):
            raise XarError(
                f"the world ({self.wording.row(world)}) lacks the state "
                f"{self.wording.row(self.states[start])}"
            )
        return start

    def place(self, place: Goal) -> Goal:
        """Check a name or a point that a person asks about, and return it as we spell it."""
        raise XarError(f"{self.name} has no places; name a state and an action instead")

    def region(self, place: Goal) -> Ints:
        """Return the states at a `place`."""
        raise XarError(f"{self.name} has no places, such as {quoted(place)}")

    def passes(self, place: Goal, visited: Ints, actions: Ints) -> bool:
        """Say whether a route passes a `place`, given all its states and its actions."""
        return bool(np.isin(visited, self.region(place)).any())

    def landmarks_on(self, states: Ints, actions: Ints) -> list[str]:
        """Return the passages by which to describe some steps on a map, in their order."""
        inside = {name: np.isin(states, self.region(name)) for name in self.features.names}
        return sorted((n for n, on in inside.items() if on.any()), key=lambda n: inside[n].argmax())

    def features_on(self, states: Ints, actions: Ints) -> list[str]:
        """Return the features that some steps pass through, such as the doors on a route."""
        return []

    def landmark(self, taken: Ints, avoided: Ints) -> str | None:
        """Name a place that the states `taken` pass and the states `avoided` do not, if any."""
        return None

    def passages_beside(self, route: Ints) -> dict[str, list[str]]:
        """Return the passages on the "left" and "right" of a route's states, if a map shows it."""
        return {}

    def with_goal(self, goal: Goal) -> WorldModel:
        """Return the same worlds with another goal."""
        raise XarError(f"the goal of {self.name} is fixed, so it cannot be {quoted(goal)}")

    def aimed_at(self, world: Row, goal: Goal) -> tuple[dict[str, Value], Goal | None]:
        """Return the world of a robot that is sent to a user's goal, and the goal for `with_goal`.

        Where the worlds share no goal, a feature named `goal` takes it, and none is left.
        """
        if self.goal is None and "goal" in self.features.names:
            return self.whole_world({"goal": cast(Value, goal)}, world), None
        return dict(world), checks.place(goal)

    def make_env(self, world: Row) -> gymnasium.Env[Any, Any]:
        """Return a simulator of one world.

        `reset` takes the options `world` and `state`, actions are numbered as in `actions`, and
        `info["state"]` is the state reached.
        """
        from xar_ros.worlds.table_env import TableEnv

        return TableEnv(self.with_experience(None), world)

    def with_experience(self, table: Ints | None) -> WorldModel:
        """Return the worlds as the successors in `table` know them or, given None, as they are."""
        return self

    def render_text(self, world: Row, state: Row | None = None) -> str:
        """Draw a world, and the robot in it, for a terminal."""
        lines = [self.wording.row(world)]
        return "\n".join(lines + ([f"robot: {self.wording.row(state)}"] if state else []))
