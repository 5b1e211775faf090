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
from xar_ros.language.rephrasing import question_word_first, sentences_of, without_asides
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
    text = without_asides(text, lambda part: _outline(part, vocabulary)) or text
    meaning = _meaning(_words(text, vocabulary), text.rstrip().endswith("?"), vocabulary, context)
    if meaning.intent != "unclear":
        return meaning
    return _rephrased(text, vocabulary) or meaning


def _words(text: str, vocabulary: Vocabulary) -> list[str]:
    return mended(words_of_sentence(text), vocabulary.names, vocabulary.other_words)


def _outline(text: str, vocabulary: Vocabulary) -> str:
    words = _words(text, vocabulary)
    mentions = mentions_in(words, vocabulary.names, is_reply=False)
    return _read(words, mentions, vocabulary, Meaning("unclear")).outline


def _rephrased(text: str, vocabulary: Vocabulary) -> Meaning | None:
    """Return the one question in a text that is unclear as a whole, if it holds just one.

    Each of its sentences is read alone and without context, since an "it" may point into another.
    No other sentence may name a thing, and a wish is not guessed at, since it is evidence.
    """
    found = []
    for sentence in sentences_of(text):
        words = _words(sentence, vocabulary)
        orders = [words, *question_word_first(words)]
        meanings = (_meaning(each, True, vocabulary, Context()) for each in orders)
        if clear := next((each for each in meanings if each.question != "unclear"), None):
            found.append(clear)
        elif mentions_in(words, vocabulary.names, is_reply=False):
            return None
    return found[0] if len(found) == 1 and found[0].intent != "why_not" else None


def _meaning(words: list[str], asks: bool, vocabulary: Vocabulary, context: Context) -> Meaning:
    """Return what some words mean as they stand. `asks` says that a question mark ends them."""
    if step := step_asked_for(words, vocabulary):
        return Meaning("why_not", step=step)
    mentions, values, plain, form = _best_reading(words, vocabulary, context.last)
    is_yes = yes_or_no(plain)
    if is_yes is not None and (context.follow_up or form.intent not in ("claimed", "changed")):
        if reply := meaning_of_reply(is_yes, vocabulary, context):
            return reply
        if form.intent == "unclear" and OTHER_WORD not in plain:
            return Meaning("thanks")
    if form.intent == "claimed" and asks:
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
