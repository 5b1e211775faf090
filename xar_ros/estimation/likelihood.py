"""How likely an answer is in each world, for a person who is nearly rational.

The planner says what each choice would cost in a world (`judge`), and the model of a person turns
those costs into chances (`log_likelihood`). Both kinds of belief use the same two steps.
"""

from dataclasses import dataclass

import numpy as np

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.estimation.estimator import Setting
from xar_ros.estimation.evidence import Answer, Drawn, Observation, Query, Tell, Via
from xar_ros.estimation.person import Person
from xar_ros.policies.path_planner import PathPlanner, Regrets
from xar_ros.worlds import WorldModel

_STRAY = 0.002
"""The chance of a wish in a state that one's world lacks, or from which it has no route."""
_FAR_OFF = 0.3
"""How often a curious person asks about what is barred or far away, relative to what is near."""
_MEAN_INTEREST = 0.6
"""About the mean of that interest over a map's subjects, by which it is scaled to 1."""


@dataclass(frozen=True, eq=False)
class Judgement:
    """What one answer comes to in each of some worlds, whoever gave it.

    Attributes:
        touched: the features (worlds, features) that could alter it. Only maps mark any.
        passed: the steps that the person let pass.
        choice: the actions at the state of a query or an observation, or the ways of a `Via`.
        habit: for an observation, the chance of that action under the robot's trained policy, which
            then stands in for the person's, as in the second paper.
        stranded: whether the world lets the robot start, but has no route.
        holds: for a `Tell`, whether the world is as they said.
    """

    touched: Bools
    passed: Regrets | None = None
    choice: Regrets | None = None
    stranded: Bools | bool = False
    holds: Bools | None = None
    habit: Floats | None = None


def judge(answer: Answer, setting: Setting, worlds: Ints) -> Judgement:
    """Judge an answer in some worlds (worlds, features), each as the person came with it.

    What they had been told by the time of the answer replaces what they believed before.
    """
    atlas = setting.atlas
    planner, features = atlas.planner_toward(answer.goal), atlas.model.features
    touched = np.zeros(worlds.shape, bool)
    if isinstance(answer, Tell):
        (column,) = features.columns([answer.feature])
        touched[:, column] = True
        told = features.values[answer.feature].index(answer.value)
        return Judgement(touched, holds=worlds[:, column] == told)

    worlds, own = _as_told(answer, setting, worlds), features.encode(answer.planned_in)
    if isinstance(answer, Observation) and atlas.is_learned and atlas.model.world_count:
        return Judgement(touched, habit=answer.support(atlas)[atlas.worlds.numbers_of(worlds)])
    passed = choice = None
    stranded: Bools | bool = False
    if len(answer.accepted):
        passed = planner.route_regrets(worlds, answer.accepted, own)
    if isinstance(answer, Query | Observation):
        choice = planner.step_regrets(worlds, np.array([answer.state]))
    elif isinstance(answer, Via) and answer.avoided is not None:
        choice = planner.way_regrets(worlds, answer.start, answer.place, answer.avoided, own)
    elif isinstance(answer, Drawn) and answer.avoided is not None:
        choice = _drawn_regrets(answer, planner, worlds, own)
    if isinstance(answer, Query):
        stranded = planner.stranded(worlds, setting.start)
    for regrets in (passed, choice):
        if regrets is not None and regrets.touched is not None:
            touched |= regrets.touched
    touched[:, features.columns(answer.known)] = False
    return Judgement(touched, passed, choice, stranded)


def log_likelihood(answer: Answer, judged: Judgement, person: Person, model: WorldModel) -> Floats:
    """Return log P(answer | manner, world), with the answer's weight: 2 manners by worlds.

    Args:
        answer: what the person said or did.
        judged: what `judge` made of it.
        person: the model of a person.
        model: gives the actions, and the places that there are to be curious about.
    """
    subjects = len(model.place_names)
    chances = np.ones((2, len(judged.touched))) * np.where(judged.stranded, _STRAY, 1.0)
    if judged.holds is not None:
        chances *= np.where(judged.holds, 1 - person.misreport, person.misreport)
    if judged.habit is not None:
        chances *= (1 - person.aside) * judged.habit + person.aside / len(model.actions)
    if judged.passed is not None:
        chances *= _letting_pass(judged.passed, person)
        if subjects:  # on a map, they neither wondered aloud nor preferred a detour
            chances *= (1 - person.curiosity) * (1 - person.detours)
    if judged.choice is not None and isinstance(answer, Via | Drawn):
        chances *= _asking_for_way(judged.choice, person, subjects)
    elif judged.choice is not None and isinstance(answer, Query):
        chances *= _objecting(answer, _liking(judged.choice, person)[:, 0], person)
    elif judged.choice is not None and isinstance(answer, Observation):
        chances *= _acting(answer, _liking(judged.choice, person)[:, 0], person)
    return np.asarray(answer.weight * np.log(chances))


def _drawn_regrets(answer: Drawn, planner: PathPlanner, worlds: Ints, own: Ints) -> Regrets:
    """Judge a drawn way, and the plan beside it: `extra` is worlds by these two."""
    way, extra = answer.drawn.regrets(worlds), np.full((len(worlds), 2), np.inf)
    extra[:, 0], touched, best = way.extra.sum(axis=1), way.touched, way.best[:, :1]
    if answer.avoided:
        plan = planner.route_regrets(worlds, answer.avoided, own)
        extra[:, 1] = plan.extra.sum(axis=1)
        touched = None if touched is None or plan.touched is None else touched | plan.touched
    return Regrets(extra, best, best, touched)


def _as_told(answer: Answer, setting: Setting, worlds: Ints) -> Ints:
    """Put what the person knew into some worlds. Where that makes no world, take the robot's."""
    if not answer.known:
        return worlds
    model, told = setting.atlas.model, worlds.copy()
    codes = [model.features.values[name].index(value) for name, value in answer.known.items()]
    told[:, model.features.columns(answer.known)] = codes
    if not (exist := model.are_worlds(told)).all():
        told[~exist] = model.features.encode(setting.robot_world)
    return told


def _excess(regrets: Regrets, person: Person) -> Floats:
    """Return the extra costs as shares of what the person has in view."""
    in_view = np.minimum(regrets.best, person.horizon * regrets.span)
    with np.errstate(invalid="ignore"):
        return np.where(np.isinf(regrets.extra), np.inf, regrets.extra / in_view.clip(1e-9))


def _liking(regrets: Regrets, person: Person) -> Floats:
    return person.liking(_excess(regrets, person))


def _letting_pass(passed: Regrets, person: Person) -> Floats:
    """A plan's second bad step counts, and later ones do not: who missed two was not looking."""
    liking, overlook = _liking(passed, person), person.by_manner(person.overlook)
    opinion = ~np.isnan(liking)
    content = overlook[..., None] + (1 - overlook[..., None]) * np.where(opinion, liking, 1.0)
    calm = (1 - person.by_manner(person.fuss)) ** opinion.sum(axis=1)
    easy = (1 - person.by_manner(person.taste)) ** passed.ties
    return np.asarray(np.maximum(content.prod(axis=2), overlook**2) * calm * easy)


def _asking_for_way(ways: Regrets, person: Person, subjects: int) -> Floats:
    """They are curious, or they would pick that way over the plan and the best of the others."""
    excess = np.nan_to_num(_excess(ways, person), nan=np.inf, posinf=np.inf)
    way, plan = person.liking(excess).T
    others = 1 - np.maximum(way, plan)
    wish = way / (way + plan + others) / np.ravel(ways.landmarks)
    interest = (_FAR_OFF + (1 - _FAR_OFF) * np.exp(-excess[:, 0])) / _MEAN_INTEREST
    interest = np.where(np.isinf(ways.best[:, 0]), _FAR_OFF * interest, interest)
    return np.asarray(
        person.curiosity * interest / min(subjects or 1, person.familiar)
        + (1 - person.curiosity) * wish
    )


def _objecting(query: Query, liking: Floats, person: Person) -> Floats:
    """Return the chance of speaking up at this step, and of naming this action."""
    opinion, liking = ~np.isnan(liking).any(axis=1), np.nan_to_num(liking)
    choices, others, speaks = liking.shape[1], liking.sum(axis=1), np.ones((2, 1))
    if query.refused is not None:
        refused = liking[:, query.refused]
        choices, others = choices - 1, others - refused
        fuss, taste = person.by_manner(person.fuss), person.by_manner(person.taste)
        content = refused + (1 - refused) * person.by_manner(person.overlook)
        speaks = 1 - content + refused * (fuss + taste * (1 - fuss) * others.clip(0, 1))
    stray = person.slip / (1 - person.slip) / choices
    names = (liking[:, query.action] + stray) / (others + choices * stray)
    return np.asarray(np.where(opinion, speaks * names, _STRAY / choices))


def _acting(seen: Observation, liking: Floats, person: Person) -> Floats:
    opinion, liking = ~np.isnan(liking).any(axis=1), np.nan_to_num(liking)
    meant = liking[:, seen.action] / liking.sum(axis=1).clip(1e-12)
    aside = person.aside / liking.shape[1]
    return np.asarray(np.where(opinion, (1 - person.aside) * meant + aside, aside / 2))
