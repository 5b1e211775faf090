"""Choosing the check plan that is expected to end the dialogue soonest."""

from functools import partial

import numpy as np
from scipy.special import entr

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.atlas import Atlas

_WEIGHED = 128
"""At most this many of the likeliest worlds are asked how they would answer."""
_NEGLIGIBLE = 5e-3
"""A world this much less likely than the best is not asked."""
_SHOWN = 32
"""At most this many of them are tried as the world to show."""
_LEADERS, _PROBED_STARTS = 3, 100
"""With `probe`, the best few are tried again from this many other starts."""
_COMMON = 0.8
"""How likely the person's world must be to have such a start, relative to the likeliest."""
_UNHEARD = 0.15
"""What a probe pays if another world's holder would accept it too, since that settles nothing."""
_GOING_BACK = 0.2
"""How many updates it must save to go back to the robot's start."""
_UPDATES_PER_NAT = 0.7
"""How many further updates a nat of remaining doubt costs."""


def best_question(
    atlas: Atlas, worlds: Ints, chances: Floats, start: int, home: int, *, probe: bool
) -> tuple[int, int]:
    """Return the world to show and its plan's start, given worlds in order of their `chances`.

    The plan begins at `start`, where the person last objected, unless it tells much more from the
    robot's own start, `home`. With `probe` it may begin anywhere.
    """
    count = max(1, int(np.count_nonzero(chances[:_WEIGHED] > _NEGLIGIBLE * chances[0])))
    worlds, chances = worlds[:count], chances[:count] + 1e-300
    chances /= chances.sum()
    shown = np.arange(min(count, _SHOWN))
    starts = np.repeat(list(dict.fromkeys([start, home])), len(shown))
    shown = np.resize(shown, len(starts))
    judged = partial(_expected_updates, atlas, worlds, chances, _UNHEARD if probe else 0.0)
    costs = judged(shown, starts) + _GOING_BACK * (starts != start)
    if probe and count > 1:
        # Try other starts for the best worlds, and then all worlds from the best starts.
        for turn in range(2):
            leaders = np.argsort(costs, kind="stable")
            if turn == 0:
                tried = shown[leaders[:_LEADERS]], probe_starts(atlas, worlds, chances)
            else:
                tried = np.unique(shown), np.unique(starts[leaders[: 2 * _LEADERS]])
            more = [column.ravel() for column in np.meshgrid(*tried)]
            costs = np.append(costs, judged(*more))
            shown, starts = np.append(shown, more[0]), np.append(starts, more[1])
    best = np.argmin(costs.round(9))
    return int(worlds[shown[best]]), int(starts[best])


def _expected_updates(
    atlas: Atlas, worlds: Ints, chances: Floats, unheard: float, shown: Ints, starts: Ints
) -> Floats:
    """Estimate the updates that follow each plan.

    None follow if the shown world is the person's. Otherwise one does, and more in proportion to
    the entropy among the worlds that give the same answer: the same step and the same action.
    """
    answers, objects, empty = _answers(atlas, worlds, worlds[shown], starts)
    others = np.tile(chances, (len(shown), 1))
    others[np.arange(len(shown)), shown] = 0
    mass = np.bincount(answers.ravel(), others.ravel())[answers]
    doubt = (others * np.log((mass + 1e-300) / chances)).sum(axis=1)
    # A plan without steps asks nothing, so it comes last among equals.
    missed = others.sum(axis=1) + unheard * (others * ~objects).sum(axis=1)
    return np.asarray(missed + _UPDATES_PER_NAT * doubt + 1e-6 * empty)


def expected_gain(atlas: Atlas, worlds: Ints, chances: Floats, shown: int, start: int) -> float:
    """Return the entropy of the answer to one plan, given worlds in order of their `chances`."""
    worlds, chances = worlds[:_WEIGHED], chances[:_WEIGHED]
    answers, _, _ = _answers(atlas, worlds, np.array([shown]), np.array([start]))
    return float(entr(np.bincount(answers[0], chances / chances.sum())).sum())


def _answers(atlas: Atlas, worlds: Ints, shown: Ints, starts: Ints) -> tuple[Ints, Bools, Bools]:
    """Return a number for each world's answer to each plan (plans, worlds).

    Also return whether each answer is an objection, and which plans have no steps.
    """
    actions_count, plans = len(atlas.family.actions), np.arange(len(shown))
    states, actions = atlas.policy.rollouts(shown, starts)
    steps, position = np.unique(
        states * actions_count + np.maximum(actions, 0), return_inverse=True
    )
    at, taken = np.divmod(steps[:, None], actions_count)
    opposed = atlas.planner.opposes(worlds, at, taken)[position.reshape(states.shape)]
    opposed[actions < 0] = False
    first, objects = opposed.argmax(axis=0), opposed.any(axis=0)
    wish = atlas.planner.endorses(worlds, states[first, plans[:, None]]).argmax(axis=-1)
    answer_count = len(states) * actions_count + 1
    answers = objects * (first * actions_count + wish + 1) + plans[:, None] * answer_count
    return answers, np.asarray(objects), actions[0] < 0


def probe_starts(atlas: Atlas, worlds: Ints, chances: Floats) -> Ints:
    """Return an even spread of the starts that the person is likeliest to have."""
    family = atlas.family
    states = family.all_states[:: max(1, len(family.states) // 2_000)]
    share = chances @ family.has(worlds[:, None], states)
    common = states[share >= _COMMON * share.max()]
    picks = np.linspace(0, len(common) - 1, min(len(common), _PROBED_STARTS))
    return np.asarray(common[picks.round().astype(int)])
