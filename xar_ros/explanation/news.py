"""Telling a returning person, before they ask, what has changed and bears on the plan."""

from collections.abc import Collection
from dataclasses import replace

from xar_ros.errors import XarError
from xar_ros.estimation.belief import NOTICED, Belief
from xar_ros.explanation.explanation import Explanation
from xar_ros.worlds.wording import capitalised

_MOST_TOLD = 3
"""How many changes one answer names."""


def with_news(fact: Explanation, belief: Belief, known: Collection[str]) -> Explanation:
    """Add to a fact the changes since the person was last here, unless they are `known`."""
    setting, heard = belief.setting, {*known, *fact.told}
    changed = [n for n, each in setting.expected.items() if each.has_changed and n not in heard]
    if not changed or not (news := _mattering(changed, belief, heard)[:_MOST_TOLD]):
        return fact
    wording, world = setting.atlas.model.wording, setting.robot_world
    before = {name: setting.expected[name].value for name in news}
    sentences = [
        f"{capitalised(wording.thing(name))} used to be {wording.condition(name, value)}, and now "
        f"it is {wording.truth(name, world[name])}."
        for name, value in before.items()
    ]
    told = fact.told | {name: world[name] for name in news}
    if fact.question != "status" or fact.kind != "agreed":
        return replace(fact, text=" ".join([fact.text, *sentences]), told=told)
    differences = [(name, value, world[name]) for name, value in before.items()]
    return Explanation(" ".join(sentences), "difference", differences, told=told)


def _mattering(changed: list[str], belief: Belief, heard: Collection[str]) -> list[str]:
    """Return the changes that the belief suspects, or else all if together they spoil the plan."""
    suspected = (name for suspect in belief.suspects(heard) for name, _, _ in suspect.differences)
    if mattering := [name for name in suspected if name in changed]:
        return mattering
    setting, model = belief.setting, belief.setting.atlas.model
    try:
        theirs = model.whole_world(
            {n: setting.expected[n].value for n in changed}, setting.robot_world
        )
    except XarError:  # no world mixes those old values with the present ones
        return changed
    if not len(belief.route):
        return []
    worlds, own = model.features.encode(theirs)[None], model.features.encode(setting.robot_world)
    extra = setting.atlas.path_planner.route_regrets(worlds, belief.route, own).extra
    return [] if extra.sum() <= NOTICED else changed
