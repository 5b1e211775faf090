"""What an atlas learns, how it does so from experience, and how that is stored."""

from __future__ import annotations

from typing import Any, NamedTuple

from xar_ros.aliases import Arrays, Floats, Progress
from xar_ros.atlas.embedding import Embedding, checked_embedding, embed
from xar_ros.atlas.storage import Content
from xar_ros.checks import whole_number
from xar_ros.policies import policy_class
from xar_ros.worlds import WorldModel, restore_model
from xar_ros.worlds.candidates import listed
from xar_ros.worlds.experience import Experience
from xar_ros.worlds.sources import store_model


class Learned(NamedTuple):
    """The parts of an atlas that do not follow from the others.

    Attributes:
        model: The worlds as the robot knows them.
        recipe: See `Atlas`.
        weights: Those of the trained policy; empty for the planner.
        vectors: The worlds' vectors, or None if they are made when they are needed.
    """

    model: WorldModel
    vectors: Floats | None
    recipe: dict[str, Any]
    weights: Arrays

    def stored(self) -> Content:
        """Return the header and the arrays of the atlas file."""
        kind, spec, model_arrays = store_model(self.model)
        optional = {"vectors": self.vectors, "experience": self.model.experience}
        arrays: Arrays = {name: array for name, array in optional.items() if array is not None}
        arrays |= {f"family/{name}": array for name, array in model_arrays.items()}
        arrays |= {f"policy/{name}": array for name, array in self.weights.items()}
        return {"kind": kind, "family": spec, "recipe": self.recipe}, arrays

    @classmethod
    def restore(cls, header: dict[str, Any], arrays: Arrays) -> Learned:
        """Rebuild the parts from what `stored` returned."""
        model = restore_model(header["kind"], header["family"], _under("family/", arrays))
        model = model.with_experience(arrays.get("experience"))
        return cls(model, arrays.get("vectors"), header["recipe"], _under("policy/", arrays))


def learned(
    experience: Experience,
    policy: str,
    embedding: Embedding,
    seed: int,
    progress: Progress,
    *,
    explore: bool,
) -> Learned:
    """Train a policy, and perhaps `explore` the rest. See `Atlas.learn` for the arguments."""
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
    return Learned(model, own_vectors(model, embedding, seed, progress), recipe, weights)


def own_vectors(
    model: WorldModel, embedding: Embedding, seed: int, progress: Progress
) -> Floats | None:
    """Return the vectors of a user's embedding, or None for one of ours.

    A file never names code to run, so a user's embedding cannot wait until it is needed.
    """
    return embed(listed(model), embedding, seed, progress) if callable(embedding) else None


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {n.removeprefix(prefix): array for n, array in arrays.items() if n.startswith(prefix)}
