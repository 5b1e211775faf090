"""Where each participant stands, on the way from consent to the completion code."""

import hashlib
import hmac
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.study import consistency, enrolment, withdrawal
from xar_ros.study.conversation import Robot
from xar_ros.study.design import Study
from xar_ros.study.migration import take_in_files
from xar_ros.study.questions import Questions
from xar_ros.study.records import Participant, Records
from xar_ros.study.rounds import Round, Rounds
from xar_ros.study.steps import Step, itinerary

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
        """A digest of the standing. A command repeats it, so that it counts only here, and once."""
        person, attempt = self.person, self.round and self.round.attempt
        moment = person.name, self.phase, person.stage, person.trial, person.failed_checks
        progress = attempt and (attempt.number, attempt.events)
        return hashlib.sha256(repr((moment, progress)).encode()).hexdigest()[:16]


class Flow:
    """One running study. Apart from caches, all its state is in the records.

    `xar_ros.study.moves` and `xar_ros.study.experimenter` take its participants on.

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
            consistency.check_file(records, study)

    def prepare(self, atlas: Atlas) -> None:
        """Check the study against an atlas. No trial goes on until that has succeeded."""
        self.pause()
        with self.records.transaction():
            atlas = consistency.atlas_to_use(self.records, atlas)
            rounds = Rounds(self.study, self.records, self._robot, atlas)
            rounds.warm_up()
            self.records.keep_atlas(atlas)  # by now it has any vectors that the methods need
        self._rounds, self.atlas = rounds, atlas

    def pause(self) -> None:
        """Let no trial go on until `prepare`."""
        with self.records.transaction():
            self.atlas = self._rounds = None

    @property
    def rounds(self) -> Rounds:
        """The runner of the trials. Before `prepare` there is none, and this raises XarError."""
        if self._rounds is None:
            raise XarError("the robot is not ready")
        return self._rounds

    def is_ready(self) -> bool:
        """Say whether a trial could begin now."""
        return self._rounds is not None and self._robot.is_ready()

    def standing(self, visitor: Visitor) -> Standing:
        """Return where a visitor stands. Call this inside a transaction."""
        records, now = self.records, time.time()
        person = records.participant(visitor.name)
        if person is None or not hmac.compare_digest(person.key, visitor.key):
            place = enrolment.find_place(records, self.study, visitor.name, now)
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

    def enrolled(self, person: Participant) -> Participant:
        """Return a participant as active. One who has yet to begin is given their place."""
        if person.status == "new":
            enrolment.vacate(self.records, person.place)
            self.records.keep_participant(person := person._replace(status="active"))
        return person

    def erase(self, person: Participant) -> None:
        """Erase a participant. Call this inside a transaction."""
        withdrawal.erase(self.records, person)
        if self._rounds:
            self._rounds.forget()

    def moved_to(self, person: Participant, step: Step) -> Participant:
        """Return a participant at another step, which may complete the study."""
        person = person._replace(stage=step.stage, trial=step.trial)
        if step.stage != "done":
            return person
        code = self.study.completion_code or "".join(
            secrets.choice(_CODE_LETTERS) for _ in range(8)
        )
        return person._replace(status="complete", code=code)
