"""The atlas: what the robot knows of a set of worlds."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import numpy as np

from xar_ros.aliases import Arrays, Floats, Goal, Progress, Row, Step, silent
from xar_ros.atlas import storage
from xar_ros.atlas.cache import cache_folder
from xar_ros.atlas.embedding import EMBEDDINGS, Embedding, carried_vectors, checked_embedding, embed
from xar_ros.atlas.graphs import world_graph
from xar_ros.atlas.learning import Learned, learned
from xar_ros.atlas.words import Words
from xar_ros.caching import cached_method
from xar_ros.checks import whole_number
from xar_ros.errors import XarError
from xar_ros.io.files import read_bytes, write_atomically
from xar_ros.policies import PATH_PLANNERS, OptimalPolicy, PathPlanner, Policy, Way, policy_class
from xar_ros.policies.listed import optimal_policy, table_planner
from xar_ros.progress import progress_bar, reporting_to
from xar_ros.worlds import Family, Space, WorldModel, load_model
from xar_ros.worlds.candidates import Candidates, listed
from xar_ros.worlds.experience import Experience
from xar_ros.worlds.sources import Source, is_code, made_by

if TYPE_CHECKING:
    import networkx as nx

    from xar_ros.worlds.environment.driver import GoalTest, StateOf
    from xar_ros.worlds.environment.survey import Actions, Worlds

_PLANNERS_KEPT = 16
"""More than the answers that a belief about a map weighs, since each may have had its own goal."""
_VARIANTS_KEPT = 8


@dataclass(frozen=True)
class _Centre:
    """A world as a key for a cache."""

    codes: bytes
    world: Row = field(compare=False)


class Atlas:
    """What the robot knows: a world model, its planner, and a vector and a policy for each world.

    Make one with `learn`, `cached`, `from_env` or `load`. It never changes, so dialogues can share
    it. The vectors, and a map's list of worlds, are made when something first asks for them.

    Example:
        atlas = Atlas.learn("doorkey")
        atlas.plan()  # the robot's steps in its usual world

    Attributes:
        model: The worlds as the robot knows them.
        recipe: The `policy`, `embedding` and `seed` that it was learned with; the share of steps
            that are known (`coverage`), and that the policy tried as it learned
            (`policy_coverage`); and after `from_env`, the report of exploring (`explored`).
    """

    def __init__(
        self, model: WorldModel, vectors: Floats | None, recipe: dict[str, Any], weights: Arrays
    ) -> None:
        self.model, self.recipe = model, recipe
        self._parts, self._vectors = Learned(model, vectors, recipe, weights), vectors
        self._origin: Atlas | None = None
        """The atlas that was learned, if this one has another goal or another centre."""
        self._copies: set[Path] = set()
        """The folders to save the vectors in, once they are made."""
        if weights:
            self.policy = policy_class(recipe["policy"]).restore(self.family, weights)

    @classmethod
    def learn(
        cls,
        source: Source,
        policy: str = "planner",
        embedding: Embedding = "graph2vec",
        seed: int = 0,
        progress: Progress = silent,
    ) -> Atlas:
        """Learn an atlas: train the policy, and explore the steps that it left untried.

        Args:
            source: The worlds: a built-in name such as "doorkey", "doorkey-12" or "blocks"; the
                path of a building file, a lane graph or a CSV file of recorded steps; a
                `WorldModel`; or "module:function" for a function that returns a model or an
                atlas. Such an atlas keeps its own policy and embedding unless you ask for others
                than the defaults.
            policy: How the robot acts: "planner" for optimal steps, or "ppo" or "dqn" to train one.
            embedding: How worlds become vectors: "graph2vec", "spectral", or a function (or
                "module:function") from the worlds' graphs and a seed to one vector for each.
            seed: Decides the training and the embedding.
            progress: Called with a stage's name and the share of it that is done. It may raise to
                cancel the work.

        Returns:
            The new atlas.

        Raises:
            XarError: The source cannot be read, or a name is unknown.
        """
        if is_code(source):
            with reporting_to(progress):
                made = made_by(str(source))
            if isinstance(made, Atlas) and policy in (OptimalPolicy.name, made.recipe["policy"]):
                return made if embedding == EMBEDDINGS[0] else made.with_embedding(embedding)
            source = made.model if isinstance(made, Atlas) else made
        experience = Experience(load_model(source))
        return cls(*learned(experience, policy, embedding, seed, progress, explore=True))

    @classmethod
    def cached(
        cls,
        source: Source,
        policy: str = "planner",
        embedding: Embedding = "graph2vec",
        seed: int = 0,
        progress: Progress = silent,
    ) -> Atlas:
        """Do what `learn` does, but only once: the user's cache folder keeps the result.

        The arguments are those of `learn`. `source` may also be the folder of a saved atlas, which
        is then loaded. Whatever runs code of your own is learned anew each time.
        """
        if not isinstance(source, WorldModel) and os.path.isfile(Path(source, storage.FILE_NAME)):  # noqa: PTH113
            return cls.load(source)
        if is_code(source) or callable(checked_embedding(embedding)[0]):  # the code may change
            return cls.learn(source, policy, embedding, seed, progress)
        model = load_model(source)
        if not model.needs_exploring and policy == OptimalPolicy.name:  # nothing to learn or keep
            return cls.learn(model, policy, embedding, seed, progress)
        folder = cache_folder(model, policy, str(embedding), whole_number(seed, "seed"))
        try:
            atlas = cls.load(folder)
        except XarError:
            atlas = cls.learn(model, policy, embedding, seed, progress)
            with contextlib.suppress(XarError):  # a cache that cannot be written only costs time
                atlas.save(folder)
        atlas._copies.add(folder)
        return atlas

    @classmethod
    def from_env(
        cls,
        make: Callable[[Any], Any],
        worlds: Worlds = ({},),
        state: StateOf | None = None,
        actions: Actions | None = None,
        policy: Any = "planner",
        discount: float = 0.99,
        *,
        goal: GoalTest | None = None,
        failure: str = "",
        tries: int = 20,
        budget: int = 500_000,
        embedding: Embedding = "graph2vec",
        seed: int = 0,
        progress: Progress | None = None,
    ) -> Atlas:
        """Learn an atlas by exploring a discrete Gymnasium environment, with `reset` and `step`.

        Args:
            make: Given a world, returns its environment. With `render_mode="rgb_array"`, the atlas
                also keeps a picture of each state.
            worlds: Mappings of features to values, the robot's first; or one mapping of each
                feature to a list of values, for all their mixes.
            state: Given the environment and its observation, returns a mapping of names to the
                integers or names that decide what happens next. By default, the observation itself.
            actions: Names for the first actions, or a mapping of names to what `step` takes.
            policy: "planner" for the highest expected return; a function (world, observation) that
                returns an action or each action's probability; or a model with `predict`, as
                stable-baselines3 has. It is asked once in each state.
            discount: The factor by which each step lessens all later rewards.
            goal: Given the environment and its observation, says whether the goal is reached. By
                default, the goals are the ends with `info["is_success"]` or else a reward above 0;
                if no end has either, those with the highest reward.
            failure: What any other end is, to follow "I would", as in "slip into the hole".
            tries: How often to try each step; 25 times as often in a world where any is random.
            budget: The most steps to take in one world.
            embedding: As for `learn`.
            seed: Decides the environments' chance and the embedding.
            progress: As for `learn`. By default, a terminal shows a bar.

        Returns:
            The new atlas. Its `recipe["explored"]` says how well the worlds are known.

        Raises:
            XarError: An argument or the environment is unusable, or no goal is worth going to.
        """
        from xar_ros.atlas.environment import explored  # it loads Gymnasium

        with contextlib.nullcontext(progress) if progress else progress_bar() as told:
            parts = explored(
                make,
                worlds,
                policy,
                embedding,
                told,
                state=state,
                actions=actions,
                discount=discount,
                goal=goal,
                failure=failure,
                tries=tries,
                budget=budget,
                seed=seed,
            )
        return cls(*parts)

    @classmethod
    def from_experience(
        cls,
        experience: Experience,
        policy: str = "planner",
        embedding: Embedding = "graph2vec",
        seed: int = 0,
        progress: Progress = silent,
        *,
        explore: bool = False,
    ) -> Atlas:
        """Learn an atlas from the steps that have been seen so far.

        Training adds to `experience`, and with `explore` so does trying all other steps. The other
        arguments are those of `learn`.
        """
        return cls(*learned(experience, policy, embedding, seed, progress, explore=explore))

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Atlas:
        """Read the atlas that `save` or `xar learn` wrote into a folder. This runs no code of it.

        Raises:
            XarError: The folder has no atlas, or a damaged one, or one of a later release.
        """
        path = Path(folder, storage.FILE_NAME)
        if not os.path.exists(path):  # noqa: PTH110
            raise XarError(f"there is no atlas in {folder}; make one with `xar learn`")
        return cls.from_bytes(read_bytes(path, storage.SIZE_LIMIT), str(path))

    @classmethod
    def from_bytes(cls, data: bytes, origin: str = "the data") -> Atlas:
        """Read what `to_bytes` returned. `origin` names the data in error messages."""
        with storage.reading(origin):
            header, arrays, content_hash = storage.unpack(data)
            atlas = cls(*Learned.restore(header, arrays))
        atlas._vectors = arrays.pop(storage.LATER_VECTORS, atlas._vectors)
        atlas.hash, atlas._stored = content_hash, (header, arrays)
        return atlas

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the atlas into a folder, for `load`. An earlier one stays whole until this one is.

        Raises:
            XarError: The folder cannot be written.
        """
        write_atomically(Path(folder, storage.FILE_NAME), self.to_bytes())

    def keep_in(self, folder: Path) -> None:
        """Save the atlas in a folder named after its hash, and again if its vectors are made."""
        newer = self._vectors is not self._parts.vectors and folder not in self._copies
        if newer or not (folder / storage.FILE_NAME).exists():
            self.save(folder)
        self._copies.add(folder)

    def to_bytes(self) -> bytes:
        """Return the content of the file that `save` writes."""
        header, arrays = self._stored
        if self._parts.vectors is None and self._vectors is not None and self.model.world_count:
            arrays = arrays | {storage.LATER_VECTORS: self._vectors}
        return storage.pack(header, arrays, self.hash)

    def __repr__(self) -> str:
        recipe = f"{self.recipe['policy']}, {self.recipe['embedding']}"
        return f"<Atlas of {self.model.name}: {self.model.extent}, {recipe}>"

    @cached_property
    def hash(self) -> str:
        """A name for this atlas that follows from its content, and is the same in every process."""
        return storage.digest(*self._stored)

    @property
    def centre(self) -> Row:
        """The robot's world, around which a map's `worlds` lie."""
        return self._centre.world

    @cached_property
    def family(self) -> Family:
        """The `worlds` with the tables of their steps."""
        return listed(self.model, self.centre)

    @property
    def worlds(self) -> Space:
        """The worlds, each a mapping of feature to value. On a map, those near the robot's."""
        return self.family.worlds

    @property
    def vectors(self) -> Floats:
        """A vector for each of `worlds` (worlds, dimensions). Alike worlds lie close together."""
        return self.learn_vectors()

    def learn_vectors(self, progress: Progress = silent) -> Floats:
        """Return `vectors`. If they have yet to be made, tell `progress` how far that is."""
        if self._vectors is None and self._origin is not None:
            self._vectors = carried_vectors(self._origin.family, self._origin.vectors, self.family)
        elif self._vectors is None:
            recipe = self.recipe
            self._vectors = embed(self.family, recipe["embedding"], recipe["seed"], progress)
            for folder in self._copies:
                with contextlib.suppress(XarError):  # they can be made again
                    self.save(folder)
        return self._vectors

    def vector(self, world: Row) -> Floats:
        """Return the vector of a whole world (dimensions,). On a map, any world has one."""
        if world in self.worlds:
            return np.asarray(self.vectors[self.worlds.find(world)])
        return np.asarray(carried_vectors(self.family, self.vectors, self._alone(world))[0])

    @cached_property
    def words(self) -> Words:
        """The phrases of the style "words", each with a vector (Sakai and Nagai, Eq. 7)."""
        return Words.learn(self.family, self.vectors)

    def graph(self, world: Row) -> nx.Graph[tuple[object, ...]]:
        """Return a world as a networkx graph, in which a step joins two states.

        A node is the tuple of a state's values. Its attributes are the state's variables, and
        `is_goal`.
        """
        return world_graph(self.model, self.model.whole_world(world))

    @cached_property
    def planner(self) -> OptimalPolicy:
        """The optimal policy in each of `worlds`."""
        return optimal_policy(self.family)

    @cached_property
    def policy(self) -> Policy:
        """The robot's P(action | world, state) in each of `worlds`: trained, or else `planner`."""
        return self.planner

    @property
    def is_learned(self) -> bool:
        """Whether the robot follows a trained policy rather than the planner."""
        return bool(self._parts.weights)

    @cached_property
    def path_planner(self) -> PathPlanner:
        """The planner that gives ways to the goal, and their costs, in any world."""
        if self.model.kind in PATH_PLANNERS:
            return (self._origin or self)._map_planner(self.model.goal)
        return table_planner(self.planner, self.policy)

    def planner_toward(self, goal: Goal | None) -> PathPlanner:
        """Return the `path_planner` for another goal; None keeps the goal."""
        if goal is None or goal == self.model.goal:
            return self.path_planner
        return (self._origin or self)._map_planner(goal)

    def optimal_in(self, world: Row) -> tuple[OptimalPolicy, int]:
        """Return an optimal policy that knows a whole world, and that world's number in it."""
        if self.model.world_count:
            return self.planner, self.worlds.find(world)
        return OptimalPolicy(self._alone(world)), 0

    def number_of(self, world: Row) -> int:
        """Return a world's position in `worlds`. For the `centre`, this needs no list of them."""
        return self.model.default_robot if world == self.centre else self.worlds.find(world)

    def plan(self, world: Row | None = None, start: Row | None = None) -> list[Step]:
        """Return the robot's steps to the goal.

        Args:
            world: Values for some or all features; by default the robot's usual world.
            start: The first state; by default the usual one.

        Returns:
            Pairs of a state and the name of the action taken there.

        Raises:
            XarError: The world or the start is unknown, or the goal cannot be reached.
        """
        model = self.model
        world = model.whole_world(world or model.default_world)
        first = model.start_in(world, start)
        if not (way := self.way(world, first)).exists:
            raise XarError(
                f"the goal cannot be reached from {model.wording.row(model.states[first])} "
                f"in the world ({model.wording.row(world)})"
            )
        return way.route.steps(model)

    def way(self, world: Row, start: int) -> Way:
        """Return the robot's way from a numbered state in a whole world. It may not exist.

        Where a trained policy would loop or stall, it is the planner's.
        """
        if self.is_learned:
            if world not in self.worlds:
                raise self._untrained()
            if self.policy.arrives(number := self.worlds.find(world), start):
                return self.path_planner.measure(world, start, self.policy.route(number, start))
        return self.path_planner.plan(world, start)

    def with_embedding(self, embedding: Embedding, progress: Progress = silent) -> Atlas:
        """Return an atlas of the same worlds and policy, with the vectors of another embedding.

        The arguments are as for `learn`.
        """
        embedding, name = checked_embedding(embedding)
        if embedding == self.recipe["embedding"]:
            return self
        vectors = embed(listed(self.model), embedding, self.recipe["seed"], progress)
        return Atlas(self.model, vectors, self.recipe | {"embedding": name}, self._parts.weights)

    def toward(self, goal: Goal | None) -> Atlas:
        """Return an atlas of the same worlds and vectors with another goal; None keeps the goal."""
        if goal is None or goal == self.model.goal:
            return self
        return self._variant(goal, self._centre)

    def around(self, robot: Row) -> Atlas:
        """Return an atlas whose `worlds` suit a robot in this world. Only a map's differ."""
        centre = self._key(self.model.centre_for(robot))
        return self if centre == self._centre else self._variant(self.model.goal, centre)

    @cached_property
    def _stored(self) -> storage.Content:
        return self._parts.stored()

    @cached_property
    def _centre(self) -> _Centre:
        return self._key(self.model.default_world)

    def _key(self, world: Row) -> _Centre:
        return _Centre(self.model.features.encode(world).tobytes(), dict(world))

    def _alone(self, world: Row) -> Family:
        return Candidates(self.model, self.model.features.encode(world)[None])

    def _variant(self, goal: Goal | None, centre: _Centre) -> Atlas:
        """Only the origin keeps variants and planners, so that their number has a bound."""
        origin = self._origin or self
        if goal == origin.model.goal and centre == origin._centre:
            return origin
        return origin._kept_variant(goal, centre)

    @cached_method(_VARIANTS_KEPT)
    def _kept_variant(self, goal: Goal | None, centre: _Centre) -> Atlas:
        model = self._model_toward(goal)
        if self.is_learned:
            raise self._untrained()
        atlas = Atlas(model, None, self.recipe, {})
        atlas._origin, atlas._centre = self, centre
        return atlas

    @cached_method(_PLANNERS_KEPT)
    def _map_planner(self, goal: Goal | None) -> PathPlanner:
        model = self._model_toward(goal)
        planner: PathPlanner = resolve_name(PATH_PLANNERS[model.kind])(model)
        return planner

    def _model_toward(self, goal: Goal | None) -> WorldModel:
        return self.model if goal is None or goal == self.model.goal else self.model.with_goal(goal)

    def _untrained(self) -> XarError:
        return XarError(
            f"the {self.recipe['policy']} policy knows only the goal and the worlds that it "
            "was trained on; use the planner to change them"
        )
