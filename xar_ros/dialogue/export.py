"""What a study needs from each dialogue's log."""

import statistics
from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from xar_ros.atlas import Atlas
from xar_ros.dialogue.dialogue import Dialogue
from xar_ros.dialogue.evidence import FIELDS
from xar_ros.dialogue.log import Event
from xar_ros.dialogue.replay import assigned_world, replay_all
from xar_ros.estimation import Method

COLUMNS = (
    "log",
    "participant",
    "condition",
    "atlas",
    "method",
    "logged_method",
    "updates",
    "answers",
    "response_times",
    "mean_response_time",
    "duration",
    "true_world_rank",
    "outcome",
    "robot_world",
    "user_world",
    "estimated_world",
    "best_score",
    "explanation",
    "kind",
    "said",
)

Summary = dict[str, Any]


def summaries(
    logs: Iterable[Path], atlas: Atlas | None = None, method: Method | None = None, top: int = 5
) -> list[Summary]:
    """Replay logs, and return each one's `COLUMNS` and the `top` worlds of its `estimate`.

    If any log is unusable, the error names all such logs. See `replay` for the other arguments.
    """
    return replay_all(logs, partial(summary, top=top), atlas, method)


def standing_answers(events: list[Event]) -> list[tuple[Event, float | None]]:
    """Return the answers in a log that were not taken back.

    Each comes with the seconds since the plan that it answers was shared, or None if it names none.
    """
    shared: dict[str, float] = {}
    answers: list[tuple[Event, float | None]] = []
    for event in events[1:]:
        plan = str(event.get("plan_id"))
        if event["event"] == "share":
            shared[plan] = event["time"]
        elif event["event"] in FIELDS:
            answers.append(
                (event, round(event["time"] - shared[plan], 3) if plan in shared else None)
            )
        elif event["event"] == "undo":
            del answers[-1:]
    return answers


def response_times(events: list[Event]) -> list[float]:
    """Return the seconds from a plan's sharing to each answer to it that was not taken back."""
    return [wait for _, wait in standing_answers(events) if wait is not None]


def summary(log: Path, dialogue: Dialogue, events: list[Event], top: int) -> Summary:
    """Return one of `summaries`, given the dialogue that a log's header and events describe."""
    header, about, ranking = events[0], dialogue.about, dialogue.estimate()
    method, logged = dialogue.options.stored()["method"], header["options"].get("method")
    user, waits = assigned_world(dialogue, events), response_times(events)
    last = next(event for event in reversed(events) if event.get("event") != "explain")
    return {
        "log": str(log),
        "participant": about.get("participant"),
        "condition": about.get("condition"),
        "atlas": header["atlas"],
        "method": method,
        "logged_method": logged,
        # Another method would have shown other plans, so its count cannot be known.
        "updates": dialogue.updates if method == logged else None,
        "answers": dialogue.answer_count,
        "response_times": waits,
        "mean_response_time": round(statistics.fmean(waits), 3) if waits else None,
        "duration": round(last["time"] - header["time"], 3),
        "true_world_rank": user and ranking.rank(user),
        "outcome": dialogue.outcome or "unfinished",
        "robot_world": dialogue.robot,
        "user_world": user,
        "estimated_world": dialogue.belief.believed(),
        "best_score": ranking[0].score,
        "explanation": dialogue.preview().text,
        "kind": dialogue.preview().kind,
        "said": [event["text"] for event in events[1:] if event["event"] == "explain"],
        "estimate": [asdict(candidate) for candidate in ranking[:top]],
    }
