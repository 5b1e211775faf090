"""Turning a person's clicks into the moves of the dialogue."""

import hmac
import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from xar_ros.aliases import Row
from xar_ros.checks import known_name
from xar_ros.errors import XarError
from xar_ros.ui.commands import Command, plain_refusal
from xar_ros.ui.corrections import Corrections
from xar_ros.ui.facts import Facts, Link, Talk
from xar_ros.ui.transcript import Entry
from xar_ros.ui.views import View, conversation_view, for_visitor, full_view, phase
from xar_ros.worlds import WorldModel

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
        self._writing = threading.Lock()  # a view may be made while a slow move runs
        self._refusal = ""

    def view(self, facts: Facts, operator: bool = False) -> View:
        """Return what a page shows."""
        self._follow(facts)
        view = self._view(facts, operator)
        return view | {"turn": self._turn(facts), "moves": list(self._moves(facts, operator))}

    def act(self, command: Command, operator: bool = False) -> str:
        """Carry out a command, unless the dialogue has moved on since the person saw it.

        Return the robot's answer to "suppose", which changes no view; else nothing.
        """
        facts = self.link.facts()
        if command.move != "stop":
            self._follow(facts)
            if command.turn != self._turn(facts):
                raise XarError("The dialogue has moved on. Please look again.")
        moves = self._moves(facts, operator)
        move = moves[known_name(command.move, moves, "move")]
        return self._run(move, facts, command, operator) or ""

    def _follow(self, facts: Facts) -> None:
        if facts.talk:
            with self._writing:
                self._transcript.follow(facts.talk)

    def _view(self, facts: Facts, operator: bool) -> View:
        view = full_view(facts)
        if facts.talk and facts.atlas:
            model = facts.atlas.model
            view |= conversation_view(model, facts.talk, self._transcript)
            view["corrections"] = self._corrections.listed(model, facts.talk.plan.world)
        if operator:
            return view | {"role": "operator", "refusal": self._refusal}
        return for_visitor(view) | {"role": "visitor"}

    def _run(self, move: Move, facts: Facts, command: Command, operator: bool) -> str | None:
        """Make a move. Why a visitor's has failed, only the operator is told."""
        self._refusal = ""
        try:
            return move(facts, command)
        except XarError as error:
            if operator:
                raise
            self._refusal, facts = str(error), self.link.facts()
            is_well = not (facts.missing or facts.problems)
            raise XarError(plain_refusal(command.move, robot_is_well=is_well)) from None

    def _moves(self, facts: Facts, operator: bool) -> dict[str, Move]:
        """Return the moves that are open now."""
        moves: dict[str, Move] = {"stop": self._stop}
        talk, last = facts.talk, self._transcript.last
        if talk is None:
            return moves
        moves["restart"] = self._restart
        if (now := phase(facts, talk)) in ("turns", "built"):
            return moves | (
                {"turn": self._take_turn} if now == "turns" else {"insist": self._insist}
            )
        moves |= self._answers(talk) | {"undo": self._take_back}
        if talk.follow_up:
            moves["tell"] = self._tell
        if not talk.plan.no_route:
            moves["go"] = self._go
        if operator or self._allow_set_world:
            moves |= {"correct": self._correct, "suppose": self._suppose}
        if _model_of(facts).from_map and (operator or self._allow_set_goal):
            moves["send"] = self._send
        if (
            not last
            or (last.world and "correct" not in moves)
            or (last.goal and "send" not in moves)
        ):
            del moves["undo"]
        return moves

    def _answers(self, talk: Talk) -> dict[str, Move]:
        moves: dict[str, Move] = {"object": self._object}
        if talk.asking:
            moves["accept"] = self._accept
        elif talk.objecting:
            moves["check"] = self._check
        if talk.answers:
            moves["undo"] = self._undo
        return moves

    def _standing(self, facts: Facts) -> object:
        """Return all that must not have changed between a view and a click on it."""
        talk, last = facts.talk, self._transcript.last
        shown = talk and (talk.id, (talk.asking or talk.plan).id, talk.answers, talk.objecting)
        return shown, last and last.id

    def _turn(self, facts: Facts) -> str:
        return hmac.new(self._key, repr(self._standing(facts)).encode(), "sha256").hexdigest()[:16]

    def _enough(self, talk: Talk) -> bool:
        """Say whether to show no more check plans unasked.

        On a map the answer comes at once. Elsewhere a follow-up takes a check plan's place, and a
        stray click gets none.
        """
        atlas = self.link.facts().atlas
        on_map = atlas is not None and atlas.model.from_map
        return on_map or talk.finished or talk.fit == "few" or talk.follow_up is not None

    def _object(self, facts: Facts, command: Command) -> None:
        if facts.driving:  # or an undo would set the robot off again
            self.link.stop()
        if command.via:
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
        with self._writing:
            entry = Entry(talk.answers, given, command.text.strip(), said=said, plan=talk.plan.id)
            self._transcript.add(entry, talk)

    def _accept(self, facts: Facts, _: Command) -> None:
        self.link.respond("accept", _shown(facts))
        self._ask_on(self._enough)

    def _tell(self, facts: Facts, command: Command) -> None:
        if follow_up := talk_of(facts).follow_up:
            self.link.reply(follow_up[0], command.value)
            self._ask_on(self._enough)

    def _suppose(self, facts: Facts, command: Command) -> str:
        return self.link.suppose(_unlabelled(facts, command.world))

    def _check(self, *_: object) -> None:
        self._ask_on(until=lambda _: False)

    def _ask_on(self, until: Callable[[Talk], bool]) -> None:
        """Show the next check plan if one is due. One without steps gives nothing to answer."""
        for _ in range(_MOST_EMPTY_PLANS):
            talk = self.link.facts().talk
            if talk is None or talk.asking or not talk.objecting or until(talk):
                return
            self.link.respond("next_check")

    def _undo(self, *_: object) -> None:
        self.link.respond("undo")

    def _take_back(self, facts: Facts, _: Command) -> None:
        """Undo the last thing done, whatever its kind."""
        if (last := self._transcript.last) is None:
            return
        for _answer in range(last.given):
            self.link.respond("undo")
        if last.world:
            self._set_world(facts, last.world)
        if last.goal:
            self.link.stop()
            self.link.set_goal(last.goal)
        with self._writing:
            self._transcript.remove(last)
        if last.world or last.goal:
            self._corrections.save(self._transcript)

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

    def _correct(self, facts: Facts, command: Command) -> None:
        before, after = talk_of(facts).plan.world, self._set_world(facts, command.world)
        changed = [name for name in _features(facts) if after[name] != before[name]]
        if changed:
            words = _model_of(facts).wording.statements({name: after[name] for name in changed})
            replaced = {name: before[name] for name in changed}
            self._note_change(f"Change your map: {words}.", world=replaced)

    def _set_world(self, facts: Facts, changes: Row) -> Row:
        """Correct the robot's world, and return the whole of it."""
        self.link.stop()  # or the robot would set off on a plan that nobody has seen
        self.link.set_world(_unlabelled(facts, changes))
        after = talk_of(self.link.facts()).plan.world
        self._corrections.note(talk_of(facts).plan.world, after)
        return after

    def _send(self, facts: Facts, command: Command) -> None:
        self.link.stop()
        self.link.set_goal(command.via)
        goal, before = talk_of(self.link.facts()).plan.goal, talk_of(facts).plan.goal
        if goal != before:
            place = _model_of(facts).wording.place(goal) if isinstance(goal, str) else "this spot"
            self._note_change(f"Go to {place}.", goal=before)

    def _note_change(self, words: str, **replaced: Any) -> None:
        talk = talk_of(self.link.facts())
        with self._writing:
            self._transcript.add(Entry(talk.answers, words=words, **replaced), talk)
        self._corrections.save(self._transcript)

    def _restart(self, *_: object) -> None:
        self.link.stop()
        self.link.reset_dialogue()


def talk_of(facts: Facts) -> Talk:
    """Return the dialogue, which a move needs."""
    if facts.talk is None:
        raise XarError("the robot has not shared a plan yet")
    return facts.talk


def _shown(facts: Facts) -> str:
    talk = talk_of(facts)
    return (talk.asking or talk.plan).id


def _model_of(facts: Facts) -> WorldModel:
    if facts.atlas is None:
        raise XarError("the robot has no atlas yet")
    return facts.atlas.model


def _features(facts: Facts) -> list[str]:
    """Return the features, without any that merely labels the world."""
    return [name for names in _model_of(facts).groups.values() for name in names]


def _unlabelled(facts: Facts, changes: Row) -> Row:
    """Return changes that name one world, even though they leave out a label that changes too."""
    world, features = talk_of(facts).plan.world, _features(facts)
    if len(features) == len(world):
        return changes
    return {**{name: world[name] for name in features}, **changes}
