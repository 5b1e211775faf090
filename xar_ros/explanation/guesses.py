"""The guess: what the person has wrong, said only when it is likely and correcting it helps."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from xar_ros.aliases import Difference, Row
from xar_ros.estimation import Setting, Tell
from xar_ros.estimation.belief import LIKELY, Belief, Suspect, yes_or_no_gain
from xar_ros.explanation.explanation import Explanation
from xar_ros.explanation.phrases import gap
from xar_ros.worlds import WorldModel
from xar_ros.worlds.wording import Contrast

_WORTH_ASKING = 0.3
"""The least probability of one mistake for a follow-up, unless there is doubt."""
_WORTH_ASKING_ALL_THE_SAME = 0.45
"""The same where a barrier has already answered the question."""
_CONCEIVABLE = 0.1
"""The least in doubt, and for a mistake to be set right along with another."""
_DOUBT = 0.35
"""There is doubt from this probability that the plan still looks wrong to the person, unless their
question was answered by a barrier or by the plan itself."""
_DOUBT_AFTER_MISTAKE = 0.1
"""The same once a mistake has shown, since another may hide behind it, or once they ask again."""
_RECENT = 4
"""Two questions among this many answers count as asking again."""
_MOST_FOLLOW_UPS = 2
"""For one question of the person's."""
_CHECK_PLAN_EFFORT = 2.0
"""Reading a check plan takes a person as long as this many plain questions."""
_MOST_NAMED = 3
"""How many suspects one answer names."""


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
    setting, said = belief.setting, _without_unlikely(fact, belief)
    suspects = belief.suspects({*known, *fact.told})
    likely = [suspect for suspect in suspects if suspect.is_likely]
    if likely:
        said = _corrected(said, belief, [each for s in likely for each in s.differences])
    elif belief.history.objection and fact.kind in ("agreed", "just_as_good", "worse"):
        said = _harmless(said, belief, {*known, *fact.told})
    unsure = [suspect for suspect in suspects if suspect not in likely]
    if unsure and belief.history.objection is not None:
        doubtful = _in_doubt(said, belief, known)
        if follow_ups and _asks(belief, unsure[0], _least_chance(said, doubtful)):
            said = _following_up(said, setting.atlas.model, unsure)
        if doubtful and _in_doubt(said, belief, known):
            said = _reassuring(said, belief, known)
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
    wrong = model.changes(actual, believed)
    if not wrong:
        return []
    names = (name for group in model.groups.values() for name in group if name in wrong)
    return [(name, wrong[name], actual[name]) for name in names]


def alters_best_cost(setting: Setting, believed: Row) -> bool:
    """Say whether some beliefs about a map change what the best route costs, by an exact search.

    The belief's own costs may be a little off, and "best either way" must be true.
    """
    if setting.atlas.path_planner.exact_regrets:
        return False
    worlds = setting.robot_world, {**setting.robot_world, **believed}
    mine, theirs = (setting.atlas.path_planner.plan(w, setting.start).cost for w in worlds)
    return gap(theirs, mine) != 0


def _without_unlikely(fact: Explanation, belief: Belief) -> Explanation:
    """A barrier further along the way corrects nothing if the person hardly had it in mind."""
    subject_of = belief.setting.atlas.model.subject_of
    kept = [
        each
        for each in fact.differences
        if subject_of(each[0]) == fact.subject or _chance(belief, each) >= _CONCEIVABLE
    ]
    kind = "fact" if fact.kind == "difference" and not kept else fact.kind
    return replace(fact, differences=kept, kind=kind)


def _chance(belief: Belief, difference: Difference) -> float:
    chance = belief.chance([difference])
    return 1.0 if chance is None else chance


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
    if alters_best_cost(setting, {name: value for name, value, _ in wrong}):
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


def _in_doubt(said: Explanation, belief: Belief, known: Collection[str]) -> bool:
    """Say whether the plan may well still look wrong to the person, after all that is said."""
    doubt = 1 - (belief.convinced({*known, *said.told}) or 0.0)
    asks_again = sum(answer.objects for answer in belief.history.answers[-_RECENT:]) > 1
    if said.differences or asks_again:
        return doubt >= _DOUBT_AFTER_MISTAKE
    return doubt >= _DOUBT and not said.blockers and said.kind != "agreed"


def _least_chance(said: Explanation, doubtful: bool) -> float:
    """Return how likely a mistake must be for the robot to ask about it."""
    if doubtful:
        return _CONCEIVABLE
    return _WORTH_ASKING_ALL_THE_SAME if said.blockers else _WORTH_ASKING


def _asks(belief: Belief, suspect: Suspect, least: float) -> bool:
    """Say whether a plain question is due, and tells more for its effort than a check plan."""
    replies = sum(isinstance(answer, Tell) for answer in belief.history.questions)
    chance = suspect.probability or 0.0
    if replies >= _MOST_FOLLOW_UPS or chance < least:
        return False
    gain = yes_or_no_gain(chance)
    return belief.settled(()) or _CHECK_PLAN_EFFORT * gain >= belief.check_gain()


def _following_up(said: Explanation, model: WorldModel, suspects: list[Suspect]) -> Explanation:
    """Ask about the likeliest suspect and set it right at once, with its closest rivals."""
    wording, (first, *others) = model.wording, suspects[:_MOST_NAMED]
    feature, believed, actual = first.differences[0]
    close = [other for other in others if (other.probability or 0) >= _CONCEIVABLE]
    besides = {name: value for other in close for name, _, value in other.differences}
    text = (
        f"{said.text} {wording.question(feature, believed)} It is {wording.truth(feature, actual)}"
    )
    text += f", and {wording.statements(besides)}." if besides else "."
    told = said.told | {feature: actual} | besides
    return replace(said, text=text, follow_up=(feature, believed), told=told)


def _reassuring(said: Explanation, belief: Belief, known: Collection[str]) -> Explanation:
    """Where the doubt is spread over the doors of the route, one sentence sets them all right."""
    model, robot, route = belief.setting.atlas.model, belief.setting.robot_world, belief.route
    on_route = model.features_on(route.states, route.actions)
    before = belief.convinced({*known, *said.told}) or 0.0
    if (belief.convinced({*known, *said.told, *on_route}) or 0.0) - before < _CONCEIVABLE / 2:
        return said
    told = said.told | {name: robot[name] for name in on_route}
    return replace(said, text=f"{said.text} Everything on my route is open.", told=told)
