"""Trying every action in every state of one world, often enough to know its outcomes."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable

import numpy as np
from scipy.sparse import coo_array

from xar_ros.aliases import Floats, Ints
from xar_ros.worlds.environment.driver import Driver
from xar_ros.worlds.recorded.outcomes import Outcomes

_SMALL_WORLD = 250
"""A world with fewer steps than this gets as many tries in all as one with this many."""
_RANDOM = (2, 5, 12, 25)
"""Once a step has had two outcomes, further rounds raise the tries by these factors."""
_NEARNESS = 0.95
"""On the way to a step that needs trying, each move lessens its appeal by this factor."""
_CAUTION = 25
"""Where steps are random, so many more sweeps find a safer way there than the shortest."""
_PATIENCE = 5_000
"""A round ends after this many steps in vain, as when a time limit keeps a state out of reach."""
_IDLE_RESETS = (10, 5)
"""It also ends after resets that lead to nothing new: 10, and 5 for each start that is known."""
_REPORT_EVERY = 500


class Explorer:
    """Takes the least tried action, and heads for another state when initial here needs a try.

    Args:
        driver: runs the environment.
        actions: how many actions there are.
        budget: the most steps to take.
        report: told the share of the work that is done.

    Attributes:
        steps: how many steps it has taken.
        starts: the states that `reset` has given, the first one first.
    """

    def __init__(
        self, driver: Driver, actions: int, budget: int, report: Callable[[float], None]
    ) -> None:
        self._driver, self._actions, self._budget, self._report = driver, actions, budget, report
        self.steps = 0
        self.starts: dict[int, None] = {}
        self._tries: list[list[float]] = []
        """How often each action was tried in each state; infinite where episodes end."""
        self._fewest = array("d")
        """The least of each state's `_tries`."""
        self._outcomes: dict[tuple[int, int, int], int] = {}
        """The position of each (state, action, state reached) in the next five arrays."""
        self._step, self._reached, self._times = array("q"), array("q"), array("q")
        self._reward, self._squares = array("d"), array("d")
        """Each outcome's mean reward, and the sum of the squared deviations from it."""
        self._payouts: set[tuple[int, float]] = set()
        """When in an episode a final reward above 0 came, and how large it was."""
        self._random = False
        self._heading: tuple[Floats, Ints] | None = None
        """What `_appeal` last gave, while that still holds."""
        self._state, self._age = -1, 0
        """The present state, or -1 between episodes; and how many steps the episode has had."""

    def explore(self, tries: int) -> None:
        """Try each step at least `tries` times, and more if any is random, within the budget."""
        self._round(1)
        self._round(tries)
        if tried := len(set(self._step)):
            self._round(math.ceil(tries * min(_SMALL_WORLD / tried, _RANDOM[-1])))
        for factor in _RANDOM if self._random else ():
            self._round(factor * tries)

    def outcomes(self) -> Outcomes:
        """Return all that was seen, in the driver's state numbers and with the world 0.

        A final reward that only tells the time, as MiniGrid's does, counts as its largest value:
        the state does not hold the time, and the discount already rewards haste.
        """
        state, action = np.divmod(np.array(self._step), self._actions)
        reached, times = np.array(self._reached), np.array(self._times)
        reward, variance = np.array(self._reward), np.array(self._squares) / times
        paid = np.array([seen.ended for seen in self._driver.states])[reached] & (reward > 0)
        if variance[paid].any():
            ages, amounts = np.array(sorted(self._payouts)).T
            if (np.diff(ages) > 0).all() and (np.diff(amounts) < 0).all():
                reward[paid], variance[paid] = amounts[0], 0.0
        ones = np.ones(len(state))
        return Outcomes(state * 0, state, action, reached, times, reward, variance, ones)

    def _round(self, wanted: int) -> None:
        """Try each step that can be reached until it has had `wanted` tries."""
        in_vain = idle_resets = 0
        self._heading = None
        while self.steps < self._budget and in_vain < _PATIENCE + len(self._tries):
            if self._state < 0:
                self._reset()
            state = self._state
            if (fewest := self._fewest[state]) < wanted:
                action, in_vain, idle_resets = self._tries[state].index(fewest), 0, 0
            elif (action := self._toward_untried(state, wanted)) < 0:
                self._state, idle_resets = -1, idle_resets + 1
                if idle_resets > _IDLE_RESETS[0] + _IDLE_RESETS[1] * len(self.starts):
                    return
                continue
            self._take(state, action)
            in_vain += 1
            if fewest < wanted <= self._fewest[state]:
                self._heading = None
            if self.steps % _REPORT_EVERY == 0:
                done = np.minimum(self._fewest, wanted).mean() / wanted
                self._report(max(self.steps / self._budget, 0.5 * done * (wanted > 1)))

    def _reset(self) -> None:
        self._state, self._age = self._driver.reset(), 0
        self.starts[self._state] = None
        self._note_new_state()

    def _note_new_state(self) -> None:
        if len(self._tries) < len(self._driver.states):
            initial = math.inf if self._driver.states[-1].ended else 0
            self._tries.append([initial] * self._actions)
            self._fewest.append(initial)
            self._heading = None

    def _take(self, state: int, action: int) -> None:
        reached, reward, over = self._driver.step(action)
        self._note_new_state()
        self.steps, self._age = self.steps + 1, self._age + 1
        self._state, tries = -1 if over else reached, self._tries[state]
        outcome = self._outcomes.setdefault((state, action, reached), len(self._times))
        if outcome == len(self._times):
            self._random |= tries[action] > 0
            self._step.append(state * self._actions + action)
            self._reached.append(reached)
            self._times.append(0)
            self._reward.append(reward)
            self._squares.append(0.0)
            self._heading = None
        self._times[outcome] += 1
        tries[action] += 1
        self._fewest[state] = min(tries)
        pays_out = reward > 0 and self._driver.states[reached].ended
        if pays_out:
            self._payouts.add((self._age, reward))
        if deviation := reward - self._reward[outcome]:  # Welford's running mean and variance
            self._reward[outcome] += deviation / self._times[outcome]
            self._squares[outcome] += deviation * (reward - self._reward[outcome])
            self._random |= not pays_out

    def _toward_untried(self, state: int, wanted: int) -> int:
        """Return the action that leads soonest to a state that needs tries; -1 if initial does."""
        if self._heading is None or not self._heading[0][state]:
            self._heading = self._appeal(state, wanted)
        appeal, actions = self._heading
        return int(actions[state]) if appeal[state] > 0 else -1

    def _appeal(self, state: int, wanted: int) -> tuple[Floats, Ints]:
        """Spread appeal back from the states that need tries, until it has reached `state`.

        This is value iteration, in which a state that needs tries is worth 1.

        Returns:
            Each state's appeal, which is 0 where it has not come yet and -1 where it never will;
            and each state's most appealing action.
        """
        appeal = needy = (np.array(self._fewest) < wanted).astype(float)
        step, reached, times = np.array(self._step), np.array(self._reached), np.array(self._times)
        chance = _NEARNESS * times / np.bincount(step, times)[step]
        count, (source, action) = len(needy), np.divmod(step, self._actions)
        # Rows go by action and then by state, since a maximum over long rows is far quicker.
        outcomes = coo_array(
            (chance, (action * count + source, reached)), shape=(self._actions * count, count)
        )
        sweeps_left, spread = _CAUTION if self._random else 1, np.count_nonzero(appeal)
        while sweeps_left:
            by_action = (outcomes @ appeal).reshape(self._actions, count)
            appeal = np.maximum(needy, by_action.max(axis=0))
            if appeal[state] > 0:
                sweeps_left -= 1
            elif spread == (spread := np.count_nonzero(appeal)):
                return np.where(appeal > 0, appeal, -1.0), by_action.argmax(axis=0)
        return appeal, by_action.argmax(axis=0)
