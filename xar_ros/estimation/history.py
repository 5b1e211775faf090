"""The plans shown, the answers given and the things said so far."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from xar_ros.aliases import Bools, Row, Step, Value
from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.estimation.evidence import Acceptance, Answer, Observation, Query, Tell
from xar_ros.policies import PathPlanner, Route, Way
from xar_ros.policies.route import NO_STEPS
from xar_ros.worlds import Space, WorldModel


@dataclass(frozen=True, eq=False)
class Plan:
    """Steps shown to the person. Where the goal cannot be reached, there are none."""

    id: str
    kind: str
    """"robot" for the robot's own plan, "check" for one that tests the estimate."""
    world: dict[str, Value]
    start: dict[str, Value]
    way: Way = field(repr=False)
    planner: PathPlanner = field(repr=False)

    @property
    def model(self) -> WorldModel:
        """The worlds that it was made in, with its goal."""
        return self.planner.model

    @property
    def route(self) -> Route:
        """The steps as numbers."""
        return self.way.route

    @property
    def steps(self) -> list[Step]:
        """Each state, and the action taken there."""
        return self.route.steps(self.model)

    @property
    def cost(self) -> float:
        """What the planner minimises; infinite if the plan does not reach the goal."""
        return self.way.cost

    @property
    def length(self) -> float:
        """On a map, the metres as they are walked, without the zigzag of the grid; else `cost`."""
        return self.way.length

    @property
    def path(self) -> list[tuple[float, float]] | None:
        """On a map, the points from the start to the goal; else None."""
        return self.planner.path(self.world, self.model.state_number(self.start), self.route)


@dataclass(frozen=True)
class _Turn:
    """Where an answer stands in the dialogue."""

    plan: Plan | None
    heard: int
    """How many of the plan's steps had been answered before."""
    last_shared: Plan | None
    queried: int | None
    questions: tuple[Answer, ...]
    known: Row
    said: Row


class History:
    """Keeps each step of a plan from being counted twice, and lets an answer be taken back."""

    def __init__(self) -> None:
        self.answers: list[Answer] = []
        self.plans: list[Plan] = []
        """The plans since the robot's world or goal last changed."""
        self.own: Plan | None = None
        """The robot's current plan."""
        self.updates = 0
        self.queried: int | None = None
        """The state of the last query."""
        self.questions: tuple[Answer, ...] = ()
        """The present exchange: a question about the robot's plan, and then the objections to
        check plans and the replies to follow-ups."""
        self.known: Row = {}
        """What the person knew when they last answered, since the robot had said it, or they."""
        self.said: Row = {}
        """What the robot has said since."""
        self.shared = 0
        """How many plans were ever shared; unlike `updates`, `undo` leaves it alone."""
        self._turns: list[_Turn] = []
        self._heard: dict[Plan, int] = {}
        self._shown: Counter[tuple[Value, ...]] = Counter()
        self._refused: Counter[tuple[Value, ...]] = Counter()
        self._closed_at = self._voided_at = 0
        self._corrected: Row = {}

    @property
    def last_plan(self) -> Plan | None:
        """The plan last shared."""
        return self.plans[-1] if self.plans else None

    @property
    def question(self) -> Answer | None:
        """The last answer that calls for a fact, unless the exchange is over."""
        return self.questions[-1] if self.questions else None

    @property
    def objection(self) -> Answer | None:
        """The last answer of the present exchange that objected."""
        return next((answer for answer in reversed(self.questions) if answer.objects), None)

    def knowing(self, plan: Plan | None) -> Row:
        """Return what the person knows as they answer a plan.

        A check plan asks what they believed all along, so until those are answered, the
        explanation is not yet taken as heard.
        """
        return self.known if plan and plan.kind == "check" else {**self.known, **self.said}

    def yes_to(self, plan: Plan | None) -> Answer | None:
        """Return the last answer to a plan, if it was a yes."""
        pairs = zip(reversed(self.answers), reversed(self._turns), strict=True)
        last = next((answer for answer, turn in pairs if plan and turn.plan is plan), None)
        return last if isinstance(last, Acceptance) else None

    def last_tell(self, feature: str) -> Answer | None:
        """Return what the person last said that they believed about a feature."""
        tells = (a for a in reversed(self.answers) if isinstance(a, Tell) and a.feature == feature)
        return next(tells, None)

    def plan(self, plan_id: str | None) -> Plan | None:
        """Return the plan of this id, by default the last shared; refuse an outdated one."""
        if not plan_id:
            return self.last_plan
        for plan in (self.last_plan, self.own):
            if plan is not None and plan.id == plan_id:
                return plan
        raise XarError(f"the plan {quoted(plan_id)} is outdated or unknown; answer the current one")

    def check_start(self, start: int) -> int:
        """Return where the next check plan begins: the last queried state, or else `start`."""
        return start if self.queried is None else self.queried

    def state_at(self, plan: Plan | None, step: int) -> int:
        """Return the state of a plan's step."""
        if plan is None:
            raise XarError("no plan has been shared, so name a state instead of a step")
        if not 0 <= step < len(plan.route):
            extent = f"steps 0 to {len(plan.route) - 1}" if len(plan.route) else "no steps"
            raise XarError(f"step {step} is outside the plan, which has {extent}")
        return int(plan.route.states[step])

    def show(self, plan: Plan) -> None:
        """Note a plan as shared."""
        self.plans.append(plan)
        self.shared += 1
        self._shown[tuple(plan.world.values())] += 1
        if plan.kind == "robot":
            self.own = plan
        else:
            self.updates += 1

    def has_shown(self, world: Row) -> bool:
        """Say whether a plan of this world has been shared."""
        return self._shown[tuple(world.values())] > 0

    def void_plans(self, corrected: Row) -> None:
        """Forget the plans and close the objection, now that some features are `corrected`."""
        self.plans, self.own, self.questions = [], None, ()
        self.known, self.said = {**self.known, **self.said, **corrected}, {}
        self._voided_at, self._corrected = len(self.answers), {**self._corrected, **corrected}
        self._shown.clear()
        self._heard.clear()
        self.close()

    def unheard(self, plan: Plan, until: int) -> Route:
        """Return the steps before `until` that no answer has covered yet."""
        return plan.route[self._heard.get(plan, 0) : until]

    def unopposed(self, plan: Plan) -> Route:
        """Return what accepting a plan says: all its steps, unless it has been answered."""
        return NO_STEPS if plan in self._heard else plan.route

    def add(self, answer: Answer, plan: Plan | None = None, through: int = 0) -> None:
        """Note an answer that covers the first `through` steps of `plan`."""
        heard = -1 if plan is None else self._heard.get(plan, -1)
        before = self.queried, self.questions, self.known, self.said
        self._turns.append(_Turn(plan, heard, self.last_plan, *before))
        self.answers.append(answer)
        if plan is not None:
            self._heard[plan] = max(heard, through)
            self._refused[tuple(plan.world.values())] += answer.objects
        if not isinstance(answer, Observation):
            self.known, self.said = answer.known, {}
        if isinstance(answer, Tell) or (plan is not None and plan.kind == "check"):
            self.questions += (answer,) * answer.wishes
        elif not isinstance(answer, Observation):
            self.questions = (answer,) * answer.wishes
        if isinstance(answer, Query):
            self.queried = answer.state

    def take_back(self) -> None:
        """Remove the last answer, and the check plans that followed from it."""
        answer, turn = self.answers.pop(), self._turns.pop()
        self.queried, self._closed_at = turn.queried, min(self._closed_at, len(self.answers))
        if len(self.answers) >= self._voided_at:
            self.questions, self.known, self.said = turn.questions, turn.known, turn.said
        else:  # it is from before the robot was last corrected
            self._voided_at = len(self.answers)
            self.known, self.said = {**turn.known, **turn.said, **self._corrected}, {}
        if turn.plan is not None:
            self._refused[tuple(turn.plan.world.values())] -= answer.objects
            self._heard[turn.plan] = turn.heard
            if turn.heard < 0:
                del self._heard[turn.plan]
        while (
            self.plans and self.plans[-1].kind == "check" and self.plans[-1] is not turn.last_shared
        ):
            self._shown[tuple(self.plans.pop().world.values())] -= 1
            self.updates -= 1

    def close(self) -> None:
        """Mark the objections so far as dealt with."""
        self._closed_at = len(self.answers)

    @property
    def answered(self) -> bool:
        """Whether an answer has come since the last plan was shared."""
        return bool(self._turns) and self._turns[-1].last_shared is self.last_plan

    @property
    def objecting(self) -> bool:
        """Whether an objection came after the last `close` and the last yes to the robot's plan."""
        for i in reversed(range(self._closed_at, len(self.answers))):
            if self.answers[i].objects:
                return True
            plan = self._turns[i].plan
            if plan is not None and plan.kind == "robot":
                return False
        return False

    @property
    def confirmed(self) -> Plan | None:
        """The plan that the person accepted, if they have not opposed it or said more since."""
        for answer, turn in zip(reversed(self.answers), reversed(self._turns), strict=True):
            if not isinstance(answer, Acceptance):
                break
            if len(answer.accepted):
                return turn.plan
        return None

    def fresh(self, worlds: Space) -> Bools:
        """Mark the worlds not shown yet; once all have been, every world."""
        fresh = _unmarked(worlds, self._shown)
        return fresh if fresh.any() else ~fresh

    def unrefused(self, worlds: Space) -> Bools:
        """Mark the worlds to whose plan the person has not objected."""
        return _unmarked(worlds, self._refused)


def _unmarked(worlds: Space, counts: Counter[tuple[Value, ...]]) -> Bools:
    unmarked = np.ones(len(worlds), bool)
    unmarked[[worlds.numbers[row] for row in +counts if row in worlds.numbers]] = False
    return unmarked
