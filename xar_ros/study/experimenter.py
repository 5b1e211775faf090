"""The experimenter's view of a study, and their moves."""

import time
from collections.abc import Callable
from dataclasses import asdict

from xar_ros.checks import known_name
from xar_ros.errors import XarError
from xar_ros.study import enrolment
from xar_ros.study.command import StudyCommand
from xar_ros.study.flow import Flow, Standing, Visitor
from xar_ros.study.outcomes import counted
from xar_ros.study.records import Participant
from xar_ros.study.rounds import Round
from xar_ros.study.status import dialogue_status
from xar_ros.study.steps import Step
from xar_ros.study.views import about, conversation_of
from xar_ros.ui.commands import MOVED_ON
from xar_ros.ui.status import RobotStatus
from xar_ros.ui.views import View, explanation_view, status_view

_UNDER_WAY = ("plan", "check", "paused")

_Move = Callable[[Standing, StudyCommand], None]


class Experimenter:
    """Watches one chosen participant. In person, that is also who is at the participant's page.

    Call its methods inside a transaction.

    Args:
        flow: the study.
        link: gives a visitor's own link, if they have one.
    """

    def __init__(self, flow: Flow, link: Callable[[Visitor], str] = lambda _: "") -> None:
        self._flow, self._link = flow, link

    def chosen(self) -> Visitor | None:
        """Return the chosen participant: at first the first, or None until someone is recruited."""
        names, name = self._names(), self._flow.records.setting("chosen")
        if not names:
            return None
        name = name if name in names else names[0]
        person = self._flow.records.participant(name)
        return Visitor(name, person.key if person else "")

    def view(self) -> View:
        """Return what the experimenter sees."""
        flow, visitor = self._flow, self.chosen()
        begun = {person.name: person for person in flow.records.participants()}
        absent = dict.fromkeys(flow.records.setting("withdrawn", []), "withdrawn")
        study: View = {
            "title": flow.study.title,
            "in_person": flow.in_person,
            "places": len(flow.study.participants),
            "cycle": flow.study.cycle,
            "participants": [
                (name, self._state(begun[name]) if name in begun else absent.get(name, "not begun"))
                for name in self._names()
            ],
        }
        view: View = {"phase": "waiting", "turn": "", "moves": []}
        if visitor:
            standing = flow.standing(visitor)
            study |= about(flow, standing) | self._details(standing) | {"link": self._link(visitor)}
            if standing.round:
                view = _round_view(standing.round)
            view |= {"turn": _turn(standing), "moves": list(self._moves(standing))}
        return view | {"role": "experimenter", "study": study}

    def act(self, command: StudyCommand) -> None:
        """Carry out a command, unless the participant has moved on since the view was seen."""
        visitor = self.chosen()
        if visitor is None:
            raise XarError("nobody has begun yet")
        standing = self._flow.standing(visitor)
        if command.turn != _turn(standing) and (command.move != "choose" or command.abandon):
            raise XarError(MOVED_ON)
        moves = self._moves(standing)
        moves[known_name(command.move, moves, "move")](standing, command)

    def _names(self) -> list[str]:
        study = self._flow.study
        if study.id_parameter:
            return [person.name for person in self._flow.records.participants()]
        return study.participants

    def _state(self, person: Participant) -> str:
        study = self._flow.study
        if enrolment.is_idle(person, study, time.time()):
            return "idle"
        if person.status == "active" and person.trial:
            return f"round {person.trial} of {len(study.scenarios)}"
        return person.status.replace("_", " ")

    def _details(self, standing: Standing) -> View:
        flow, person = self._flow, standing.person
        outcomes = {a.trial: a.outcome for a in counted(flow.records.attempts(person.name))}
        schedule = [
            asdict(trial) | {"method": flow.study.condition(trial).method}
            for trial in flow.study.trials(person.place)
        ]
        in_trial = flow.atlas and (person.trial or person.stage == "trial")
        setup = flow.rounds.setups[flow.rounds.trial(person).scenario] if in_trial else None
        return {
            "phase": standing.phase,
            "schedule": [row | {"outcome": outcomes.get(i)} for i, row in enumerate(schedule, 1)],
            "setup": setup and asdict(setup),
            "refusal": flow.refusals.get(person.name, ""),
        }

    def _moves(self, standing: Standing) -> dict[str, _Move]:
        moves: dict[str, _Move] = {"choose": self._choose}
        if standing.phase in ("ready", *_UNDER_WAY):
            moves["skip"] = self._skip
        if standing.person.status == "active":
            moves["drop"] = self._drop
        if standing.person.status != "new":
            moves["erase"] = lambda standing, _: self._flow.erase(standing.person)
        return moves

    def _choose(self, standing: Standing, command: StudyCommand) -> None:
        flow, person = self._flow, standing.person
        name = known_name(command.participant, self._names(), "participant")
        if flow.in_person and name != person.name and standing.phase in _UNDER_WAY:
            if not command.abandon:
                raise XarError(f"{person.name} is in the middle of a round")
            flow.rounds.end(person, "abandoned")
        flow.records.set("chosen", name)

    def _skip(self, standing: Standing, _: StudyCommand) -> None:
        """Skip a trial, and the questions about it."""
        flow = self._flow
        person = flow.enrolled(standing.person)
        flow.rounds.skip(person)
        later = flow.steps[flow.steps.index(Step(person.stage, person.trial)) + 1 :]
        step = next(step for step in later if not step.trial or step.trial != person.trial)
        flow.records.keep_participant(flow.moved_to(person, step))

    def _drop(self, standing: Standing, _: StudyCommand) -> None:
        enrolment.vacate(self._flow.records, standing.person.place)


def _round_view(now: Round) -> View:
    """Return the plan, the conversation and the robot's guess in a participant's round."""
    dialogue = dialogue_status(now)
    said = dialogue.explanation if dialogue.answers or dialogue.plan.no_route else None
    conversation = conversation_of(now.conversation.events)
    return status_view(RobotStatus(dialogue=dialogue, state=now.conversation.dialogue.start)) | {
        "phase": "check" if now.phase == "check" else "plan",
        "conversation": conversation,
        "explanation": said and explanation_view(said, dialogue.model),
        "answered": any("said" in entry for entry in conversation[-1:]),
    }


def _turn(standing: Standing) -> str:
    """Unlike a participant's, it outlasts their answers within a round."""
    return f"{standing.person.name} {standing.person.stage} {standing.person.trial}"
