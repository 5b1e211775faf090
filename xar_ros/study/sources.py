"""Telling a study's records from plain logs, among the files and folders that a user names."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue
from xar_ros.dialogue.evidence import FIELDS
from xar_ros.dialogue.log import Event, LogReader, logs_in
from xar_ros.dialogue.replay import replay_all
from xar_ros.errors import XarError
from xar_ros.estimation import Method
from xar_ros.study.migration import PROGRESS_NAME, take_in_files
from xar_ros.study.records import FILE_NAME, Attempt, Records
from xar_ros.study.tables import Tables

T = TypeVar("T")
_RECORDS = (FILE_NAME, PROGRESS_NAME)


@dataclass(frozen=True)
class Sources:
    """The dialogues that some paths stand for.

    Attributes:
        logs: those that belong to no study.
        studies: the tables of each study, with one attempt for each of its trials.
        atlas: replaces each dialogue's own.
        method: scores the answers in place of each dialogue's own.
    """

    logs: list[Path]
    studies: list[tuple[Tables, list[Attempt]]]
    atlas: Atlas | None
    method: Method | None

    @classmethod
    def among(
        cls, paths: Sequence[Path], atlas: Atlas | None = None, method: Method | None = None
    ) -> "Sources":
        """Sort logs, folders and records. Nothing is written, not even by a migration.

        A study's folder, or all the logs in it, stand for all its trials, and some of its logs for
        their own. The log of a launch, in which nobody answered, is left out.
        """
        named = {path: _studies_in(path) for path in paths}
        whole = dict.fromkeys(folder for folders in named.values() for folder in folders)
        logs = logs_in(path for path in paths if not named[path] or any(path.rglob("*.jsonl")))
        homes = {log: _study_of(log) for log in logs}
        studies, taken = [], set()
        for folder in whole | dict.fromkeys(filter(None, homes.values())):
            tables = Tables(Records.snapshot(folder), None, atlas, method)
            take_in_files(tables.records, None, logs, method)
            own = [
                a for p in tables.records.participants() for a in tables.records.attempts(p.name)
            ]
            taken |= {Path(attempt.log).name for attempt in own}
            studies.append((tables, _asked_for(tables, own, logs, whole=folder in whole)))
        runs = {log.parent for log in logs if homes[log] or log.name in taken}
        others = [log for log in logs if log.name not in taken]
        others = [log for log in others if log.parent not in runs or _has_answers(log)]
        if len({tables.simulated for tables, _ in studies} | ({False} if others else set())) > 1:
            raise XarError("a pilot's simulated records are among real ones; name only one kind")
        return cls(others, studies, atlas, method)

    def replayed(self, use: Callable[[Path, Dialogue, list[Event]], T]) -> list[T]:
        """Replay each dialogue, and return what `use` makes of its file, itself and its events."""
        return [
            use(Path(attempt.log or tables.records.folder), *tables.replayed(attempt))
            for tables, attempts in self.studies
            for attempt in attempts
            if attempt.events
        ] + replay_all(self.logs, use, self.atlas, self.method)


def _studies_in(path: Path) -> list[Path]:
    """Return the folders of the studies whose records are at or below a path."""
    files = [file for name in _RECORDS for file in path.rglob(name)] if path.is_dir() else [path]
    return [file.resolve().parent for file in sorted(files) if _is_records(file)]


def _study_of(log: Path) -> Path | None:
    """Return the study beside or above a run's folder. That folder may hold a link to it."""
    files = (folder / name for folder in log.resolve().parents[:2] for name in _RECORDS)
    return next((file.resolve().parent for file in files if _is_records(file)), None)


def _is_records(file: Path) -> bool:
    if file.name not in _RECORDS or not file.is_file():
        return False
    with file.open("rb") as opened:  # other programs also write a progress.json
        return file.name == FILE_NAME or b"xar_ros study progress" in opened.read(200)


def _asked_for(
    tables: Tables, attempts: Iterable[Attempt], logs: list[Path], *, whole: bool
) -> list[Attempt]:
    names = {log.name for log in logs}
    on_disk = {a: Path(a.log).name in names for a in attempts if a.log and Path(a.log).is_file()}
    trials = {(attempt.participant, attempt.trial) for attempt, given in on_disk.items() if given}
    every = whole or all(on_disk.values())
    return [a for a in tables.counted_attempts() if every or (a.participant, a.trial) in trials]


def _has_answers(log: Path) -> bool:
    return any(event.get("event") in FIELDS for event in LogReader(log).events())
