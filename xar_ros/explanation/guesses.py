"""The guess: what the person has wrong, said only when it is likely and correcting it helps."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import entr

from xar_ros.aliases import Difference, Row
from xar_ros.estimation import Tell
from xar_ros.estimation.belief import LIKELY, Belief, Suspect
from xar_ros.explanation.explanation import Explanation
from xar_ros.worlds import WorldModel
from xar_ros.worlds.wording import Contrast

_WORTH_ASKING = 0.3
"""The least probability of one mistake for a follow-up, unless there is `_DOUBT`."""
_DOUBT = 0.35
"""From this probability that the plan still looks wrong to the person, the robot asks anyway,
unless a barrier has answered their question."""
_DOUBT_AFTER_MISTAKE = 0.1
"""The same once a mistake has shown, since another may hide behind it, or once they ask again."""
_RECENT = 4
"""Two questions among this many answers count as asking again."""
_MOST_FOLLOW_UPS = 2
"""For one question of the person's."""
_CHECK_PLAN_EFFORT = 2.0
"""Reading a check plan takes a person as long as this many plain questions."""
_MOST_BESIDES, _CLOSE = 4, 0.15
"""How many other suspects a follow-up corrects, and how likely each must be beside the first."""


def with_guess(
    fact: Explanation, belief: Belief, known: Collection[str], *, follow_ups: bool
) -> Explanation:
    """Add to a fact what the person seems to have wrong, or else a question about it.

    Args:
        fact: the certain part of the answer.
        belief: the estimate of the person's world.
        known: the features that the person has been told of, which are not guessed at again.
        follow_ups: whether the robot may ask.
    """
    setting, said = belief.setting, fact
    suspects = belief.suspects({*known, *fact.told})
    likely = [suspect for suspect in suspects if suspect.is_likely]
    if likely:
        said = _corrected(said, belief, [each for s in likely for each in s.differences])
    elif belief.history.objection and fact.kind in ("agreed", "just_as_good", "worse"):
        said = _harmless(said, belief, {*known, *fact.told})
    convinced = belief.convinced({*known, *said.told})
    unsure = [suspect for suspect in suspects if suspect not in likely]
    if follow_ups and unsure and _asks(belief, unsure[0], 1 - (convinced or 0), said):
        said = _following_up(said, setting.atlas.model, unsure)
        convinced = belief.convinced({*known, *said.told})
    confidence = belief.chance(said.differences) if said.differences else convinced
    return replace(said, confidence=confidence)


def contrasts(
    model: WorldModel, differences: list[Difference], believed: Row, actual: Row
) -> Iterator[Contrast]:
    """Word some differences, one group of features at a time."""
    held = {**believed, **{name: value for name, value, _ in differences}}
    wrong = {name for name, _, _ in differences}
    for group, names in model.groups.items():
        if features := [name for name in names if name in wrong]:
            yield model.wording.contrast(group, features, held, actual)


def mistakes(model: WorldModel, believed: Row, actual: Row) -> list[Difference]:
    """Return all that differs between two worlds, whether it matters or not."""
    names = (name for group in model.groups.values() for name in group)
    return [(n, believed[n], actual[n]) for n in names if believed[n] != actual[n]]


def _corrected(said: Explanation, belief: Belief, differences: list[Difference]) -> Explanation:
    model, believed = belief.setting.atlas.model, belief.believed()
    text = _corrections(belief, differences)
    if model.wording.tells_mishaps and all(believed[n] == value for n, value, _ in differences):
        text += _consequence(belief, believed)
    opening = "" if said.question == "status" and said.kind == "agreed" else f"{said.text} "
    return replace(
        said,
        text=f"{opening}{text}.",
        kind=said.kind if said.kind == "no_route" else "difference",
        differences=said.differences + differences,
        told=said.told | {name: actual for name, _, actual in differences},
    )


def _harmless(said: Explanation, belief: Belief, known: Collection[str]) -> Explanation:
    """Mention a likely mistake that changes nothing, since it is why the person asked."""
    setting = belief.setting
    wrong = mistakes(setting.atlas.model, belief.believed(), setting.robot_world)
    wrong = [each for each in wrong if each[0] not in known]
    if not wrong:
        return said
    chance, convinced = belief.chance(wrong), belief.convinced(known)
    if chance is not None and min(chance, convinced or 0) < LIKELY:
        return said
    text = f"{said.text} {_corrections(belief, wrong)}, but my plan is best either way."
    told = said.told | {name: actual for name, _, actual in wrong}
    return replace(said, text=text, kind="harmless", told=told)


def _corrections(belief: Belief, differences: list[Difference]) -> str:
    """Return a belief and its correction for each group, without the last full stop."""
    setting = belief.setting
    chance = belief.chance(differences)
    sure = belief.history.confirmed is not None if chance is None else chance >= LIKELY
    sentences: list[str] = []
    for contrast in contrasts(
        setting.atlas.model, differences, belief.believed(), setting.robot_world
    ):
        also = "also " if sentences else ""
        opening = f"You {also}seem to" if sure else f"You may {also}".rstrip()
        sentences += [f"{opening} {contrast.belief}", contrast.truth]
    return ". ".join(sentences)


def _consequence(belief: Belief, believed: Row) -> str:
    """Return the end of a sentence, on where the believed world's best route would go wrong."""
    setting = belief.setting
    model, robot = setting.atlas.model, setting.robot_world
    theirs = setting.atlas.path_planner.plan(believed, setting.start).route
    if not len(theirs):
        return ""
    real = model.world(robot)
    actual = theirs.reached(real)
    failures = np.flatnonzero(theirs.reached(model.world(believed)) != actual)
    if len(failures) and not real.is_goal(theirs.states[failures[0]]):
        state, action = int(theirs.states[failures[0]]), int(theirs.actions[failures[0]])
        return f"; your route would {model.wording.mishap(believed, robot, state, action)}"
    if len(failures) or not real.is_goal(int(actual[-1])):
        return "; your route would end elsewhere"
    extra = round(theirs.cost(real) - belief.route.cost(real), 9)
    return (
        f"; your route would be {model.wording.cost(extra)} longer than mine" if extra > 0 else ""
    )


def _asks(belief: Belief, suspect: Suspect, doubt: float, said: Explanation) -> bool:
    """Say whether a plain question is due, and tells more for its effort than a check plan."""
    questions, chance = belief.history.questions, suspect.probability or 0.0
    replies = sum(isinstance(answer, Tell) for answer in questions)
    if belief.history.objection is None or replies >= _MOST_FOLLOW_UPS:
        return False
    persists = sum(answer.objects for answer in belief.history.answers[-_RECENT:]) > 1
    least = _DOUBT_AFTER_MISTAKE if persists or said.differences else _DOUBT
    if chance < _WORTH_ASKING and (doubt < least or (said.blockers and least == _DOUBT)):
        return False
    gain = float(entr(chance) + entr(1 - chance))
    return belief.settled(()) or _CHECK_PLAN_EFFORT * gain >= belief.check_gain()


def _following_up(said: Explanation, model: WorldModel, suspects: list[Suspect]) -> Explanation:
    """Ask about the likeliest suspect, and set it right at once, with those about as likely."""
    wording, (first, *others) = model.wording, suspects
    feature, believed, actual = first.differences[0]
    least = _CLOSE * (first.probability or 0)
    close = [other for other in others[:_MOST_BESIDES] if (other.probability or 0) >= least]
    besides = {name: value for other in close for name, _, value in other.differences}
    text = (
        f"{said.text} {wording.question(feature, believed)} It is {wording.truth(feature, actual)}."
    )
    if besides:
        text += f" And {wording.statements(besides)}."
    told = said.told | {feature: actual} | besides
    return replace(said, text=text, follow_up=(feature, believed), told=told)
