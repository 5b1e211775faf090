"""Other ways to put a sentence, for talk that rambles or has its words in another order."""

import re
from collections.abc import Callable, Iterator

from xar_ros.language.lexicon import NAME, outline
from xar_ros.language.rules import pattern

_FULL_STOP = re.compile(r"[.?!;]+\s")
_CLAUSE_END = re.compile(
    r"(?<=[.?!;,])\s+|\s(?=-\s|(?:why|where|what|which|how)\b)", flags=re.IGNORECASE
)
_OF_PEOPLE = pattern(r"LEAD(?:i|my|someone)", r"(?:in|at|from) @ \S+ i$")
_BEARS_ON_QUESTION = pattern(
    r"why|where|what|which|how|if|whether|suppose|say|thought|you|not",
    r"STATE(?! (?:in|at) @)|better|faster|instead|through|take|avoid|way",
)
_WISH = pattern(r"want(?! to (?:check|know))|find|reach|bring|go to (?!@ earlier)\S+")
_POINTS_BACK = pattern(
    r"(?:it|this|there|why not|no go)$|(?:this|other) one|not .*this way",
    r"(?:it|this) (?:(?:AUX|not|still) )*(?:STATE|better|faster|long|take)",
    r"(?:MOVE|avoid) (?:it|there)|(?:where|how|way) (?:do|can|should) i",
)
_POINTS_TO_KIND = pattern(r"(?:this|other|another) @")
_SHORTEST_QUESTION = 3
"""Words, other than fillers. A bare "why not?" is about what came before it."""


def without_asides(text: str, outline_of: Callable[[str], str]) -> str | None:
    """Return a text without its talk of people, whose places are not what is asked about.

    "I have just come from the lab, why do you go this way?" loses its first clause.

    Args:
        text: as it was typed or heard.
        outline_of: gives the outline of a part of it.

    Returns:
        The rest, or None if there is no such talk or the rest leans on it.
    """
    clauses = _CLAUSE_END.split(text)
    if len(clauses) == 1:
        return None
    outlines = {clause: outline_of(clause) for clause in clauses}
    asides = {
        clause: plain
        for clause, plain in outlines.items()
        if _OF_PEOPLE.search(plain) and not _BEARS_ON_QUESTION.search(plain)
    }
    rest = [clause for clause in clauses if clause not in asides]
    question = " ".join(outlines[clause] for clause in rest)
    if NAME in question:
        leans = question == NAME or bool(_POINTS_TO_KIND.search(question))
    else:
        leans = bool(_POINTS_BACK.search(question)) or any(map(_WISH.search, asides.values()))
        leans |= len(question.split()) < _SHORTEST_QUESTION
    return " ".join(rest) if asides and not leans else None


def question_word_first(words: list[str]) -> Iterator[list[str]]:
    """Yield "where you go" for "you go where", and nothing for a sentence with no such ending."""
    for i, word in enumerate(words):
        if i and word in ("why", "where") and outline(words[i + 1 :]) in ("", "now", "then"):
            yield [word, *words[:i]]


def sentences_of(text: str) -> list[str]:
    """Split a text at its full stops and the like."""
    return [sentence for sentence in _FULL_STOP.split(text) if sentence.strip()]
