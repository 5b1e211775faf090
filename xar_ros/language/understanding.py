"""From a sentence to its meaning."""

import re
from dataclasses import replace
from typing import NamedTuple

from xar_ros.aliases import Value
from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.language.grammar import Form, form_of, yes_or_no
from xar_ros.language.lexicon import NAME, OTHER_WORD, VALUE, outline
from xar_ros.language.meaning import Context, Meaning
from xar_ros.language.mentions import Mention, mentions_in, unknown_thing
from xar_ros.language.settling import meaning_of, meaning_of_reply
from xar_ros.language.spelling import mended
from xar_ros.language.steps import step_asked_for
from xar_ros.language.vocabulary import Vocabulary
from xar_ros.language.words import is_number, words_of_sentence

LONGEST_SENTENCE = 500
"""Characters."""


class _Reading(NamedTuple):
    """A sentence, read with some of its words taken for `mentions`."""

    mentions: list[Mention]
    values: dict[str, Value]
    outline: str
    form: Form


def understand(text: str, vocabulary: Vocabulary, context: Context) -> Meaning:
    """Return what a sentence means.

    Args:
        text: as it was typed, or as a speech recogniser heard it.
        vocabulary: the world's words.
        context: what has gone before.

    Raises:
        XarError: if it is no text, or longer than `LONGEST_SENTENCE`.
    """
    if not isinstance(text, str):
        raise XarError(f"a sentence is text; got {quoted(text)}")
    if len(text) > LONGEST_SENTENCE:  # it may be overheard talk, so no message quotes it
        raise XarError(f"a sentence has at most {LONGEST_SENTENCE} characters; got {len(text):,}")
    words = mended(words_of_sentence(text), vocabulary.names, vocabulary.other_words)
    if step := step_asked_for(words, vocabulary):
        return Meaning("why_not", step=step)
    mentions, values, plain, form = _best_reading(words, vocabulary, context.last)
    is_yes = yes_or_no(plain)
    if is_yes is not None and (context.follow_up or form.intent not in ("claimed", "changed")):
        if reply := meaning_of_reply(is_yes, vocabulary, context):
            return reply
        if form.intent == "unclear" and OTHER_WORD not in plain:
            return Meaning("thanks")
    if form.intent == "claimed" and text.rstrip().endswith("?"):
        form = replace(form, intent="status")
    return meaning_of(form, mentions, values, vocabulary, context)


def _best_reading(words: list[str], vocabulary: Vocabulary, last: Meaning) -> _Reading:
    """Read a sentence as a short reply, or else as it stands, or else of something unknown."""
    names = vocabulary.names
    if last.choices or last.subject:
        reply = _read(words, mentions_in(words, names, is_reply=True), vocabulary, last)
        if reply.form.intent == "again":
            return reply
    reading = _read(words, mentions_in(words, names, is_reply=False), vocabulary, last)
    if reading.form.intent != "unclear" or reading.mentions:
        return reading
    unknown = _read(words, unknown_thing(words, names), vocabulary, last)
    return unknown._replace(outline=reading.outline)


def _read(
    words: list[str], mentions: list[Mention], vocabulary: Vocabulary, last: Meaning
) -> _Reading:
    rest = list(words)
    for mention in reversed(mentions):
        rest[mention.start : mention.end] = [NAME]
    certain = [names[0] for each in mentions if len(names := each.whole or each.partly) == 1]
    for thing in certain or [last.subject or ""]:
        values, used = vocabulary.values_in(thing, rest) if thing in vocabulary.things else ({}, ())
        if values:
            marked = outline(VALUE if i in used else word for i, word in enumerate(rest))
            plain = re.sub(r"(\b(in|at|on) )?=( (and |in )*=)*", VALUE, marked)
            return _Reading(mentions, values, plain, form_of(plain))
    plain = outline(word for word in rest if mentions or not is_number(word))
    return _Reading(mentions, {}, plain, form_of(plain))
