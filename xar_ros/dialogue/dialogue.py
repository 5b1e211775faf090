"""The dialogue: share a plan, hear answers, estimate, explain."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from xar_ros import checks
from xar_ros.aliases import Goal, Point, Row, Value
from xar_ros.atlas import Atlas
from xar_ros.dialogue.checkpoint import Checkpoints, effort_of, read_checkpoint
from xar_ros.dialogue.conversation import Conversation
from xar_ros.dialogue.events import arguments, atlas_of, reading, redo
from xar_ros.dialogue.evidence import Evidence
from xar_ros.dialogue.log import Log, LogReader
from xar_ros.dialogue.options import Options, Prior
from xar_ros.dialogue.state import DialogueState, logged_prior
from xar_ros.errors import XarError
from xar_ros.estimation import DEFAULT_METHOD, Method, method_name
from xar_ros.estimation.person import PersonSource
from xar_ros.estimation.plan import Plan
from xar_ros.estimation.ranking import Ranking
from xar_ros.explanation import Explanation, restyled
from xar_ros.explanation.rounds import Round


class Dialogue(DialogueState):
    """A robot explains its plan to one person, and works out what that person has wrong.

    The robot shows a plan (`share`), the person answers (`query`, `query_via`, `accept` and so on,
    or a sentence to `ask`), and the robot replies (`explain`).

    A call that raises `XarError` leaves the dialogue as it was. Each call that changes it takes a
    `request` id: if that repeats one of the last 1,000, the call is not carried out again.

    Example:
        dialogue = Dialogue(Atlas.learn("resource/clinic.yaml"))
        dialogue.share()
        dialogue.query_via("north door")
        print(dialogue.explain().text)

    Args:
        atlas: What the robot knows.
        robot: The robot's world, as values for some or all features. Like `start` and `goal`, it
            defaults to the atlas's own.
        start: The robot's state.
        goal: On a map, the name of a place or a point (x, y).
        method: How the person's world is estimated: "bayes", "cav", "cav-binary", "probability",
            "and1", "and2", an `Estimator` class of your own, or its name as "module:Class".
        seed: Orders worlds of equal score.
        closeness: The pull towards the robot's world: 1 is the method's default, and 0 is none.
        prior: P(world) for this person: a number for each of `atlas.worlds`, or a function of a
            world.
        person: How `bayes` expects people to answer: a `Person`, a mapping of some of its
            parameters, "module:Class", or the path of a file that `xar fit` wrote.
        memory: What `memory` returned when this person was last here, or the one for strangers.
        probe: Lets `bayes` also choose where a check plan starts.
        follow_ups: Lets an explanation end in a question, where the robot is unsure.
        stop: When `finished` holds: once "settled", once a plan is "accepted", or "never".
        max_updates: `finished` also holds once this many check plans are shown and answered.
        style: How `explain` words its answer: "contrast", or the paper's single phrase, "words".
        log: A new file, to which each event is written before the call returns.
        about: JSON data for the log's header, such as `participant`, `condition` and
            `user_world`. No estimator sees it.

    Attributes:
        options: The arguments from `method` to `style`, as they were checked.
        about: A copy of that argument.
        outcome: What the last `close` was given, or None.
        log: The log, whose `path` is its file, or None.
        requests: The ids of the latest requests that were carried out.

    Raises:
        XarError: An argument is unknown or out of range, or the log exists or cannot be written.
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
        options = Options.checked(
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
        super().__init__(atlas, robot, start, goal, options, memory)
        self.about, self._conversation = dict(about or {}), Conversation()
        if log is not None:
            given = {"robot": self.robot, "start": self.start, "goal": self.goal}
            given |= {} if memory is None else {"memory": self._memory.model_dump()}
            header = {"options": given | options.stored(), "about": self.about}
            header |= logged_prior(self._reasoning.setting, atlas)
            self.log = Log.create(Path(log), atlas, header)
            self._checkpoints = Checkpoints(self.log, atlas)

    @staticmethod
    def resume(
        log: str | os.PathLike[str], atlas: Atlas | None = None, method: Method | None = None
    ) -> Dialogue:
        """Carry on from a log, as after a restart, and keep writing to it.

        Of a long log, only the events since its checkpoint are replayed. That is the file
        `LOG.checkpoint`, which a dialogue rewrites every few hundred events.

        Args:
            log: The file.
            atlas: The dialogue's atlas; by default the copy beside the log.
            method: The dialogue's method, if it is a class of your own. A log alone never makes
                us import code.

        Returns:
            The dialogue as the log leaves it.

        Raises:
            XarError: The log cannot be followed, or is of another atlas or method.
        """
        reader = LogReader(Path(log))
        atlas, effort = atlas or atlas_of(reader), 0
        with reading(reader.place):
            dialogue = Dialogue(**arguments(reader.header, atlas, method))
        if method_name(dialogue.options.method) != (logged := reader.header["options"]["method"]):
            raise XarError(f"{log} was made with the method {checks.quoted(logged)}")
        if checkpoint := read_checkpoint(reader, atlas):
            snapshot, reader.position = checkpoint
            dialogue._restore(snapshot)
        for event in reader.events():
            with reading(reader.place):
                redo(dialogue, event)
            effort += effort_of(event["event"])
        dialogue.log = Log(reader.path, reader.header, reader.position)
        dialogue._checkpoints = Checkpoints(dialogue.log, atlas, effort)
        return dialogue

    @property
    def probabilistic(self) -> bool:
        """Whether the scores of `estimate` are probabilities."""
        return self.options.method.probabilistic

    @property
    def settled(self) -> bool:
        """Whether more answers would not change the explanation."""
        return self._reasoning.settled()

    @property
    def finished(self) -> bool:
        """Whether the option `stop` or `max_updates` says to show no more check plans."""
        cap, stop = self.options.max_updates, self.options.stop
        if cap is not None and self.updates >= cap and self.answered:
            return True
        if stop == "accepted":
            return self._history.confirmed is not None
        return stop == "settled" and self.settled

    def follow(self, path: Sequence[Point], *, request: str | None = None) -> Plan:
        """Show the person another planner's path on a map, such as Nav2's, as the robot's plan.

        Args:
            path: Points (x, y) in metres from the robot to the goal; on lanes also (x, y, level).
            request: An id for this call. If it is repeated, the last plan is returned again.

        Returns:
            The plan.

        Raises:
            XarError: There is no map, or the path is barred or does not lead to the goal.
        """
        model, points = self.atlas.model, checks.line(path, "path", fewest=1, most=1_000_000)
        near = self._reasoning.setting.start
        start, route = self.atlas.path_planner.follow(self._world, near, points)
        return self.adopt(route.steps(model), start=model.states[start], request=request)

    def query(
        self,
        state: Row | int,
        action: str,
        weight: float = 1.0,
        *,
        plan_id: str | None = None,
        request: str | None = None,
    ) -> None:
        """Hear the person say "here, do this". The plan's earlier steps count as accepted.

        Args:
            state: A state, or the number of a step of the plan, from 0.
            action: The name of the action that they want there.
            weight: How much this answer counts.
            plan_id: The plan that they answer: the last one shared (the default), or the robot's.
            request: An id for this call, so that it counts once if it is repeated.

        Raises:
            XarError: The state, step or action is unknown, or the plan is outdated.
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
        """Hear the person ask "why not this way?" on a map. It is judged from the plan's start.

        Args:
            place: The name of a passage or a place, or a point (x, y) in metres.
            weight: How much this answer counts.
            plan_id: The plan that they answer: the last one shared (the default), or the robot's.
            request: An id for this call, so that it counts once if it is repeated.

        Raises:
            XarError: There is no map or no such place, or the plan is outdated.
        """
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
        """Hear the person say "I would go this way", as they draw a rough line on a map.

        Args:
            points: The line, as points (x, y) in metres; on lanes also (x, y, level).
            weight: How much this answer counts.
            plan_id: The plan that they answer: the last one shared (the default), or the robot's.
            request: An id for this call, so that it counts once if it is repeated.

        Raises:
            XarError: There is no map, the line is unusable, or the plan is outdated.
        """
        drawn = Evidence("query_route", points=points, weight=weight, plan_id=plan_id)
        self.hear(drawn, request=request)

    def accept(self, *, plan_id: str | None = None, request: str | None = None) -> None:
        """Hear that the person has no objection to the plan last shared, or to `plan_id`.

        Raises:
            XarError: No plan has been shared, or that one is outdated.
        """
        self.hear(Evidence("accept", plan_id=plan_id), request=request)

    def observe(self, state: Row, action: str, *, request: str | None = None) -> None:
        """See the person take an `action` in a `state` themselves.

        Raises:
            XarError: The state or the action is unknown.
        """
        self.hear(Evidence("observe", state, action), request=request)

    def tell(self, feature: str, value: Value, *, request: str | None = None) -> None:
        """Hear the person say that they believed a `feature` to have a `value`.

        This is also how they reply to an explanation's `follow_up`.

        Raises:
            XarError: The feature or the value is unknown.
        """
        self.hear(Evidence("tell", feature=feature, value=value), request=request)

    def ask(self, text: str, *, request: str | None = None) -> Explanation:
        """Answer a sentence in the person's own words, and take the answer as heard.

        It never changes the robot's world or goal: the answer only offers such a change.

        Args:
            text: English, as in "why not the north door?".
            request: An id for this call, so that it counts once if it is repeated.

        Returns:
            The answer. Its `question` is "unclear" if the sentence was not understood.
        """
        return self._conversation.answer(self, text, request)

    def estimate(self) -> Ranking:
        """Return the worlds that the person may have come with, best first.

        Each entry has a `world` and a `score`. Under `bayes` a score is a probability.
        """
        return self.belief.ranking()

    def explain(self, style: str | None = None) -> Explanation:
        """Answer the last question: the fact, and then what the person seems to have wrong.

        The person is taken to have heard it, so what it says is not guessed at or explained again
        unless they ask. Until they answer again, it stays the same.

        Args:
            style: "contrast" or "words"; by default the dialogue's own.

        Returns:
            The answer, as text and as data.
        """
        said = self.preview(style)
        self.said(said.text, said.told)
        return said

    def preview(self, style: str | None = None) -> Explanation:
        """Return what `explain` would say, without taking it as heard."""
        said, believed = self._reasoning.explanation(), self.belief.believed()
        return restyled(said, style or self.options.style, self.atlas, self._world, believed)

    def fact(self) -> Explanation:
        """Return the fact of `preview` alone, with no guess at what the person has wrong."""
        return self._reasoning.fact()

    def what_if(self, changes: Row) -> Explanation:
        """Say what the robot's route would be if some features were otherwise. Nothing changes.

        Args:
            changes: Other values for some features, as in `{"staff door": "open"}`.

        Returns:
            An explanation whose `extra` is the new route's cost less the plan's.

        Raises:
            XarError: There is no such world.
        """
        return self._reasoning.facts.what_if(self.atlas.model.whole_world(changes, self._world))

    def plan_round(
        self, stops: Sequence[Goal], *, ordered: bool = False, back: bool = False
    ) -> Round:
        """Plan a round of several stops on a map, from the robot's start. Nothing changes.

        Args:
            stops: Up to ten names of places, or points.
            ordered: Keep their order, rather than finding the best.
            back: Return to the start at the end.

        Returns:
            The round, which says why one stop comes before another.

        Raises:
            XarError: A stop is unknown or given twice, or there are too many.
        """
        return Round(self.atlas, self._world, self._reasoning.setting.start, stops, ordered, back)

    def memory(self) -> dict[str, Any]:
        """Return what this person believes and has been told, as JSON data.

        Pass it as `memory` to the dialogue of their next visit.
        """
        return self._memory.after(self.belief).model_dump()
