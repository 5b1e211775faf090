"""From a dialogue in this process to the status that the page is drawn from."""

import threading
from collections.abc import Hashable

from cachetools import LRUCache, cached

from xar_ros.aliases import Row
from xar_ros.dialogue import Plan
from xar_ros.study.rounds import Round
from xar_ros.ui.status import WORLDS_SHOWN, DialogueStatus, Guess, SharedPlan

_PLANS_KEPT = 256


def shared_plan(plan: Plan) -> SharedPlan:
    """Return a plan with its states and actions written out."""
    model, (states, actions) = plan.model, _steps(plan)
    return SharedPlan(
        id=plan.id,
        kind=plan.kind,
        world=plan.world,
        goal=model.goal,
        states=states,
        actions=actions,
        no_route=not plan.way.exists,
        length=plan.length,
        cost=plan.cost,
    )


def _content(plan: Plan) -> Hashable:
    steps = plan.route.states.tobytes(), plan.route.actions.tobytes()
    return plan.model, *plan.world.values(), *plan.start.values(), *steps


@cached(LRUCache(_PLANS_KEPT), key=_content, lock=threading.Lock())
def _steps(plan: Plan) -> tuple[list[Row], list[str]]:
    """Return a plan's states and actions. Most participants are shown the same few plans."""
    model, route = plan.model, plan.route
    visited = route.visited(model.world(plan.world), model.state_number(plan.start))
    states = [model.states[state] for state in visited.tolist()]
    return states, [model.actions[action] for action in route.actions.tolist()]


def dialogue_status(now: Round) -> DialogueStatus:
    """Return a round's dialogue as the nodes would report it, but without its evidence."""
    dialogue, awaited = now.conversation.dialogue, now.awaited
    assert dialogue.robot_plan is not None
    ranking, belief = dialogue.estimate(), dialogue.belief

    def unlike(world: Row) -> Row:
        return {name: value for name, value in world.items() if value != dialogue.robot[name]}

    guess = Guess(
        believed=unlike(belief.believed()),
        ranking=[(unlike(each.world), each.score) for each in ranking[:WORLDS_SHOWN]],
        probabilities=dialogue.probabilistic,
        scores=ranking.scores.tolist(),
        chances={(f, v): p for f, values in belief.chances().items() for v, p in values.items()},
    )
    return DialogueStatus(
        id=str(now.attempt.id),
        model=dialogue.atlas.model,
        method=now.condition.method,
        plan=shared_plan(dialogue.robot_plan),
        check=shared_plan(awaited) if awaited and awaited.kind == "check" else None,
        answered=awaited is None,
        objecting=bool(dialogue.answers),
        finished=bool(now.attempt.outcome),
        fit=belief.fit(),
        answers=dialogue.answer_count,
        evidence=[],
        guess=guess,
        explanation=now.explanation() or dialogue.preview("contrast"),
    )
