"""The atlas: what the robot has learned of one family."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import numpy as np

from xar_ros.aliases import Arrays, Floats, Goal, Progress, Row, Step, Value, silent
from xar_ros.atlas import storage
from xar_ros.atlas.cache import cache_folder
from xar_ros.atlas.embedding import EMBEDDINGS, Embedding, carried_vectors, checked_embedding, embed
from xar_ros.atlas.graphs import world_graph
from xar_ros.atlas.words import Words
from xar_ros.checks import quoted, whole_number
from xar_ros.errors import XarError
from xar_ros.io.files import read_bytes, write_atomically
from xar_ros.policies import PATH_PLANNERS, OptimalPolicy, PathPlanner, Policy, Way, policy_class
from xar_ros.policies.listed import optimal_policy, table_planner
from xar_ros.progress import progress_bar, reporting_to
from xar_ros.worlds import Family, Space, WorldModel, load_model, restore_model
from xar_ros.worlds.candidates import Candidates, listed
from xar_ros.worlds.experience import Experience
from xar_ros.worlds.sources import Source, is_code, made_by, store_model

if TYPE_CHECKING:
    import networkx as nx

    from xar_ros.worlds.environment.driver import GoalTest, StateOf
    from xar_ros.worlds.environment.survey import Actions, Worlds

_GOALS_KEPT = 8


class Atlas:
    """A world model with its planner, and the graphs, vectors and policy of its listed worlds.

    Make one with `learn`, `from_env`, `cached` or `load`. It never changes, so dialogues can share
    it. The vectors are made when something first asks for them, as is a map's list of worlds.

    Attributes:
        model: the worlds as the robot knows them.
        centre: on a map, the robot's world around which the candidates lie. It is the first.
        recipe: the `policy`, `embedding` and `seed` it was learned with; the share of transitions
            that are known (`coverage`) and that the policy tried as it learned (`policy_coverage`).
    """

    def __init__(
        self, model: WorldModel, vectors: Floats | None, recipe: dict[str, Any], weights: Arrays
    ) -> None:
        self.model, self.recipe = model, recipe
        self.centre = model.default_world
        self._given_vectors, self._weights = vectors, weights
        self._origin: Atlas | None = None
        """The atlas that was learned, if this one has another goal or other candidates."""
        self._vectors = vectors
        self._copies: set[Path] = set()
        """The folders that `keep_in` was given."""
        self._by_goal: dict[Goal | None, Atlas] = {}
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
        """Train the policy, and explore what it left untried.

        A source `module:function` may return an atlas, which keeps its own policy and embedding
        unless others than the defaults are asked for.
        """
        if is_code(source):
            with reporting_to(progress):
                made = made_by(str(source))
            if isinstance(made, Atlas) and policy in (OptimalPolicy.name, made.recipe["policy"]):
                return made if embedding == EMBEDDINGS[0] else made.with_embedding(embedding)
            source = made.model if isinstance(made, Atlas) else made
        experience = Experience(load_model(source))
        return cls.from_experience(experience, policy, embedding, seed, progress, explore=True)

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
        """Explore a discrete Gymnasium environment in each world, by `reset` and `step` alone.

        Args:
            make: given a world, returns its environment. With `render_mode="rgb_array"`, the atlas
                also keeps a picture of each state.
            worlds: mappings of features to values, the robot's first; or one mapping of each
                feature to a list of values, for all their mixes.
            state: given the environment and its observation, returns names with integers or names
                that decide what happens next. By default, the observation itself.
            actions: names for the first actions, or a mapping of names to what `step` takes.
            policy: "planner"; a function (world, observation) that returns an action or each
                action's probability; or a model with `predict`, as stable-baselines3 has.
            discount: the factor by which each step lessens all later rewards.
            goal: given the environment and its observation, says whether the goal is reached. By
                default, the goals are the ends with `info["is_success"]` or else a reward above 0;
                if no end has either, those with the highest reward.
            failure: what any other end is, to follow "I would", as in "slip into the hole".
            tries: how often to try each step; 25 times as often in a world where any is random.
            budget: the most steps to take in one world.
            embedding: as for `learn`.
            seed: of the environments and the embedding.
            progress: told how far the work is. By default, a terminal shows a bar.

        Returns:
            The atlas. Its `recipe["explored"]` says how well the worlds are known.
        """
        from xar_ros.atlas.environment import explored

        (embedding, name), seed = checked_embedding(embedding), whole_number(seed, "seed")
        options: dict[str, Any] = {
            "state": state,
            "actions": actions,
            "goal": goal,
            "failure": failure,
        }
        options |= {"discount": discount, "tries": tries, "budget": budget, "seed": seed}
        with contextlib.nullcontext(progress) if progress else progress_bar() as told:
            model, weights, report = explored(make, worlds, policy, told, **options)
            learner = policy_class("own" if weights else policy)
            weights = weights or learner.learn(Experience(model), seed, told)
            vectors = embed(model, embedding, seed, told) if callable(embedding) else None
        recipe = {"policy": learner.name, "embedding": name, "seed": seed}
        recipe |= {"coverage": report["coverage"], "explored": report}
        return cls(model, vectors, recipe, weights)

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
        """Learn from the transitions gathered so far, to which training and exploring add."""
        learner, seed = policy_class(policy), whole_number(seed, "seed")
        embedding, name = checked_embedding(embedding)
        weights = learner.learn(experience, seed, progress)
        recipe: dict[str, Any] = {"policy": learner.name, "embedding": name, "seed": seed}
        if weights:
            recipe["policy_coverage"] = experience.coverage()
        if explore:
            experience.explore(progress)
        recipe["coverage"] = experience.coverage()
        model = experience.known()
        # A file never names code to run, so a user's embedding cannot wait until it is needed.
        vectors = embed(listed(model), embedding, seed, progress) if callable(embedding) else None
        return cls(model, vectors, recipe, weights)

    @classmethod
    def cached(
        cls,
        source: Source,
        policy: str = "planner",
        embedding: Embedding = "graph2vec",
        seed: int = 0,
        progress: Progress = silent,
    ) -> Atlas:
        """Like `learn`, but only once: the user's cache keeps the result. A folder is loaded."""
        if not isinstance(source, WorldModel) and os.path.isfile(Path(source, storage.FILE_NAME)):  # noqa: PTH113
            return cls.load(source)
        if is_code(source) or callable(checked_embedding(embedding)[0]):  # the code may change
            return cls.learn(source, policy, embedding, seed, progress)
        model = load_model(source)
        if (
            model.is_factored and policy == OptimalPolicy.name
        ):  # there is nothing to learn or to keep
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

    @cached_property
    def family(self) -> Family:
        """The listed worlds with their tables: all worlds, or on a map the candidates."""
        return listed(self.model, self.centre)

    @property
    def worlds(self) -> Space:
        """The listed worlds, each a mapping of feature to value."""
        return self.family.worlds

    @property
    def vectors(self) -> Floats:
        """One row for each of `worlds`."""
        return self.learn_vectors()

    def learn_vectors(self, progress: Progress = silent) -> Floats:
        """Return `vectors`, and tell `progress` if they have yet to be made."""
        if self._vectors is None and self._origin is not None:
            self._vectors = carried_vectors(self._origin.family, self._origin.vectors, self.family)
        elif self._vectors is None:
            recipe = self.recipe
            self._vectors = embed(self.family, recipe["embedding"], recipe["seed"], progress)
            for folder in self._copies:
                with contextlib.suppress(XarError):  # they can be made again
                    self.save(folder)
        return self._vectors

    @cached_property
    def planner(self) -> OptimalPolicy:
        """The exact policy of the listed worlds, which judges what is optimal."""
        return optimal_policy(self.family)

    @cached_property
    def policy(self) -> Policy:
        """Gives P(action | world, state) for the listed worlds: the learned one, or `planner`."""
        return self.planner

    @cached_property
    def path_planner(self) -> PathPlanner:
        """Gives ways and their costs in any world."""
        if isinstance(self.model, Family):
            return table_planner(self.planner, self.policy)
        planner: PathPlanner = resolve_name(PATH_PLANNERS[self.model.kind])(self.model)
        return planner

    @cached_property
    def words(self) -> Words:
        """The word vectors of Eq. 7."""
        return Words.learn(self.family, self.vectors)

    @cached_property
    def hash(self) -> str:
        """Names this atlas by its content."""
        return storage.digest(*self._stored)

    @property
    def is_learned(self) -> bool:
        """Whether the robot follows a trained policy rather than the planner."""
        return bool(self._weights)

    def __repr__(self) -> str:
        model, recipe = self.model, f"{self.recipe['policy']}, {self.recipe['embedding']}"
        return f"<Atlas of {model.name}: {self.extent}, {recipe}>"

    @property
    def extent(self) -> str:
        """Say how large it is, as in "300 worlds", without listing a map's candidates."""
        if self.model.is_factored:
            return self.model.extent
        return f"{len(self.worlds)} worlds"

    def vector(self, world: Row) -> Floats:
        """Return a whole world's vector. On a map, it need not be one of the candidates."""
        if world in self.worlds:
            return np.asarray(self.vectors[self.worlds.find(world)])
        return np.asarray(carried_vectors(self.family, self.vectors, self._alone(world))[0])

    def optimal_in(self, world: Row) -> tuple[OptimalPolicy, int]:
        """Return an exact policy that knows a whole world, and that world's number in it."""
        if isinstance(self.model, Family):
            return self.planner, self.worlds.find(world)
        return OptimalPolicy(self._alone(world)), 0

    def graph(self, world: Row) -> nx.Graph[tuple[object, ...]]:
        """Return a world's undirected graph of states."""
        return world_graph(self.model, self.model.whole_world(world))

    def plan(self, world: Row | None = None, start: Row | None = None) -> list[Step]:
        """Return the policy's steps to the goal, by default in the model's own world."""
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

        Where a learned policy would loop or stall, it is the planner's.
        """
        if self.is_learned:
            self._check_trained_on(world in self.worlds)
            if self.policy.arrives(number := self.worlds.find(world), start):
                return self.path_planner.measure(world, start, self.policy.route(number, start))
        return self.path_planner.plan(world, start)

    def with_embedding(self, embedding: Embedding, progress: Progress = silent) -> Atlas:
        """Return the same graphs and policy with the vectors of another embedding."""
        embedding, name = checked_embedding(embedding)
        if embedding == self.recipe["embedding"]:
            return self
        vectors = embed(listed(self.model), embedding, self.recipe["seed"], progress)
        return Atlas(self.model, vectors, self.recipe | {"embedding": name}, self._weights)

    def toward(self, goal: Goal | None) -> Atlas:
        """Return the same worlds and vectors with another goal; None keeps the goal."""
        if goal is None or goal == self.model.goal:
            return self
        if goal not in self._by_goal:
            atlas = self._related(self.model.with_goal(goal), self.centre)
            atlas._by_goal = self._by_goal  # shared, since old answers keep their old goals
            self._by_goal |= {self.model.goal: self, goal: atlas}
            while len(self._by_goal) > _GOALS_KEPT:
                del self._by_goal[next(iter(self._by_goal))]
        return self._by_goal[goal]

    def around(self, robot: Row) -> Atlas:
        """Return an atlas whose listed worlds are the candidates for a robot in this world."""
        if not self.model.is_factored or robot == self.centre:
            return self
        atlas = self._related(self.model, dict(robot))
        atlas.path_planner = self.path_planner
        return atlas

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the atlas into a folder. An earlier one there stays whole until this one is."""
        write_atomically(Path(folder, storage.FILE_NAME), self.to_bytes())

    def keep_in(self, folder: Path) -> None:
        """Save the atlas in a folder named after its hash, and again if its vectors are made."""
        newer = self._vectors is not self._given_vectors and folder not in self._copies
        if newer or not (folder / storage.FILE_NAME).exists():
            self.save(folder)
        self._copies.add(folder)

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Atlas:
        """Read the atlas that `save` wrote."""
        path = Path(folder, storage.FILE_NAME)
        if not os.path.exists(path):  # noqa: PTH110
            raise XarError(f"there is no atlas in {folder}; make one with `xar learn`")
        return cls.from_bytes(read_bytes(path, storage.SIZE_LIMIT), str(path))

    def to_bytes(self) -> bytes:
        """Return the content of the atlas file."""
        header, arrays = self._stored
        if self._given_vectors is None and self._vectors is not None and not self.model.is_factored:
            arrays = arrays | {storage.LATER_VECTORS: self._vectors}
        return storage.pack(header, arrays, self.hash)

    @classmethod
    def from_bytes(cls, data: bytes, origin: str = "the data") -> Atlas:
        """Read the content of an atlas file."""
        try:
            header, arrays, content_hash = storage.unpack(data)
            model = restore_model(header["kind"], header["family"], _part(arrays, "family/"))
            model = model.with_experience(arrays.get("experience"))
            atlas = cls(model, arrays.get("vectors"), header["recipe"], _part(arrays, "policy/"))
        except XarError as error:
            raise XarError(f"{origin} is not a usable atlas: {error}") from error
        except Exception as error:  # zipfile, zlib, NumPy and json each fail in their own ways
            raise XarError(f"{origin} is damaged, or not an atlas: {quoted(error)}") from error
        atlas._vectors = arrays.pop(storage.LATER_VECTORS, atlas._vectors)
        atlas.hash, atlas._stored = content_hash, (header, arrays)
        return atlas

    @cached_property
    def _stored(self) -> tuple[dict[str, Any], Arrays]:
        """The header and the arrays of the file. Vectors that are made on demand are left out."""
        model = self.model
        kind, spec, model_arrays = store_model(model)
        arrays: Arrays = {} if self._given_vectors is None else {"vectors": self._given_vectors}
        if isinstance(model, Family) and model.experience is not None:
            arrays["experience"] = model.experience
        arrays |= {f"family/{name}": array for name, array in model_arrays.items()}
        arrays |= {f"policy/{name}": array for name, array in self._weights.items()}
        return {"kind": kind, "family": spec, "recipe": self.recipe}, arrays

    def _alone(self, world: Row) -> Family:
        return Candidates(self.model, self.model.features.encode(world)[None])

    def _related(self, model: WorldModel, centre: dict[str, Value]) -> Atlas:
        self._check_trained_on(known=False)
        atlas = Atlas(model, None, self.recipe, {})
        atlas._origin, atlas.centre = self._origin or self, centre
        return atlas

    def _check_trained_on(self, known: bool) -> None:
        if self.is_learned and not known:
            raise XarError(
                f"the {self.recipe['policy']} policy knows only the goal and the worlds that it "
                "was trained on; use the planner to change them"
            )


def _part(arrays: Arrays, prefix: str) -> Arrays:
    return {n.removeprefix(prefix): array for n, array in arrays.items() if n.startswith(prefix)}
