"""Erasing someone who withdraws, from the records and from the files around them."""

from pathlib import Path

from xar_ros.dialogue.checkpoint import checkpoint_path
from xar_ros.errors import XarError
from xar_ros.study.migration import erase_from_progress
from xar_ros.study.records import Participant, Records

REPORT_FOLDER = "report"
PERSONAL_TABLES = ("participants", "trials", "attempts", "answers", "questionnaires")
"""The tables of a report that have rows of single participants."""


def erase(records: Records, person: Participant) -> None:
    """Erase a participant, and free their place. Call this inside a transaction.

    What stays closes their link: its random key or, for a listed participant, the pseudonym.
    """
    logs = {
        Path(each.log).name: Path(each.log) for each in records.attempts(person.name) if each.log
    }
    moved = (log for log in records.folder.rglob("*.jsonl") if log.name in logs)
    tables = (records.folder / REPORT_FOLDER / f"{name}.csv" for name in PERSONAL_TABLES)
    written = [*logs.values(), *moved]
    for path in (*written, *map(checkpoint_path, written), *tables):
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise XarError(f"{path}: cannot be erased: {error.strerror}") from error
    erase_from_progress(records.folder, person.name)
    records.erase(person.name)
    records.set("withdrawn", sorted({*records.setting("withdrawn", []), person.key or person.name}))
    if records.setting("chosen") == person.name and person.key:
        records.set("chosen", None)
