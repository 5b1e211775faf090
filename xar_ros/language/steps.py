"""Reading a wish for another step, as in "why not turn left at step 3?"."""

import re
from itertools import pairwise

from xar_ros.language.lexicon import outline
from xar_ros.language.rules import pattern
from xar_ros.language.vocabulary import Vocabulary
from xar_ros.language.words import words_of_sentence

_WISH = pattern(r"why (?:\S+ ){0,2}not|(?:what|how) about|(?:can|should) (?:not )?you|you should")
_STEP = re.compile(r"\bstep (?:number )?(\d+)|\b(\d+)(?:st|nd|rd|th) step")


def step_asked_for(words: list[str], vocabulary: Vocabulary) -> tuple[int, str] | None:
    """Return the step, from 0, and the action that some words ask for; None if they ask for none.

    People count steps from 1, and with no number they mean the first.
    """
    if not vocabulary.actions or not _WISH.search(outline(words)):
        return None
    said = {*words, *map("".join, pairwise(words))}  # "pick up" is "pickup"
    named = [name for name in vocabulary.actions if said.issuperset(words_of_sentence(name))]
    longest = [name for name in named if len(name) == max(map(len, named))]
    if len(longest) != 1:
        return None
    step = _STEP.search(" ".join(words))
    return int(step[1] or step[2]) - 1 if step else 0, longest[0]
