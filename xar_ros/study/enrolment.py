"""Giving each participant a place in the counterbalancing, and taking it back."""

from xar_ros.study.design import Study
from xar_ros.study.records import Participant, Records

_HOLDING = ("active", "complete")


def find_place(records: Records, study: Study, name: str, now: float) -> int | None:
    """Return the place that a newcomer would get, or None if the study is full.

    It is the first that nobody holds, or whose holder `is_idle`. A listed participant who has yet
    to begin holds the place of their position in the list.

    Args:
        records: who has begun.
        study: gives the number of places.
        name: the newcomer.
        now: the time, in seconds since 1970.
    """
    begun = records.participants()
    held = {
        each.place for each in begun if each.status in _HOLDING and not is_idle(each, study, now)
    }
    if not study.id_parameter:
        gone = {name, *(each.name for each in begun), *records.setting("withdrawn", [])}
        held |= {place for place, other in enumerate(study.participants) if other not in gone}
    free = (place for place in range(len(study.participants)) if place not in held)
    # Nobody on the list is turned away, even if a reordered list has left no place free.
    spare = None if study.id_parameter else max(held, default=-1) + 1
    return next(free, spare)


def vacate(records: Records, place: int) -> None:
    """Note that whoever is still at a place has dropped out."""
    for each in records.participants(place):
        if each.status == "active":
            records.keep_participant(each._replace(status="dropped_out"))
            for attempt in records.attempts(each.name):
                records.keep_attempt(attempt._replace(outcome=attempt.outcome or "abandoned"))


def is_idle(participant: Participant, study: Study, now: float) -> bool:
    """Say whether a recruit has left in the middle. Listed participants may take any break."""
    silent = now - participant.seen > 60 * study.idle_minutes
    return bool(study.id_parameter) and participant.status == "active" and silent
