"""A round of several stops, and why one of them comes before another.

Example:
    tour = dialogue.plan_round(["lab", "pharmacy", "ward"])
    tour.stops, tour.cost
    tour.why_before("lab", "pharmacy").text
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from xar_ros import checks
from xar_ros.aliases import Floats, Goal, Row
from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.explanation.explanation import Explanation
from xar_ros.explanation.facts import Facts
from xar_ros.explanation.phrases import gap
from xar_ros.policies import Way
from xar_ros.policies.stop_order import best_order
from xar_ros.worlds.wording import capitalised, joined

MOST_STOPS = 10
_MOST_TRIED = 4
"""Barriers that are each tried as the one reason for an order, and that one answer names."""


class Round:
    """The robot's way from its start to each of some stops. `Dialogue.plan_round` makes one.

    Attributes:
        stops: The places, in the order in which they are visited.
        legs: The `Way` to each of them and, for a round that comes back, the way home.
        cost: The sum of the legs' costs; infinite if a leg does not exist.
        length: The sum of their lengths in metres.
    """

    def __init__(
        self, atlas: Atlas, world: Row, start: int, stops: Sequence[Goal], ordered: bool, back: bool
    ) -> None:
        if isinstance(stops, str) or not isinstance(stops, Sequence) or not stops:
            raise XarError(f"a round is a list of one or more stops; got {checks.quoted(stops)}")
        if len(stops) > MOST_STOPS:
            raise XarError(f"a round has at most {MOST_STOPS} stops; got {len(stops)}")
        self._atlas, self._world, self._ordered, self._back = atlas, world, ordered, back
        self._wording = atlas.model.wording
        self._atlases = [atlas.toward(checks.place(stop)) for stop in stops]
        self._names: list[Goal] = [each.model.goal or "" for each in self._atlases]
        for stop in (name for i, name in enumerate(self._names) if name in self._names[:i]):
            raise XarError(f"{checks.quoted(stop)} is in the round twice")
        self._states = [*(each.model.goal_state for each in self._atlases), start]
        if back:
            name, *rest = atlas.model.states[start].values()
            self._atlases.append(atlas.toward(checks.place([name, *rest] if rest else name)))
        self._home = len(stops)
        self._order = list(range(len(stops))) if ordered else best_order(self._costs, back=back)
        self.stops = [self._names[stop] for stop in self._order]
        self.legs = self._legs(self._order, world)
        self.cost, self.length = _total(self.legs)

    def __repr__(self) -> str:
        return f"<Round of {self.stops}: cost {self.cost:g}>"

    def explain(self) -> Explanation:
        """Return an explanation that says what the round is, or why it cannot be made."""
        if math.isinf(self.cost):
            return replace(self._broken(self._order), kind="no_route")
        extent = self._wording.extent(self.cost, self.length)
        home = ", and come back" if self._back else ""
        return Explanation(f"I go to {self._listed(self._order)}{home}: {extent} in all.", "fact")

    def why_before(self, first: Goal, second: Goal) -> Explanation:
        """Answer "why the `first` stop before the `second`?".

        Returns:
            An explanation whose `extra` is the cost of the best round with the two the other way
            round, less this one's. Of a given order, only one of those two stops is moved.

        Raises:
            XarError: One of the two is not a stop, or they are the same.
        """
        early, late = self._stop(first), self._stop(second)
        if early == late:
            raise XarError(f"name two different stops; both are {checks.quoted(first)}")
        sooner, later = self._name(early), self._name(late)
        if math.isinf(self.cost):
            fact = self.explain()
        elif self._order.index(early) > self._order.index(late):
            fact = Explanation(f"In fact I go to {later} before {sooner}.", "agreed", extra=0.0)
        else:
            fact = self._against(self._reversing(early, late), late, early)
        subject = self._names[early]
        return replace(fact, question="why", subject=subject if isinstance(subject, str) else None)

    def against_reverse(self) -> Explanation:
        """Set the best order against its reverse, as a round that the robot might make but has not.

        Returns:
            A fact whose `extra` is the reverse's cost less this one's, if this one can be made.
        """
        if math.isinf(self.cost):
            stuck = self._broken(self._order)
            return replace(stuck, text=f"I could not make that round. {stuck.text}", kind="fact")
        reverse = self._order[::-1]
        cost, length = _total(self._legs(reverse, self._world))
        extent = self._wording.extent(self.cost, self.length)
        which = "the better order" if gap(cost, self.cost) > 0 else "one order"
        text = f"From here, {which} would be {self._listed(self._order)}: {extent} in all."
        if math.isinf(cost):
            stuck = self._broken(reverse)
            text += f" The other way round, I could not finish. {stuck.text}"
            return replace(stuck, text=text, kind="fact", extra=math.inf)
        text += f" The other order would be {self._margin(cost, length, 'that')}."
        return Explanation(text, "fact", extra=gap(cost, self.cost))

    def _against(self, other: list[int], sooner: int, later: int) -> Explanation:
        """Set this round against another order, which has the stop `sooner` before `later`."""
        cost, length = _total(self._legs(other, self._world))
        opening = "I was given the stops in that order. " if self._ordered else ""
        supposing = f"With {self._name(sooner)} before {self._name(later)}"
        if math.isinf(cost):
            stuck = self._broken(other)
            text = f"{opening}{supposing}, I could not finish the round. {stuck.text}"
            return replace(stuck, text=text, kind="fact", extra=math.inf)
        extra = gap(cost, self.cost)
        margin = self._margin(cost, length, "mine")
        which = "the round" if self._ordered or len(other) == 2 else "even the best round"
        order = f" ({self._listed(other)})" if len(other) > 2 else ""
        text = (
            f"{opening}{supposing}, {which if extra > 0 else 'the round'}{order} would be {margin}."
        )
        kind = "worse" if extra > 0 else "better" if extra < 0 else "just_as_good"
        if extra <= 0 or not (changes := self._deciding(other)):
            return Explanation(text, kind, extra=extra)
        told = {name: self._world[name] for name in changes}
        text += f" {capitalised(self._wording.barriers(told))}."
        text += f" If {self._wording.supposition(changes, just_named=True)}, that order would win."
        blockers = list(dict.fromkeys(map(self._atlas.model.subject_of, changes)))
        return Explanation(text, kind, blockers=blockers, extra=extra, told=told)

    def _margin(self, cost: float, length: float, than: str) -> str:
        """Word how another round compares with this one, which `than` names."""
        extra, farther = gap(cost, self.cost), gap(length, self.length)
        longer = round(farther, 1) if self._wording.goes_by_length else extra
        margin = self._wording.margin(longer, farther, than)
        return f"{margin}, but it would cost me more" if longer <= 0 < extra else margin

    def _deciding(self, other: list[int]) -> Row:
        """Return changes that would put another order ahead: one, if one is enough."""
        model = self._atlas.model
        free = model.features.decode(np.zeros(len(self._world), np.int8))
        routes = [leg.route for leg in self._legs(other, free)]
        met = (name for r in routes for name in model.features_on(r.states, r.actions))
        every = {name: free[name] for name in met if free[name] != self._world[name]}
        singles = [{name: value} for name, value in every.items()][:_MOST_TRIED]
        for changes in singles + [every] * (1 < len(every) <= _MOST_TRIED):
            world = {**self._world, **changes}
            theirs, mine = (_total(self._legs(order, world))[0] for order in (other, self._order))
            if gap(theirs, mine) < 0:
                return changes
        return {}

    def _reversing(self, early: int, late: int) -> list[int]:
        if not self._ordered:
            return best_order(self._costs, back=self._back, before=(late, early))
        moved = []
        for stop, anchor, offset in ((late, early, 0), (early, late, 1)):
            order = [other for other in self._order if other != stop]
            order.insert(order.index(anchor) + offset, stop)
            moved.append(order)
        return min(moved, key=lambda order: _total(self._legs(order, self._world))[0])

    def _broken(self, order: list[int]) -> Explanation:
        """Say why the first leg that does not exist does not."""
        legs = zip(self._pairs(order), self._legs(order, self._world), strict=True)
        origin, stop = next(pair for pair, leg in legs if not leg.exists)
        fact = Facts(self._atlases[stop], self._world, self._states[origin], Way()).status(False)
        if origin == self._home:
            return fact
        return replace(fact, text=f"From {self._name(origin)}, {fact.text}")

    def _pairs(self, order: list[int]) -> list[tuple[int, int]]:
        return list(pairwise([self._home, *order, *[self._home] * self._back]))

    def _legs(self, order: list[int], world: Row) -> list[Way]:
        return [self._leg(origin, stop, world) for origin, stop in self._pairs(order)]

    def _leg(self, origin: int, stop: int, world: Row) -> Way:
        return self._atlases[stop].path_planner.plan(world, self._states[origin])

    @cached_property
    def _costs(self) -> Floats:
        """From each stop to each other (stops + 1, stops + 1), with the start last."""
        costs = np.zeros((len(self._states),) * 2)
        for origin, stop in np.ndindex(len(self._states), len(self._atlases)):
            costs[origin, stop] = self._leg(origin, stop, self._world).cost
        return costs

    def _stop(self, place: Goal) -> int:
        goal = self._atlas.model.with_goal(checks.place(place)).goal
        if goal not in self._names:
            raise XarError(f"{checks.quoted(goal)} is not a stop of {checks.quoted(self.stops)}")
        return self._names.index(goal)

    def _name(self, stop: int) -> str:
        wording, place = self._atlases[stop].model.wording, self._names[stop]
        return wording.destination() if isinstance(place, str) else wording.place(place)

    def _listed(self, order: list[int]) -> str:
        return joined([self._name(stop) for stop in order], "and then")


def _total(legs: list[Way]) -> tuple[float, float]:
    return sum(leg.cost for leg in legs), sum(leg.length for leg in legs)
