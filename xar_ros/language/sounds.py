"""Mending what a speech recogniser makes of a name, by how it sounds."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

import numpy as np

from xar_ros.aliases import Floats
from xar_ros.language.lexicon import DIRECTIONS, DOORS
from xar_ros.language.names import NameIndex
from xar_ros.language.words import is_number, stem

_NUMBERS = {"won": "1", "to": "2", "too": "2", "tree": "3", "for": "4", "fore": "4", "ate": "8"}
_HOMOPHONES = {
    "aisle": "i will|isle|ill",
    "door": "doer|dora",
    "gate": "gait",
    "hall": "whole|haul|hole",
    "lane": "line|lain",
    "lift": "lived|lyft",
    "suite": "sweet",
    "ward": "word|wood|award|board|world",
}
"""For some words of names, other words that they are often heard as."""
_AFTER_PREPOSITION = {"the", "a", "an", "my", "your", "me", "you", "us", "get", "go", *DIRECTIONS}
_LONGEST_RUN = 3
"""How many words may stand for one or two of a name."""
_FEWEST_SOUNDS = 4
"""Words with fewer consonants need a neighbour in the name, since too many sound alike."""
_SOUNDS_PER_ERROR = 5
_FEWEST_LETTERS = 0.4
"""The share of letters that must agree too: by its consonants, "picture" is "back door"."""
_FEWEST_LETTERS_OF_TWO = 0.5
"""The same, where one word would stand for two: "picture" is not "back store" either."""
_ALIKE, _ALIKE_DOOR = 0.55, 0.4
"""The least likeness, from 0 to 1, of a misheard word to one of a name, and to one for "door"."""


def by_sound(words: list[str], known: Collection[str], names: NameIndex) -> list[str]:
    """Replace runs with an unknown word that sound like part of a name, as "prefix skate" does."""
    result, start = list(words), 0
    while start < len(result):
        for end in range(min(start + _LONGEST_RUN, len(result)), start, -1):
            run = result[start:end]
            has_unknown = any(_is_unknown(word, known, names) for word in run)
            is_all_in_doubt = not any(word == "the" or stem(word) in names.words for word in run)
            if has_unknown and is_all_in_doubt and (meant := _sounding_like(run, names)):
                result[start:end] = meant
                break
        start += 1
    return result


def by_neighbours(words: list[str], known: Collection[str], names: NameIndex) -> list[str]:
    """Mend a word that sounds like another, if that forms part of a name with the one beside it."""
    result = _without_homophones(words, names)
    for i, word in enumerate(result):
        if _is_unknown(word, known, names):
            before, after = (_NUMBERS.get(w, stem(w)) for w in ["", *result, ""][i : i + 3 : 2])
            fitting = {*names.following.get(before, ()), *names.preceding.get(after, ())}
            result[i] = next(iter(alike_in_sound(word, fitting)), word)
    return _with_numbers(result, names)


def alike_in_sound(word: str, others: Iterable[str]) -> list[str]:
    """Return the words that could be misheard as this one, the likeliest first."""
    from jellyfish import metaphone

    if not (others := sorted(filter(str.isalpha, others))):
        return []
    sounds = list(map(metaphone, others))
    likeness = (_shares_alike(word, others) + _shares_alike(metaphone(word), sounds)) / 2
    likeliest = np.argsort(-likeness, kind="stable")[: np.count_nonzero(likeness >= _ALIKE_DOOR)]
    return [others[i] for i in likeliest if likeness[i] >= _ALIKE or others[i] in DOORS]


def _is_unknown(word: str, known: Collection[str], names: NameIndex) -> bool:
    return word.isalpha() and not (
        word in known or stem(word) in known or stem(word) in names.words
    )


def _sounding_like(run: list[str], names: NameIndex) -> list[str]:
    """Return the word or two of a name that alone sound most like a run of words, if any."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import extract

    letters, heard = "".join(run), _consonants("".join(run))
    if len(heard) < _FEWEST_SOUNDS or not letters.isalpha():
        return []
    parts, sounds = _parts_of(names)
    most = len(heard) // (_SOUNDS_PER_ERROR - 1)  # what the longest that could fit is allowed
    close = extract(heard, sounds, scorer=Levenshtein.distance, score_cutoff=most, limit=None)
    near = sorted(
        (errors, parts[i])
        for own, errors, i in close
        if errors <= len(own) // _SOUNDS_PER_ERROR
        and _shares_alike(letters, ["".join(parts[i])])[0]
        >= (_FEWEST_LETTERS_OF_TWO if len(parts[i]) > len(run) else _FEWEST_LETTERS)
    )
    is_clear = len(near) == 1 or (len(near) > 1 and near[0][0] < near[1][0])
    return list(near[0][1]) if is_clear else []


@lru_cache(maxsize=4)
def _parts_of(names: NameIndex) -> tuple[list[tuple[str, ...]], list[str]]:
    """Return each word of the names and each pair in a row, and the consonants of each."""
    parts: list[tuple[str, ...]] = [(word,) for word in names.spelt]
    parts += [
        (w, then) for w in names.spelt for then in names.following.get(w, ()) if then.isalpha()
    ]
    return parts, [_consonants("".join(part)) for part in parts]


def _consonants(letters: str) -> str:
    """Return a word's sounds, where those that are easily confused are one."""
    from jellyfish import metaphone

    sounds = metaphone(letters).translate(str.maketrans("BJEIOU", "PXAAAA", "HWY"))
    return re.sub(r"(.)\1+", r"\1", sounds)


def _shares_alike(text: str, others: Sequence[str]) -> Floats:
    """Return the share of letters, from 0 to 1, in which a text agrees with each of some others."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    shares = cdist([text], others, scorer=Levenshtein.normalized_similarity, dtype=np.float64)
    return np.asarray(shares[0])


def _without_homophones(words: list[str], names: NameIndex) -> list[str]:
    """Read "word 3" as "ward 3". A word that is so common needs a number after it."""
    text = " ".join(words)
    for meant, heard in _HOMOPHONES.items():
        for found in reversed([*re.finditer(rf"\b(?:{heard}) (?=(\S+))", text)]):
            before = stem(["", *text[: found.start()].split()][-1])
            number = _NUMBERS.get(found[1], stem(found[1]))
            is_anchored = found[1] not in _NUMBERS or names.follows(before, meant)
            if is_number(number) and names.follows(meant, number) and is_anchored:
                text = f"{text[: found.start()]}{meant} {text[found.end() :]}"
    return text.split()


def _with_numbers(words: list[str], names: NameIndex) -> list[str]:
    """Read "door to" as "door 2", unless it goes on as in "door to the ward"."""
    result = list(words)
    for i, word in enumerate(words[1:], 1):
        number, after = _NUMBERS.get(word), stem(words[i + 1]) if words[i + 1 :] else ""
        if number is None or not names.follows(stem(words[i - 1]), number):
            continue
        names_another = after in names.words and not names.follows(number, after)
        if not (after in _AFTER_PREPOSITION or names_another or is_number(after)):
            result[i] = number
    return result
