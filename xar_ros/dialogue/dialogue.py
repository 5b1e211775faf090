"""The dialogue: share a plan, hear answers, estimate, explain."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from xar_ros import checks
from xar_ros.aliases import Goal, Row, Step, Value
from xar_ros.atlas import Atlas
from xar_ros.dialogue.assessment import Assessment
from xar_ros.dialogue.history import History, Plan
from xar_ros.dialogue.log import Log
from xar_ros.dialogue.options import LARGEST_FACTOR, Options, Prior
from xar_ros.dialogue.widening import Widener
from xar_ros.errors import XarError
from xar_ros.estimation import (
    DEFAULT_METHOD,
    Acceptance,
    Answer,
    Method,
    Observation,
    Query,
    Setting,
    Via,
)
from xar_ros.estimation.evidence import NO_STEPS
from xar_ros.estimation.ranking import Ranking
from xar_ros.explanation import Explanation, Situation, explain
from xar_ros.policies import Route
from xar_ros.worlds.placement import start_in

_EARLIER_KEPT = 8
_Call = TypeVar("_Call", bound=Callable[..., None])


def _once_per_request(call: _Call) -> _Call:
    """Skip a call whose `request` id the dialogue has already carried out."""

    @wraps(call)
    def guarded(dialogue: Dialogue, *args: Any, **options: Any) -> None:
        if options.get("request") not in dialogue.requests:
            call(dialogue, *args, **options)

    return cast(_Call, guarded)


class Dialogue:
    """One robot and one person.

    A call that raises `XarError` leaves the dialogue as it was. The calls that change it take a
    `request` id, and a repeated id counts once.

    Args:
        atlas: what the robot has learned.
        robot: the robot's world; like `start` and `goal`, it defaults to the family's own.
        start: the robot's state.
        goal: a place or a point, where the family lets the goal be chosen.
        method: a name from `xar_ros.estimation.METHODS`, an `Estimator` class or "module:Class".
        seed: decides ties between worlds.
        closeness: the pull towards the robot's world: 1 is the method's default, and 0 is none.
        prior: P(world) for this person: a number per world of the atlas, or a function of a world.
        probe: lets the method choose where a check plan starts.
        stop: when `finished` holds: once "settled", once a plan is "accepted", or "never".
        max_updates: `finished` also holds once this many check plans are shown and answered.
        style: the style of `explain`: "contrast" or "words".
        log: a new file, to which each event is written before the call returns.
        about: JSON data for the log, such as `participant`, `condition` and `user_world`. No
            estimator sees it.
    """

    def __init__(
        self,
        atlas: Atlas,
        robot: Row | None = None,
        start: Row | None = None,
        goal: Goal | None = None,
        *,
        method: Method = DEFAULT_METHOD,
        seed: int = 0,
        closeness: float = 1.0,
        prior: Prior | None = None,
        probe: bool = False,
        stop: str = "settled",
        max_updates: int | None = None,
        style: str = "contrast",
        log: str | os.PathLike[str] | None = None,
        about: Mapping[str, Any] | None = None,
    ) -> None:
        self.options = Options.checked(
            atlas.worlds,
            method,
            prior,
            seed=seed,
            closeness=closeness,
            probe=probe,
            stop=stop,
            max_updates=max_updates,
            style=style,
        )
        self.about = dict(about or {})
        self.outcome: str | None = None
        self.log: Log | None = None
        self._history = History()
        self._widener = Widener()
        self.requests: set[str] = set()
        world = atlas.worlds[atlas.family.default_robot]
        if robot is not None:
            world = atlas.family.whole_world(robot)
        if goal is not None:
            world, goal = atlas.family.aimed_at(world, goal)
        self._assessment = self._assess(atlas.toward(goal).around(world), world, start, [])
        if log is not None:
            given = {"robot": self.robot, "start": self.start, "goal": self.goal}
            header = {"options": given | self.options.stored(), "about": self.about}
            self.log = Log.create(Path(log), atlas, header)

    @staticmethod
    def resume(
        log: str | os.PathLike[str], atlas: Atlas | None = None, method: Method | None = None
    ) -> Dialogue:
        """Carry on from a log, and keep writing to it. See `replay` for the arguments."""
        from xar_ros.dialogue.replay import resume

        return resume(Path(log), atlas, method)

    @property
    def atlas(self) -> Atlas:
        """The atlas, with the current goal and candidates."""
        return self._assessment.setting.atlas

    @property
    def robot(self) -> dict[str, Value]:
        """The robot's world."""
        return self.atlas.worlds[self._assessment.setting.robot]

    @property
    def start(self) -> dict[str, Value]:
        """Where the robot's plan starts."""
        return self.atlas.family.states[self._assessment.setting.start]

    @property
    def goal(self) -> Goal | None:
        """The goal, where the family lets it be chosen."""
        return self.atlas.family.goal

    @property
    def plan(self) -> Plan | None:
        """The plan last shared."""
        return self._history.last_plan

    @property
    def robot_plan(self) -> Plan | None:
        """The robot's own plan, once shared."""
        return self._history.own

    @property
    def answers(self) -> Sequence[Answer]:
        """The evidence so far."""
        return self._history.answers

    @property
    def updates(self) -> int:
        """How many check plans have been shown."""
        return self._history.updates

    @property
    def answered(self) -> bool:
        """Whether an answer has come since the last plan was shared."""
        return self._history.answered

    @property
    def objecting(self) -> bool:
        """Whether an objection is open: from a query until `close` or a yes to the robot's plan."""
        return self._history.objecting

    @property
    def probabilistic(self) -> bool:
        """Whether the estimate's scores are probabilities."""
        return self.options.method.probabilistic

    @property
    def settled(self) -> bool:
        """Whether more answers would not change the explanation."""
        return self._assessment.settled()

    @property
    def finished(self) -> bool:
        """Whether the stopping rule, or the cap on updates, says to show no more check plans."""
        cap, stop = self.options.max_updates, self.options.stop
        if cap is not None and self.updates >= cap and self._history.answered:
            return True
        if stop == "accepted":
            return self._history.confirmed is not None
        return stop == "settled" and self.settled

    def share(self, *, plan_id: str | None = None, request: str | None = None) -> Plan:
        """Return the robot's plan the first time, and after that a check plan: one update."""
        history, assessment = self._history, self._assessment
        if request in self.requests and history.last_plan is not None:
            return history.last_plan
        world, start = assessment.setting.robot, assessment.setting.start
        if history.own is None:
            return self._show("robot", world, start, assessment.route, plan_id, request)
        start = history.check_start(start)
        fresh = history.fresh(self.atlas.worlds)
        world, start = assessment.estimator.choose(history.answers, fresh, start)
        route = self.atlas.policy.route(world, start)
        return self._show("check", world, start, route, plan_id, request)

    def adopt(
        self,
        steps: list[Step],
        *,
        start: Row | None = None,
        plan_id: str | None = None,
        check_world: Row | None = None,
        request: str | None = None,
    ) -> Plan:
        """Share a plan made elsewhere: the robot's own, or with `check_world` a check plan."""
        family = self.atlas.family
        route = Route.of(family, steps)
        start = steps[0][0] if steps else start or self.start
        if check_world is not None:
            world = family.whole_world(check_world)
            if world not in self.atlas.worlds:
                self._include([world])
            first = family.state_number(start)
            return self._show(
                "check", self.atlas.worlds.find(world), first, route, plan_id, request
            )
        setting = self._assessment.setting
        setting = replace(setting, start=start_in(family, setting.robot, start))
        assessment = Assessment(setting, self.options.method, self._history, route)
        plan = self._show("robot", setting.robot, setting.start, route, plan_id, request)
        self._assessment = assessment
        return plan

    @_once_per_request
    def query(
        self,
        state: Row | int,
        action: str,
        weight: float = 1.0,
        *,
        plan_id: str | None = None,
        request: str | None = None,
    ) -> None:
        """Hear "here, do this". The plan's earlier steps count as accepted.

        `state` may be the number of a step, from 0, in the plan last shared or in `plan_id`.
        """
        family, plan = self.atlas.family, self._history.plan(plan_id)
        wish = family.action_number(action)
        weight = checks.number(weight, "weight", high=LARGEST_FACTOR)
        if isinstance(state, int | np.integer):
            number = self._history.state_at(plan, int(state))
        else:
            number = family.state_number(state)
        accepted, refused, through = NO_STEPS, None, 0
        if plan is not None and number in plan.route.states:
            through = int((plan.route.states == number).argmax()) + 1
            accepted = self._history.unheard(plan, through - 1)
            planned = int(plan.route.actions[through - 1])
            refused = None if planned == wish else planned
        query = Query(
            state=number,
            action=wish,
            refused=refused,
            accepted=accepted,
            weight=weight,
            goal=self.goal,
        )
        step = {"state": family.states[number], "action": family.actions[wish]}
        self._write("query", request, **step, weight=weight, plan_id=plan and plan.id)
        self._hear(query, plan if through else None, through)

    @_once_per_request
    def query_via(
        self,
        place: Goal,
        weight: float = 1.0,
        *,
        plan_id: str | None = None,
        request: str | None = None,
    ) -> None:
        """Hear "why not this way?": the person's best route passes a passage, place or point."""
        plan, place = self._history.plan(plan_id), checks.place(place)
        weight = checks.number(weight, "weight", high=LARGEST_FACTOR)
        region, start = self.atlas.family.region(place), self._assessment.setting.start
        self._write("query_via", request, place=place, weight=weight, plan_id=plan and plan.id)
        self._hear(
            Via(place=place, start=start, region=region, weight=weight, goal=self.goal), plan
        )

    @_once_per_request
    def accept(self, *, plan_id: str | None = None, request: str | None = None) -> None:
        """Hear that there is no objection to the plan last shared, or to `plan_id`."""
        plan = self._history.plan(plan_id)
        if plan is None:
            raise XarError("no plan has been shared, so there is none to accept")
        self._write("accept", request, plan_id=plan.id)
        acceptance = Acceptance(accepted=self._history.unopposed(plan), goal=self.goal)
        self._hear(acceptance, plan, len(plan.route))

    @_once_per_request
    def observe(self, state: Row, action: str, *, request: str | None = None) -> None:
        """See the person take an action themselves."""
        family = self.atlas.family
        number, taken = family.state_number(state), family.action_number(action)
        self._write("observe", request, state=family.states[number], action=family.actions[taken])
        self._hear(Observation(state=number, action=taken, goal=self.goal))

    @_once_per_request
    def undo(self, *, request: str | None = None) -> None:
        """Take back the last answer, and the check plans shown since."""
        if not self._history.answers:
            raise XarError("there is no answer to take back")
        self._write("undo", request)
        self._history.take_back()

    @_once_per_request
    def set_world(
        self, world: Row, *, start: Row | None = None, request: str | None = None
    ) -> None:
        """Correct some or all features of the robot's world. Evidence stays, and plans are void."""
        world = self.atlas.family.whole_world(world, self.robot)
        earlier = [other for other in (*self._earlier(), self.robot) if other != world]
        atlas = self.atlas.around(world)
        assessment = self._assess(atlas, world, start or self.start, earlier[-_EARLIER_KEPT:])
        self._restart(assessment, "set_world", request, world=world)

    @_once_per_request
    def set_goal(self, goal: Goal, *, start: Row | None = None, request: str | None = None) -> None:
        """Change the goal. Evidence stays, judged by the goal of its time, and plans are void."""
        world, shared = self.atlas.family.aimed_at(self.robot, goal)
        if shared is None:
            self.set_world(world, start=start, request=request)
            return
        atlas = self.atlas.toward(shared)
        assessment = self._assess(atlas, world, start or self.start, self._earlier())
        self._restart(assessment, "set_goal", request, goal=shared)

    @_once_per_request
    def close(self, outcome: str = "explained", *, request: str | None = None) -> None:
        """End the open objection, and note the outcome. A later query opens another."""
        self._write("close", request, outcome=str(outcome))
        self.outcome = str(outcome)
        self._history.close()

    def estimate(self) -> Ranking:
        """Return the worlds, best first. Each entry has a `world` and a `score`."""
        return self._assessment.ranking()

    def situation(self) -> Situation:
        """Return all that the stateless `xar_ros.explanation.explain` needs."""
        return self._assessment.situation()

    def explain(self, style: str | None = None) -> Explanation:
        """Say what differs between the person's world and the robot's."""
        return explain(self.atlas, self.situation(), style or self.options.style)

    def _assess(
        self,
        atlas: Atlas,
        world: Row,
        start: Row | None,
        earlier: Sequence[Row],
        route: Route | None = None,
    ) -> Assessment:
        atlas, options = atlas.including(earlier), self.options
        robot = atlas.worlds.find(world)
        setting = Setting(
            atlas,
            robot,
            start_in(atlas.family, robot, start),
            options.seed,
            options.closeness,
            options.prior_over(atlas.worlds),
            options.probe,
            tuple(map(atlas.worlds.find, earlier)),
        )
        route = atlas.route(robot, setting.start) if route is None else route
        if atlas.family.derived:  # solves all candidates now, so that no answer waits for it
            atlas.planner.passed(setting.start)
        return Assessment(setting, options.method, self._history, route)

    def _earlier(self) -> list[Row]:
        return [self.atlas.worlds[world] for world in self._assessment.setting.earlier]

    def _include(self, worlds: Sequence[Row]) -> None:
        atlas, route = self.atlas.including(worlds), self._assessment.route
        self._assessment = self._assess(atlas, self.robot, self.start, self._earlier(), route)

    def _restart(
        self, assessment: Assessment, event: str, request: str | None, **details: Any
    ) -> None:
        start = self.atlas.family.states[assessment.setting.start]
        self._write(event, request, **details, start=start)
        self._assessment = assessment
        self._history.void_plans()
        self._widen()

    def _show(
        self,
        kind: str,
        world: int,
        start: int,
        route: Route,
        plan_id: str | None,
        request: str | None,
    ) -> Plan:
        family = self.atlas.family
        plan_id = plan_id or str(self._history.shared + 1)
        plan = Plan(plan_id, kind, family.worlds[world], family.states[start], route, family)
        shown = {"kind": kind, "world": plan.world, "start": plan.start}
        self._write("share", request, plan_id=plan_id, **shown, steps=self.log and plan.steps)
        self._history.show(plan)
        return plan

    def _hear(self, answer: Answer, plan: Plan | None = None, through: int = 0) -> None:
        self._history.add(answer, plan, through)
        self._widen()

    def _widen(self) -> None:
        atlas, assessment = self.atlas, self._assessment
        can_grow = atlas.family.derived and atlas.policy is atlas.planner
        if can_grow and assessment.misfits().all():
            worlds = self._widener.further_worlds(assessment.setting, self._history.answers)
            if worlds:
                self._include(worlds)

    def _write(self, event: str, request: str | None, **details: Any) -> None:
        if self.log is not None:
            self.log.append(
                {"event": event, **details, **({"request": request} if request else {})}
            )
        if request:
            self.requests.add(request)
