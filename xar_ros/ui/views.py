"""From the robot's status to the JSON data that the page draws."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from xar_ros.aliases import Row
from xar_ros.dialogue.evidence import FIELDS
from xar_ros.explanation import Explanation
from xar_ros.ui.drawings import drawing_of
from xar_ros.ui.mentions import named_in
from xar_ros.ui.status import DialogueStatus, RobotStatus, SharedPlan
from xar_ros.ui.transcript import Transcript
from xar_ros.worlds import WorldModel

View = dict[str, Any]
"""JSON data. It must not be changed once it is sent, since the next one is compared with it."""

_FAINTEST_CHANCE = 0.005
"""The page shows no belief that is less likely than this."""
_WORDED = ("state", "action", "place", "feature", "value")
"""The fields of evidence that the page puts into words."""
_FOR_OPERATORS = ("missing", "method")
_UNWELL = "Part of me is not working just now. If this lasts, please tell whoever looks after me."
_MISHAP = "something kept me from going on"
_NO_WORDS = "I cannot put it into words just now."


def plan_view(plan: SharedPlan) -> View:
    """Return a plan's steps. Its world stays out, and so does its id, which is a hash of that."""
    return {"kind": plan.kind, "goal": plan.goal, "states": plan.states, "actions": plan.actions}


def evidence_view(kind: str, fields: Mapping[str, Any]) -> View:
    """Return what the page says of one answer, given its kind and its `Evidence` fields."""
    return {"kind": kind} | {name: fields.get(name) for name in FIELDS[kind] if name in _WORDED}


def status_view(status: RobotStatus) -> View:
    """Return all that the operator sees but the conversation: the plan, the robot and its guess."""
    view: View = {
        "phase": "waiting",
        "learning": status.learning,
        "missing": status.missing,
        "problems": status.problems,
        "driving": status.driving,
    }
    if (dialogue := status.dialogue) is None:
        return view
    plan, shown = dialogue.plan, dialogue.shown
    return view | {
        "phase": phase(status, dialogue),
        "plan": plan_view(shown),
        "world": shown.world,
        "robot": {
            "state": status.state or None,
            "no_route": plan.no_route,
            **({"plan": plan_view(plan), "world": plan.world} if plan is not shown else {}),
        },
        "mishap": status.mishap,
        "turn_taken": status.turn and dict(zip(("action", "said"), status.turn, strict=True)),
        "finished": dialogue.finished,
        "method": dialogue.method,
        "follow_up": dialogue.follow_up,
        "length": dialogue.model.wording.extent(shown.cost, shown.length) if shown.actions else "",
        "guess": _guess_view(dialogue) if dialogue.answers else None,
        "answers": dialogue.answers,
    }


def conversation_view(dialogue: DialogueStatus, transcript: Transcript) -> View:
    """Return all that has been said.

    Returns:
        The `conversation`; the `explanation` whose things the map marks; and `answered`, which
        says whether the conversation ends with that explanation already.
    """
    entries = [
        {
            "id": entry.id,
            "words": entry.words,
            "evidence": entry.evidence and evidence_view(entry.evidence.kind, vars(entry.evidence)),
            "said": entry.said and _text(entry.said),
        }
        for entry in transcript.entries
    ]
    current, latest = transcript.current(dialogue), dialogue.explanation
    is_news = not dialogue.answers and latest and latest.told  # to someone whom the robot remembers
    said = current or (latest if dialogue.objecting or dialogue.plan.no_route or is_news else None)
    return {
        "conversation": entries,
        "explanation": said and explanation_view(said, dialogue.model),
        "answered": current is not None,
    }


def explanation_view(said: Explanation, model: WorldModel) -> View:
    """Return an answer of the robot's, with all that the map marks for it."""
    return {
        "text": _text(said),
        "differences": said.differences,
        "subject": said.subject,
        "blockers": said.blockers,
        "named": named_in(said, model),
        "way": _states(model, said.way),
        "choices": said.choices,
        "offered_world": said.offered_world,
        "offered_goal": said.offered_goal,
    }


def for_visitor(view: View) -> View:
    """Return a view with plain words in the place of all that is written for the operator."""
    starting = view["phase"] == "waiting"
    unwell = view["problems"] or (view["missing"] and not starting)
    return {name: value for name, value in view.items() if name not in _FOR_OPERATORS} | {
        "problems": [_UNWELL] if unwell else [],
        "learning": view["learning"] and ("", view["learning"][1]),
        "mishap": view.get("mishap") and _MISHAP,
    }


def phase(status: RobotStatus, dialogue: DialogueStatus) -> str:
    """Name where a dialogue stands.

    Returns:
        "check" while a check plan awaits an answer; "no_route"; "explained" during an objection;
        "turns" or "built" in a game; else "plan" at the start, "driving", "stopped" or "arrived".
    """
    plan, state = dialogue.plan, status.state
    if dialogue.asking:
        return "check"
    if plan.no_route:
        return "no_route"
    if dialogue.objecting:
        return "explained"
    worlds = ({**plan.world, **changes} for changes in ({}, dialogue.guess.believed))
    if state and (game := drawing_of(dialogue.model).game_phase(state, worlds)):
        return game
    if status.driving:
        return "driving"
    if state == plan.states[-1]:
        return "arrived"
    return "plan" if state == plan.states[0] else "stopped"


def _text(said: Explanation) -> str:
    """Return an answer's text, unless it is an error message, which is for the operator."""
    return _NO_WORDS if said.kind == "failed" else said.text


@lru_cache(1)
def _states(model: WorldModel, numbers: tuple[int, ...]) -> list[Row]:
    return [model.states[number] for number in numbers]


@lru_cache(1)  # each step of a drive makes a view, but leaves the dialogue as it is
def _guess_view(dialogue: DialogueStatus) -> View:
    guess = dialogue.guess
    return {
        "believed": guess.believed,
        "probabilities": guess.probabilities,
        "ranking": [
            {"unlike": unlike, "score": score}
            for unlike, score in guess.ranking
            if math.isfinite(score) and not (guess.probabilities and score == 0)
        ],
        "heat": [
            {"group": group, "values": values, "chance": round(chance, 3)}
            for group, values, chance in _chances(dialogue)
            if chance >= _FAINTEST_CHANCE
        ],
    }


def _chances(dialogue: DialogueStatus) -> Iterator[tuple[str, Row, float]]:
    """Yield each thing, each way that it can be, and the probability that the person thinks so.

    For a thing with one feature, the true value is left out.
    """
    model, guess, world = dialogue.model, dialogue.guess, dialogue.plan.world
    doubted: dict[str, list[tuple[Row, float]]] = {}
    for (feature, value), chance in guess.chances.items():
        if value != world[feature]:
            doubted.setdefault(feature, []).append(({feature: value}, chance))
    for group, features in model.groups.items():
        if len(features) == 1:
            yield from ((group, *each) for each in doubted.get(features[0], ()))
        elif guess.probabilities:
            joint = drawing_of(model).joint_chances(features, guess.scores)
            yield from ((group, *each) for each in joint)
