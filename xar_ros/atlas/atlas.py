"""The atlas: what the robot has learned of one family."""

from __future__ import annotations

import contextlib
import copy
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xar_ros.aliases import Arrays, Floats, Goal, Progress, Row, Step, silent
from xar_ros.atlas import storage
from xar_ros.atlas.cache import cache_folder
from xar_ros.atlas.embedding import EMBEDDINGS, carried_vectors, embed
from xar_ros.atlas.graphs import world_graph
from xar_ros.atlas.words import Words
from xar_ros.checks import known_name, quoted, whole_number
from xar_ros.errors import XarError
from xar_ros.io.files import read_bytes, write_atomically
from xar_ros.policies import OptimalPolicy, Route, policy_class
from xar_ros.worlds import Family, Space, load_family, restore_family
from xar_ros.worlds.experience import Experience
from xar_ros.worlds.placement import placement, start_in
from xar_ros.worlds.sources import Source

if TYPE_CHECKING:
    import networkx as nx

_GOALS_KEPT = 8


class Atlas:
    """The graphs, vectors, policy and word vectors of a family's worlds.

    Make one with `learn`, `cached` or `load`. It never changes, so dialogues can share it.

    Attributes:
        family: the worlds as the robot knows them.
        vectors: one row per world.
        policy: gives the plans, and P(action | world, state).
        planner: the exact policy, which judges what is optimal.
        recipe: the `policy`, `embedding` and `seed` it was learned with; the share of transitions
            that are known (`coverage`) and that the policy tried as it learned (`policy_coverage`).
    """

    def __init__(
        self, family: Family, vectors: Floats, recipe: dict[str, Any], weights: Arrays
    ) -> None:
        self.family = family
        self.vectors = vectors
        self.recipe = recipe
        self._weights = weights
        self.policy = policy_class(recipe["policy"]).restore(family, weights)
        self.planner = (
            self.policy if isinstance(self.policy, OptimalPolicy) else OptimalPolicy(family)
        )
        self._by_goal: dict[Goal | None, Atlas] = {}

    @classmethod
    def learn(
        cls,
        source: Source,
        policy: str = "planner",
        embedding: str = "graph2vec",
        seed: int = 0,
        progress: Progress = silent,
    ) -> Atlas:
        """Train the policy, explore what it left untried, and embed the worlds' graphs."""
        experience = Experience(load_family(source))
        return cls.from_experience(experience, policy, embedding, seed, progress, explore=True)

    @classmethod
    def from_experience(
        cls,
        experience: Experience,
        policy: str = "planner",
        embedding: str = "graph2vec",
        seed: int = 0,
        progress: Progress = silent,
        *,
        explore: bool = False,
    ) -> Atlas:
        """Learn from the transitions gathered so far, to which training and exploring add."""
        learner, seed = policy_class(policy), whole_number(seed, "seed")
        embedding = known_name(embedding, EMBEDDINGS, "embedding")
        weights = learner.learn(experience, seed, progress)
        recipe: dict[str, Any] = {"policy": learner.name, "embedding": embedding, "seed": seed}
        if weights:
            recipe["policy_coverage"] = experience.coverage()
        if explore:
            experience.explore(progress)
        recipe["coverage"] = experience.coverage()
        family = experience.known()
        return cls(family, embed(family, embedding, seed, progress), recipe, weights)

    @classmethod
    def cached(
        cls,
        source: Source,
        policy: str = "planner",
        embedding: str = "graph2vec",
        seed: int = 0,
        progress: Progress = silent,
    ) -> Atlas:
        """Like `learn`, but only once: the user's cache keeps the result. A folder is loaded."""
        if not isinstance(source, Family) and os.path.isfile(Path(source, storage.FILE_NAME)):  # noqa: PTH113
            return cls.load(source)
        family = load_family(source)
        folder = cache_folder(family, policy, embedding, whole_number(seed, "seed"))
        with contextlib.suppress(XarError):
            return cls.load(folder)
        atlas = cls.learn(family, policy, embedding, seed, progress)
        with contextlib.suppress(XarError):  # a cache that cannot be written only costs time
            atlas.save(folder)
        return atlas

    @property
    def worlds(self) -> Space:
        """The worlds, each a mapping of feature to value."""
        return self.family.worlds

    @cached_property
    def words(self) -> Words:
        """The word vectors of Eq. 7."""
        return Words.learn(self.family, self.vectors)

    @cached_property
    def hash(self) -> str:
        """Names this atlas by its content."""
        return storage.digest(*self._stored())

    def __repr__(self) -> str:
        recipe = f"{self.recipe['policy']}, {self.recipe['embedding']}"
        return f"<Atlas of {self.family.name}: {len(self.worlds)} worlds, {recipe}>"

    def graph(self, world: Row) -> nx.Graph[tuple[object, ...]]:
        """Return a world's undirected graph of states."""
        return world_graph(*placement(self.family, world))

    def plan(self, world: Row | None = None, start: Row | None = None) -> list[Step]:
        """Return the policy's steps to the goal, by default in the family's own world."""
        world = self.family.whole_world(world or self.worlds[self.family.default_robot])
        atlas = self.including([world])
        number = atlas.worlds.find(world)
        return atlas.route(number, start_in(atlas.family, number, start)).steps(atlas.family)

    def route(self, world: int, start: int) -> Route:
        """Return numbered steps that the robot can drive to the goal.

        Where a learned policy would loop or stall, they are the planner's.
        """
        family = self.family
        for policy in (self.policy, self.planner):
            route = policy.route(world, start)
            end = route.pick(family.successors(world, route.states))[-1] if len(route) else start
            if family.is_goal(world, int(end)):
                return route
        raise XarError(
            f"the goal cannot be reached from {family.wording.row(family.states[start])} "
            f"in the world ({family.wording.row(family.worlds[world])})"
        )

    def with_embedding(self, embedding: str, progress: Progress = silent) -> Atlas:
        """Return the same graphs and policy with the vectors of another embedding."""
        embedding = known_name(embedding, EMBEDDINGS, "embedding")
        if embedding == self.recipe["embedding"]:
            return self
        vectors = embed(self.family, embedding, self.recipe["seed"], progress)
        return Atlas(self.family, vectors, self.recipe | {"embedding": embedding}, self._weights)

    def toward(self, goal: Goal | None) -> Atlas:
        """Return the same worlds and vectors with another goal; None keeps the goal."""
        if goal is None or goal == self.family.goal:
            return self
        if goal not in self._by_goal:
            atlas = self._carried_to(self.family.with_goal(goal))
            atlas._by_goal = self._by_goal  # shared, since old answers keep their old goals
            self._by_goal |= {self.family.goal: self, goal: atlas}
            while len(self._by_goal) > _GOALS_KEPT:
                del self._by_goal[next(iter(self._by_goal))]
        return self._by_goal[goal]

    def around(self, robot: Row) -> Atlas:
        """Return an atlas whose worlds are the candidates for a robot in this world."""
        if not self.family.derived or robot == self.worlds[self.family.default_robot]:
            return self
        return self._carried_to(self.family.with_worlds(self.family.candidates(robot)))

    def including(self, worlds: Sequence[Row]) -> Atlas:
        """Return an atlas that also has these whole worlds. Known worlds keep their numbers."""
        new = {frozenset(world.items()): world for world in worlds if world not in self.worlds}
        if not new:
            return self
        family = self.family.with_worlds([*self.worlds, *new.values()])
        atlas = self._carried_to(family)
        for goal, other in self._by_goal.items():
            if goal is not None and other is not self:
                atlas._by_goal[goal] = other._carried_to(family.with_goal(goal))
        return atlas

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the atlas into a folder. An earlier one there stays whole until this one is."""
        write_atomically(Path(folder, storage.FILE_NAME), self.to_bytes())

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Atlas:
        """Read the atlas that `save` wrote."""
        path = Path(folder, storage.FILE_NAME)
        if not os.path.exists(path):  # noqa: PTH110
            raise XarError(f"there is no atlas in {folder}; make one with `xar learn`")
        return cls.from_bytes(read_bytes(path, storage.SIZE_LIMIT), str(path))

    def to_bytes(self) -> bytes:
        """Return the content of the atlas file."""
        return storage.pack(*self._stored(), self.hash)

    @classmethod
    def from_bytes(cls, data: bytes, origin: str = "the data") -> Atlas:
        """Read the content of an atlas file."""
        try:
            header, arrays, content_hash = storage.unpack(data)
            family = restore_family(header["kind"], header["family"], _part(arrays, "family/"))
            family = family.with_experience(arrays.get("experience"))
            atlas = cls(family, arrays["vectors"], header["recipe"], _part(arrays, "policy/"))
        except XarError as error:
            raise XarError(f"{origin} is not a usable atlas: {error}") from error
        except Exception as error:  # zipfile, zlib, NumPy and json each fail in their own ways
            raise XarError(f"{origin} is damaged, or not an atlas: {quoted(error)}") from error
        atlas.hash = content_hash
        return atlas

    def _stored(self) -> tuple[dict[str, Any], Arrays]:
        spec, family_arrays = self.family.stored()
        arrays: Arrays = {"vectors": self.vectors}
        if self.family.experience is not None:
            arrays["experience"] = self.family.experience
        arrays |= {f"family/{name}": array for name, array in family_arrays.items()}
        arrays |= {f"policy/{name}": array for name, array in self._weights.items()}
        return {"kind": self.family.kind, "family": spec, "recipe": self.recipe}, arrays

    def _carried_to(self, family: Family) -> Atlas:
        atlas = copy.copy(self)
        vars(atlas).pop("hash", None)
        atlas.family, atlas._by_goal = family, {}
        atlas.vectors = carried_vectors(self.family, self.vectors, family)
        atlas.policy = self.policy.carried_to(family)
        atlas.planner = (
            atlas.policy
            if isinstance(atlas.policy, OptimalPolicy)
            else self.planner.carried_to(family)
        )
        return atlas


def _part(arrays: Arrays, prefix: str) -> Arrays:
    return {n.removeprefix(prefix): array for n, array in arrays.items() if n.startswith(prefix)}
