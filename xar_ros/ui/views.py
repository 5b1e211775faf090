"""From facts to the JSON data that the page draws."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from xar_ros.aliases import Row
from xar_ros.explanation import Explanation
from xar_ros.ui.drawings import drawing_of
from xar_ros.ui.facts import Facts, SharedPlan, Talk, model_of
from xar_ros.ui.mentions import named_in
from xar_ros.ui.transcript import Transcript
from xar_ros.worlds import WorldModel

View = dict[str, Any]

_LISTED = 5
_FAINTEST = 0.005
_FOR_OPERATORS = ("missing", "method")
_UNWELL = "Part of me is not working just now. If this lasts, please tell whoever looks after me."
_MISHAP = "something kept me from going on"
_NO_WORDS = "I cannot put it into words just now."


def plan_view(plan: SharedPlan) -> View:
    """Show a plan's steps. Its world stays out, and so does its id, which is a hash of that."""
    return {"kind": plan.kind, "goal": plan.goal, "states": plan.states, "actions": plan.actions}


def full_view(facts: Facts) -> View:
    """Show everything."""
    view: View = {
        "phase": "waiting",
        "learning": facts.learning,
        "missing": facts.missing,
        "problems": facts.problems,
        "driving": facts.driving,
    }
    talk = facts.talk
    if talk is None or facts.atlas is None:
        return view
    shown, wording = talk.asking or talk.plan, facts.atlas.model.wording
    explanation = talk.explanation if talk.answers or talk.plan.no_route else None
    return view | {
        "phase": phase(facts, talk),
        "plan": plan_view(shown),
        "world": shown.world,
        "robot": {
            "world": talk.plan.world,
            "state": facts.state or None,
            "plan": plan_view(talk.plan) if talk.asking else None,  # else it is the one shown
            "no_route": talk.plan.no_route,
        },
        "mishap": facts.mishap,
        "turn_taken": facts.turn and dict(zip(("action", "said"), facts.turn, strict=True)),
        "finished": talk.finished,
        "updates": talk.updates,
        "method": talk.method,
        "follow_up": talk.follow_up,
        "length": wording.extent(shown.cost, shown.length) if shown.actions else "",
        "explanation": explanation and _explanation(explanation, facts.atlas.model),
        "mind": _mind(facts.atlas.model, talk) if talk.answers else None,
        "answers": talk.answers,
        "remarks": [asdict(remark) for remark in talk.remarks],
    }


def conversation_view(model: WorldModel, talk: Talk, transcript: Transcript) -> View:
    """Show all that has been said.

    The `explanation` is the answer for the map to mark. It is `answered` if the conversation ends
    with it already.
    """
    entries = [
        {
            "id": entry.id,
            "words": entry.words,
            "remark": entry.remark and asdict(entry.remark),
            "said": entry.said and _text(entry.said),
        }
        for entry in transcript.entries
    ]
    current = transcript.current(talk)
    is_news = not talk.answers and talk.explanation and talk.explanation.told  # from a memory
    standing = talk.explanation if talk.objecting or talk.plan.no_route or is_news else None
    said = current or standing
    shown = {"answered": current is not None, "explanation": said and _explanation(said, model)}
    return shown | {"conversation": entries}


def for_visitor(view: View) -> View:
    """Put plain words in the place of all that is written for the operator."""
    starting = view["phase"] == "waiting"
    unwell = view["problems"] or (view["missing"] and not starting)
    return {name: value for name, value in view.items() if name not in _FOR_OPERATORS} | {
        "problems": [_UNWELL] if unwell else [],
        "learning": view["learning"] and ("", view["learning"][1]),
        "mishap": view.get("mishap") and _MISHAP,
    }


def phase(facts: Facts, talk: Talk) -> str:
    """Name where the dialogue stands."""
    if talk.asking:
        return "check"
    if talk.plan.no_route:
        return "no_route"
    if talk.objecting:
        return "explained"
    drawing, worlds = drawing_of(model_of(facts)), (talk.plan.world, talk.believed)
    if facts.state and (game := drawing.game_phase(facts.state, worlds)):
        return game
    if facts.driving:
        return "driving"
    if facts.state == talk.plan.states[-1]:
        return "arrived"
    return "plan" if facts.state == talk.plan.states[0] else "stopped"


def _text(said: Explanation) -> str:
    """The text of a failure is an error message, which the explainer reports as its problem."""
    return _NO_WORDS if said.kind == "failed" else said.text


def _explanation(said: Explanation, model: WorldModel) -> View:
    return {
        "text": _text(said),
        "kind": said.kind,
        "differences": said.differences,
        "subject": said.subject,
        "blockers": said.blockers,
        "named": named_in(said, model),
        "way": _states(model, said.way),
        "choices": said.choices,
        "offered_world": said.offered_world,
        "offered_goal": said.offered_goal,
    }


@lru_cache(2)
def _states(model: WorldModel, numbers: tuple[int, ...]) -> list[Row]:
    return [model.states[number] for number in numbers]


def _mind(model: WorldModel, talk: Talk) -> View:
    """Show what the robot thinks the person believes."""
    possible = [
        (world, score)
        for world, score in talk.ranking
        if math.isfinite(score) and not (talk.probabilities and score == 0)
    ]
    return {
        "believed": talk.believed,
        "probabilities": talk.probabilities,
        "ranking": [
            {"unlike": dict(world.items() - talk.plan.world.items()), "score": score}
            for world, score in possible[:_LISTED]
        ],
        "heat": _heat(model, talk),
    }


def _heat(model: WorldModel, talk: Talk) -> list[View]:
    """Return, for each thing and each way it can be, the probability that the person thinks so."""
    return [
        {"group": group, "values": values, "chance": round(chance, 3)}
        for group, names in model.groups.items()
        for values, chance in _ways(model, names, talk)
        if chance >= _FAINTEST
    ]


def _ways(model: WorldModel, names: tuple[str, ...], talk: Talk) -> Iterator[tuple[Row, float]]:
    """Yield the values that some features can have together, each with its probability.

    That of several features, such as a key's column and row, takes the scores of whole worlds.
    One feature's true value is left out.
    """
    if len(names) == 1:
        for value in model.features.values[names[0]]:
            if value != talk.plan.world[names[0]]:
                yield {names[0]: value}, talk.chances.get((names[0], value), 0.0)
    elif talk.probabilities:
        yield from drawing_of(model).joint_chances(names, talk.scores)
