"""The dialogue: share a plan, hear answers, estimate, explain."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

from xar_ros import checks
from xar_ros.aliases import Floats, Goal, Point, Row, Step, Value
from xar_ros.atlas import Atlas
from xar_ros.dialogue.adoption import adopted_way
from xar_ros.dialogue.conversation import Conversation
from xar_ros.dialogue.evidence import Evidence, read
from xar_ros.dialogue.log import Log
from xar_ros.dialogue.options import Options, Prior, checked_prior
from xar_ros.dialogue.reasoning import Reasoning
from xar_ros.errors import XarError
from xar_ros.estimation import DEFAULT_METHOD, Answer, Method, Setting
from xar_ros.estimation.belief import Belief
from xar_ros.estimation.history import History, Plan
from xar_ros.estimation.memory import Memory
from xar_ros.estimation.person import PersonSource
from xar_ros.estimation.ranking import Ranking
from xar_ros.explanation import Explanation, restyled
from xar_ros.explanation.rounds import Round
from xar_ros.policies import Route, Way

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
        robot: the robot's world; like `start` and `goal`, it defaults to the atlas's own.
        start: the robot's state.
        goal: a place or a point, where the atlas lets the goal be chosen.
        method: a name from `xar_ros.estimation.METHODS`, an `Estimator` class or "module:Class".
        seed: decides ties between worlds.
        closeness: the pull towards the robot's world: 1 is the method's default, and 0 is none.
        prior: P(world) for this person: a number per world of the atlas, or a function of a world.
        person: how `bayes` expects people to answer: a `Person`, some of its parameters, or the
            file that `xar fit` wrote.
        memory: what `memory` returned when this person was last here, or the one for strangers.
        probe: lets the method choose where a check plan starts.
        follow_ups: lets an explanation end in a question, where the robot is unsure.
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
        person: PersonSource | None = None,
        memory: Mapping[str, Any] | None = None,
        probe: bool = False,
        follow_ups: bool = True,
        stop: str = "settled",
        max_updates: int | None = None,
        style: str = "contrast",
        log: str | os.PathLike[str] | None = None,
        about: Mapping[str, Any] | None = None,
    ) -> None:
        self.options = Options.checked(
            atlas,
            method,
            prior,
            seed=seed,
            closeness=closeness,
            person=person,
            probe=probe,
            follow_ups=follow_ups,
            stop=stop,
            max_updates=max_updates,
            style=style,
        )
        self.about = dict(about or {})
        self.outcome: str | None = None
        self.log: Log | None = None
        self._history = History()
        self._memory = Memory.of(memory, atlas.model)
        self._last_said: object = None
        self._conversation = Conversation()
        self.requests: set[str] = set()
        world = atlas.model.default_world if robot is None else atlas.model.whole_world(robot)
        if goal is not None:
            world, goal = atlas.model.aimed_at(world, goal)
        self._reasoning = self._reason(atlas.toward(goal).around(world), world, start, ())
        if log is not None:
            given = {"robot": self.robot, "start": self.start, "goal": self.goal}
            given |= {} if memory is None else {"memory": self._memory.model_dump()}
            header = {"options": given | self.options.stored(), "about": self.about}
            header |= self._logged_prior(self._reasoning, atlas)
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
        return self._reasoning.setting.atlas

    @property
    def robot(self) -> dict[str, Value]:
        """The robot's world."""
        return dict(self._reasoning.setting.robot_world)

    @property
    def start(self) -> dict[str, Value]:
        """Where the robot's plan starts."""
        return self.atlas.model.states[self._reasoning.setting.start]

    @property
    def goal(self) -> Goal | None:
        """The goal, where the atlas lets it be chosen."""
        return self.atlas.model.goal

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
    def belief(self) -> Belief:
        """The estimate of the person's world, with all that follows from it."""
        return self._reasoning.belief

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
        return self._reasoning.settled()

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
        """Return the robot's plan the first time, and after that a check plan: one update.

        If the goal cannot be reached, the robot's plan has no steps and an infinite cost.
        """
        history, reasoning = self._history, self._reasoning
        if request in self.requests and history.last_plan is not None:
            return history.last_plan
        if history.own is None:
            start = reasoning.setting.start
            return self._show("robot", self.robot, start, reasoning.way, plan_id, request)
        world, start, route = reasoning.belief.check_plan()
        way = adopted_way(self.atlas, world, start, route, checked=False)
        return self._show("check", world, start, way, plan_id, request)

    def adopt(
        self,
        steps: list[Step],
        *,
        start: Row | None = None,
        plan_id: str | None = None,
        check_world: Row | None = None,
        request: str | None = None,
        checked: bool = True,
    ) -> Plan:
        """Share a plan made elsewhere: the robot's own, or with `check_world` a check plan.

        Args:
            steps: each state, and the action taken there.
            start: where a plan without steps is.
            plan_id: the id that answers may name.
            check_world: the world of a check plan.
            request: a repeated id counts once.
            checked: refuse steps that don't join up or that the world bars, and a plan of the
                robot's that stops short of the goal. A replay takes a log's plans as they were.
        """
        atlas, setting = self.atlas, self._reasoning.setting
        route, start = Route.of(atlas.model, steps), steps[0][0] if steps else start or self.start
        if check_world is not None:
            world, first = atlas.model.whole_world(check_world), atlas.model.state_number(start)
            way = adopted_way(atlas, world, first, route, checked=checked)
            return self._show("check", world, first, way, plan_id, request)
        first = atlas.model.start_in(self.robot, start)
        way = adopted_way(atlas, self.robot, first, route, checked=checked, must_arrive=checked)
        reasoning = Reasoning(replace(setting, start=first), self.options, self._history, way)
        plan = self._show("robot", self.robot, first, way, plan_id, request)
        self._reasoning = reasoning
        return plan

    def follow(self, path: Sequence[Point], *, request: str | None = None) -> Plan:
        """Share another planner's path, as points (x, y) up to the goal, as the robot's plan."""
        model, points = self.atlas.model, checks.line(path, "path", fewest=1, most=1_000_000)
        start, route = self.atlas.path_planner.follow(
            self.robot, self._reasoning.setting.start, points
        )
        return self.adopt(route.steps(model), start=model.states[start], request=request)

    @_once_per_request
    def hear(self, evidence: Evidence, *, request: str | None = None) -> None:
        """Take in one thing that the person said or did. All evidence enters here."""
        reading = read(evidence, self.belief)
        self._write(reading.evidence.kind, request, **reading.evidence.as_json())
        self._history.add(reading.answer, reading.plan, reading.through)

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
        self.hear(Evidence("query", state, action, weight=weight, plan_id=plan_id), request=request)

    def query_via(
        self,
        place: Goal,
        weight: float = 1.0,
        *,
        plan_id: str | None = None,
        request: str | None = None,
    ) -> None:
        """Hear "why not this way?", of a passage, a place or a point."""
        asked = Evidence("query_via", place=place, weight=weight, plan_id=plan_id)
        self.hear(asked, request=request)

    def query_route(
        self,
        points: Sequence[Point],
        weight: float = 1.0,
        *,
        plan_id: str | None = None,
        request: str | None = None,
    ) -> None:
        """Hear "I would go this way", of a rough line through points (x, y) or (x, y, level)."""
        drawn = Evidence("query_route", points=points, weight=weight, plan_id=plan_id)
        self.hear(drawn, request=request)

    def accept(self, *, plan_id: str | None = None, request: str | None = None) -> None:
        """Hear that there is no objection to the plan last shared, or to `plan_id`."""
        self.hear(Evidence("accept", plan_id=plan_id), request=request)

    def observe(self, state: Row, action: str, *, request: str | None = None) -> None:
        """See the person take an action themselves."""
        self.hear(Evidence("observe", state, action), request=request)

    def tell(self, feature: str, value: Value, *, request: str | None = None) -> None:
        """Hear "I thought that this was so", as in a reply to a follow-up."""
        self.hear(Evidence("tell", feature=feature, value=value), request=request)

    def ask(self, text: str, *, request: str | None = None) -> Explanation:
        """Answer a sentence in the person's own words, and take the answer as heard.

        It never changes the robot's world or goal: the answer only offers such a change.
        """
        return self._conversation.answer(self, text, request)

    @_once_per_request
    def undo(self, *, request: str | None = None) -> None:
        """Take back the last answer, and the check plans shown since."""
        if not self._history.answers:
            raise XarError("there is no answer to take back")
        self._write("undo", request)
        self._history.take_back()

    @_once_per_request
    def set_world(
        self,
        world: Row,
        *,
        start: Row | None = None,
        prior: Prior | None = None,
        request: str | None = None,
    ) -> None:
        """Correct some or all features of the robot's world. Evidence stays, and plans are void.

        The person is taken to know what has changed. On a map, `prior` gives the probabilities of
        the new candidates in place of the dialogue's own.
        """
        world, before = self.atlas.model.whole_world(world, self.robot), self.robot
        earlier = [other for other in (*self._reasoning.setting.earlier, before) if other != world]
        atlas = self.atlas.around(world)
        reasoning = self._reason(atlas, world, start or self.start, earlier[-_EARLIER_KEPT:], prior)
        details = {"world": world, **self._logged_prior(reasoning, self.atlas)}
        corrected = {name: value for name, value in world.items() if value != before[name]}
        self._restart(reasoning, corrected, "set_world", request, **details)

    @_once_per_request
    def set_goal(self, goal: Goal, *, start: Row | None = None, request: str | None = None) -> None:
        """Change the goal. Evidence stays, judged by the goal of its time, and plans are void."""
        world, shared = self.atlas.model.aimed_at(self.robot, goal)
        if shared is None:
            self.set_world(world, start=start, request=request)
            return
        setting, atlas = self._reasoning.setting, self.atlas.toward(shared)
        reasoning = self._reason(atlas, world, start or self.start, setting.earlier, setting.prior)
        self._restart(reasoning, {}, "set_goal", request, goal=shared)

    @_once_per_request
    def close(self, outcome: str = "explained", *, request: str | None = None) -> None:
        """End the open objection, and note the outcome. A later query opens another."""
        self._write("close", request, outcome=str(outcome))
        self.outcome = str(outcome)
        self._history.close()

    def estimate(self) -> Ranking:
        """Return the worlds that the person may have come with, best first.

        Each entry has a `world` and a `score`.
        """
        return self.belief.ranking()

    def explain(self, style: str | None = None) -> Explanation:
        """Answer the last question: the fact, and then what the person seems to have wrong.

        The person is taken to have heard it, so what it says is not guessed at or explained again
        unless they ask. Until they answer again, it stays the same.
        """
        said = self.preview(style)
        self.said(said.text, said.told)
        return said

    def preview(self, style: str | None = None) -> Explanation:
        """Return what `explain` would say, without taking it as heard."""
        said, believed = self._reasoning.explanation(), self.belief.believed()
        return restyled(said, style or self.options.style, self.atlas, self.robot, believed)

    def fact(self) -> Explanation:
        """Return the fact of `preview` alone, with no guess at what the person has wrong."""
        return self._reasoning.fact()

    def said(self, text: str, told: Row) -> None:
        """Note that the person has heard a text, which gave the true values of some features."""
        history, model = self._history, self.atlas.model
        if (heard := (history.answers[-1:], text)) != self._last_said:
            told = model.features.cleaned(told)
            self._write("explain", None, text=text, told=told)
            self._last_said = heard
            if not model.worlds_are_goals:  # to hear of the robot's goal does not change one's own
                history.said = {**history.said, **told}

    def memory(self) -> dict[str, Any]:
        """Return what this person believes and has been told, as JSON data for a later dialogue."""
        return self._memory.after(self.belief).model_dump()

    def what_if(self, changes: Row) -> Explanation:
        """Say what the robot's route would be if some features were otherwise. Nothing changes."""
        return self._reasoning.facts.what_if(self.atlas.model.whole_world(changes, self.robot))

    def plan_round(
        self, stops: Sequence[Goal], *, ordered: bool = False, back: bool = False
    ) -> Round:
        """Plan a round of up to ten places from the start, to ask about. Nothing changes.

        Args:
            stops: names or points.
            ordered: keep their order, rather than finding the best.
            back: return to the start at the end.
        """
        return Round(self.atlas, self.robot, self._reasoning.setting.start, stops, ordered, back)

    def _reason(
        self,
        atlas: Atlas,
        world: Row,
        start: Row | None,
        earlier: Sequence[Row],
        prior: Prior | None = None,
    ) -> Reasoning:
        options, first = self.options, atlas.model.start_in(world, start)
        setting = Setting(
            atlas,
            0 if atlas.model.is_factored else atlas.worlds.find(world),
            first,
            options.seed,
            options.closeness,
            options.prior_over(atlas) if prior is None else checked_prior(prior, atlas.worlds),
            options.probe,
            tuple(earlier),
            options.person,
            self._memory.expectations(world),
        )
        return Reasoning(setting, options, self._history, atlas.way(world, first))

    def _logged_prior(self, reasoning: Reasoning, before: Atlas) -> dict[str, Any]:
        """Return the prior of new candidates for the log, since a replay cannot ask a function."""
        prior: Floats | None = reasoning.setting.prior
        changed = reasoning.setting.atlas.centre != before.centre
        return {"prior": prior.tolist()} if prior is not None and changed else {}

    def _restart(
        self, reasoning: Reasoning, corrected: Row, event: str, request: str | None, **details: Any
    ) -> None:
        model = self.atlas.model
        self._write(event, request, **details, start=model.states[reasoning.setting.start])
        self._reasoning = reasoning
        self._history.void_plans({} if model.worlds_are_goals else corrected)

    def _show(
        self, kind: str, world: Row, start: int, way: Way, plan_id: str | None, request: str | None
    ) -> Plan:
        atlas, plan_id = self.atlas, plan_id or str(self._history.shared + 1)
        plan = Plan(plan_id, kind, dict(world), atlas.model.states[start], way, atlas.path_planner)
        shown = {"kind": kind, "world": plan.world, "start": plan.start}
        self._write("share", request, plan_id=plan_id, **shown, steps=self.log and plan.steps)
        self._history.show(plan)
        return plan

    def _write(self, event: str, request: str | None, **details: Any) -> None:
        if self.log is not None:
            self.log.append(
                {"event": event, **details, **({"request": request} if request else {})}
            )
        if request:
            self.requests.add(request)
