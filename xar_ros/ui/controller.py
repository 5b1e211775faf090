"""Turning a person's clicks into the moves of the dialogue."""

import hmac
import secrets
from collections.abc import Callable
from pathlib import Path

from xar_ros.checks import known_name
from xar_ros.errors import XarError
from xar_ros.ui.changes import Changes
from xar_ros.ui.commands import Command, plain_refusal
from xar_ros.ui.corrections import Corrections
from xar_ros.ui.facts import Facts, Link, Talk, model_of, talk_of
from xar_ros.ui.transcript import Entry
from xar_ros.ui.views import View, conversation_view, for_visitor, full_view, phase

_MOST_EMPTY_PLANS = 100

Move = Callable[[Facts, Command], str | None]
"""It returns any words that are for the page that sent the command alone."""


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
        link: Link,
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

    def view(self, facts: Facts, *, operator: bool = False) -> View:
        """Return what a page shows."""
        self._transcript.follow(facts.talk)
        view = full_view(facts)
        if facts.talk and facts.atlas:
            model = facts.atlas.model
            view |= conversation_view(model, facts.talk, self._transcript)
            view["corrections"] = self._corrections.listed(model, facts.talk.plan.world)
        view |= {"turn": self._turn(facts), "moves": list(self._moves(facts, operator))}
        if operator:
            return view | {"role": "operator", "refusal": self._refusal}
        return for_visitor(view) | {"role": "visitor"}

    def act(self, command: Command, *, operator: bool = False) -> str:
        """Carry out a command, unless the dialogue has moved on since the person saw it.

        Returns:
            The robot's answer to "suppose", which changes no view; else nothing.

        Raises:
            XarError: if the move fails. Why a visitor's did, only the operator's view says.
        """
        facts = self.link.facts()
        if command.move != "stop":
            self._transcript.follow(facts.talk)
            if command.turn != self._turn(facts):
                raise XarError("The dialogue has moved on. Please look again.")
        moves = self._moves(facts, operator)
        move, self._refusal = moves[known_name(command.move, moves, "move")], ""
        try:
            return move(facts, command) or ""
        except XarError as error:
            if operator:
                raise
            self._refusal, facts = str(error), self.link.facts()
            is_well = not (facts.missing or facts.problems)
            raise XarError(plain_refusal(command.move, robot_is_well=is_well)) from None

    def _moves(self, facts: Facts, operator: bool) -> dict[str, Move]:
        """Return the moves that are open now."""
        talk, last, changes = facts.talk, self._transcript.last, self._changes
        if talk is None:
            return {"stop": self._stop}
        now, on_map = phase(facts, talk), model_of(facts).goal is not None
        talking = now not in ("turns", "built")
        may_correct = talking and (operator or self._allow_set_world)
        may_send = on_map and (operator or self._allow_set_goal)
        may_undo = last and (may_correct or not last.world) and (may_send or not last.goal)
        moves: list[tuple[str, Move, object]] = [
            ("stop", self._stop, True),
            ("restart", self._restart, True),
            ("turn", self._take_turn, now == "turns"),
            ("insist", self._insist, now == "built"),
            ("ask", self._ask, talking),
            ("object", self._object, talking),
            ("route", self._object, on_map),
            ("accept", self._accept, talk.asking),
            ("check", self._check, talk.objecting and not talk.asking),
            ("tell", self._tell, talk.follow_up),
            ("go", self._go, talking and not talk.plan.no_route),
            ("correct", changes.correct, may_correct),
            ("suppose", changes.suppose, may_correct),
            ("send", changes.send, may_send),
            ("undo", changes.undo, talking and may_undo),
        ]
        return {name: move for name, move, is_open in moves if is_open}

    def _turn(self, facts: Facts) -> str:
        """Return a digest of all that must not have changed between a view and a click on it."""
        talk, last = facts.talk, self._transcript.last
        shown = talk and (talk.id, (talk.asking or talk.plan).id, talk.answers, talk.objecting)
        standing = repr((shown, last and last.id)).encode()
        return hmac.new(self._key, standing, "sha256").hexdigest()[:16]

    def _enough(self, talk: Talk) -> bool:
        """Say whether to show no more check plans unasked.

        On a map the answer comes at once. Elsewhere a follow-up takes a check plan's place, and a
        stray click gets none.
        """
        atlas = self.link.facts().atlas
        on_map = atlas is not None and atlas.model.goal is not None
        return on_map or talk.finished or talk.fit == "few" or talk.follow_up is not None

    def _object(self, facts: Facts, command: Command) -> None:
        if facts.driving:  # or an undo would set the robot off again
            self.link.stop()
        if command.points:
            self.link.ask_route(_shown(facts), command.points)
        elif command.via:
            self.link.ask_via(_shown(facts), command.via)
        else:
            self.link.ask_step(_shown(facts), command.step, command.action)
        self._ask_on(self._enough)

    def _ask(self, facts: Facts, command: Command) -> None:
        said, now = self.link.ask_in_words(command.text), self.link.facts()
        if now.driving and talk_of(now).objecting:  # or a later "yes" would set the robot off
            self.link.stop()
        talk = talk_of(now)
        given = max(0, talk.answers - talk_of(facts).answers)
        entry = Entry(talk.answers, given, command.text.strip(), said=said, plan=talk.plan.id)
        self._transcript.add(entry, talk)

    def _accept(self, facts: Facts, _: Command) -> None:
        self.link.respond("accept", _shown(facts))
        self._ask_on(self._enough)

    def _tell(self, facts: Facts, command: Command) -> None:
        if follow_up := talk_of(facts).follow_up:
            self.link.reply(follow_up[0], command.value)
            self._ask_on(self._enough)

    def _check(self, *_: object) -> None:
        self._ask_on(until=lambda _: False)

    def _ask_on(self, until: Callable[[Talk], bool]) -> None:
        """Show the next check plan if one is due. One without steps gives nothing to answer."""
        for _ in range(_MOST_EMPTY_PLANS):
            talk = self.link.facts().talk
            if talk is None or talk.asking or not talk.objecting or until(talk):
                return
            self.link.respond("next_check")

    def _go(self, facts: Facts, _: Command) -> None:
        """Going is a yes to the plan, unless it ends an objection or merely carries on."""
        talk = talk_of(facts)
        if phase(facts, talk) == "plan" or not talk.answers:
            self.link.respond("accept", talk.plan.id)
        self.link.respond("finish")
        if not facts.driving:
            self.link.go(talk.plan.id)

    def _take_turn(self, _: Facts, command: Command) -> None:
        self.link.take_turn(command.action)

    def _stop(self, *_: object) -> None:
        self.link.stop()

    def _insist(self, _: Facts, command: Command) -> None:
        """Tell the robot which shape to build, since it has finished another."""
        for feature, value in command.world.items():
            self.link.reply(feature, value)
        self.link.set_world(command.world)

    def _restart(self, *_: object) -> None:
        self.link.stop()
        self.link.reset_dialogue()


def _shown(facts: Facts) -> str:
    talk = talk_of(facts)
    return (talk.asking or talk.plan).id
