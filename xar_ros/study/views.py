"""What a participant's page is sent.

It is built up from what they may see, so that nothing else can leak into it: no method, no name of
a condition or a scenario, no estimate, no world but their own, and nothing of anyone else.
"""

from xar_ros.dialogue.evidence import FIELDS
from xar_ros.dialogue.log import Event
from xar_ros.study.flow import Flow, Standing
from xar_ros.study.moves import open_moves
from xar_ros.study.rounds import Round
from xar_ros.study.status import shared_plan
from xar_ros.study.steps import Step
from xar_ros.ui.views import View, evidence_view, plan_view


def participant_view(flow: Flow, standing: Standing) -> View:
    """Return what a participant sees. Call this inside a transaction."""
    view: View = {
        "role": "participant",
        "phase": standing.phase,
        "turn": standing.turn,
        "moves": list(open_moves(standing)),
        "study": about(flow, standing) | _texts(flow, standing),
    }
    person, now = standing.person, standing.round
    if now:
        view |= _round_view(now)
    elif standing.phase == "route":  # the explanation stays in sight: this is no test of memory
        attempt = flow.records.attempts(person.name, person.trial)[-1]
        view["conversation"] = conversation_of(flow.records.events(attempt))
    about_to_draw = standing.phase == "over" and view["study"]["then"] == "route"
    if standing.phase == "route" or about_to_draw:  # they must not simply copy the plan
        assert flow.atlas is not None
        setup = flow.rounds.setups[flow.rounds.trial(person).scenario]
        start = setup.start if about_to_draw else setup.route_start
        bare = {"kind": "robot", "goal": flow.atlas.model.goal, "states": [start], "actions": []}
        view |= {"world": setup.user_world, "plan": bare}
    return view


def about(flow: Flow, standing: Standing) -> View:
    """Say who is at the page, and how far they are. `position` counts the trials behind them."""
    study, person = flow.study, standing.person
    step, trials = Step(person.stage, person.trial), len(study.scenarios)
    ahead = flow.steps[flow.steps.index(step) + 1 :]
    return {
        "title": study.title,
        "participant": person.name,
        "position": trials if step.stage in ("at_end", "done") else max(step.trial - 1, 0),
        "trials": trials,
        "stage": step.stage,
        "practice": step == Step("trial", 0),
        "practised": bool(study.practice) and step.trial > 0,
        "in_person": flow.in_person,
        "then": ahead[0].stage if ahead else None,
    }


def _texts(flow: Flow, standing: Standing) -> View:
    study, person, phase = flow.study, standing.person, standing.phase
    if phase == "consent":
        return {"consent": study.consent}
    if phase == "done":
        wanted = study.id_parameter or study.completion_code or not flow.in_person
        return {"code": person.code if wanted else "", "url": study.completion_url}
    texts: View = {"instructions": study.instructions}
    if phase in ("quiz", "questions"):
        questions = flow.questions(person.stage).items()
        texts["questions"] = [{"name": name, **question.shown()} for name, question in questions]
    if phase == "quiz":
        texts |= {"failed": person.failed_checks, "tries": study.check_tries}
    return texts


def _round_view(now: Round) -> View:
    dialogue = now.conversation.dialogue
    plan = now.awaited or dialogue.robot_plan
    assert plan is not None
    return {
        "world": now.setup.user_world,
        "plan": plan_view(shared_plan(plan)),
        "answers": dialogue.answer_count,
        "conversation": conversation_of(now.conversation.events),
        "follow_up": now.follow_up,
        "barred": list(now.barred()),
    }


def conversation_of(events: list[Event]) -> list[View]:
    """Return a log's standing answers, each with what the robot then `said` to the participant."""
    entries: list[View] = []
    for event in events[1:]:
        if event["event"] in FIELDS:
            entries.append({"id": len(entries), "evidence": evidence_view(event["event"], event)})
        elif event["event"] == "undo":
            del entries[-1:]
        elif event["event"] == "explain" and entries:
            entries[-1]["said"] = event["text"]
    return entries
