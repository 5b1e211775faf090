"""Turning a person's clicks into the moves of the dialogue."""

import hmac
import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path

from xar_ros.checks import known_name
from xar_ros.dialogue import Evidence
from xar_ros.errors import XarError
from xar_ros.ui.changes import Changes
from xar_ros.ui.commands import MOVED_ON, Command, plain_refusal
from xar_ros.ui.corrections import Corrections
from xar_ros.ui.drawings import drawing_of
from xar_ros.ui.status import DialogueStatus, RobotLink, RobotStatus
from xar_ros.ui.transcript import Entry
from xar_ros.ui.views import View, conversation_view, for_visitor, phase, status_view

_MOST_EMPTY_PLANS = 100

Move = Callable[[DialogueStatus, Command], str | None]
"""Takes the dialogue as it stood before, and returns any words for the person's page alone."""


class Controller:
    """Leads one dialogue, for visitors and for the operator.

    The dialogue lives in the other nodes: each view and each move follows from their latest
    messages. Only the transcript and the list of corrections are kept here.

    Args:
        link: the other nodes.
        allow_set_world: lets visitors correct the robot's world. The operator always may.
        allow_set_goal: the same for choosing its destination.
        folder: where the list of corrections outlasts a restart.
    """

    def __init__(
        self,
        link: RobotLink,
        *,
        allow_set_world: bool,
        allow_set_goal: bool = False,
        folder: Path | None = None,
    ) -> None:
        self.link = link
        self._allow_set_world, self._allow_set_goal = allow_set_world, allow_set_goal
        self._key = secrets.token_bytes()
        self._corrections = Corrections(folder and folder / "corrections.json")
        self._transcript = self._corrections.transcript()
        self._changes = Changes(link, self._transcript, self._corrections)
        self._refusal = ""

    def view(self, status: RobotStatus, *, operator: bool = False) -> View:
        """Return what a visitor's or the operator's page shows of the robot's status."""
        view = status_view(status)
        if dialogue := status.dialogue:
            self._transcript.follow(dialogue)
            view |= conversation_view(dialogue, self._transcript)
            view["corrections"] = self._corrections.listed(dialogue.model, dialogue.plan.world)
        view |= {"turn": self._turn(dialogue), "moves": ["stop", *self._moves(status, operator)]}
        if operator:
            return view | {"role": "operator", "refusal": self._refusal}
        return for_visitor(view) | {"role": "visitor"}

    def act(self, command: Command, *, operator: bool = False) -> str:
        """Carry out a command, unless the dialogue has moved on since the person saw it.

        Returns:
            The robot's answer to "suppose", which changes no view; else "".

        Raises:
            XarError: if the move fails. Why a visitor's did, only the operator's view says.
        """
        status = self.link.status()
        if command.move == "stop":
            move: Callable[[], str | None] = self.link.stop
        else:
            if status.dialogue:
                self._transcript.follow(status.dialogue)
            if status.dialogue is None or command.turn != self._turn(status.dialogue):
                raise XarError(MOVED_ON)
            moves = self._moves(status, operator)
            move = partial(moves[known_name(command.move, moves, "move")], status.dialogue, command)
        self._refusal = ""
        try:
            return move() or ""
        except XarError as error:
            if operator:
                raise
            self._refusal, status = str(error), self.link.status()
            is_well = not (status.missing or status.problems)
            raise XarError(plain_refusal(command.move, robot_is_well=is_well)) from None

    def _moves(self, status: RobotStatus, operator: bool) -> dict[str, Move]:
        """Return the moves that are open now, besides "stop", which always is."""
        dialogue, last, changes = status.dialogue, self._transcript.last, self._changes
        if dialogue is None:
            return {}
        now, on_map = phase(status, dialogue), drawing_of(dialogue.model).is_map
        talking = now not in ("turns", "built")
        may_correct = talking and (operator or self._allow_set_world)
        may_send = on_map and (operator or self._allow_set_goal)
        may_undo = last and (may_correct or not last.world) and (may_send or not last.goal)
        moves: list[tuple[str, Move, object]] = [
            ("restart", self._restart, True),
            ("turn", self._take_turn, now == "turns"),
            ("insist", self._insist, now == "built"),
            ("ask", self._ask, talking),
            ("object", self._object, talking),
            ("route", self._object, on_map),
            ("accept", self._accept, dialogue.asking),
            ("check", self._check, dialogue.objecting and not dialogue.asking),
            ("tell", self._tell, dialogue.follow_up),
            ("go", self._go, talking and not dialogue.plan.no_route),
            ("correct", changes.correct, may_correct),
            ("suppose", changes.suppose, may_correct),
            ("send", changes.send, may_send),
            ("undo", changes.undo, talking and may_undo),
        ]
        return {name: move for name, move, is_open in moves if is_open}

    def _turn(self, dialogue: DialogueStatus | None) -> str:
        """Return a digest of all that must not have changed between a view and a click on it."""
        last = self._transcript.last
        shown = dialogue and (dialogue.id, dialogue.shown.id, dialogue.answers, dialogue.objecting)
        standing = repr((shown, last and last.id)).encode()
        return hmac.new(self._key, standing, "sha256").hexdigest()[:16]

    def _object(self, dialogue: DialogueStatus, command: Command) -> None:
        if self.link.status().driving:  # or an undo would set the robot off again
            self.link.stop()
        self._hear(command.objection(dialogue.shown.id))

    def _accept(self, dialogue: DialogueStatus, _: Command) -> None:
        self._hear(Evidence("accept", plan_id=dialogue.shown.id))

    def _tell(self, dialogue: DialogueStatus, command: Command) -> None:
        if dialogue.follow_up:
            self._hear(Evidence("tell", feature=dialogue.follow_up[0], value=command.value))

    def _hear(self, evidence: Evidence) -> None:
        self.link.hear(evidence)
        self._show_check_plan(unless=_is_ready_to_answer)

    def _check(self, *_: object) -> None:
        self._show_check_plan(unless=lambda _: False)

    def _show_check_plan(self, unless: Callable[[DialogueStatus], bool]) -> None:
        """Show the next check plan with steps, if an objection is open and none is on show."""
        for _ in range(_MOST_EMPTY_PLANS):
            dialogue = self.link.dialogue()
            if dialogue.asking or not dialogue.objecting or unless(dialogue):
                return
            self.link.next_check()

    def _ask(self, before: DialogueStatus, command: Command) -> None:
        said, after = self.link.ask_in_words(command.text), self.link.dialogue()
        if after.objecting and self.link.status().driving:  # or a later "yes" would set it off
            self.link.stop()
        given = max(0, after.answers - before.answers)
        entry = Entry(after.answers, given, command.text.strip(), said=said, plan=after.plan.id)
        self._transcript.add(entry, after)

    def _go(self, dialogue: DialogueStatus, _: Command) -> None:
        """Let the robot go. That accepts its plan, unless it ends an objection or carries on."""
        status = self.link.status()
        if phase(status, dialogue) == "plan" or not dialogue.answers:
            self.link.hear(Evidence("accept", plan_id=dialogue.plan.id))
        self.link.finish()
        if not status.driving:
            self.link.go(dialogue.plan.id)

    def _take_turn(self, _: DialogueStatus, command: Command) -> None:
        self.link.take_turn(command.action)

    def _insist(self, _: DialogueStatus, command: Command) -> None:
        """Tell the robot which shape to build, since it has finished another."""
        for feature, value in command.world.items():
            self.link.hear(Evidence("tell", feature=feature, value=value))
        self.link.set_world(command.world)

    def _restart(self, *_: object) -> None:
        self.link.stop()
        self.link.reset_dialogue()


def _is_ready_to_answer(dialogue: DialogueStatus) -> bool:
    """Say whether to show no more check plans unless the person asks for one.

    On a map the answer comes at once. Elsewhere a follow-up takes a check plan's place, and a click
    that no belief explains gets none.
    """
    if drawing_of(dialogue.model).is_map:
        return True
    return dialogue.finished or dialogue.fit == "few" or dialogue.follow_up is not None
