"""Value iteration on a Gymnasium toy environment's own table. It shares no code with ours."""

import numpy as np


def _arrays(env):
    """Return the next state, chance, reward and going on of each (state, action, outcome)."""
    table = env.unwrapped.P
    width = max(len(outcomes) for row in table.values() for outcomes in row.values())
    padded = [
        [outcomes + [(0.0, 0, 0.0, True)] * (width - len(outcomes)) for outcomes in row.values()]
        for _, row in sorted(table.items())
    ]
    chance, reached, reward, ended = np.moveaxis(np.array(padded, float), -1, 0)
    return reached.astype(int), chance, reward, 1 - ended


def action_values(env, discount=0.99):
    """Return the exact Q, as states by actions."""
    reached, chance, reward, going = _arrays(env)
    values = np.zeros(len(reached))
    while True:
        q = (chance * (reward + discount * going * values[reached])).sum(axis=-1)
        if np.abs(q.max(axis=1) - values).max() < 1e-11:
            return q
        values = q.max(axis=1)


def chance_of_a_prize(env, choices):
    """Return each state's chance of ending with a reward above 0, given an action for each."""
    rows = np.arange(len(choices)), choices
    reached, chance, reward, going = (array[rows] for array in _arrays(env))
    chances = np.zeros(len(choices))
    for _ in range(5_000):
        chances = (chance * np.where(going, chances[reached], reward > 0)).sum(axis=-1)
    return chances


def live_states(env):
    """Return the states in which an episode can be, and go on."""
    reached, chance, _, going = _arrays(env)
    live = set(np.flatnonzero(env.unwrapped.initial_state_distrib).tolist())
    frontier = list(live)
    for state in frontier:
        new = set(reached[state][chance[state] * going[state] > 0].tolist()) - live
        live |= new
        frontier += new
    return sorted(live)
