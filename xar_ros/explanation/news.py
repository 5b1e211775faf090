"""Telling a returning person, before they ask, what has changed and bears on the plan."""

from collections.abc import Collection
from dataclasses import replace

from xar_ros.estimation.belief import Belief
from xar_ros.explanation.explanation import Explanation
from xar_ros.worlds.wording import capitalised

_MOST_TOLD = 3
"""How many changes one answer names."""


def with_news(fact: Explanation, belief: Belief, known: Collection[str]) -> Explanation:
    """Add to a fact the changes since the person was last here, unless they are `known`."""
    setting, heard = belief.setting, {*known, *fact.told}
    changed = {name for name, each in setting.expected.items() if each.has_changed} - heard
    if not changed:
        return fact
    mattering = (name for suspect in belief.suspects(heard) for name, _, _ in suspect.differences)
    news = [name for name in mattering if name in changed][:_MOST_TOLD]
    if not news:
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
