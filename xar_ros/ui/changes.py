"""The moves that change the robot's world or goal, and Undo, which takes back any kind of move."""

from typing import Any

from xar_ros.aliases import Goal, Row
from xar_ros.ui.commands import Command
from xar_ros.ui.corrections import Corrections
from xar_ros.ui.status import DialogueStatus, RobotLink
from xar_ros.ui.transcript import Entry, Transcript


class Changes:
    """Carries out changes, and notes each in the transcript with what it replaced.

    Each stops the robot first, or it would set off on a plan that nobody has seen. The public
    methods are moves: they take the dialogue as it stood before, and the person's command.
    """

    def __init__(self, link: RobotLink, transcript: Transcript, corrections: Corrections) -> None:
        self._link, self._transcript, self._corrections = link, transcript, corrections

    def suppose(self, dialogue: DialogueStatus, command: Command) -> str:
        """Return what the robot says that a correction would bring. Nothing changes."""
        return self._link.suppose(_without_label(dialogue, command.world))

    def correct(self, dialogue: DialogueStatus, command: Command) -> None:
        """Correct the robot's world."""
        before, after = dialogue.plan.world, self._set_world(dialogue, command.world)
        if changed := [name for name in _features(dialogue) if after[name] != before[name]]:
            words = dialogue.model.wording.statements({name: after[name] for name in changed})
            self._note(f"Change your map: {words}.", world={name: before[name] for name in changed})

    def send(self, dialogue: DialogueStatus, command: Command) -> None:
        """Choose the robot's destination."""
        goal = self._set_goal(command.via)
        if goal != dialogue.plan.goal:
            place = dialogue.model.wording.place(goal) if isinstance(goal, str) else "this spot"
            self._note(f"Go to {place}.", goal=dialogue.plan.goal)

    def undo(self, dialogue: DialogueStatus, _: Command) -> None:
        """Take back the last thing that was said or done."""
        if (last := self._transcript.last) is None:
            return
        if last.world:
            self._set_world(dialogue, last.world)
        if last.goal:
            self._set_goal(last.goal)
        for _answer in range(last.given):
            self._link.undo()
        self._transcript.remove(last)
        if last.world or last.goal:
            self._corrections.save(self._transcript)

    def _set_world(self, dialogue: DialogueStatus, changes: Row) -> Row:
        """Correct the robot's world, and return the whole of it."""
        self._link.stop()
        self._link.set_world(_without_label(dialogue, changes))
        after = self._link.dialogue().plan.world
        self._corrections.note(dialogue.plan.world, after)
        return after

    def _set_goal(self, goal: Goal) -> Goal | None:
        """Choose the robot's destination, and return it as the robot spells it."""
        self._link.stop()
        self._link.set_goal(goal)
        return self._link.dialogue().plan.goal

    def _note(self, words: str, **replaced: Any) -> None:
        dialogue = self._link.dialogue()
        self._transcript.add(Entry(dialogue.answers, words=words, **replaced), dialogue)
        self._corrections.save(self._transcript)


def _features(dialogue: DialogueStatus) -> list[str]:
    """Return the features, without any that merely labels the world."""
    return [name for names in dialogue.model.groups.values() for name in names]


def _without_label(dialogue: DialogueStatus, changes: Row) -> Row:
    """Return changes that name one world, even though they leave out a label that changes too."""
    world, features = dialogue.plan.world, _features(dialogue)
    if len(features) == len(world):
        return changes
    return {**{name: world[name] for name in features}, **changes}
