"""Finding all that an answer names, so that the page can mark it."""

import re
from functools import lru_cache

from xar_ros.explanation import Explanation
from xar_ros.worlds import WorldModel

_WORD = re.compile(r"\w+")


def named_in(said: Explanation, model: WorldModel) -> list[str]:
    """Return the features and places that an answer's fields or its sentences name."""
    asked = [said.subject, said.follow_up and said.follow_up[0], *said.choices]
    names = [*asked, *said.blockers, *(name for name, _, _ in said.differences), *said.told]
    return list(dict.fromkeys(filter(None, [*names, *_places_in(said.text, model)])))


def _places_in(text: str, model: WorldModel) -> list[str]:
    """The longest name wins, so "the pharmacy door" does not name the pharmacy."""
    (places, longest), words = _index(model), _words(text)
    found, start = [], 0
    while start < len(words):
        ends = range(min(len(words), start + longest), start, -1)
        end = next((end for end in ends if words[start:end] in places), None)
        if end:
            found.append(places[words[start:end]])
        start = end or start + 1
    return found


@lru_cache(2)
def _index(model: WorldModel) -> tuple[dict[tuple[str, ...], str], int]:
    """Return each name by the words in which the robot speaks of it, and the most words of any."""
    places = {_words(model.wording.place(name)): name for name in model.place_names}
    return places, max(map(len, places), default=0)


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))
