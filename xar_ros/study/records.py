"""A study's records: one SQLite file with its participants, dialogues and replies.

with Records.open(results_folder(Path("keys.yaml"))) as records, records.transaction():
    records.participants()
"""

from __future__ import annotations

import json
import secrets
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self, TypeVar

from pydantic import TypeAdapter, ValidationError

from xar_ros.atlas import Atlas
from xar_ros.dialogue.log import Event
from xar_ros.errors import XarError
from xar_ros.io.locks import open_alone

FILE_NAME = "study.sqlite"
VERSION = 2
"""Version 1 is `progress.json`, with a file for each log."""
_LOCK_NAME = "study.lock"
_APPLICATION = int.from_bytes(b"xarS")
_TABLES = (
    "settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "atlases (hash TEXT PRIMARY KEY, content BLOB NOT NULL)",
    """participants (
        name TEXT PRIMARY KEY, key TEXT NOT NULL, place INTEGER NOT NULL, status TEXT NOT NULL,
        stage TEXT NOT NULL, trial INTEGER NOT NULL, began REAL NOT NULL, seen REAL NOT NULL,
        failed_checks INTEGER NOT NULL, code TEXT NOT NULL)""",
    """attempts (
        id INTEGER PRIMARY KEY, participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE,
        trial INTEGER NOT NULL, number INTEGER NOT NULL, condition TEXT NOT NULL,
        method TEXT NOT NULL, scenario TEXT NOT NULL, outcome TEXT NOT NULL, log TEXT NOT NULL,
        events INTEGER NOT NULL, UNIQUE (participant, trial, number))""",
    """events (
        attempt INTEGER NOT NULL REFERENCES attempts ON DELETE CASCADE, number INTEGER NOT NULL,
        event TEXT NOT NULL, PRIMARY KEY (attempt, number))""",
    """replies (
        participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE, stage TEXT NOT NULL,
        trial INTEGER NOT NULL, question TEXT NOT NULL, reply TEXT NOT NULL,
        PRIMARY KEY (participant, stage, trial, question))""",
)


class RecordsError(XarError):
    """The records cannot be read or written, as on a full disk."""


def results_folder(study_file: Path) -> Path:
    """Return where a study's records are kept: beside its file."""
    return study_file.with_name(f"{study_file.stem}-results")


class Participant(NamedTuple):
    """Someone who has begun.

    Attributes:
        name: their pseudonym, or their id from the recruiting site.
        key: the secret of their link.
        place: their place in the counterbalancing, from 0.
        status: "active", "complete", "failed_check" or "dropped_out".
        stage: what their page shows; see `xar_ros.study.steps`.
        trial: the trial that the stage belongs to, from 1; else 0.
        began: when they first answered, in seconds since 1970.
        seen: when they last did.
        failed_checks: how often they got the check of understanding wrong.
        code: their completion code, once they are complete.
    """

    name: str
    key: str
    place: int
    status: str
    stage: str
    trial: int
    began: float
    seen: float
    failed_checks: int = 0
    code: str = ""


class Attempt(NamedTuple):
    """One go at a trial.

    Attributes:
        id: None until it is stored.
        trial: counts from 1; the practice round is 0.
        number: counts the goes at that trial, from 1.
        outcome: how it ended; empty while it is open.
        log: the file of the `user_model` node that ran it, if one did.
        events: how many lines of its dialogue's log the records hold, the header included.
    """

    id: int | None
    participant: str
    trial: int
    number: int
    condition: str
    method: str
    scenario: str
    outcome: str = ""
    log: str = ""
    events: int = 0


_Row = TypeVar("_Row")
_PARTICIPANTS, _ATTEMPTS = TypeAdapter(list[Participant]), TypeAdapter(list[Attempt])


class Records:
    """Reads and writes the records. Call its methods inside a `transaction`.

    Attributes:
        folder: where the records are kept.
    """

    def __init__(self, folder: Path, database: sqlite3.Connection, lock: BinaryIO | None) -> None:
        self.folder, self._database, self._lock = folder, database, lock
        self._turn = threading.RLock()
        self._atlases: dict[str, Atlas] = {}
        self._erased = False
        try:
            self._prepare()
        except XarError:
            self.close()
            raise

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Open or begin the records in a folder, as their only writer."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock = open_alone(folder / _LOCK_NAME, "ab")
            (folder / FILE_NAME).touch(0o600)
        except XarError:
            raise XarError(f"{folder}: this study is running already; end that first") from None
        except OSError as error:
            raise RecordsError(f"{folder}: cannot be written: {error.strerror}") from error
        with _reporting(folder):
            return cls(folder, _connect(str(folder / FILE_NAME)), lock)

    @classmethod
    def snapshot(cls, folder: Path) -> Self:
        """Return a copy in memory, even of a study that is running. Changes to it are not kept."""
        copy, path = _connect(":memory:"), folder / FILE_NAME
        if path.exists():
            with (
                _reporting(folder),
                closing(_connect(f"{path.resolve().as_uri()}?mode=ro")) as kept,
            ):
                kept.backup(copy)
        return cls(folder, copy, None)

    def close(self) -> None:
        """Close the file, and let another writer open it."""
        with self._turn:
            self._database.close()
        if self._lock:
            self._lock.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Make all the changes inside it, or none. They are on disk when the outermost one ends."""
        with self._turn, _reporting(self.folder):
            database = self._database
            outermost = not database.in_transaction
            database.execute("SAVEPOINT change")
            try:
                yield
                database.execute("RELEASE change")
            except BaseException:
                if outermost:
                    database.rollback()
                elif database.in_transaction:  # a full disk may have ended it
                    database.execute("ROLLBACK TO change")
                    database.execute("RELEASE change")
                raise
            if outermost and self._erased:  # the write-ahead log still has the old pages
                busy = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
                self._erased = bool(busy)

    def setting(self, name: str, default: Any = None) -> Any:
        """Return what `set` has kept under a name."""
        rows = self._rows("SELECT value FROM settings WHERE name = ?", name)
        return self._decoded(rows[0][0]) if rows else default

    def set(self, name: str, value: Any) -> None:
        """Keep JSON data about the study as a whole."""
        self._rows("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def atlas(self, content_hash: str) -> Atlas:
        """Return the atlas that a dialogue's header names."""
        if content_hash not in self._atlases:
            rows = self._rows("SELECT content FROM atlases WHERE hash = ?", content_hash)
            if not rows:
                raise XarError(f"{self.folder / FILE_NAME}: lacks the atlas {content_hash}")
            self._atlases[content_hash] = Atlas.from_bytes(rows[0][0])
        return self._atlases[content_hash]

    def atlas_hashes(self) -> list[str]:
        """Name the atlases that are kept, oldest first."""
        return [row[0] for row in self._rows("SELECT hash FROM atlases ORDER BY rowid")]

    def keep_atlas(self, atlas: Atlas) -> None:
        """Keep an atlas, so that the records stand alone."""
        if atlas.hash not in self.atlas_hashes():
            self._rows("INSERT INTO atlases VALUES (?, ?)", atlas.hash, atlas.to_bytes())
        self._atlases.setdefault(atlas.hash, atlas)

    def participant(self, name: str) -> Participant | None:
        """Return a participant, if they have begun."""
        rows = self._rows("SELECT * FROM participants WHERE name = ?", name)
        return self._checked(_PARTICIPANTS, rows)[0] if rows else None

    def participants(self, place: int | None = None) -> list[Participant]:
        """Return all who have begun, in that order; given a `place`, those who were given that."""
        query = "SELECT * FROM participants WHERE place = coalesce(?, place) ORDER BY rowid"
        return self._checked(_PARTICIPANTS, self._rows(query, place))

    def keep_participant(self, participant: Participant) -> None:
        """Add or update a participant."""
        self._rows(_upsert("participants", Participant._fields), *participant)

    def erase(self, name: str) -> None:
        """Overwrite all that is kept of a participant."""
        self._rows("DELETE FROM participants WHERE name = ?", name)
        self._erased = True

    def attempts(self, name: str, trial: int | None = None) -> list[Attempt]:
        """Return a participant's attempts in order, at one trial or at all."""
        query = "SELECT * FROM attempts WHERE participant = ? AND trial = coalesce(?, trial)"
        return self._checked(_ATTEMPTS, self._rows(f"{query} ORDER BY trial, number", name, trial))

    def keep_attempt(self, attempt: Attempt, events: Sequence[Event] = ()) -> Attempt:
        """Add or update an attempt, with those of its dialogue's `events` that are not kept yet."""
        kept = attempt._replace(events=max(attempt.events, len(events)))
        self._rows(_upsert("attempts", Attempt._fields), *kept)
        if kept.id is None:
            kept = kept._replace(id=self._rows("SELECT last_insert_rowid()")[0][0])
        for number in range(attempt.events, len(events)):
            self._rows(
                "INSERT INTO events VALUES (?, ?, ?)", kept.id, number, _json(events[number])
            )
        return kept

    def events(self, attempt: Attempt) -> list[Event]:
        """Return the header and the events of an attempt's log, as `docs/formats.md` has them."""
        rows = self._rows("SELECT event FROM events WHERE attempt = ? ORDER BY number", attempt.id)
        events = [self._decoded(row[0]) for row in rows]
        if len(events) < attempt.events or not all(isinstance(event, dict) for event in events):
            raise self._damaged(f"{attempt.participant}'s trial {attempt.trial} lacks events")
        if events and not isinstance(events[0].get("atlas"), str):
            raise self._damaged(f"{attempt.participant}'s trial {attempt.trial} has no header")
        return events

    def replies(self, name: str) -> dict[tuple[str, int], dict[str, Any]]:
        """Return a participant's replies, by stage and trial and then by question."""
        found: dict[tuple[str, int], dict[str, Any]] = {}
        query = "SELECT * FROM replies WHERE participant = ? ORDER BY rowid"
        for _, stage, trial, question, reply in self._rows(query, name):
            found.setdefault((stage, trial), {})[question] = self._decoded(reply)
        return found

    def keep_replies(self, name: str, stage: str, trial: int, replies: Mapping[str, Any]) -> None:
        """Keep the replies, as JSON data by question, that a participant gave at one stage."""
        for question, reply in replies.items():
            row = name, stage, trial, question, _json(reply)
            self._rows("INSERT INTO replies VALUES (?, ?, ?, ?, ?)", *row)

    def _rows(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise _failure(self.folder, error) from error

    def _checked(self, kind: TypeAdapter[list[_Row]], rows: list[Any]) -> list[_Row]:
        """Return rows as named tuples, after a check, since any SQLite cell may hold any type."""
        try:
            return kind.validate_python(rows)
        except ValidationError as error:
            raise self._damaged(error.errors()[0]["msg"].replace("Input", "a cell")) from None

    def _decoded(self, text: str) -> Any:
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise self._damaged(f"a cell is not valid JSON: {error}") from error

    def _damaged(self, fault: str) -> RecordsError:
        return RecordsError(f"{self.folder / FILE_NAME}: is damaged: {fault}")

    def _prepare(self) -> None:
        """Check that the file is ours and not newer, and make the tables if it is empty."""
        path, is_new = self.folder / FILE_NAME, not self._rows("SELECT name FROM sqlite_master")
        [(application,)] = self._rows("PRAGMA application_id")
        [(version,)] = self._rows("PRAGMA user_version")
        if not is_new and application != _APPLICATION:
            raise XarError(f"{path}: holds no study's records")
        if version > VERSION:
            raise XarError(
                f"{path}: format version {version}, but this release reads versions 1 to "
                f"{VERSION}; upgrade xar_ros"
            )
        for option in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=1", "secure_delete=1"):
            self._rows(f"PRAGMA {option}")
        if is_new:
            with self.transaction():
                for table in _TABLES:
                    self._rows(f"CREATE TABLE {table}")
                self._rows(f"PRAGMA application_id = {_APPLICATION}")
                self._rows(f"PRAGMA user_version = {VERSION}")
                self.set("secret", secrets.token_hex())


def is_running(folder: Path) -> bool:
    """Say whether some process has the records in a folder open for writing."""
    try:
        open_alone(folder / _LOCK_NAME, "rb").close()
    except XarError:
        return True
    except OSError:
        pass  # it has never run here
    return False


def _connect(name: str) -> sqlite3.Connection:
    return sqlite3.connect(
        name, isolation_level=None, check_same_thread=False, uri=name.startswith("file:/")
    )


@cache
def _upsert(table: str, columns: tuple[str, ...]) -> str:
    """Return the statement that adds or updates a row, whose first column is its key."""
    marks = ", ".join("?" * len(columns))
    changes = ", ".join(f"{name} = excluded.{name}" for name in columns[1:])
    return (
        f"INSERT INTO {table} VALUES ({marks}) ON CONFLICT ({columns[0]}) DO UPDATE SET {changes}"
    )


def _json(value: object) -> str:
    return json.dumps(value, allow_nan=False, separators=(",", ":"))


@contextmanager
def _reporting(folder: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise _failure(folder, error) from error


def _failure(folder: Path, error: sqlite3.Error) -> RecordsError:
    return RecordsError(f"{folder / FILE_NAME}: {error}")
