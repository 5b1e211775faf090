"""Leading participants through a study, from consent to the completion code."""

import hashlib
import hmac
import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from xar_ros.atlas import Atlas
from xar_ros.checks import known_name
from xar_ros.dialogue import Evidence
from xar_ros.errors import XarError
from xar_ros.study import places, routes, terms, withdrawal
from xar_ros.study.command import StudyCommand
from xar_ros.study.conversation import Robot
from xar_ros.study.design import Study
from xar_ros.study.migration import take_in_files
from xar_ros.study.questions import Questions, checked_replies
from xar_ros.study.records import Participant, Records, RecordsError
from xar_ros.study.rounds import Round, Rounds
from xar_ros.study.steps import Step, itinerary

MOVED_ON = "The page has moved on. Please look again."
_REFUSED = "That did not work. Try something else, or ask the experimenter."
_ON_THE_PLAN = "My plan already goes that way. Show me where you would go instead."
_PHASES = {"check": "quiz", "after_trial": "questions", "at_end": "questions"}
"""The phase of the page at a stage, where its name is another."""
_CODE_LETTERS = "ACDEFHJKLMNPRTUVWXY3479"


@dataclass(frozen=True)
class Visitor:
    """Whose link was opened. A recruit has a `key`, which binds their id to one browser."""

    name: str
    key: str = ""


@dataclass(frozen=True)
class Standing:
    """Where a visitor stands.

    Attributes:
        person: as the records have them or, before their first move, as they would begin.
        phase: what their page shows.
        round: the trial that they are in, if any.
    """

    person: Participant
    phase: str
    round: Round | None = None

    @property
    def turn(self) -> str:
        """Names the standing, so that a command counts once and only where it was meant."""
        person, attempt = self.person, self.round and self.round.attempt
        moment = person.name, self.phase, person.stage, person.trial, person.failed_checks
        progress = attempt and (attempt.number, attempt.events)
        return hashlib.sha256(repr((moment, progress)).encode()).hexdigest()[:16]


Move = Callable[[Standing, StudyCommand], Participant | None]
"""It returns the participant as they now are, if it has changed them."""


class Flow:
    """One study: where each participant stands, and the moves that take them on.

    A move is kept whole or not at all. Apart from caches it has no state beside the records.

    Args:
        study: the study file.
        records: its records, which are migrated if need be and checked against the file.
        robot: runs the dialogues.
        logs: any logs of version 1 that are not in the records' folder.
        in_person: whether participants take turns at one page, with the experimenter at hand.
        simulated: whether this is a pilot.

    Attributes:
        refusals: why each participant's last move failed, for the experimenter.
    """

    def __init__(
        self,
        study: Study,
        records: Records,
        robot: Robot,
        logs: Iterable[Path] = (),
        *,
        in_person: bool = False,
        simulated: bool = False,
    ) -> None:
        if bool(records.setting("simulated")) != simulated:
            raise XarError(
                f"{records.folder}: simulated and real participants cannot share records"
            )
        if in_person and study.id_parameter:
            raise XarError("a study with an `id_parameter` is served by `xar study FILE`")
        self.in_person = in_person
        self.study, self.records, self._robot = study, records, robot
        self.steps = itinerary(study)
        self.refusals: dict[str, str] = {}
        self.atlas: Atlas | None = None
        self._rounds: Rounds | None = None
        with records.transaction():
            take_in_files(records, study, logs)
            terms.check_file(records, study)

    def prepare(self, atlas: Atlas) -> None:
        """Check the study against an atlas. No trial goes on until that has succeeded."""
        self.pause()
        with self.records.transaction():
            terms.check_atlas(self.records, atlas)
            rounds = Rounds(self.study, self.records, self._robot, atlas)
        self._rounds, self.atlas = rounds, atlas

    def pause(self) -> None:
        """Let no trial go on until `prepare`."""
        with self.records.transaction():
            self.atlas = self._rounds = None

    @property
    def rounds(self) -> Rounds:
        """The trials."""
        if self._rounds is None:
            raise XarError("the robot is not ready")
        return self._rounds

    def standing(self, visitor: Visitor) -> Standing:
        """Return where a visitor stands. Call this inside a transaction."""
        records, now = self.records, time.time()
        person = records.participant(visitor.name)
        if person is None or not hmac.compare_digest(person.key, visitor.key):
            place = places.find_place(records, self.study, visitor.name, now)
            new = Participant(
                visitor.name, visitor.key, place or 0, "new", *self.steps[0], now, now
            )
            if (visitor.key or visitor.name) in records.setting("withdrawn", []):
                return Standing(new, "withdrawn")
            if person or place is None:
                return Standing(new, "taken" if person else "full")
            person = new
        if person.status in ("failed_check", "dropped_out"):
            return Standing(person, person.status)
        if person.stage in ("trial", "route") and self._rounds is None:
            return Standing(person, "waiting")
        if person.stage != "trial":
            return Standing(person, _PHASES.get(person.stage, person.stage))
        current = self.rounds.current(person)
        if not (self._robot.is_ready() or (current and current.phase == "over")):
            return Standing(person, "waiting")
        return Standing(person, current.phase if current else "ready", current)

    def questions(self, stage: str) -> Questions:
        """Return the questions of the stage "check", "after_trial" or "at_end"."""
        questions: Questions = getattr(self.study, stage)
        return questions

    def moves(self, standing: Standing) -> dict[str, Move]:
        """Return the moves that are open to a participant."""
        answers: dict[str, Move] = {"accept": self._accept, "object": self._object}
        by_phase: dict[str, dict[str, Move]] = {
            "consent": {"consent": self._consent},
            "ready": {"begin": self._begin},
            "plan": answers,
            "check": answers,
            "paused": {"check": self._ask_on},
            "over": {"next": self._next},
            "quiz": {"reply": self._reply_to_check},
            "route": {"draw": self._draw},
            "questions": {"reply": self._reply},
        }
        moves, now = dict(by_phase.get(standing.phase, {})), standing.round
        if now and now.follow_up:
            moves = {"tell": self._tell}
        if (
            now
            and now.conversation.dialogue.answers
            and now.conversation.live
            and not now.is_sealed
        ):
            moves["undo"] = self._undo
        if standing.person.status != "new":
            moves["withdraw"] = self._withdraw
        return moves

    def act(self, visitor: Visitor, command: StudyCommand) -> None:
        """Carry out a participant's command, unless their page has moved on since they saw it."""
        with self.records.transaction():
            standing = self.standing(visitor)
            if command.turn != standing.turn:
                raise XarError(MOVED_ON)
            moves = self.moves(standing)
            move = moves[known_name(command.move, moves, "move")]
            self.refusals.pop(visitor.name, None)
            standing = replace(standing, person=self.enrolled(standing.person))
            person = move(standing, command) or standing.person
            if command.move != "withdraw":
                self.records.keep_participant(replace(person, seen=time.time()))

    def enrolled(self, person: Participant) -> Participant:
        """Give someone who has yet to begin their place."""
        if person.status == "new":
            places.vacate(self.records, person.place)
            self.records.keep_participant(person := replace(person, status="active"))
        return person

    def erase(self, person: Participant) -> None:
        """Erase a participant. Call this inside a transaction."""
        withdrawal.erase(self.records, person)
        if self._rounds:
            self._rounds.forget()

    def moved_to(self, person: Participant, step: Step) -> Participant:
        """Return a participant at another step, which may complete the study."""
        person = replace(person, stage=step.stage, trial=step.trial)
        if step.stage != "done":
            return person
        code = self.study.completion_code or "".join(
            secrets.choice(_CODE_LETTERS) for _ in range(8)
        )
        return replace(person, status="complete", code=code)

    def _advanced(self, person: Participant) -> Participant:
        """Return a participant at their next step. A trial that follows a trial begins at once."""
        step = self.steps[self.steps.index(Step(person.stage, person.trial)) + 1]
        person = self.moved_to(person, step)
        if step.stage == "trial" and step.trial > 1 and self._rounds and self._robot.is_ready():
            with self._discreetly(person):
                self.rounds.begin(person)
        return person

    @contextmanager
    def _discreetly(self, person: Participant) -> Iterator[None]:
        """Keep from a participant why a move failed, since the cause may name a world."""
        try:
            yield
        except RecordsError:
            raise
        except XarError as error:
            self.refusals[person.name] = str(error)
            raise XarError(_REFUSED) from None

    def _consent(self, standing: Standing, _: StudyCommand) -> Participant:
        return self._advanced(standing.person)

    def _begin(self, standing: Standing, _: StudyCommand) -> None:
        with self._discreetly(standing.person):
            self.rounds.begin(standing.person)

    def _accept(self, standing: Standing, _: StudyCommand) -> None:
        self._answer(standing, Evidence("accept", plan_id=_plan_id(standing)))

    def _object(self, standing: Standing, command: StudyCommand) -> None:
        plan_id = _plan_id(standing)
        if not command.via:
            self._answer(standing, Evidence("query", command.step, command.action, plan_id=plan_id))
            return
        with self._discreetly(standing.person):
            evidence = _round(standing).about_place(command.via)
        if evidence is None:
            raise XarError(_ON_THE_PLAN)
        self._answer(standing, evidence)

    def _answer(self, standing: Standing, evidence: Evidence) -> None:
        with self._discreetly(standing.person):
            self.rounds.answer(_round(standing), evidence)

    def _ask_on(self, standing: Standing, _: StudyCommand) -> None:
        with self._discreetly(standing.person):
            self.rounds.ask_on(_round(standing))

    def _undo(self, standing: Standing, _: StudyCommand) -> None:
        with self._discreetly(standing.person):
            self.rounds.undo(_round(standing))

    def _tell(self, standing: Standing, command: StudyCommand) -> None:
        now = _round(standing)
        assert now.follow_up is not None
        with self._discreetly(standing.person):
            self.rounds.reply(now, Evidence("tell", feature=now.follow_up[0], value=command.value))

    def _next(self, standing: Standing, _: StudyCommand) -> Participant:
        with self._discreetly(standing.person):
            self.rounds.leave(_round(standing))
        return self._advanced(standing.person)

    def _draw(self, standing: Standing, command: StudyCommand) -> Participant:
        person = standing.person
        assert self.atlas is not None
        setup = self.rounds.setups[self.rounds.trial(person).scenario]
        scored = routes.score(self.atlas, setup, routes.Sketch(command.line, command.actions))
        self.records.keep_replies(person.name, person.stage, person.trial, scored)
        return self._advanced(person)

    def _reply(self, standing: Standing, command: StudyCommand) -> Participant:
        person = standing.person
        replies = checked_replies(self.questions(person.stage), command.replies)
        self.records.keep_replies(person.name, person.stage, person.trial, replies)
        return self._advanced(person)

    def _reply_to_check(self, standing: Standing, command: StudyCommand) -> Participant:
        """Each try is kept, with its number where other replies have their trial's."""
        person, questions = standing.person, self.study.check
        replies, tries = checked_replies(questions, command.replies), person.failed_checks + 1
        self.records.keep_replies(person.name, person.stage, tries, replies)
        if all(replies[name] == question.answer for name, question in questions.items()):
            return self._advanced(person)
        status = "failed_check" if tries >= self.study.check_tries else person.status
        return replace(person, failed_checks=tries, status=status)

    def _withdraw(self, standing: Standing, _: StudyCommand) -> None:
        self.erase(standing.person)


def _round(standing: Standing) -> Round:
    assert standing.round is not None
    return standing.round


def _plan_id(standing: Standing) -> str | None:
    plan = _round(standing).awaited
    return plan.id if plan else None
