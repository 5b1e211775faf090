"""What `Atlas.from_env` does: explore a researcher's environments, and ask their policy."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from xar_ros.aliases import Floats, Progress
from xar_ros.atlas.embedding import Embedding, checked_embedding
from xar_ros.atlas.learning import Learned, own_vectors
from xar_ros.checks import number, quoted, whole_number
from xar_ros.errors import XarError
from xar_ros.policies import policy_class
from xar_ros.policies.sampled.best_return import BestReturn
from xar_ros.policies.sampled.own_policy import OwnPolicy, answer_as_chances
from xar_ros.worlds import Family
from xar_ros.worlds.environment import survey
from xar_ros.worlds.environment.driver import observed
from xar_ros.worlds.experience import Experience
from xar_ros.worlds.recorded.sampled import Task


def explored(
    make: Callable[[Any], Any],
    worlds: Any,
    policy: Any,
    embedding: Embedding,
    progress: Progress,
    *,
    state: Any,
    discount: float,
    failure: str,
    tries: int,
    budget: int,
    seed: int,
    **options: Any,
) -> Learned:
    """Check the arguments of `Atlas.from_env`, explore, and learn."""
    (embedding, embedding_name), seed = checked_embedding(embedding), whole_number(seed, "seed")
    for name, function in (("state", state), ("goal", options["goal"])):
        if function is not None and not callable(function):
            raise XarError(
                f"`{name}` must be a function (env, observation); got {quoted(function)}"
            )
    ask = _asking(policy)
    found = survey(
        make,
        worlds,
        Task(number(discount, "discount", 0.01, 1), failure=str(failure)),
        state=state or observed,
        ask=partial(_chances, ask) if ask else None,
        tries=whole_number(tries, "tries", 1),
        budget=whole_number(budget, "budget", 1),
        seed=seed,
        progress=progress,
        **options,
    )
    model, learner = found.model, OwnPolicy if ask else policy_class(policy)
    _check_worthwhile(model)
    if ask:
        weights = OwnPolicy.weights(model, found.answers)
    else:
        weights = learner.learn(Experience(model), seed, progress)
    recipe = {"policy": learner.name, "embedding": embedding_name, "seed": seed}
    recipe |= {"coverage": found.report["coverage"], "explored": found.report}
    return Learned(model, own_vectors(model, embedding, seed, progress), recipe, weights)


def _check_worthwhile(model: Family) -> None:
    """Refuse rewards under which the best policy reaches the goal from no world's start."""
    best = BestReturn(model)
    starts = ((number, model.start_in(world)) for number, world in enumerate(model.worlds))
    if not any(best.endorses(*start).any() for start in starts):
        raise XarError(
            f"by the rewards of {model.name}, it is best never to go to the goal; raise "
            "`discount`, give the goal a reward in a wrapper, or check `goal`"
        )


def _asking(policy: Any) -> Callable[[Any, Any], Any] | None:
    """Return a researcher's policy as a function (world, observation); None for one of ours."""
    if isinstance(policy, str):
        policy_class(policy)
        return None
    if hasattr(policy, "predict"):
        return lambda world, observation: _predicted(policy, observation)
    if not callable(policy):
        raise XarError(
            "`policy` must be a name, a function (world, observation) or a model with `predict`; "
            f"got {quoted(policy)}"
        )
    return policy  # type: ignore[no-any-return]


def _chances(ask: Callable[[Any, Any], Any], world: Any, seen: Any, actions: Any) -> Floats:
    return answer_as_chances(ask(world, seen), actions)


def _predicted(model: Any, observation: Any) -> Any:
    """Ask as stable-baselines3 is asked, which also returns a recurrent state."""
    answer = model.predict(observation, deterministic=True)
    return answer[0] if isinstance(answer, tuple) else answer


def summary(report: dict[str, Any]) -> str:
    """Put the report of exploring into words."""
    text = (
        f"{report['steps']:,} steps tried {report['coverage']:.1%} of the actions in the states "
        f"that they met, each {report['fewest_tries']:,} or more times; "
        f"{report['random']:,} had several outcomes"
    )
    spent = report["out_of_budget"]
    return text + (f"; the budget ran out in {spent:,} of the worlds" if spent else "")
