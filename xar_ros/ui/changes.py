"""The moves that change the robot's world or goal, and Undo, which takes back any kind of move."""

from typing import Any

from xar_ros.aliases import Row
from xar_ros.ui.commands import Command
from xar_ros.ui.corrections import Corrections
from xar_ros.ui.facts import Facts, Link, model_of, talk_of
from xar_ros.ui.transcript import Entry, Transcript
from xar_ros.worlds import WorldModel


class Changes:
    """Carries out changes, and notes each in the transcript with what it replaced.

    Each stops the robot first, or it would set off on a plan that nobody has seen.
    """

    def __init__(self, link: Link, transcript: Transcript, corrections: Corrections) -> None:
        self._link, self._transcript, self._corrections = link, transcript, corrections

    def suppose(self, facts: Facts, command: Command) -> str:
        """Return what the robot says that a correction would bring."""
        return self._link.suppose(_unlabelled(facts, command.world))

    def correct(self, facts: Facts, command: Command) -> None:
        """Correct the robot's world."""
        model, before = model_of(facts), talk_of(facts).plan.world
        after = self._set_world(facts, command.world)
        if changed := [name for name in _features(model) if after[name] != before[name]]:
            words = model.wording.statements({name: after[name] for name in changed})
            self._note(f"Change your map: {words}.", world={name: before[name] for name in changed})

    def send(self, facts: Facts, command: Command) -> None:
        """Choose the robot's destination."""
        self._link.stop()
        self._link.set_goal(command.via)
        goal, before = talk_of(self._link.facts()).plan.goal, talk_of(facts).plan.goal
        if goal != before:
            place = model_of(facts).wording.place(goal) if isinstance(goal, str) else "this spot"
            self._note(f"Go to {place}.", goal=before)

    def undo(self, facts: Facts, _: Command) -> None:
        """Take back the last thing that was said or done."""
        if (last := self._transcript.last) is None:
            return
        if last.world:
            self._set_world(facts, last.world)
        if last.goal:
            self._link.stop()
            self._link.set_goal(last.goal)
        for _answer in range(last.given):
            self._link.respond("undo")
        self._transcript.remove(last)
        if last.world or last.goal:
            self._corrections.save(self._transcript)

    def _set_world(self, facts: Facts, changes: Row) -> Row:
        """Correct the robot's world, and return the whole of it."""
        self._link.stop()
        self._link.set_world(_unlabelled(facts, changes))
        after = talk_of(self._link.facts()).plan.world
        self._corrections.note(talk_of(facts).plan.world, after)
        return after

    def _note(self, words: str, **replaced: Any) -> None:
        talk = talk_of(self._link.facts())
        self._transcript.add(Entry(talk.answers, words=words, **replaced), talk)
        self._corrections.save(self._transcript)


def _features(model: WorldModel) -> list[str]:
    """Return the features, without any that merely labels the world."""
    return [name for names in model.groups.values() for name in names]


def _unlabelled(facts: Facts, changes: Row) -> Row:
    """Return changes that name one world, even though they leave out a label that changes too."""
    world, features = talk_of(facts).plan.world, _features(model_of(facts))
    if len(features) == len(world):
        return changes
    return {**{name: world[name] for name in features}, **changes}
