"""The state of a dialogue, and the moves that change it. Each move is one event of the log."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar, cast

from xar_ros.aliases import Goal, Row, Step, Value
from xar_ros.atlas import Atlas
from xar_ros.dialogue.adoption import adopted_way
from xar_ros.dialogue.checkpoint import Checkpoints
from xar_ros.dialogue.evidence import Evidence, Reader
from xar_ros.dialogue.log import Log
from xar_ros.dialogue.options import Options, Prior, checked_prior
from xar_ros.dialogue.reasoning import Reasoning
from xar_ros.dialogue.snapshot import Snapshot
from xar_ros.errors import XarError
from xar_ros.estimation import Answer, Setting
from xar_ros.estimation.belief import Belief
from xar_ros.estimation.history import History
from xar_ros.estimation.memory import Memory
from xar_ros.estimation.plan import Plan
from xar_ros.policies import Route, Way

_EARLIER_KEPT = 8
"""How many of the robot's earlier worlds a person may still believe in."""
_REQUESTS_KEPT = 1_000
_Move = TypeVar("_Move", bound=Callable[..., None])


class Requests(Set[str]):
    """The ids of the latest requests that were carried out, oldest first."""

    def __init__(self, ids: Sequence[str] = ()) -> None:
        self._ids = dict.fromkeys(ids)

    def __contains__(self, request: object) -> bool:
        return request in self._ids

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)

    def add(self, request: str | None) -> None:
        """Note a request, unless it has no id."""
        if request:
            self._ids[request] = None
        if len(self._ids) > _REQUESTS_KEPT:
            del self._ids[next(iter(self._ids))]


def _once_per_request(move: _Move) -> _Move:
    """Skip a move whose `request` id the dialogue has already carried out."""

    @wraps(move)
    def guarded(dialogue: DialogueState, *args: Any, **options: Any) -> None:
        if options.get("request") not in dialogue.requests:
            move(dialogue, *args, **options)

    return cast(_Move, guarded)


class DialogueState:
    """The part of a `Dialogue` that a log rebuilds. See there for the arguments and attributes."""

    def __init__(
        self,
        atlas: Atlas,
        robot: Row | None,
        start: Row | None,
        goal: Goal | None,
        options: Options,
        memory: Mapping[str, Any] | None,
    ) -> None:
        self.options, self.requests = options, Requests()
        self.outcome: str | None = None
        self.log: Log | None = None
        self.archive: list[list[Answer]] | None = None
        """If it is a list, it gets each batch of old answers that leaves `answers`."""
        self._checkpoints: Checkpoints | None = None
        self._history, self._memory = History(), Memory.of(memory, atlas.model)
        world = atlas.model.default_world if robot is None else atlas.model.whole_world(robot)
        if goal is not None:
            world, goal = atlas.model.aimed_at(world, goal)
        self._reasoning = self._planned(self._setting(atlas.toward(goal), world, start))

    @property
    def atlas(self) -> Atlas:
        """The atlas, with the robot's current goal and world."""
        return self._reasoning.setting.atlas

    @property
    def robot(self) -> dict[str, Value]:
        """The robot's world, as a mapping of feature to value."""
        return dict(self._world)

    @property
    def start(self) -> dict[str, Value]:
        """The state in which the robot's plan starts."""
        return self.atlas.model.states[self._reasoning.setting.start]

    @property
    def goal(self) -> Goal | None:
        """The robot's goal on a map: the name of a place, or a point. Elsewhere it is None."""
        return self.atlas.model.goal

    @property
    def plan(self) -> Plan | None:
        """The plan last shared; None if there is none since the world or the goal changed."""
        return self._history.last_plan

    @property
    def robot_plan(self) -> Plan | None:
        """The robot's own plan; None until it is shared."""
        return self._history.own

    @property
    def answers(self) -> Sequence[Answer]:
        """What the person has said and done, in order, as far as it is still weighed.

        A long dialogue keeps only its latest answers. Once there are 200, the first answer after
        a `close` or a change of the world or the goal leaves the latest 100. Without any of those,
        the same happens at 10,000. The log keeps all.
        """
        return self._history.answers

    @property
    def answer_count(self) -> int:
        """How many answers were given and not taken back, also those no longer in `answers`."""
        return self._history.count

    @property
    def belief(self) -> Belief:
        """The estimate of the person's world, with each feature's probability."""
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

    def share(self, *, plan_id: str | None = None, request: str | None = None) -> Plan:
        """Show the person a plan: first the robot's own, and after that a check plan each time.

        A check plan is the best plan of a world that the person may believe in, so that their
        answer to it tells what they believe. Each counts as one of the `updates`. It starts at the
        last queried state or at the robot's, and has no steps if its world lacks that state.

        Args:
            plan_id: The id by which answers can name the plan; by default its number.
            request: An id for this call. If it is repeated, the last plan is returned again.

        Returns:
            The plan. If the goal cannot be reached, it has no steps and an infinite cost.
        """
        history, reasoning = self._history, self._reasoning
        if request in self.requests and history.last_plan is not None:
            return history.last_plan
        if history.own is None:
            start = reasoning.setting.start
            return self._show("robot", self._world, start, reasoning.way, plan_id, request)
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
        """Show the person steps that were planned elsewhere, as the robot's plan.

        From then on, answers compare other ways with these steps, even if they are not the best.

        Args:
            steps: Pairs of a state and the name of the action taken there, up to the goal.
            start: The robot's state, if there are no steps; by default it stays as it is.
            plan_id: The id by which answers can name the plan; by default its number.
            check_world: Makes it a check plan of this world instead of the robot's plan.
            request: An id for this call. If it is repeated, the last plan is returned again.
            checked: False takes the steps as they are, as a replay does.

        Returns:
            The plan.

        Raises:
            XarError: The steps don't join up, or the world bars one, or the robot's plan stops
                short of a goal that can be reached.
        """
        if request in self.requests and self.plan is not None:
            return self.plan
        atlas, setting = self.atlas, self._reasoning.setting
        route, start = Route.of(atlas.model, steps), steps[0][0] if steps else start or self.start
        if check_world is not None:
            world, first = atlas.model.whole_world(check_world), atlas.model.state_number(start)
            way = adopted_way(atlas, world, first, route, checked=checked)
            return self._show("check", world, first, way, plan_id, request)
        first = atlas.model.start_in(self._world, start)
        way = adopted_way(atlas, self._world, first, route, checked=checked, must_arrive=checked)
        reasoning = Reasoning(replace(setting, start=first), self.options, self._history, way)
        plan = self._show("robot", self._world, first, way, plan_id, request)
        self._reasoning = reasoning
        return plan

    @_once_per_request
    def hear(self, evidence: Evidence, *, request: str | None = None) -> None:
        """Take in one thing that the person said or did. `query`, `tell` and the like call this.

        Args:
            evidence: What they said or did, as plain data.
            request: An id for this call, so that it counts once if it is repeated.

        Raises:
            XarError: The evidence names something that does not exist, or an outdated plan.
        """
        reader = Reader(evidence, self.belief)
        self._write(reader.answer.kind, request, **reader.logged())
        if (old := self._history.add(reader.answer)) and self.archive is not None:
            self.archive.append(old)

    def said(self, text: str, told: Row) -> None:
        """Note that the person has heard something from the robot. `explain` and `ask` call this.

        Args:
            text: What they heard, for the log.
            told: The features whose true values it gave, with those values.
        """
        history, model = self._history, self.atlas.model
        if text != history.last_text:
            told = model.features.cleaned(told)
            self._write("explain", None, text=text, told=told)
            history.last_text = text
            if not model.worlds_are_goals:  # to hear of the robot's goal does not change one's own
                history.said = {**history.said, **told}

    @_once_per_request
    def undo(self, *, request: str | None = None) -> None:
        """Take back the last of the `answers`, and the check plans shown since.

        Raises:
            XarError: There is none.
        """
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
        """Correct the robot's world. The person is taken to know what has changed.

        The answers so far stay, but the plans are void: the next `share` gives the robot's new one.

        Args:
            world: New values for some or all features.
            start: The robot's state; by default it stays as it is.
            prior: On a map, P(world) for the new `atlas.worlds`, in place of the dialogue's own.
            request: An id for this call, so that it counts once if it is repeated.

        Raises:
            XarError: There is no such world, or it lacks the start.
        """
        model, before = self.atlas.model, self._reasoning.setting
        world = model.whole_world(world, self._world)
        earlier = [other for other in (*before.earlier, self._world) if other != world]
        setting = self._setting(self.atlas, world, start or self.start, earlier, prior)
        details = {"world": world, **logged_prior(setting, self.atlas)}
        self._replan(setting, model.changes(self._world, world), "set_world", request, **details)

    @_once_per_request
    def set_goal(self, goal: Goal, *, start: Row | None = None, request: str | None = None) -> None:
        """Give the robot another goal.

        The answers so far stay, each judged by the goal of its time, but the plans are void: the
        next `share` gives the robot's new one.

        Args:
            goal: The name of a place, or a point (x, y); or a value of the feature "goal".
            start: The robot's state; by default it stays as it is.
            request: An id for this call, so that it counts once if it is repeated.

        Raises:
            XarError: The goal is unknown, or the atlas's goal is fixed.
        """
        world, shared = self.atlas.model.aimed_at(self._world, goal)
        if shared is None:
            self.set_world(world, start=start, request=request)
            return
        before, atlas = self._reasoning.setting, self.atlas.toward(shared)
        setting = self._setting(atlas, world, start or self.start, before.earlier, before.prior)
        self._replan(setting, {}, "set_goal", request, goal=shared)

    @_once_per_request
    def close(self, outcome: str = "explained", *, request: str | None = None) -> None:
        """End the open objection, so that the robot may drive on. A later query opens another.

        The dialogue can go on afterwards, and needs no closing to be safe on disk.

        Args:
            outcome: How it ended, in any words. It becomes `outcome`, and a column of `xar replay`.
            request: An id for this call, so that it counts once if it is repeated.
        """
        self._write("close", request, outcome=str(outcome))
        self.outcome = str(outcome)
        self._history.close()

    @property
    def _world(self) -> Row:
        return self._reasoning.setting.robot_world

    def _setting(
        self,
        atlas: Atlas,
        world: Row,
        start: Row | None,
        earlier: Sequence[Row] = (),
        prior: Prior | None = None,
    ) -> Setting:
        options, atlas = self.options, atlas.around(world)
        return Setting(
            atlas,
            robot=atlas.number_of(world),
            start=atlas.model.start_in(world, start),
            seed=options.seed,
            closeness=options.closeness,
            prior=options.prior_over(atlas)
            if prior is None
            else checked_prior(prior, atlas.worlds),
            probe=options.probe,
            earlier=tuple(earlier[-_EARLIER_KEPT:]),
            person=options.person,
            expected=self._memory.expectations(world),
        )

    def _planned(self, setting: Setting) -> Reasoning:
        way = setting.atlas.way(setting.robot_world, setting.start)
        return Reasoning(setting, self.options, self._history, way)

    def _replan(
        self, setting: Setting, corrected: Row, event: str, request: str | None, **details: Any
    ) -> None:
        model, reasoning = self.atlas.model, self._planned(setting)
        self._write(event, request, **details, start=model.states[setting.start])
        self._reasoning = reasoning
        self._history.void_plans({} if model.worlds_are_goals else corrected)

    def _show(
        self, kind: str, world: Row, start: int, way: Way, plan_id: str | None, request: str | None
    ) -> Plan:
        atlas, number = self.atlas, self._history.shared + 1
        plan_id, state = plan_id or str(number), atlas.model.states[start]
        plan = Plan(plan_id, kind, dict(world), state, way, atlas.path_planner, number)
        shown = {"kind": kind, "world": plan.world, "start": state}
        self._write("share", request, plan_id=plan_id, **shown, steps=self.log and plan.steps)
        self._history.show(plan)
        return plan

    def _write(self, event: str, request: str | None, **details: Any) -> None:
        """Log a move, which must not have changed anything yet."""
        if self._checkpoints is not None:
            self._checkpoints.before(event, self._snapshot)
        if self.log is not None:
            details |= {"request": request} if request else {}
            self.log.append({"event": event, **details})
        self.requests.add(request)

    def _snapshot(self) -> Snapshot:
        setting = self._reasoning.setting
        return Snapshot(
            robot=self._world,
            start=self.start,
            goal=self.goal,
            earlier=setting.earlier,
            prior=setting.prior,
            outcome=self.outcome,
            requests=list(self.requests),
            history=self._history,
        )

    def _restore(self, kept: Snapshot) -> None:
        atlas, own = self.atlas.toward(kept.goal), kept.history.own
        setting = self._setting(atlas, kept.robot, kept.start, kept.earlier)
        setting = replace(setting, prior=kept.prior)
        way = own.way if own else setting.atlas.way(kept.robot, setting.start)
        self._reasoning = Reasoning(setting, self.options, kept.history, way)
        self._history, self.outcome = kept.history, kept.outcome
        self.requests = Requests(kept.requests)


def logged_prior(setting: Setting, before: Atlas) -> dict[str, Any]:
    """Return the log's field for the prior of new candidates, as a replay cannot ask a function."""
    if setting.prior is None or setting.atlas.centre == before.centre:
        return {}
    return {"prior": setting.prior.tolist()}
