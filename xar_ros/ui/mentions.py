"""Finding all that an answer names, so that the page can mark it."""

import re
from collections.abc import Callable, Iterable
from operator import attrgetter

from xar_ros.caching import cached_by
from xar_ros.explanation import Explanation
from xar_ros.worlds import WorldModel

_WORD = re.compile(r"\w+")


class SpokenNames:
    """Finds names in the robot's sentences.

    Args:
        spoken: returns a name as it stands in a sentence, as in "the north door".
        names: those to look for.
    """

    def __init__(self, spoken: Callable[[str], str], names: Iterable[str]) -> None:
        self._names = {_words(spoken(name)): name for name in names}
        self._longest = max(map(len, self._names), default=0)

    def found_in(self, text: str) -> list[str]:
        """Return the names in a text. The longest wins: "the lab door" does not name the lab."""
        words, found, start = _words(text), [], 0
        while start < len(words):
            ends = range(min(len(words), start + self._longest), start, -1)
            end = next((end for end in ends if words[start:end] in self._names), None)
            if end:
                found.append(self._names[words[start:end]])
            start = end or start + 1
        return found


def named_in(said: Explanation, model: WorldModel) -> list[str]:
    """Return the features and places that an answer's fields or its sentences name."""
    asked = [said.subject, said.follow_up and said.follow_up[0], *said.choices]
    corrected = [name for name, _, _ in said.differences]
    names = [*asked, *said.blockers, *corrected, *said.told, *(said.changes or ())]
    return list(dict.fromkeys(filter(None, [*names, *_spoken_names(model).found_in(said.text)])))


@cached_by(attrgetter("features"))
def _spoken_names(model: WorldModel) -> SpokenNames:
    return SpokenNames(model.wording.place, model.place_names)


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))
