"""Other ways to put a sentence, for talk that rambles or has its words in another order."""

import re
from collections.abc import Iterator

from xar_ros.language.lexicon import outline
from xar_ros.language.rules import pattern

_QUESTION_WORDS = ("why", "where", "what", "which", "how")
_STORY = pattern(r"i|my|someone")
_BEARS_ON_QUESTION = pattern(
    r"STATE|if|suppose|say|better|faster|instead|through|take|not|avoid",
    r"want(?! to (?:check|know))|find|reach|go to|bring",
)
_POINTS_BACK = pattern(
    r"(?:it|there)|(?:this|other) one|this$|not (?:\S+ )*this way|why not$|AUX i"
)
_SHORTEST_QUESTION = 3
"""Words, other than fillers. A bare "why not?" is about what came before it."""
_FULL_STOP = re.compile(r"[.?!;]+\s")


def without_story(words: list[str]) -> list[str] | None:
    """Return the question that follows talk of oneself, if it does not lean on that talk.

    Of "I have just come from the lab, so may I ask why you go this way", it is the last five words.
    """
    start = next((i for i, word in enumerate(words) if word in _QUESTION_WORDS), 0)
    story, question = outline(words[:start]), outline(words[start:])
    if not _STORY.search(story) or _BEARS_ON_QUESTION.search(story):
        return None
    stands_alone = len(question.split()) >= _SHORTEST_QUESTION and not _POINTS_BACK.search(question)
    return words[start:] if stands_alone else None


def question_word_first(words: list[str]) -> Iterator[list[str]]:
    """Yield "where you go" for "you go where", and nothing for a sentence with no such ending."""
    for i, word in enumerate(words):
        if i and word in ("why", "where") and outline(words[i + 1 :]) in ("", "now", "then"):
            yield [word, *words[:i]]


def sentences_of(text: str) -> list[str]:
    """Split a text at its full stops and the like."""
    return [sentence for sentence in _FULL_STOP.split(text) if sentence.strip()]
