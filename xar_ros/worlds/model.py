"""The world model: named features, and the steps that follow from any choice of their values.

Example:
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
from xar_ros.aliases import Arrays, Bools, Floats, Goal, Ints, Row, Value
from xar_ros.checks import known_name, quoted
from xar_ros.errors import XarError
from xar_ros.worlds.space import Space, Variables
from xar_ros.worlds.tables import Tables, World
from xar_ros.worlds.wording import Wording

if TYPE_CHECKING:
    import gymnasium


class WorldModel(ABC):
    """A set of worlds that share their states and actions, and differ in named features.

    A world is a mapping of each feature to a value. Many worlds at once are an array of `codes`
    (worlds, features), which holds each value's position in `features.values`. States and actions
    are numbered by their positions in `states` and `actions`. A model never changes: `with_goal`
    returns another.

    The defaults suit a map, where any mix of values is a world. `Family` lists its worlds instead.

    Attributes:
        name: What the worlds are called in messages and memories.
        actions: The names of the actions.
        states: All states, each a mapping of variables to values.
        default_start: The number of the robot's state unless another is given.
        goal: The goal that all worlds share, or None if it cannot be chosen.
        goal_state: The number of that goal's state.
        place_names: The passages and places that a person can ask about; empty without a map.
        drift: The chance per move that a person takes up another goal. It is above 0 only where
            the worlds differ in nothing but their goal.
    """

    kind: ClassVar[str]
    """The name under which atlases store this model."""
    is_factored: ClassVar[bool] = True
    """Whether each feature has two values and any mix of them is a world. A belief can then weigh
    the features one by one, without a list of worlds."""
    needs_exploring: ClassVar[bool] = False
    """Whether the robot has to try the steps to know them, rather than read them off a map."""
    default_robot: int = 0
    """The number of `default_world` among its `candidates`."""
    experience: Ints | None = None
    """The successors seen so far (worlds, states, actions), if they stand in for the true ones."""
    drift: float = 0.0
    goal: Goal | None = None
    goal_state: int
    place_names: tuple[str, ...] = ()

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
        """Check a user's world, and complete it.

        Args:
            world: Values for some or all features, in any letter case.
            base: Gives the features that `world` leaves out.

        Returns:
            Every feature with its value, spelt as the model spells them.

        Raises:
            XarError: A feature or a value is unknown, or no world has this mix.
        """

    @abstractmethod
    def tables_of(self, codes: Ints) -> tuple[Tables, Ints]:
        """Return the steps of some worlds (worlds, features), and their numbers in those tables."""

    @abstractmethod
    def candidates(self, robot: Row) -> Ints:
        """Return the worlds (worlds, features) that a listing method scores for this robot."""

    @abstractmethod
    def state_number(self, state: Row) -> int:
        """Return the number of a user's state, or raise `XarError` if no world has it."""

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
        """The phrases with which explanations speak of these worlds."""
        return Wording(self)

    @property
    def world_count(self) -> int:
        """How many worlds the model lists itself; 0 if there are too many to list."""
        return 0

    @property
    def extent(self) -> str:
        """How large the model is, in words, as in "8 passages" or "300 worlds"."""
        if self.world_count:
            return f"{self.world_count} worlds"
        return f"{len(self.features.names)} passages"

    def centre_for(self, robot: Row) -> Row:
        """Return the world around which the `candidates` for a robot in this world are listed."""
        return robot

    def changes(self, before: Row, after: Row) -> dict[str, Value]:
        """Return the features in which two whole worlds differ, with their values `after`."""
        features = self.features
        columns = np.flatnonzero(features.encode(before) != features.encode(after))
        return {name: after[name] for name in (features.names[column] for column in columns)}

    def are_worlds(self, codes: Ints) -> Bools:
        """Say for each row of `codes` (rows, features) whether that mix of values is a world."""
        return np.ones(len(codes), bool)

    def mistake_weights(self, robot: Ints) -> Floats:
        """Return how likely a mistake about each feature is, relative to one about a door.

        Args:
            robot: The codes of the robot's world (features,).

        Returns:
            A factor on the odds for each feature (features,).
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
        """Check a name or a point that a person asks about, and return the model's spelling."""
        raise XarError(f"{self.name} has no places; name a state and an action instead")

    def region(self, place: Goal) -> Ints:
        """Return the numbers of the states at a passage, a place or a point."""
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
        """Return a place that the states `taken` pass and the states `avoided` do not, or None."""
        return None

    def passages_beside(self, route: Ints) -> dict[str, list[str]]:
        """Return the passages on the "left" and "right" of a route's states, if a map shows it."""
        return {}

    def with_goal(self, goal: Goal) -> WorldModel:
        """Return the same worlds with another goal."""
        raise XarError(f"the goal of {self.name} is fixed, so it cannot be {quoted(goal)}")

    def aimed_at(self, world: Row, goal: Goal) -> tuple[dict[str, Value], Goal | None]:
        """Work out what it means to send a robot in `world` to a user's goal.

        Returns:
            The robot's world, and the goal to pass to `with_goal`. Where the goal is a feature
            named "goal", the world has the new value and the second item is None.
        """
        if self.goal is None and "goal" in self.features.names:
            return self.whole_world({"goal": cast(Value, goal)}, world), None
        return dict(world), checks.place(goal)

    def own_env(self, world: Row) -> gymnasium.Env[Any, Any] | None:
        """Return the model's own simulator of one world, or None if it has only its tables.

        See `table_env.make_env` for what a simulator must do.
        """
        return None

    def with_experience(self, table: Ints | None) -> WorldModel:
        """Return the model as far as it has been explored.

        Args:
            table: The successors seen so far (worlds, states, actions), or None for the true ones.
        """
        return self

    def render_text(self, world: Row, state: Row | None = None) -> str:
        """Draw a world, and the robot in it, for a terminal."""
        lines = [self.wording.row(world)]
        return "\n".join(lines + ([f"robot: {self.wording.row(state)}"] if state else []))
