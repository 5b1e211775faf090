"""A world's names, found by any of their words."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from xar_ros.language.lexicon import DOORS
from xar_ros.language.words import stem, words_of_name


class NameIndex:
    """Finds the names that some words stand for, in any order and in part.

    Args:
        spellings: each name or alias, with the name that it stands for.

    Attributes:
        words: the stems of all names' words.
        spelt: those of them that are no numbers, in order.
        following, preceding: for each stem, those that come after it or before it in some name.
    """

    def __init__(self, spellings: Sequence[tuple[str, str]]) -> None:
        self._names = [name for _, name in spellings]
        self._stems = [tuple(map(stem, words_of_name(spelling))) for spelling, _ in spellings]
        self._own = dict(zip(reversed(self._names), reversed(self._stems), strict=True))
        self._with: dict[str, list[int]] = defaultdict(list)
        for number, stems in enumerate(self._stems):
            for word in set(stems):
                self._with[word].append(number)
        self.words = frozenset(self._with)
        self.spelt = sorted(word for word in self.words if word.isalpha())
        self.following: dict[str, set[str]] = defaultdict(set)
        self.preceding: dict[str, set[str]] = defaultdict(set)
        for first, second in {pair for stems in self._stems for pair in pairwise(stems)}:
            self.following[first].add(second)
            self.preceding[second].add(first)

    def follows(self, first: str, second: str) -> bool:
        """Say whether some name has these two stems in a row."""
        return second in self.following.get(first, ())

    def stems(self, name: str) -> tuple[str, ...]:
        """Return the stems of a name's words."""
        return self._own.get(name, ())

    def find(self, stems: Sequence[str]) -> tuple[list[str], list[str]]:
        """Return the names that consist of just these stems, and all that contain them.

        If there is none, another word for a door will do, and a last "room" may be left out.
        """
        whole, partly = self._containing(stems)
        if not partly and len(stems) > 1 and stems[-1] in DOORS:
            for door in DOORS:
                partly += self._containing([*stems[:-1], door])[1]
        if not partly and len(stems) > 1 and stems[-1] in ("room", "area"):
            whole = partly = self._containing(stems[:-1])[0]
        return whole, list(dict.fromkeys(partly))

    def _containing(self, stems: Sequence[str]) -> tuple[list[str], list[str]]:
        if not stems or not self.words.issuperset(stems):
            return [], []
        rarest = min((self._with[word] for word in stems), key=len)
        for word in set(stems) if len(stems) > 1 else ():
            needed = stems.count(word)
            rarest = [number for number in rarest if self._stems[number].count(word) >= needed]
        whole = [number for number in rarest if len(self._stems[number]) == len(stems)]
        whole = [number for number in whole if self._stems[number] == tuple(stems)] or whole
        return list(dict.fromkeys(self._names[n] for n in whole)), [self._names[n] for n in rarest]


@lru_cache(maxsize=4)
def name_index(spellings: tuple[tuple[str, str], ...]) -> NameIndex:
    """Return the index of some names. Dialogues in one world share it."""
    return NameIndex(spellings)
