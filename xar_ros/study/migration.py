"""Taking files into a study's records: version 1 progress, and the logs that ROS nodes wrote."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from xar_ros.atlas import Atlas
from xar_ros.checks import quoted
from xar_ros.dialogue.log import Event, atlas_folder, read_log
from xar_ros.dialogue.replay import replay_events
from xar_ros.errors import XarError
from xar_ros.estimation import METHODS, Method
from xar_ros.io.document import naming
from xar_ros.io.files import read_text, write_atomically
from xar_ros.study.consistency import options_of
from xar_ros.study.design import Scenario, Study, Trial
from xar_ros.study.outcomes import COMPLETED, ending, ending_of
from xar_ros.study.records import Attempt, Participant, Records

PROGRESS_NAME = "progress.json"
_SIZE_LIMIT = 64 * 2**20
_OUTCOMES = {"begun": "abandoned", "done": "completed", "skipped": "skipped"}
"""What an outcome of version 1 comes to, until its log tells more."""


class _OldAttempt(BaseModel):
    participant: str
    trial: int = Field(ge=0, lt=2**31)
    method: str
    scenario: str
    setup: Scenario
    dialogue: str = Field("", max_length=100)
    outcome: Literal["begun", "done", "skipped"] = "begun"


class _Progress(BaseModel):
    format: Literal["xar_ros study progress"] = "xar_ros study progress"
    version: Literal[1] = 1
    participant: str
    attempts: list[_OldAttempt] = []


def take_in_files(
    records: Records, study: Study | None, logs: Iterable[Path] = (), method: Method | None = None
) -> None:
    """Bring the records up to date with the files in their folder, which stay as they are.

    Args:
        records: in a transaction.
        study: the study file. It must still give the trials that have been run. Without it, the
            records are fit for reading only.
        logs: where to look for logs that are not in the folder.
        method: an estimator of the user's own, if the logs need one that `study` does not name.
    """
    progress = records.folder / PROGRESS_NAME
    migrating = progress.exists() and not records.setting("migrated")
    if migrating:
        _migrate(records, study, _read(progress))
    found = {log.stem: log for log in (*logs, *records.folder.rglob("*.jsonl"))}
    for person in records.participants():
        for attempt in records.attempts(person.name):
            if attempt.log and not (attempt.events and attempt.outcome):
                log = found.get(Path(attempt.log).stem, Path(attempt.log))
                with naming(log):
                    _take_in_log(records, study, attempt, log, method)
        if migrating:
            _place_after_trials(records, study, person)


def later_events(kept: list[Event], log: Path) -> list[Event]:
    """Return what a node's log holds beyond the records' copy. Only the study closes a trial."""
    written = [event for _, event in read_log(log)[1:] if event.get("event") != "close"]
    return written[len(kept) - 1 :] if written[: len(kept) - 1] == kept[1:] else []


def erase_from_progress(folder: Path, name: str) -> None:
    """Take a participant out of the version 1 progress file in a folder, if there is one."""
    if (path := folder / PROGRESS_NAME).exists():
        progress = _read(path)
        progress.attempts = [each for each in progress.attempts if each.participant != name]
        content = progress.model_dump(exclude_unset=True)
        write_atomically(path, json.dumps(content, indent=1).encode())


def _read(path: Path) -> _Progress:
    try:
        return _Progress.model_validate_json(read_text(path, _SIZE_LIMIT))
    except ValidationError as error:
        fault = error.errors()[0]
        raise XarError(f"{path}: is damaged: {fault['loc']} {fault['msg']}") from None


def _migrate(records: Records, study: Study | None, progress: _Progress) -> None:
    for old in progress.attempts:
        name, trial = old.participant, old.trial + 1
        place = _place(records, study, old)
        if records.participant(name) is None:
            records.keep_participant(Participant(name, "", place, "active", "trial", 1, 0, 0))
        number = len(records.attempts(name, trial)) + 1
        names = old.method, old.method, old.scenario
        log = old.dialogue and f"{old.dialogue}.jsonl"
        records.keep_attempt(
            Attempt(None, name, trial, number, *names, _OUTCOMES[old.outcome], log)
        )
    records.set("chosen", progress.participant)
    records.set("migrated", True)


def _place(records: Records, study: Study | None, old: _OldAttempt) -> int:
    """Return a participant's place, and refuse a study file that no longer gives their trial."""
    if study is None:
        return len(records.participants())
    if old.participant in study.participants:
        place = study.participants.index(old.participant)
        same = study.trials(place)[old.trial :][:1] == [Trial(old.method, old.scenario)]
        if same and study.scenarios[old.scenario].model_dump(exclude={"route_start"}) == (
            old.setup.model_dump(exclude={"route_start"})
        ):
            return place
    raise XarError(
        f"the study file has changed since trial {old.trial + 1} of {quoted(old.participant)} "
        f"({old.method}, {old.scenario}) was run; restore it, or move {records.folder} away to "
        "begin afresh"
    )


def _take_in_log(
    records: Records, study: Study | None, attempt: Attempt, log: Path, method: Method | None
) -> None:
    if not log.is_file():
        return
    if attempt.events:
        events = records.events(attempt)
        events += later_events(events, log)
    else:
        events = [event for _, event in read_log(log)]
    header = events[0]
    if header["atlas"] not in records.atlas_hashes():
        records.keep_atlas(Atlas.load(atlas_folder(log, header["atlas"])))
    for name, value in {"atlas": header["atlas"], "options": options_of(header)}.items():
        records.set(name, records.setting(name, value))
    named = study is not None or attempt.method in METHODS
    dialogue = replay_events(
        events, records.atlas(header["atlas"]), attempt.method if named else method
    )
    # Version 1 did not note the cap. A check plan followed at once unless it had been reached.
    cap = header["about"].get("max_updates", 0)
    outcome = attempt.outcome
    if outcome != "skipped":
        outcome = (
            ending_of(dialogue) if outcome == "completed" else ending(dialogue, cap) or outcome
        )
    records.keep_attempt(attempt._replace(outcome=outcome, log=str(log.resolve())), events)


def _place_after_trials(records: Records, study: Study | None, person: Participant) -> None:
    """Put a participant of version 1 before the first trial that they have not been through."""
    attempts = records.attempts(person.name)
    times = [e["time"] for attempt in attempts for e in records.events(attempt)] or [0]
    trial = 1 + max((a.trial for a in attempts if a.outcome in (*COMPLETED, "skipped")), default=0)
    person = person._replace(trial=trial, began=min(times), seen=max(times))
    if study and trial > len(study.scenarios):
        person = person._replace(status="complete", stage="done", trial=0)
    records.keep_participant(person)
