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
    """Work out how the holder of each world would answer each plan.

    They object to the first step that is not optimal, and name their first optimal action.

    Args:
        atlas: Lists the worlds.
        worlds: The numbers of the worlds that the person may hold (worlds,).
        shown: The number of each plan's world (plans,).
        starts: Each plan's first state (plans,).

    Returns:
        A number that is the same for the same answer to the same plan (plans, worlds); whether
        that answer is an objection (plans, worlds); and whether a plan has no steps (plans,).
    """
    states, actions = atlas.policy.rollouts(shown, starts)
    choices = len(atlas.family.actions)
    # Each distinct step is judged once. The last number stands for a plan that has ended.
    ended = len(atlas.family.states) * choices
    steps, taken = (
        np.where(actions < 0, ended, states * choices + actions),
        np.zeros(ended + 1, bool),
    )
    taken[steps] = taken[ended] = True
    distinct = np.flatnonzero(taken)
    wishes = atlas.planner.wishes(worlds, *np.divmod(distinct[:-1, None], choices))
    # An objection is numbered by its step and its wish, so the least number is the first one.
    content = len(states) * choices
    numbers = np.full((len(distinct), len(worlds)), content, np.min_scalar_type(2 * content))
    np.copyto(numbers[:-1], wishes, where=wishes >= 0, casting="unsafe")
    rows = np.empty(ended + 1, np.intp)
    rows[distinct] = np.arange(len(distinct))
    numbers = numbers.take(rows[steps], axis=0)
    numbers += np.arange(0, content, choices, dtype=numbers.dtype)[:, None, None]
    first = numbers.min(axis=0)
    return first + (content + 1) * np.arange(len(shown))[:, None], first < content, actions[0] < 0


def probe_starts(atlas: Atlas, worlds: Ints, chances: Floats) -> Ints:
    """Return an even spread of the starts that the person is likeliest to have."""
    family = atlas.family
    states = family.all_states[:: max(1, len(family.states) // 2_000)]
    share = chances @ family.has(worlds[:, None], states)
    common = states[share >= _COMMON * share.max()]
    picks = np.linspace(0, len(common) - 1, min(len(common), _PROBED_STARTS))
    return np.asarray(common[picks.round().astype(int)])
