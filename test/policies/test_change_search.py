"""The search against brute force, on problems whose conditions are hidden until they fail."""

import itertools
import random

import pytest

from xar_ros.policies.change_search import Condition, Problem, lightest_changes


class Hidden(Problem):
    def __init__(self, seed, choices=9, conditions=8):
        chance = random.Random(seed)
        self.weights = [chance.uniform(0.2, 3) for _ in range(choices)]
        self.conditions = [
            Condition({c: chance.uniform(-0.4, 1.5) for c in chance.sample(range(choices), 4)})
            for _ in range(conditions)
        ]

    def weight(self, choice):
        return self.weights[choice]

    def unmet(self, chosen):
        return [c for c in self.conditions if sum(c.gains.get(i, 0) for i in chosen) < 1][:1]

    def weigh(self, chosen):
        return sum(self.weights[choice] for choice in chosen)


def test_the_answer_is_the_lightest_of_all_sets():
    outcomes = set()
    for problem in map(Hidden, range(25)):
        sets = (s for size in range(10) for s in itertools.combinations(range(9), size))
        least = min((problem.weigh(s) for s in sets if not problem.unmet(s)), default=None)
        found = lightest_changes(problem, seconds=60)
        assert found.proven
        if least is None:
            assert found.chosen is None
        else:
            assert not problem.unmet(found.chosen)
            assert problem.weigh(found.chosen) == pytest.approx(least)
        outcomes.add(least is None)
    assert outcomes == {True, False}


def test_without_time_an_answer_is_valid_and_claims_no_proof_that_it_lacks():
    unproven = 0
    for problem in map(Hidden, range(25)):
        hurried, best = lightest_changes(problem, seconds=0), lightest_changes(problem, seconds=60)
        unproven += hurried.chosen is not None and not hurried.proven
        assert hurried.chosen is None or not problem.unmet(hurried.chosen)
        if hurried.proven:
            assert problem.weigh(hurried.chosen or ()) == problem.weigh(best.chosen or ())
    assert unproven
