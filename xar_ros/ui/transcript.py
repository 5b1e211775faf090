"""What has been said and done in one dialogue, in order, as the page shows it."""

import itertools
import threading
from dataclasses import dataclass, field

from xar_ros.aliases import Goal, Row
from xar_ros.dialogue import Evidence
from xar_ros.explanation import Explanation
from xar_ros.ui.status import DialogueStatus

_MOST_ENTRIES = 100
_numbers = itertools.count(1)


@dataclass(eq=False)
class Entry:
    """One thing that the person said or did, and the robot's answer.

    Attributes:
        answers: how many answers the dialogue had once this was done.
        given: how many of those this gave. A change or a "what if" gives none.
        words: the person's own words, or a change in words.
        evidence: the answer that it gave, if it was not given in words.
        said: the robot's answer.
        plan: the id of the robot's plan that `said` is about.
        world: for a correction, the values that it replaced.
        goal: for a new destination, the one that it replaced.
    """

    answers: int
    given: int = 0
    words: str = ""
    evidence: Evidence | None = None
    said: Explanation | None = None
    plan: str = ""
    world: Row = field(default_factory=dict)
    goal: Goal | None = None
    id: int = field(default_factory=lambda: next(_numbers))


class Transcript:
    """Follows a dialogue, whichever client answers in it, and keeps its latest 100 entries.

    The dialogue itself holds only evidence. The transcript adds the robot's earlier answers, the
    questions that are no evidence, and the changes, so that Undo can take back the last of them.

    Attributes:
        dialogue_id: the dialogue that the entries belong to.
        entries: oldest first.
    """

    def __init__(self, dialogue_id: str = "", entries: list[Entry] | None = None) -> None:
        self.dialogue_id, self.entries = dialogue_id, entries or []
        self._writing = threading.RLock()  # a view may be made while a slow move runs

    @property
    def last(self) -> Entry | None:
        """The last thing said or done, if any."""
        return self.entries[-1] if self.entries else None

    def follow(self, dialogue: DialogueStatus) -> None:
        """Take in the answers that have been given or taken back, and the robot's latest words."""
        latest = dict(enumerate(dialogue.evidence, dialogue.answers - len(dialogue.evidence) + 1))
        with self._writing:
            entries = self._standing(dialogue, latest)
            known = max((entry.answers for entry in entries if entry.given), default=0)
            for number in (number for number in latest if number > known):
                # A change that outlasted a restart of the page comes after the answers before it.
                later = 0 if known else sum(e.answers >= number for e in entries if not e.given)
                entries.insert(len(entries) - later, Entry(number, 1, evidence=latest[number]))
            self.dialogue_id, self.entries = dialogue.id, entries[-_MOST_ENTRIES:]
            last = self.last
            if last and last.evidence and not last.said and last.evidence.kind != "observe":
                last.said = None if dialogue.asking else dialogue.explanation
                last.plan = dialogue.plan.id

    def add(self, entry: Entry, dialogue: DialogueStatus) -> None:
        """Add an entry, in place of any that `follow` has made of the answers that it gave."""
        before = entry.answers - entry.given
        with self._writing:
            self.follow(dialogue)
            self.entries = [e for e in self.entries if not e.given or e.answers <= before] + [entry]

    def remove(self, entry: Entry) -> None:
        """Forget an entry."""
        with self._writing:
            self.entries = [other for other in self.entries if other is not entry]

    def current(self, dialogue: DialogueStatus) -> Explanation | None:
        """Return the answer in the last entry, or None if the robot's plan has changed since."""
        return self.last.said if self.last and self.last.plan == dialogue.plan.id else None

    def _standing(self, dialogue: DialogueStatus, latest: dict[int, Evidence]) -> list[Entry]:
        """Return the entries but for those whose answers have been taken back or replaced.

        Args:
            dialogue: as it is now.
            latest: its latest answers, by their numbers.
        """
        entries = self.entries if dialogue.id == self.dialogue_id else []
        replaced = (
            entry.answers
            for entry in entries
            if entry.answers in latest and entry.evidence not in (None, latest[entry.answers])
        )
        first_gone = min(replaced, default=dialogue.answers + 1)
        return [entry for entry in entries if not entry.given or entry.answers < first_gone]
