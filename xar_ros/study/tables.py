"""A study's records as tidy tables. Each row says whether its participant is `simulated`."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue
from xar_ros.dialogue.export import COLUMNS, standing_answers, summary
from xar_ros.dialogue.log import Event
from xar_ros.dialogue.replay import replay_events
from xar_ros.estimation import Method
from xar_ros.io.document import naming
from xar_ros.study import enrolment
from xar_ros.study.design import Study
from xar_ros.study.outcomes import counted
from xar_ros.study.records import FILE_NAME, Attempt, Participant, Records, is_running

TableRow = dict[str, Any]

TRIAL_COLUMNS = ("trial", "scenario", "attempt", "attempts", "simulated")
"""What a trial's row has besides the columns of its dialogue's summary."""
_SCORES = ("route_error", "route_right")


@dataclass(frozen=True)
class Tables:
    """Reads tables from a snapshot of the records.

    Args:
        records: the snapshot.
        study: its file, which may name estimators of the user's own to import.
        atlas: replaces the atlas in the records.
        method: scores the answers in place of each trial's own.
    """

    records: Records
    study: Study | None = None
    atlas: Atlas | None = None
    method: Method | None = None

    def replayed(self, attempt: Attempt) -> tuple[Dialogue, list[Event]]:
        """Return an attempt's dialogue, with its header and events."""
        events = self.records.events(attempt)
        with naming(f"{self.records.folder}: {attempt.participant}, trial {attempt.trial}"):
            atlas = self.atlas or self.records.atlas(events[0]["atlas"])
            method = self.method or (attempt.method if self.study else None)
            return replay_events(events, atlas, method), events

    def counted_attempts(self) -> Iterator[Attempt]:
        """Yield the one attempt that counts for each trial. Practice rounds are left out."""
        for person in self.records.participants():
            yield from (a for a in counted(self.records.attempts(person.name)) if a.trial)

    def summaries(self, attempts: Iterable[Attempt], top: int = 0) -> list[TableRow]:
        """Return the rows of `xar replay` for some attempts, with their `top` worlds."""
        running, rows = is_running(self.records.folder), []
        for attempt in attempts:
            row: TableRow = dict.fromkeys(COLUMNS) | {"estimate": []}
            row |= {"method": attempt.method, "logged_method": attempt.method}
            if attempt.events:
                dialogue, events = self.replayed(attempt)
                row = summary(Path(), dialogue, events, top)
                times = [answer["time"] for answer, _ in standing_answers(events)]
                row["duration"] = round(times[-1] - events[0]["time"], 3) if times else None
            rows.append(row | self._identity(attempt, running))
        return rows

    def trials(self) -> list[TableRow]:
        """Return a row for each trial, with all that was measured in it and after it."""
        assert self.study is not None
        attempts = list(self.counted_attempts())
        rows = []
        for attempt, said in zip(attempts, self.summaries(attempts), strict=True):
            person = self.records.participant(attempt.participant)
            assert person is not None
            replies, rank = self.records.replies(person.name), said["true_world_rank"]
            route = replies.get(("route", attempt.trial), {})
            ratings = replies.get(("after_trial", attempt.trial), {})
            condition = self.study.compared[attempt.condition]
            rows.append(
                self._of(person, status=self._status(person), trial=attempt.trial)
                | {"condition": attempt.condition, "method": attempt.method}
                | {"style": condition.explanation, "follow_ups": int(condition.follow_ups)}
                | {name: said[name] for name in ("scenario", "attempt", "outcome", "updates")}
                | {name: said[name] for name in ("answers", "duration", "mean_response_time")}
                | {
                    "true_world_rank": rank,
                    "world_found": int(rank == 1) if attempt.events else None,
                }
                | {name: route.get(name) for name in _SCORES if self.study.draw_route}
                | {f"q_{n}": ratings.get(n) for n, q in self.study.after_trial.items() if q.scale}
                | {"said": said["said"]}
                | ({"drawn": route.get("drawn")} if self.study.draw_route else {})
            )
        return rows

    def participants(self) -> list[TableRow]:
        """Return a row for each participant, with their ratings at the end."""
        assert self.study is not None
        rows = []
        for person in self.records.participants():
            ratings = self.records.replies(person.name).get(("at_end", 0), {})
            conditions = dict.fromkeys(each.condition for each in self.study.trials(person.place))
            rows.append(
                self._of(person, status=self._status(person), place=person.place + 1)
                | {"conditions": ", ".join(conditions), "failed_checks": person.failed_checks}
                | {
                    "began": _date(person.began),
                    "last_seen": _date(person.seen),
                    "code": person.code,
                }
                | {f"q_{n}": ratings.get(n) for n, q in self.study.at_end.items() if q.scale}
            )
        return rows

    def attempts(self) -> list[TableRow]:
        """Return a row for each attempt, with those that do not count and the practice rounds."""
        running = is_running(self.records.folder)
        return [
            self._of(person, trial=a.trial, attempt=a.number, condition=a.condition)
            | {"scenario": a.scenario, "outcome": self._outcome(a, running), "log": a.log}
            for person in self.records.participants()
            for a in self.records.attempts(person.name)
        ]

    def answers(self) -> list[TableRow]:
        """Return a row for each answer to the robot that was not taken back."""
        return [
            self._of(person, trial=a.trial, attempt=a.number, answer=number, kind=answer["event"])
            | {name: answer.get(name) for name in ("state", "action", "place", "feature", "value")}
            | {"response_time": wait}
            for person in self.records.participants()
            for a in self.records.attempts(person.name)
            for number, (answer, wait) in enumerate(standing_answers(self.records.events(a)), 1)
        ]

    def questionnaires(self) -> list[TableRow]:
        """Return a row for each reply to a question. The check's `try` counts from 1."""
        return [
            self._of(person, stage=stage, trial=number if stage == "after_trial" else None)
            | {"try": number if stage == "check" else None, "question": question, "reply": reply}
            for person in self.records.participants()
            for (stage, number), replies in self.records.replies(person.name).items()
            for question, reply in replies.items()
            if stage != "route"
        ]

    @property
    def simulated(self) -> bool:
        """Whether these are a pilot's records."""
        return bool(self.records.setting("simulated"))

    def _of(self, person: Participant, **columns: Any) -> TableRow:
        return {"simulated": self.simulated, "participant": person.name, **columns}

    def _identity(self, attempt: Attempt, running: bool) -> TableRow:
        return {
            "log": attempt.log or str(self.records.folder / FILE_NAME),
            "participant": attempt.participant,
            "condition": f"{attempt.condition}/{attempt.scenario}",
            "outcome": self._outcome(attempt, running),
            "trial": attempt.trial,
            "scenario": attempt.scenario,
            "attempt": attempt.number,
            "attempts": len(self.records.attempts(attempt.participant, attempt.trial)),
            "simulated": self.simulated,
        }

    def _status(self, person: Participant) -> str:
        idle = self.study and enrolment.is_idle(person, self.study, time.time())
        return "idle" if idle else person.status

    def _outcome(self, attempt: Attempt, running: bool) -> str:
        """An open attempt is "unfinished" for as long as someone may be at it."""
        person = self.records.participant(attempt.participant)
        at_it = running and person and self._status(person) == "active"
        return attempt.outcome or ("unfinished" if at_it else "abandoned")


def _date(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds") if seconds else ""
