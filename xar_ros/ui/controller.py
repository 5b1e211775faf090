"""Turning a person's clicks into the moves of the dialogue."""

import hmac
import secrets
from collections.abc import Callable

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from xar_ros.checks import known_name
from xar_ros.errors import XarError
from xar_ros.ui.facts import Facts, Link, Talk
from xar_ros.ui.views import View, full_view, phase

_MOST_EMPTY_PLANS = 100


class Command(BaseModel):
    """What the page sends. `turn` is that of the view on which the person clicked."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    move: str
    turn: str = ""
    step: int = Field(default=0, ge=0, lt=2**31)
    action: str = ""
    via: str | tuple[float, float] = ""
    world: dict[str, int | float | str] = {}
    value: int | float | str = ""
    participant: str = ""

    @classmethod
    def parse(cls, text: str | bytes) -> "Command":
        """Read a command's JSON."""
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            raise XarError(
                ": ".join(["bad command", *map(str, fault["loc"]), fault["msg"]])
            ) from None


Move = Callable[[Facts, Command], str | None]
"""It returns any words that are for the page that sent the command alone."""


class Controller:
    """Leads one dialogue, in which the person sees everything.

    It keeps nothing: each view and each move follows from the other nodes' latest messages.
    """

    def __init__(self, link: Link, *, allow_set_world: bool) -> None:
        self.link = link
        self._allow_set_world = allow_set_world
        self._key = secrets.token_bytes()

    def view(self, facts: Facts, *, experimenter: bool = False) -> View:
        """Return what a page shows."""
        view = self._view(facts, experimenter)
        return view | {"turn": self._turn(facts), "moves": list(self._moves(facts, experimenter))}

    def act(self, command: Command, *, experimenter: bool = False) -> str:
        """Carry out a command, unless the dialogue has moved on since the person saw it.

        Return the robot's answer to "suppose", which changes no view; else nothing.
        """
        facts = self.link.facts()
        if command.move != "stop" and command.turn != self._turn(facts):
            raise XarError("The dialogue has moved on. Please look again.")
        moves = self._moves(facts, experimenter)
        move = moves[known_name(command.move, moves, "move")]
        return self._run(move, facts, command, experimenter) or ""

    def _view(self, facts: Facts, experimenter: bool) -> View:
        return full_view(facts) | {"role": "person"}

    def _run(self, move: Move, facts: Facts, command: Command, experimenter: bool) -> str | None:
        return move(facts, command)

    def _moves(self, facts: Facts, experimenter: bool) -> dict[str, Move]:
        """Return the moves that are open now."""
        moves: dict[str, Move] = {"stop": self._stop}
        talk = facts.talk
        if talk is None:
            return moves
        moves["restart"] = self._restart
        if (now := phase(facts, talk)) in ("turns", "built"):
            return moves | ({"turn": self._take_turn} if now == "turns" else {})
        moves |= self._answers(talk)
        if talk.follow_up:
            moves["tell"] = self._tell
        if not talk.plan.no_route:
            moves["go"] = self._go
        if self._allow_set_world:
            moves |= {"correct": self._correct, "suppose": self._suppose}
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
        talk = facts.talk
        return talk and (talk.id, (talk.asking or talk.plan).id, talk.answers, talk.objecting)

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
            self.link.ask(_shown(facts), command.step, command.action)
        self._ask_on(self._enough)

    def _accept(self, facts: Facts, _: Command) -> None:
        self.link.respond("accept", _shown(facts))
        self._ask_on(self._enough)

    def _tell(self, facts: Facts, command: Command) -> None:
        if follow_up := talk_of(facts).follow_up:
            self.link.reply(follow_up[0], command.value)
            self._ask_on(self._enough)

    def _suppose(self, _: Facts, command: Command) -> str:
        return self.link.suppose(command.world)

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

    def _go(self, facts: Facts, _: Command) -> None:
        talk = talk_of(facts)
        if not talk.answers:
            self.link.respond("accept", talk.plan.id)
        self.link.respond("finish")
        if not facts.driving:
            self.link.go(talk.plan.id)

    def _take_turn(self, _: Facts, command: Command) -> None:
        self.link.take_turn(command.action)

    def _stop(self, *_: object) -> None:
        self.link.stop()

    def _correct(self, _: Facts, command: Command) -> None:
        self.link.stop()  # or the robot would set off on a plan that nobody has seen
        self.link.set_world(command.world)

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
