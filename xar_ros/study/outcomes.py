"""When a trial's dialogue is over, how it ended, and what the participant is then told."""

from collections.abc import Iterable

from xar_ros.dialogue import Dialogue, Plan
from xar_ros.explanation import Explanation
from xar_ros.study.records import Attempt

COMPLETED = ("accepted", "settled", "capped", "completed")
"""The outcomes of a trial that ran to its end. "completed" is for one whose log is lost."""


def awaited(dialogue: Dialogue) -> Plan | None:
    """Return the plan that awaits an answer, if any. A check plan without steps awaits none."""
    plan = dialogue.plan
    if plan is None or dialogue.answered or dialogue.outcome:
        return None
    return plan if plan.kind == "robot" or len(plan.route) else None


def ending(dialogue: Dialogue, max_updates: int | None) -> str:
    """Return "accepted", "settled" or "capped" once a trial's dialogue is over, and else "".

    Only a yes to the robot's own plan counts as "accepted". "settled" stands for the stopping rule.
    """
    if dialogue.outcome:
        return dialogue.outcome if dialogue.outcome in COMPLETED else ending_of(dialogue)
    if not dialogue.answers or awaited(dialogue):
        return ""
    outcome = ending_of(dialogue)
    capped = dialogue.finished or (max_updates is not None and dialogue.updates >= max_updates)
    return outcome if outcome != "capped" or capped else ""


def ending_of(dialogue: Dialogue) -> str:
    """Return the outcome of a dialogue that is known to be over."""
    confirmed = dialogue.belief.history.confirmed
    if dialogue.belief.history.own_is_confirmed:
        return "accepted"
    stop = dialogue.options.stop
    met = dialogue.settled if stop == "settled" else stop == "accepted" and confirmed is not None
    return "settled" if met else "capped"


def counted(attempts: Iterable[Attempt]) -> list[Attempt]:
    """Return, of one participant's attempts in order, the one that counts for each trial.

    That is the first that ran to its end, since they knew the answer after it; else the last.
    """
    chosen: dict[int, Attempt] = {}
    for attempt in attempts:
        if attempt.trial not in chosen or chosen[attempt.trial].outcome not in COMPLETED:
            chosen[attempt.trial] = attempt
    return list(chosen.values())


def explanation(dialogue: Dialogue, style: str) -> Explanation | None:
    """Return what the robot says at the end of a trial, given a condition's `explanation`."""
    if style == "none":
        return None
    if style == "fact":
        return dialogue.fact()
    return dialogue.preview("words" if style == "words" else "contrast")
