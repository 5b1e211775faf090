"""The plans shown, the answers given and the things said so far."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from xar_ros.aliases import Bools, Row
from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.estimation.evidence import Acceptance, Answer, Observation, Query, Tell
from xar_ros.estimation.plan import Plan
from xar_ros.worlds import Space

ANSWERS_KEPT = 100
"""When an exchange begins and there are twice as many answers, all but the latest so many go."""
MOST_ANSWERS = 10_000
"""An exchange that never ends is cut in the same way at this many answers."""
_SPARE_PLANS = 100
"""How many more plans than answers are kept."""


class Before(NamedTuple):
    """How things stood before an answer, for `take_back`. See `History` for the fields."""

    last_plan_number: int
    queried: int | None
    exchange_from: int
    known: Row
    said: Row


@dataclass(eq=False)
class History:
    """What has happened in a dialogue, as far as it still matters.

    It forgets old answers, so that its size and the time to weigh it stay level all day. What the
    person has been told is not forgotten. Answers are counted from the first, forgotten or not.

    Attributes:
        answers: The latest answers, in order.
        before: For each of them, how things stood before it.
        forgotten: How many earlier answers there were.
        plans: The latest plans since the robot's world or goal last changed.
        own: The robot's current plan, once it is shared.
        shared: How many plans were ever shared.
        updates: How many check plans were shown and not taken back.
        queried: The state of the last query.
        known: What the person knew when they last answered, since the robot had said it, or they.
        said: What the robot has said since.
        last_text: What the robot last said, unless an answer has come or gone since.
        corrected: The features of the robot's world that were ever corrected, with their values.
        exchange_from: How many answers came before the present exchange.
        closed_at: How many came before the last `close`.
        voided_at: How many came before the robot's world or goal last changed.
    """

    answers: list[Answer] = field(default_factory=list)
    before: list[Before] = field(default_factory=list)
    forgotten: int = 0
    plans: list[Plan] = field(default_factory=list)
    own: Plan | None = None
    shared: int = 0
    updates: int = 0
    queried: int | None = None
    known: Row = field(default_factory=dict)
    said: Row = field(default_factory=dict)
    last_text: str | None = None
    corrected: Row = field(default_factory=dict)
    exchange_from: int = 0
    closed_at: int = 0
    voided_at: int = 0

    @property
    def count(self) -> int:
        """How many answers were given and not taken back."""
        return self.forgotten + len(self.answers)

    @property
    def moment(self) -> object:
        """A key for caches, which changes whenever `answers` does."""
        return self.forgotten, *self.answers[-1:]

    @property
    def last_plan(self) -> Plan | None:
        """The plan last shared."""
        return self.plans[-1] if self.plans else None

    @property
    def questions(self) -> list[Answer]:
        """The present exchange: a question about the robot's plan, and what followed from it.

        That is the objections to check plans, and the replies to follow-ups.
        """
        return list(self._latest_questions())[::-1]

    @property
    def question(self) -> Answer | None:
        """The last of `questions`, which calls for a fact."""
        return next(self._latest_questions(), None)

    @property
    def objection(self) -> Answer | None:
        """The last of `questions` that asked the robot to do something else."""
        return next((answer for answer in self._latest_questions() if answer.objects), None)

    @property
    def answered(self) -> bool:
        """Whether an answer has come since the last plan was shared."""
        return bool(self.before) and self.before[-1].last_plan_number == self._last_plan_number

    @property
    def objecting(self) -> bool:
        """Whether an objection came after the last `close` and the last yes to the robot's plan."""
        for answer in self._latest(since=self.closed_at):
            if answer.objects or (answer.plan_number and not answer.to_check_plan):
                return answer.objects
        return False

    @property
    def confirmed(self) -> Answer | None:
        """The person's yes to a whole plan, if they have said nothing else since."""
        for answer in reversed(self.answers):
            if not isinstance(answer, Acceptance):
                break
            if len(answer.accepted):
                return answer
        return None

    @property
    def own_is_confirmed(self) -> bool:
        """Whether the `confirmed` plan is the robot's current one."""
        yes = self.confirmed
        return yes is not None and self.own is not None and yes.plan_number == self.own.number

    def knowing(self, plan: Plan | None) -> Row:
        """Return what the person knows as they answer a plan.

        A check plan asks what they believed all along, so until those are answered, the
        explanation is not yet taken as heard.
        """
        return self.known if plan and plan.kind == "check" else {**self.known, **self.said}

    def plan(self, plan_id: str | None) -> Plan | None:
        """Return the plan of this id, by default the last shared; refuse an outdated one."""
        if not plan_id:
            return self.last_plan
        for plan in (self.last_plan, self.own):
            if plan is not None and plan.id == plan_id:
                return plan
        raise XarError(f"the plan {quoted(plan_id)} is outdated or unknown; answer the current one")

    def last_answer_to(self, plan: Plan) -> Answer | None:
        """Return the person's last answer to a plan, or None."""
        for answer, before in zip(reversed(self.answers), reversed(self.before), strict=True):
            if answer.plan_number == plan.number:
                return answer
            if before.last_plan_number < plan.number:  # it had not been shared yet
                break
        return None

    def last_tell(self, feature: str) -> Answer | None:
        """Return what the person last said that they believed about a feature, or None."""
        tells = (a for a in reversed(self.answers) if isinstance(a, Tell) and a.feature == feature)
        return next(tells, None)

    def check_start(self, start: int) -> int:
        """Return where the next check plan begins: the last queried state, or else `start`."""
        return start if self.queried is None else self.queried

    def has_shown(self, world: Row) -> bool:
        """Say whether one of `plans` is of this world."""
        return any(plan.world == world for plan in self.plans)

    def fresh(self, worlds: Space) -> Bools:
        """Mark the worlds that none of `plans` is of; once all have been shown, every world."""
        fresh = _all_but(worlds, (plan.world for plan in self.plans))
        return fresh if fresh.any() else ~fresh

    def unrefused(self, worlds: Space) -> Bools:
        """Mark the worlds to whose plan the person has not objected."""
        return _all_but(worlds, (a.planned_in for a in self.answers if a.objects and a.plan_number))

    def show(self, plan: Plan) -> None:
        """Note a plan as shared."""
        self.plans.append(plan)
        del self.plans[: -len(self.answers) - _SPARE_PLANS]
        self.shared += 1
        if plan.kind == "robot":
            self.own = plan
        else:
            self.updates += 1

    def add(self, answer: Answer) -> list[Answer]:
        """Note an answer, and return the old ones that were forgotten to make room for it."""
        begins_exchange, old = self.closed_at == self.count, []
        if len(self.answers) >= (2 * ANSWERS_KEPT if begins_exchange else MOST_ANSWERS):
            old = self.answers[:-ANSWERS_KEPT]
            self.forgotten += len(old)
            del self.answers[:-ANSWERS_KEPT], self.before[:-ANSWERS_KEPT]
        self.before.append(
            Before(self._last_plan_number, self.queried, self.exchange_from, self.known, self.said)
        )
        if not isinstance(answer, Observation):
            self.known, self.said = answer.known, {}
            if not (isinstance(answer, Tell) or answer.to_check_plan):
                self.exchange_from = self.count
        if isinstance(answer, Query):
            self.queried = answer.state
        self.answers.append(answer)
        self.last_text = None
        return old

    def take_back(self) -> None:
        """Remove the last answer, and the check plans that followed from it."""
        self.answers.pop()
        before, self.last_text = self.before.pop(), None
        self.queried, self.closed_at = before.queried, min(self.closed_at, self.count)
        if self.count >= self.voided_at:
            self.exchange_from = before.exchange_from
            self.known, self.said = before.known, before.said
        else:  # it is from before the robot was last corrected
            self.voided_at = self.exchange_from = self.count
            self.known, self.said = {**before.known, **before.said, **self.corrected}, {}
        while (
            self.plans
            and self.plans[-1].kind == "check"
            and self.plans[-1].number != before.last_plan_number
        ):
            self.plans.pop()
            self.updates -= 1

    def close(self) -> None:
        """Mark the objections so far as dealt with."""
        self.closed_at = self.count

    def void_plans(self, corrected: Row) -> None:
        """Forget the plans and end the exchange, now that some features are `corrected`."""
        self.plans, self.own = [], None
        self.known, self.said = {**self.known, **self.said, **corrected}, {}
        self.corrected = {**self.corrected, **corrected}
        self.voided_at = self.exchange_from = self.closed_at = self.count

    @property
    def _last_plan_number(self) -> int:
        return self.plans[-1].number if self.plans else 0

    def _latest(self, since: int) -> Iterator[Answer]:
        """Yield the answers after the first `since`, the last one first."""
        return reversed(self.answers[max(0, since - self.forgotten) :])

    def _latest_questions(self) -> Iterator[Answer]:
        latest = self._latest(since=self.exchange_from)
        return (each for each in latest if each.wishes and not isinstance(each, Observation))


def _all_but(worlds: Space, left_out: Iterable[Row]) -> Bools:
    rows = (tuple(world.values()) for world in left_out)
    marks = np.ones(len(worlds), bool)
    marks[[worlds.numbers[row] for row in rows if row in worlds.numbers]] = False
    return marks
