"""Mending slips of the finger towards words that we know.

Only likely slips are mended. Any other unknown word stays, so that a thing which the world lacks
is not taken for one that it has.
"""

import re
from collections.abc import Collection, Sequence

from xar_ros.language.lexicon import BUILDING_WORDS, PHRASE_WORDS, PLACE_WORDS, SENSES
from xar_ros.language.names import NameIndex
from xar_ros.language.sounds import by_neighbours, by_sound
from xar_ros.language.words import stem, words_of_sentence

_KEYS = {
    letter: (row, column + row / 2)
    for row, letters in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, letter in enumerate(letters)
}
_NUMBER_WORDS = (
    *("three", "four", "five", "seven", "eight", "nine", "eleven", "twelve", "thirteen"),
    *("fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
    *("first", "second", "third", "fourth", "fifth"),
)
_THINGS = BUILDING_WORDS | PLACE_WORDS
_KNOWN = frozenset({*SENSES, *PHRASE_WORDS, *_THINGS})
_STRETCHED = re.compile(r"([a-z])\1{2,}")
_LONG_WORD = 7
"""From this many letters, a word may have two slips."""
_SHORTEST_PART = 5
"""From this many letters, the beginning of a name's word stands for the word."""


def mended(words: list[str], names: NameIndex, others: Collection[str] = ()) -> list[str]:
    """Return a sentence's words with their slips mended.

    Args:
        words: from `words_of_sentence`.
        names: the world's names.
        others: further words of the world, such as those of its actions.
    """
    known = _KNOWN.union(others)
    words = [word if stem(word) in names.words else _unstretched(word, known) for word in words]
    result: list[str] = []
    for word in by_sound(_joined(words, names), known, names):
        if (
            word in known
            or stem(word) in names.words
            or stem(word) in _THINGS
            or not word.isalpha()
        ):
            result.append(word)
            continue
        targets = [*names.spelt, *sorted(known - PLACE_WORDS), *_NUMBER_WORDS]
        if near := _nearest(word, targets) or _completed(word, names.spelt):
            result += words_of_sentence(near) if near in _NUMBER_WORDS else [near]
        else:
            result += _parted(word, known, names.words)
    return by_neighbours(result, known, names)


def _unstretched(word: str, known: Collection[str]) -> str:
    """Give "slow" for "slowwww", and "too" for "toooo"."""
    doubled = _STRETCHED.sub(r"\1\1", word)
    return doubled if doubled in known else _STRETCHED.sub(r"\1", word)


def _joined(words: list[str], names: NameIndex) -> list[str]:
    """Join two words that a name has as one, as in "cloak room"."""
    joined: list[str] = []
    for word in words:
        both = stem(joined[-1] + word) if joined else ""
        if both.isalpha() and both in names.words and not names.follows(joined[-1], stem(word)):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _parted(word: str, known: Collection[str], named: Collection[str]) -> list[str]:
    """Split two words that were typed as one, as in "whynot" or "northdoor"."""
    for cut in range(1, len(word) - 1):
        first, second = word[:cut], word[cut:]
        if stem(first) in named and (stem(second) in named or second in BUILDING_WORDS):
            return [first, second]
        if cut > 2 and len(second) > 2 and first in known and (second in known or second in named):
            return [first, second]
    return [word]


def _nearest(word: str, known: Sequence[str]) -> str | None:
    """Return the known word that this is the likeliest slip for, if any; of equals, the first."""
    from rapidfuzz.distance import DamerauLevenshtein
    from rapidfuzz.process import extract

    most = 2 if len(word) >= _LONG_WORD else 1
    close = extract(word, known, scorer=DamerauLevenshtein.distance, score_cutoff=most, limit=None)
    near = [
        (slips, sorted(word) != sorted(other), position, other)
        for other, slips, position in close
        if len(other) > 2 and _is_likely_slip(word, other, slips)
    ]
    return min(near)[-1] if near else None


def _is_likely_slip(typed: str, meant: str, slips: int) -> bool:
    from jellyfish import metaphone

    if len(typed) > 2 and metaphone(typed) == metaphone(meant):
        return True
    if slips > 1:
        return sorted(typed) == sorted(meant)
    if len(typed) != len(meant):
        return typed[0] == meant[0] or len(typed) > 3
    unlike = [(a, b) for a, b in zip(typed, meant, strict=True) if a != b]
    return len(unlike) == 2 or len(typed) >= _LONG_WORD or _are_neighbours(*unlike[0])


def _are_neighbours(key: str, other: str) -> bool:
    if key not in _KEYS or other not in _KEYS:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(_KEYS[key], _KEYS[other], strict=True))


def _completed(word: str, spelt: list[str]) -> str | None:
    """Give "pharmacy" for "pharm", if no other word of a name begins so."""
    longer = [other for other in spelt if other.startswith(word)]
    return longer[0] if len(word) >= _SHORTEST_PART and len(longer) == 1 else None
