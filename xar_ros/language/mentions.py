"""Finding where a sentence speaks of a passage, a place or another thing of the world."""

import re
from dataclasses import dataclass, replace

from xar_ros.language.lexicon import BUILDING_WORDS, DIRECTIONS, DOORS, SENSES
from xar_ros.language.names import NameIndex
from xar_ros.language.sounds import alike_in_sound
from xar_ros.language.words import is_number, ordinal, stem

_LONGEST = 9
"""Words in one mention."""
_LINKS = frozenset({"the", "of", "to", "by", "on", "at", "in", "into", "next", "near", "beside"})
_LINKS |= {"number", "no", "for"}
"""As in "the door of ward 2", and "door number 4"."""
_ARTICLES = frozenset({"the", "that", "this", "other", "a"})
_CONTRAST = re.compile(r"\b(?:not|instead of|than)(?: the)?$")
_BY_SIDE = re.compile(
    rf"\b(?:(?P<nth>\d+)(?:st|nd|rd|th) |(?P<word>next|last) )?(?:{'|'.join(DOORS)}|doorway|one)"
    r" (?:on|to) (?:the |your |my |our )?(?P<side>left|right)\b"
)


@dataclass(frozen=True)
class Mention:
    """Some words that speak of one thing.

    Attributes:
        start, end: where they stand among the sentence's words, as a slice.
        whole: the names that they spell in full.
        partly: all names that they could stand for.
        is_generic: whether they only give a kind of thing, as "the corridor" does.
        doubtful: whether they come with a word that those names lack, as in "the green arch".
        pointer: "this" for "that one" or "that door", "other" for "the other door", or empty.
        side: for "the second door on the left", "left" or "right".
        nth: that door's place, from 1; -1 for the last, and 0 if it is not given.
    """

    start: int
    end: int
    whole: tuple[str, ...] = ()
    partly: tuple[str, ...] = ()
    is_generic: bool = False
    doubtful: bool = False
    pointer: str = ""
    side: str = ""
    nth: int = 0

    @property
    def could_be_known(self) -> bool:
        """Whether it may mean something that the world has, even where no name is left for it.

        That holds for "that one", and for "the other lift" only if there are lifts.
        """
        return bool(self.side or (self.pointer and (self.partly or not self.end)))


def mentions_in(words: list[str], names: NameIndex, *, is_reply: bool) -> list[Mention]:
    """Return the mentions among a sentence's words, in order.

    Args:
        words: with their spelling mended.
        names: the world's names.
        is_reply: whether a bare number or direction counts, as in reply to "which do you mean?".
    """
    by_side = {mention.start: mention for mention in _by_side(words)}
    found: list[Mention] = []
    start = 0
    while start < len(words):
        limit = min([len(words), start + _LONGEST, *(at for at in by_side if at > start)])
        mention = by_side.get(start) or _longest(words, start, limit, names, is_reply)
        if mention is None:
            start += 1
            continue
        start = mention.end
        if found and found[-1].end == mention.start and not mention.side:
            mention = _merged(found.pop(), mention)
        found.append(mention)
    found = [each if each.side else _with_neighbours(each, words, names) for each in found]
    return found + _cut_short(words, found[-1], names) if found else found


def unknown_thing(words: list[str], names: NameIndex) -> list[Mention]:
    """Return the first mention of a thing that no name fits, with names that sound like it."""
    for i, word in enumerate(words[1:], 1):
        if words[i - 1] == "the" and word.isalpha() and word not in SENSES:
            sounds_like = names.find(alike_in_sound(word, names.spelt)[:1])
            end = next((j for j in range(i, len(words)) if words[j] in SENSES), len(words))
            return [Mention(i, end, partly=tuple(sounds_like[0] or sounds_like[1]), doubtful=True)]
    return []


def _cut_short(words: list[str], before: Mention, names: NameIndex) -> list[Mention]:
    """Return the last word of "why lift 2 and not 1" or "the south corridor, not the north"."""
    *between, last = ["", *words[before.end :]]
    if not (_CONTRAST.search(" ".join(between)) and (last in DIRECTIONS or is_number(last))):
        return []
    kind = [w for w in words[before.start : before.end] if not (w in DIRECTIONS or is_number(w))]
    whole, partly = names.find([_stem(word) for word in (last, *kind)])
    return [Mention(len(words) - 1, len(words), tuple(whole), tuple(partly))]


def _by_side(words: list[str]) -> list[Mention]:
    text = " ".join(words)
    return [
        Mention(
            text.count(" ", 0, found.start()),
            text.count(" ", 0, found.end()) + 1,
            side=found["side"],
            nth=int(found["nth"] or {"next": 1, "last": -1}.get(found["word"], 0)),
        )
        for found in _BY_SIDE.finditer(text)
    ]


def _longest(
    words: list[str], start: int, limit: int, names: NameIndex, is_reply: bool
) -> Mention | None:
    """Return the longest mention that begins at a word. One of a thing we lack has no names."""
    if _stem(words[start]) in names.words:
        for end in range(limit, start, -1):
            span = words[start:end]
            is_named = _stem(span[-1]) in names.words or stem(span[-1]) in BUILDING_WORDS
            if not is_named or _begins_with_stray_number(span, names):
                continue
            whole, partly = names.find([_stem(word) for word in span])
            if not partly and not all(map(_is_common, span[:2])):
                whole, partly = names.find([_stem(word) for word in span if word not in _LINKS])
            if partly and _stands_out(words, start, end, bool(whole), is_reply):
                is_generic = not whole and all(stem(word) in BUILDING_WORDS for word in span)
                return Mention(start, end, tuple(whole), tuple(partly), is_generic)
    return Mention(start, start + 1) if stem(words[start]) in BUILDING_WORDS else None


def _begins_with_stray_number(span: list[str], names: NameIndex) -> bool:
    """Words may come in any order, but "two doors" and "the second door" are not door 2."""
    first, *rest = map(stem, span)
    if rest and ordinal(first):
        return rest[0] in DOORS
    if not (rest and is_number(first)):
        return False
    return not any(names.stems(name)[0] == first for name in names.find([first, *rest])[1])


def _stem(word: str) -> str:
    return str(ordinal(word) or stem(word))


def _is_common(word: str) -> bool:
    return word in SENSES or is_number(word) or len(word) == 1


def _stands_out(words: list[str], start: int, end: int, is_whole: bool, is_reply: bool) -> bool:
    """Say whether some words are a name here, though they may be ordinary words such as "back"."""
    span, before, after = words[start:end], words[start - 1] if start else "", words[end : end + 1]
    if not all(_is_common(word) or ordinal(word) for word in span):
        return True
    if is_whole:
        return len(span) > 1 or not start or SENSES.get(before) in ("", "through", "to", "not")
    if span == ["one"]:
        return is_reply and (before == "number" or len(words) == 1)
    if after == ["one"]:
        return span[0] in DIRECTIONS
    return is_reply and all(
        word in DIRECTIONS or word[0].isdigit() or len(word) == 1 for word in span
    )


def _merged(first: Mention, second: Mention) -> Mention:
    """Two mentions in a row that no one name fits, as "west gate", are of something unknown."""
    if first.whole and first.whole == second.whole:
        return replace(first, end=second.end)
    near = first.whole or second.whole or second.partly
    return Mention(first.start, second.end, partly=near, doubtful=True)


def _with_neighbours(mention: Mention, words: list[str], names: NameIndex) -> Mention:
    """Take in the words on either side that belong to a mention, or that speak against it."""
    start, end = mention.start, mention.end
    earlier, before = ["", "", *words[:start]][-2:]
    after, later = [*words[end:], "", ""][:2]
    is_certain = bool(mention.whole) and end - start > 1
    if after == "number" and is_number(later):
        return replace(mention, end=end + 2, doubtful=True)
    if (is_number(after) or after.startswith("level")) and not is_certain:
        return replace(mention, end=end + 1, doubtful=True)
    if after == "one":  # "the lab one" is the lab's, and "lab one" another lab
        is_numbered = bool(mention.whole) and before not in _ARTICLES
        mention = replace(mention, end=end + 1, doubtful=mention.doubtful or is_numbered)
    if before in ("that", "this", "other", "another"):
        return replace(mention, pointer="this" if before.startswith("th") else "other")
    is_modifier = before in DIRECTIONS or (earlier in _ARTICLES and before not in SENSES)
    if is_modifier and not is_certain:
        return replace(mention, start=start - 1, doubtful=True)
    cut_short = not mention.whole and all(
        names.stems(name)[-1] != stem(words[end - 1]) for name in mention.partly[:1]
    )
    if cut_short and after.isalpha() and after not in SENSES and words[end - 1] not in DOORS:
        return replace(mention, end=end + 1, doubtful=True)
    return mention
