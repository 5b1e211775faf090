"""What has been said and done in one dialogue, in order, as the page shows it."""

import itertools
import threading
from dataclasses import dataclass, field

from xar_ros.aliases import Goal, Row
from xar_ros.explanation import Explanation
from xar_ros.ui.facts import Remark, Talk

_MOST_ENTRIES = 100
_numbers = itertools.count(1)


@dataclass(eq=False)
class Entry:
    """One thing that the person said or did, and the robot's answer.

    Attributes:
        answers: how many answers the dialogue had once this was done.
        given: how many of those this gave. A change or a "what if" gives none.
        words: the person's own words, or a change in words.
        remark: the answer that it gave, as data.
        said: the robot's answer.
        plan: the id of the robot's plan that `said` is about.
        world: for a correction, the values that it replaced.
        goal: for a new destination, the one that it replaced.
    """

    answers: int
    given: int = 0
    words: str = ""
    remark: Remark | None = None
    said: Explanation | None = None
    plan: str = ""
    world: Row = field(default_factory=dict)
    goal: Goal | None = None
    id: int = field(default_factory=lambda: next(_numbers))


class Transcript:
    """Follows a dialogue, whichever client answers in it.

    The dialogue itself holds only evidence. The transcript adds the robot's earlier answers, the
    questions that are no evidence, and the changes, so that Undo can take back the last of them.
    """

    def __init__(self, dialogue: str = "", entries: list[Entry] | None = None) -> None:
        self.dialogue, self.entries = dialogue, entries or []
        self._writing = threading.Lock()  # a view may be made while a slow move runs

    @property
    def last(self) -> Entry | None:
        """The last thing said or done."""
        return self.entries[-1] if self.entries else None

    def follow(self, talk: Talk | None) -> None:
        """Take in the answers that have been given or taken back, and the robot's latest words."""
        if talk:
            with self._writing:
                self._follow(talk)

    def _follow(self, talk: Talk) -> None:
        earlier = self.entries if talk.id == self.dialogue else []
        remarks = dict(enumerate(talk.remarks, talk.answers - len(talk.remarks) + 1))
        replaced = (
            e.answers for e in earlier if e.remark not in (None, remarks.get(e.answers, e.remark))
        )
        standing = min(replaced, default=talk.answers + 1) - 1
        entries = [entry for entry in earlier if not entry.given or entry.answers <= standing]
        known = max((entry.answers for entry in entries if entry.given), default=0)
        for number, remark in remarks.items():
            if number > known:
                # A change that outlasted a restart of the page comes after the answers before it.
                later = 0 if known else sum(e.answers >= number for e in entries if not e.given)
                entries.insert(len(entries) - later, Entry(number, given=1, remark=remark))
        self.dialogue, self.entries = talk.id, entries[-_MOST_ENTRIES:]
        last = self.last
        if last and last.remark and not last.said and last.remark.kind != "observe":
            last.said, last.plan = None if talk.asking else talk.explanation, talk.plan.id

    def add(self, entry: Entry, talk: Talk) -> None:
        """Add an entry, in place of any that `follow` has made of the answers that it gave."""
        before = entry.answers - entry.given
        with self._writing:
            self._follow(talk)
            self.entries = [e for e in self.entries if not e.given or e.answers <= before] + [entry]

    def remove(self, entry: Entry) -> None:
        """Forget an entry."""
        with self._writing:
            self.entries = [other for other in self.entries if other is not entry]

    def current(self, talk: Talk) -> Explanation | None:
        """Return the answer in the last entry, unless the robot's plan has changed since."""
        return self.last.said if self.last and self.last.plan == talk.plan.id else None
