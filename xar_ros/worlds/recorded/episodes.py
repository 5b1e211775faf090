"""Worlds from unlabelled episodes: a graph for each, merged (Sakai and Nagai, section 2.1)."""

from itertools import pairwise

import numpy as np

from xar_ros.aliases import Ints
from xar_ros.errors import XarError
from xar_ros.worlds.recorded.transitions import MOST_ENTRIES, MOST_WORLDS, Transitions, numbered

ALIKE = 0.25
"""Two graphs are alike if the larger has at least this share of the smaller one's states."""
MOST_EPISODES = 200_000
_ROUNDS = 8
_UNKNOWN = 0


def merge_episodes(steps: Transitions, kinds: Ints) -> Ints:
    """Return a world's number for each episode, such that no world contradicts itself.

    `steps.world` numbers the episodes, and `kinds` their feature values. Where the features vary,
    only episodes with the same values merge, and those count as alike.

    A graph is a set of facts, each the answer to a question: where does this step lead and at
    what cost, is this state a goal, what are the features? Two graphs contradict each other if
    they answer one question differently.
    """
    if len(kinds) > MOST_EPISODES:
        raise XarError(f"{len(kinds):,} episodes; the limit is {MOST_EPISODES:,}")
    states = int(max(steps.state.max(), steps.reached.max())) + 1
    visits = np.concatenate([steps.reached, steps.state])
    # A state that an episode leaves is no goal, unless the episode has said that it is one.
    goals = np.concatenate([steps.goal, np.zeros_like(steps.goal)])
    outcomes, _ = numbered(steps.reached, np.unique(steps.cost, return_inverse=True)[1])
    moves, _ = numbered(steps.state, steps.action)
    owners = np.concatenate([steps.world, steps.world, np.arange(len(kinds)), steps.world])
    questions = np.concatenate([visits, np.full(len(kinds), states), states + 1 + moves])
    answers = (np.concatenate([goals, kinds, outcomes]) + 1).astype(np.int32)

    worlds: Ints = np.arange(len(kinds))
    for _ in range(_ROUNDS):  # graphs that have grown may have come to overlap
        _, distinct = numbered(worlds[owners], questions)
        owners, questions, answers = owners[distinct], questions[distinct], answers[distinct]
        joined = _joined(worlds[owners], questions, answers, states, 0 if kinds.any() else ALIKE)
        worlds = joined[worlds]
        if joined.max() + 1 == len(joined):
            break
    return worlds


def _joined(graphs: Ints, questions: Ints, answers: Ints, states: int, alike: float) -> Ints:
    """Let each graph, largest first, join the likest world so far that it does not contradict.

    The first `states` questions are those about a state.
    """
    sizes = np.bincount(graphs[questions < states])
    order = np.lexsort((questions, graphs))
    questions, answers = questions[order], answers[order]
    spans = list(pairwise([0, *np.cumsum(np.bincount(graphs)).tolist()]))
    height = int(questions.max()) + 1
    room = min(len(sizes), MOST_WORLDS, MOST_ENTRIES // height)
    known = np.zeros((height, min(room, 16)), np.int32)
    joined, count = np.empty(len(sizes), np.intp), 0
    for graph in np.argsort(-sizes, kind="stable").tolist():
        asked, said = questions[slice(*spans[graph])], answers[slice(*spans[graph])]
        theirs = known[asked, :count]
        agree = theirs == said[:, None]
        fitting = np.flatnonzero((agree | (theirs == _UNKNOWN)).all(axis=0))
        fitting = fitting[agree[: sizes[graph], fitting].sum(axis=0) >= alike * sizes[graph]]
        world = int(fitting[agree[:, fitting].sum(axis=0).argmax()]) if len(fitting) else count
        if world == room:
            raise XarError(
                f"the episodes make more than {room:,} worlds, the limit for this many steps; "
                "label them with a world column, or record longer ones"
            )
        if world == known.shape[1]:
            known = np.pad(known, ((0, 0), (0, min(world, room - world))))
        known[asked, world], joined[graph], count = said, world, max(count, world + 1)
    return joined
