"""A participant's moves. Each is kept whole or not at all."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from xar_ros.checks import known_name
from xar_ros.dialogue import Evidence
from xar_ros.errors import XarError
from xar_ros.study.command import StudyCommand
from xar_ros.study.flow import Flow, Standing, Visitor
from xar_ros.study.questions import checked_replies
from xar_ros.study.records import Participant, RecordsError
from xar_ros.study.rounds import Round
from xar_ros.study.routes import Sketch
from xar_ros.study.steps import Step
from xar_ros.ui.commands import MOVED_ON

_REFUSED = "That did not work. Try something else, or ask the experimenter."
_ON_THE_PLAN = "My plan already goes that way. Show me where you would go instead."

Move = Callable[[Flow, Standing, StudyCommand], Participant | None]
"""Returns the participant as they now are, or None if it has not changed them."""


def open_moves(standing: Standing) -> dict[str, Move]:
    """Return the moves that are open to a participant."""
    answers: dict[str, Move] = {"accept": _accept, "object": _object}
    by_phase: dict[str, dict[str, Move]] = {
        "consent": {"consent": _consent},
        "ready": {"begin": _begin},
        "plan": answers,
        "check": answers,
        "paused": {"check": _ask_on},
        "over": {"next": _next},
        "quiz": {"reply": _reply_to_check},
        "route": {"draw": _draw},
        "questions": {"reply": _reply},
    }
    moves, now = dict(by_phase.get(standing.phase, {})), standing.round
    if now and now.follow_up:
        moves = {"tell": _tell}
    if now and now.conversation.dialogue.answers and now.conversation.live and not now.is_sealed:
        moves["undo"] = _undo
    if standing.person.status != "new":
        moves["withdraw"] = _withdraw
    return moves


def act(flow: Flow, visitor: Visitor, command: StudyCommand) -> None:
    """Carry out a participant's command, in a transaction of its own.

    Raises:
        XarError: in words for the participant, if their page has moved on since they saw it, or
            the move fails. Nothing is kept then.
    """
    with flow.records.transaction():
        standing = flow.standing(visitor)
        if command.turn != standing.turn:
            raise XarError(MOVED_ON)
        moves = open_moves(standing)
        move = moves[known_name(command.move, moves, "move")]
        flow.refusals.pop(visitor.name, None)
        standing = replace(standing, person=flow.enrolled(standing.person))
        person = move(flow, standing, command) or standing.person
        if command.move != "withdraw":
            flow.records.keep_participant(person._replace(seen=time.time()))


def _advanced(flow: Flow, person: Participant) -> Participant:
    """Return a participant at their next step. A trial that follows a trial begins at once."""
    step = flow.steps[flow.steps.index(Step(person.stage, person.trial)) + 1]
    person = flow.moved_to(person, step)
    if step.stage == "trial" and step.trial > 1 and flow.is_ready():
        with _hiding_causes(flow, person):
            flow.rounds.begin(person)
    return person


@contextmanager
def _hiding_causes(flow: Flow, person: Participant) -> Iterator[None]:
    """Keep from a participant why a move failed, since the cause may name a world."""
    try:
        yield
    except RecordsError:
        raise
    except XarError as error:
        flow.refusals[person.name] = str(error)
        raise XarError(_REFUSED) from None


def _consent(flow: Flow, standing: Standing, _: StudyCommand) -> Participant:
    return _advanced(flow, standing.person)


def _begin(flow: Flow, standing: Standing, _: StudyCommand) -> None:
    with _hiding_causes(flow, standing.person):
        flow.rounds.begin(standing.person)


def _accept(flow: Flow, standing: Standing, _: StudyCommand) -> None:
    _answer(flow, standing, Evidence("accept", plan_id=_plan_id(standing)))


def _object(flow: Flow, standing: Standing, command: StudyCommand) -> None:
    if not command.via:
        _answer(
            flow,
            standing,
            Evidence("query", command.step, command.action, plan_id=_plan_id(standing)),
        )
        return
    with _hiding_causes(flow, standing.person):
        evidence = _round(standing).about_place(command.via)
    if evidence is None:
        raise XarError(_ON_THE_PLAN)
    _answer(flow, standing, evidence)


def _answer(flow: Flow, standing: Standing, evidence: Evidence) -> None:
    with _hiding_causes(flow, standing.person):
        flow.rounds.answer(_round(standing), evidence)


def _ask_on(flow: Flow, standing: Standing, _: StudyCommand) -> None:
    with _hiding_causes(flow, standing.person):
        flow.rounds.ask_on(_round(standing))


def _undo(flow: Flow, standing: Standing, _: StudyCommand) -> None:
    with _hiding_causes(flow, standing.person):
        flow.rounds.undo(_round(standing))


def _tell(flow: Flow, standing: Standing, command: StudyCommand) -> None:
    now = _round(standing)
    assert now.follow_up is not None
    with _hiding_causes(flow, standing.person):
        flow.rounds.reply(now, Evidence("tell", feature=now.follow_up[0], value=command.value))


def _next(flow: Flow, standing: Standing, _: StudyCommand) -> Participant:
    with _hiding_causes(flow, standing.person):
        flow.rounds.leave(_round(standing))
    return _advanced(flow, standing.person)


def _draw(flow: Flow, standing: Standing, command: StudyCommand) -> Participant:
    person = standing.person
    scorer = flow.rounds.scorers[flow.rounds.trial(person).scenario]
    scored = scorer.score(Sketch(command.line, command.actions))
    flow.records.keep_replies(person.name, person.stage, person.trial, scored)
    return _advanced(flow, person)


def _reply(flow: Flow, standing: Standing, command: StudyCommand) -> Participant:
    person = standing.person
    replies = checked_replies(flow.questions(person.stage), command.replies)
    flow.records.keep_replies(person.name, person.stage, person.trial, replies)
    return _advanced(flow, person)


def _reply_to_check(flow: Flow, standing: Standing, command: StudyCommand) -> Participant:
    """Each try is kept, with its number where other replies have their trial's."""
    person, questions = standing.person, flow.study.check
    replies, tries = checked_replies(questions, command.replies), person.failed_checks + 1
    flow.records.keep_replies(person.name, person.stage, tries, replies)
    if all(replies[name] == question.answer for name, question in questions.items()):
        return _advanced(flow, person)
    status = "failed_check" if tries >= flow.study.check_tries else person.status
    return person._replace(failed_checks=tries, status=status)


def _withdraw(flow: Flow, standing: Standing, _: StudyCommand) -> None:
    flow.erase(standing.person)


def _round(standing: Standing) -> Round:
    assert standing.round is not None
    return standing.round


def _plan_id(standing: Standing) -> str | None:
    plan = _round(standing).awaited
    return plan.id if plan else None
