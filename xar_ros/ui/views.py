"""From facts to the JSON data that the page draws."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from xar_ros.ui.facts import Facts, SharedPlan, Talk
from xar_ros.worlds import Family

View = dict[str, Any]

_LISTED = 5
_FAINTEST = 0.005


def plan_view(plan: SharedPlan) -> View:
    """Show a plan's steps. Its world stays out, and so does its id, which is a hash of that."""
    return {"kind": plan.kind, "goal": plan.goal, "states": plan.states, "actions": plan.actions}


def answers_view(talk: Talk) -> View:
    """Show what the person has said."""
    remarks = [asdict(remark) for remark in talk.remarks]
    return {"answers": talk.answers, "remarks": remarks}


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
    shown = talk.asking or talk.plan
    explanation = talk.explanation if talk.answers else None
    return view | {
        "phase": phase(facts, talk),
        "plan": plan_view(shown),
        "world": shown.world,
        "robot": {
            "world": talk.plan.world,
            "state": facts.state or None,
            "plan": plan_view(talk.plan),
        },
        "mishap": facts.mishap,
        "turn_taken": facts.turn and dict(zip(("action", "said"), facts.turn, strict=True)),
        "finished": talk.finished,
        "updates": talk.updates,
        "method": talk.method,
        "explanation": explanation
        and {
            "text": explanation.text,
            "kind": explanation.kind,
            "differences": explanation.differences,
        },
        "mind": _mind(facts.atlas.family, talk) if talk.answers else None,
        **answers_view(talk),
    }


def phase(facts: Facts, talk: Talk) -> str:
    """Name where the dialogue stands."""
    if talk.objecting:
        return "check" if talk.asking else "explained"
    if facts.atlas and facts.atlas.family.worlds_are_goals and facts.state:
        family = facts.atlas.family
        goals = np.array([family.worlds.find(w) for w in (talk.plan.world, talk.believed)])
        return "built" if family.is_goal(goals, family.states.find(facts.state)).any() else "turns"
    if facts.driving:
        return "driving"
    if facts.state == talk.plan.states[-1]:
        return "arrived"
    return "plan" if facts.state == talk.plan.states[0] else "stopped"


def _mind(family: Family, talk: Talk) -> View:
    """Show what the robot thinks the person believes."""
    possible = [
        (world, score)
        for world, score in talk.ranking
        if math.isfinite(score) and not (talk.probabilities and score == 0)
    ]
    return {
        "believed": talk.believed,
        "probabilities": talk.probabilities,
        "ranking": [{"world": world, "score": score} for world, score in possible[:_LISTED]],
        "heat": _heat(family, talk),
    }


def _heat(family: Family, talk: Talk) -> list[View]:
    """Return, for each thing and each way it can be, the probability that the person thinks so."""
    scores, worlds = np.asarray(talk.scores), family.worlds
    if not talk.probabilities or len(scores) != len(worlds) or scores.sum() < 1 - _FAINTEST:
        return []
    heat = []
    for group, names in family.groups.items():
        sizes = [len(worlds.values[name]) for name in names]
        codes = [worlds.codes[:, worlds.names.index(name)] for name in names]
        totals = np.bincount(np.ravel_multi_index(codes, sizes), scores)
        for way in np.flatnonzero(totals >= _FAINTEST):
            where = zip(names, np.unravel_index(way, sizes), strict=True)
            values = {name: worlds.values[name][code] for name, code in where}
            heat.append({"group": group, "values": values, "chance": round(totals[way], 3)})
    return heat
