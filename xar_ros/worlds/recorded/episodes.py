"""Worlds from unlabelled episodes: a graph for each, merged (Sakai and Nagai, section 2.1).

A graph is a set of facts, each the answer to a question: where does this step lead and at what
cost, is this state a goal, what are the features? Two graphs contradict each other if they answer
one question differently.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xar_ros.aliases import Floats, Ints
from xar_ros.errors import XarError
from xar_ros.worlds.groups import linked_groups
from xar_ros.worlds.recorded.transitions import MOST_ENTRIES, MOST_WORLDS, Transitions, numbered

MOST_EPISODES = 200_000
_LEADS = (16, 8, 4, 2, 1, 0)
"""How far a graph's best world must lead the next in each pass, as a log likelihood ratio. Clear
cases go first, since one wrong join makes a world contradict its own later episodes."""
_LEAST_WEIGHT = 0.01
"""What a fact weighs that no episode disputes."""
_UNKNOWN = 0


class _Facts(NamedTuple):
    """One entry per fact of a graph."""

    graph: Ints
    question: Ints
    """The first numbers are the states, and ask whether each is a goal."""
    answer: Ints
    weight: Floats
    """How much sharing the fact says: more, the fewer episodes give this answer."""

    def distinct(self) -> "_Facts":
        """Return each graph's first answer to each question, sorted by graph and question."""
        keys = self.graph.astype(np.int64) * (int(self.question.max()) + 1) + self.question
        _, rows = np.unique(keys, return_index=True)
        return _Facts._make(column[rows] for column in self)


def merge_episodes(steps: Transitions, kinds: Ints) -> Ints:
    """Group episodes into worlds.

    No world contradicts itself, and any two worlds that share a state contradict each other.

    Args:
        steps: the transitions, with each one's episode in `world`.
        kinds: for each episode, a number for its feature values. If these vary, episodes with the
            same values need share no state to merge.

    Returns:
        The number of each episode's world.
    """
    if len(kinds) > MOST_EPISODES:
        raise XarError(f"{len(kinds):,} episodes; the limit is {MOST_EPISODES:,}")
    states = int(max(steps.state.max(), steps.reached.max())) + 1
    facts, linking = _facts(steps, kinds, states), states + bool(kinds.any())
    worlds = joined = _undisputed(facts, linking)
    while True:  # graphs that have grown may have come to meet
        facts = facts._replace(graph=joined[facts.graph]).distinct()
        joined = _joined(facts, linking)
        worlds = joined[worlds]
        if joined.max() + 1 == len(joined):
            return worlds


def _facts(steps: Transitions, kinds: Ints, states: int) -> _Facts:
    """Return the episodes' facts. The questions are the states, the features, then the steps."""
    visits = np.concatenate([steps.reached, steps.state])
    # A state that an episode leaves is no goal, unless the episode has said that it is one.
    goals = np.concatenate([steps.goal, np.zeros_like(steps.goal)])
    outcomes, _ = numbered(steps.reached, np.unique(steps.cost, return_inverse=True)[1])
    moves, _ = numbered(steps.state, steps.action)
    graphs = np.concatenate([steps.world, steps.world, np.arange(len(kinds)), steps.world])
    questions = np.concatenate([visits, np.full(len(kinds), states), states + 1 + moves])
    answers = (np.concatenate([goals, kinds, outcomes]) + 1).astype(np.int32)
    facts = _Facts(graphs, questions, answers, np.zeros(len(graphs))).distinct()
    same, _ = numbered(facts.question, facts.answer)
    share = np.bincount(same)[same] / np.bincount(facts.question)[facts.question]
    return facts._replace(weight=_LEAST_WEIGHT - np.log(share))


def _undisputed(facts: _Facts, linking: int) -> Ints:
    """Return a group for each graph: one for all of a connected set that disputes no fact.

    Joined one by one, the pieces of a large world could pass the limit on worlds before they meet.
    """
    count, links = int(facts.graph.max()) + 1, facts.question < linking
    ends = facts.graph[links], count + facts.question[links]
    sets = linked_groups(count + linking, *ends)[1][:count]
    disputed = np.isin(sets, sets[facts.graph[facts.weight > _LEAST_WEIGHT]])
    return numbered(sets, np.where(disputed, np.arange(count), 0))[0]


def _joined(facts: _Facts, linking: int) -> Ints:
    """Return a world for each graph: of those that it meets and fits, the one that shares most.

    A graph meets a world if both answer one of the first `linking` questions.
    """
    spans = [slice(*s) for s in pairwise([0, *np.cumsum(np.bincount(facts.graph)).tolist()])]
    weights = np.bincount(facts.graph, facts.weight)
    height = int(facts.question.max()) + 1
    room = min(len(spans), MOST_WORLDS, MOST_ENTRIES // height)
    known = np.zeros((height, min(room, 16)), np.int32)
    joined, count = np.full(len(spans), -1), 0
    order = np.argsort(-weights, kind="stable")
    for lead in _LEADS:
        for graph in order[(joined[order] < 0) & (weights[order] >= lead)].tolist():
            asked, said = facts.question[spans[graph]], facts.answer[spans[graph]]
            links = int(asked.searchsorted(linking))
            world = _choice(known[asked, :count], said, facts.weight[spans[graph]], links, lead)
            if world is None:
                continue
            if world == room:
                raise XarError(
                    f"the episodes make more than {room:,} worlds, the limit for this many steps; "
                    "label them with a world column, or record longer ones"
                )
            if world == known.shape[1]:
                known = np.pad(known, ((0, 0), (0, min(world, room - world))))
            known[asked, world], joined[graph], count = said, world, max(count, world + 1)
    return joined


def _choice(theirs: Ints, said: Ints, weight: Floats, links: int, lead: float) -> int | None:
    """Return the world for a graph, which may be the next new one, or None if it is in doubt.

    Args:
        theirs: the worlds' answers to the graph's questions, as questions by worlds.
        said: the graph's own answers.
        weight: what each answer weighs.
        links: how many of the first questions make graphs meet.
        lead: the weight by which the best world must share more than any other.
    """
    agree = theirs == said[:, None]
    fitting = (agree | (theirs == _UNKNOWN)).all(axis=0).nonzero()[0]
    met = fitting[agree[:links, fitting].any(axis=0)]
    if not len(met):
        return None if len(fitting) and lead else theirs.shape[1]
    shared = weight @ agree[:, met]
    *_, second, best = sorted([0.0, *shared.tolist()])
    return int(met[shared.argmax()]) if best - second >= lead else None
