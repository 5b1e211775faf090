"""How far a study has come, kept on disk."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.io.files import read_text, write_atomically
from xar_ros.study.design import Scenario, Study, Trial

_SIZE_LIMIT = 64 * 2**20


def results_folder(study_file: Path) -> Path:
    """Return where a study's progress is kept: beside its file."""
    return study_file.with_name(f"{study_file.stem}-results")


class Attempt(BaseModel):
    """One go at a trial. `trial` counts from 0, and `dialogue` names the log."""

    participant: str
    trial: int
    method: str
    scenario: str
    setup: Scenario
    dialogue: str = ""
    outcome: Literal["begun", "done", "skipped"] = "begun"


class _Record(BaseModel):
    format: Literal["xar_ros study progress"] = "xar_ros study progress"
    version: Literal[1] = 1
    participant: str
    attempts: list[Attempt] = []


class Progress:
    """Whose turn it is, and every attempt so far. A change is on disk before it counts."""

    def __init__(self, study: Study, path: Path) -> None:
        """Carry on from `path`, if it exists."""
        self._study, self._path = study, path
        record = _Record(participant=study.participants[0])
        if path.exists():
            try:
                record = _Record.model_validate_json(read_text(path, _SIZE_LIMIT))
            except ValidationError as error:
                fault = error.errors()[0]
                raise XarError(f"{path}: is damaged: {fault['loc']} {fault['msg']}") from None
            if record.participant not in study.participants:
                record.participant = study.participants[0]
        for attempt in record.attempts:
            self._check(attempt)
        self._keep(record)

    @property
    def participant(self) -> str:
        """Who is at the page."""
        return self._record.participant

    @property
    def position(self) -> int:
        """How many trials they have behind them."""
        return len(self.outcomes().get(self.participant, []))

    @property
    def trial(self) -> Trial | None:
        """Their present trial; None after the last."""
        return next(iter(self._study.trials(self.participant)[self.position :]), None)

    @property
    def running(self) -> Attempt | None:
        """The attempt that they are in the middle of."""
        last = next(reversed(self._record.attempts), None)
        ours = last and last.participant == self.participant and last.outcome == "begun"
        return last if ours else None

    def outcomes(self) -> dict[str, list[str]]:
        """Return how each participant's trials have ended."""
        outcomes: dict[str, list[str]] = {}
        for attempt in self._record.attempts:
            if attempt.outcome != "begun":
                outcomes.setdefault(attempt.participant, []).append(attempt.outcome)
        return outcomes

    def choose(self, participant: str) -> None:
        """Turn to another participant."""
        self._keep(self._record.model_copy(update={"participant": participant}))

    def begin(self, trial: Trial, dialogue: str) -> None:
        """Note that the present trial has begun, perhaps once more."""
        self._store(self._record.attempts, self._attempt(trial, dialogue))

    def end(self, trial: Trial, outcome: str) -> None:
        """Note that the present trial is "done" or "skipped"."""
        running, attempts = self.running, self._record.attempts
        ended = (running or self._attempt(trial, "")).model_copy(update={"outcome": outcome})
        self._store(attempts[:-1] if running else attempts, ended)

    def _attempt(self, trial: Trial, dialogue: str) -> Attempt:
        return Attempt(
            participant=self.participant,
            trial=self.position,
            method=trial.method,
            scenario=trial.scenario,
            setup=self._study.scenarios[trial.scenario],
            dialogue=dialogue,
        )

    def _store(self, earlier: list[Attempt], attempt: Attempt) -> None:
        self._keep(_Record(participant=self.participant, attempts=[*earlier, attempt]))

    def _keep(self, record: _Record) -> None:
        write_atomically(self._path, record.model_dump_json(indent=1).encode())
        self._record = record

    def _check(self, attempt: Attempt) -> None:
        """Refuse a study file that no longer gives a trial that has been run."""
        study, name = self._study, attempt.participant
        trials = study.trials(name) if name in study.participants else []
        same = trials[attempt.trial :][:1] == [Trial(attempt.method, attempt.scenario)]
        if not same or study.scenarios[attempt.scenario] != attempt.setup:
            raise XarError(
                f"the study file has changed since trial {attempt.trial + 1} of {quoted(name)} "
                f"({attempt.method}, {attempt.scenario}) was run; restore it, or move "
                f"{self._path.parent} away to begin afresh"
            )
