"""From a dialogue in this process to the facts that the page is drawn from."""

from xar_ros.atlas import Atlas
from xar_ros.dialogue import Plan
from xar_ros.dialogue.export import standing_answers
from xar_ros.dialogue.log import Event
from xar_ros.study.rounds import Round
from xar_ros.ui.facts import Facts, Remark, SharedPlan, Talk

_LISTED = 10


def shared_plan(plan: Plan) -> SharedPlan:
    """Write out a plan's states and actions."""
    model, route = plan.model, plan.route
    visited = route.visited(model.world(plan.world), model.state_number(plan.start))
    return SharedPlan(
        id=plan.id,
        kind=plan.kind,
        world=plan.world,
        goal=model.goal,
        states=[model.states[state] for state in visited.tolist()],
        actions=[model.actions[action] for action in route.actions.tolist()],
        no_route=not plan.way.exists,
        length=plan.length,
    )


def remark(answer: Event) -> Remark:
    """Return what a logged answer says."""
    believed = {answer["feature"]: answer["value"]} if "feature" in answer else {}
    kind = answer["event"].removeprefix("query_")
    state, action = answer.get("state") or {}, answer.get("action", "")
    return Remark(kind, state, action, answer.get("place"), believed)


def facts_of(now: Round, atlas: Atlas) -> Facts:
    """Return all about a round, the estimate included, as the nodes would report it."""
    dialogue, awaited = now.conversation.dialogue, now.awaited
    assert dialogue.robot_plan is not None
    ranking, belief = dialogue.estimate(), dialogue.belief
    talk = Talk(
        id=str(now.attempt.id),
        method=now.condition.method,
        plan=shared_plan(dialogue.robot_plan),
        check=shared_plan(awaited) if awaited and awaited.kind == "check" else None,
        answered=awaited is None,
        objecting=bool(dialogue.answers),
        finished=bool(now.attempt.outcome),
        fit=belief.fit(),
        updates=dialogue.updates,
        answers=dialogue.answer_count,
        remarks=[remark(answer) for answer, _ in standing_answers(now.conversation.events)],
        believed=belief.believed(),
        ranking=[(each.world, each.score) for each in ranking[:_LISTED]],
        scores=ranking.scores.tolist(),
        probabilities=dialogue.probabilistic,
        chances={(f, v): p for f, values in belief.chances().items() for v, p in values.items()},
        explanation=now.explanation() or dialogue.preview("contrast"),
    )
    return Facts(atlas, talk, dialogue.start)
