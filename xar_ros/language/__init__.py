"""From a sentence to a question, by rules and the world's own names. No model is involved.

    meaning = understand("why not door three?", Vocabulary.of(model), Context())
    meaning.question, meaning.subject  # "why_not", "door 3"

A sentence is split into `words`, and its `spelling` is mended. Its `mentions` of names are found,
and the `grammar` reads what is left by the `rules`. `settling` then finds which thing is meant.
Talk that rambles, or has its words in another order, is read again after `rephrasing`.
"""

from xar_ros.language.meaning import Context, Meaning
from xar_ros.language.understanding import understand
from xar_ros.language.vocabulary import Vocabulary

__all__ = ["Context", "Meaning", "Vocabulary", "understand"]
