"""Settling which thing a mention means, by the question and by what has gone before."""

from collections.abc import Sequence

from xar_ros.language.meaning import Context
from xar_ros.language.mentions import Mention
from xar_ros.language.vocabulary import Vocabulary

ABOUT_STATE = ("what_if", "status", "why_so", "believed", "claimed", "changed")
"""The intents that are about how a thing is. "Is the lab open?" is then about the lab's door."""


def referents(
    mention: Mention, intent: str, vocabulary: Vocabulary, context: Context, *, is_short: bool
) -> Sequence[str]:
    """Return the names that a mention may mean. If there is just one, it is settled.

    Args:
        mention: the words, or a bare pointer for "that one".
        intent: what is asked about it.
        vocabulary: the world's words.
        context: what has gone before.
        is_short: whether the sentence is little more than the mention, as in "the west one".
    """
    if mention.side:
        passages = context.beside().get(mention.side, ())
        return passages[mention.nth - (mention.nth > 0) :][:1] if mention.nth else passages
    last, names = context.last, list(mention.whole or mention.partly)
    if is_short and (chosen := [name for name in mention.partly if name in last.choices]):
        return [name for name in chosen if name in mention.whole] or chosen
    if mention.pointer == "other":
        names = _others(mention, vocabulary, context)
    elif mention.pointer and intent in ABOUT_STATE and _is_about_blockers(vocabulary, context):
        names = [name for name in context.blockers if name in names or not mention.end] or names
    elif mention.pointer and last.subject and (last.subject in names or not mention.end):
        names = [last.subject]
    if intent in ABOUT_STATE:
        names = _with_state(names, vocabulary)
    elif intent == "go_to":
        names = [name for name in names if name not in vocabulary.things] or names
    if is_short and last.subject and len(names) > 1:
        names = _most_like(last.subject, names, vocabulary)
    return names


def _is_about_blockers(vocabulary: Vocabulary, context: Context) -> bool:
    """After "on the way by the ward, the staff door is closed", "it" is the staff door."""
    return bool(context.blockers) and context.last.subject not in vocabulary.things


def _others(mention: Mention, vocabulary: Vocabulary, context: Context) -> list[str]:
    """Return what "the other door" may be: one that the last answer named, or one of its like.

    If no such thing has been spoken of, it is one that the route does not take.
    """
    subject, names = context.last.subject, list(mention.partly)
    if subject is None or (names and subject not in names):
        passed = context.passed()
        return [name for name in names if name not in passed] or names
    if not mention.end:
        kinds = [word for word in vocabulary.names.stems(subject) if word.isalpha()]
        names = vocabulary.names.find(kinds[-1:])[1]
    names = [name for name in names if name != subject]
    return [name for name in names if name in context.named] or _most_like(
        subject, names, vocabulary
    )


def _most_like(subject: str, names: list[str], vocabulary: Vocabulary) -> list[str]:
    """Return the names that differ from another in the fewest words."""
    words = set(vocabulary.names.stems(subject))
    apart = [len(words.symmetric_difference(vocabulary.names.stems(name))) for name in names]
    fewest = min(apart, default=0)
    return [name for name, count in zip(names, apart, strict=True) if count == fewest]


def _with_state(names: list[str], vocabulary: Vocabulary) -> list[str]:
    """Keep the things that can be open or closed, or else turn to those named after a place."""
    if things := [name for name in names if name in vocabulary.things]:
        return things
    if len(names) != 1:
        return names
    _, named_after = vocabulary.names.find(vocabulary.names.stems(names[0]))
    return [name for name in named_after if name in vocabulary.things] or names
