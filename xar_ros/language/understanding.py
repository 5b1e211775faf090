"""From a sentence to its meaning."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from xar_ros.aliases import Value
from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.language.grammar import Form, form_of, yes_or_no
from xar_ros.language.lexicon import NAME, OTHER_WORD, VALUE, outline
from xar_ros.language.meaning import QUESTIONS, Context, Meaning
from xar_ros.language.mentions import Mention, mentions_in, unknown_thing
from xar_ros.language.references import ABOUT_STATE, referents
from xar_ros.language.spelling import mended
from xar_ros.language.vocabulary import Vocabulary
from xar_ros.language.words import is_number, words_of_sentence

LONGEST_SENTENCE = 500
"""Characters."""
_REPEATABLE = ("status", "what_if", "where")
"""After one of these, "and the lab door?" asks the same. After any other, it asks why not."""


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
    if step := _step_asked_for(words, vocabulary):
        return Meaning("why_not", step=step)
    last = context.last
    for is_reply in (True, False) if last.choices or last.subject else (False,):
        mentions = mentions_in(words, vocabulary.names, is_reply=is_reply)
        values, shape = _outline(words, mentions, vocabulary, last)
        if (form := form_of(shape)).intent == "again":
            break
    if form.intent == "unclear" and not mentions:
        mentions = unknown_thing(words, vocabulary.names)
        form = form_of(_outline(words, mentions, vocabulary, last)[1])
    reply = yes_or_no(shape)
    if reply is not None and not (form.intent in ("claimed", "changed") and not context.follow_up):
        if answer := _yes_or_no(reply, vocabulary, context):
            return answer
        if form.intent == "unclear" and OTHER_WORD not in shape:
            return Meaning("thanks")
    if form.intent == "claimed" and text.rstrip().endswith("?"):
        form = replace(form, intent="status")
    return _meaning(form, mentions, values, vocabulary, context)


def _step_asked_for(words: list[str], vocabulary: Vocabulary) -> tuple[int, str] | None:
    """Read "why not turn left at step 3". People count from 1, and with no step mean the first."""
    wish = r"\bwhy (\S+ ){0,2}not\b|\b(what|how) about\b|\b(can|should) (not )?you\b|\byou should\b"
    if not vocabulary.actions or not re.search(wish, outline(words)):
        return None
    said = {*words, *map("".join, pairwise(words))}
    said |= {f"{word}ing" for word in words}
    shared = set.intersection(*vocabulary.actions.values())
    fits = [
        name
        for name, own in vocabulary.actions.items()
        if said.issuperset(words_of_sentence(name)) and not own <= shared
    ]
    fits = [name for name in fits if all(len(name) >= len(other) for other in fits)]
    if len(fits) != 1:
        return None
    step = re.search(r"\bstep (?:number )?(\d+)|\b(\d+)\w\w step", " ".join(words))
    return int(step[1] or step[2]) - 1 if step else 0, fits[0]


def _outline(
    words: list[str], mentions: list[Mention], vocabulary: Vocabulary, last: Meaning
) -> tuple[dict[str, Value], str]:
    """Return the values that a sentence names, and its outline."""
    rest = list(words)
    for mention in reversed(mentions):
        rest[mention.start : mention.end] = [NAME]
    things = [each.partly[0] for each in mentions if len(each.whole or each.partly) == 1]
    for thing in things or [last.subject or ""]:
        if thing in vocabulary.things:
            values, used = vocabulary.values_in(thing, rest)
            if values:
                marked = (VALUE if i in used else word for i, word in enumerate(rest))
                text = re.sub(r"(\b(in|at|on) )?=( (and |in )*=)*", VALUE, outline(marked))
                return values, text
    return {}, outline(word for word in rest if mentions or not is_number(word))


def _yes_or_no(is_yes: bool, vocabulary: Vocabulary, context: Context) -> Meaning | None:
    """Return what a yes or a no means, if the robot has asked anything."""
    last = context.last
    if context.follow_up:
        feature, value = context.follow_up
        thing = vocabulary.thing_of(feature)
        values = {feature: value} if is_yes else vocabulary.opposite(thing, feature, value)
        return Meaning("believed", thing, values) if values else Meaning("thanks")
    if is_yes and len(last.choices) == 1:
        return _about(Form(last.intent, is_open=last.is_open), last.choices, {}, vocabulary)
    if is_yes and last.intent in ("claimed", "changed", "go_to") and not last.doubt:
        return replace(last, intent="confirm")
    return None


def _meaning(
    form: Form,
    mentions: list[Mention],
    values: dict[str, Value],
    vocabulary: Vocabulary,
    context: Context,
) -> Meaning:
    """Settle what a form is about."""
    meant = [mentions[i] for i in form.mentions if i < len(mentions)]
    if form.pointer:
        meant = [Mention(0, 0, pointer=form.pointer)]
    last, is_short = context.last, form.intent == "again"
    if form.intent == "what_if" and form.is_open is None and form.is_denied and not values:
        form = replace(form, is_open=None if last.is_open is None else not last.is_open)
    if is_short:
        repeats = last.choices or (last.intent in _REPEATABLE and not form.pointer)
        form = Form(last.intent, is_open=last.is_open) if repeats else Form("why_not")
    if form.intent == "going_to":
        return Meaning("where")
    if not meant or form.intent not in (*QUESTIONS, "go_to", "suggested", "remark"):
        return Meaning(form.intent, is_open=form.is_open)
    options = [referents(m, form.intent, vocabulary, context, is_short=is_short) for m in meant]
    if form.intent in ("suggested", "remark"):
        if not _names_a_way(meant[0], options[0], form.intent, vocabulary):
            return Meaning("order" if form.intent == "suggested" else "unclear")
        form = replace(form, intent="why_not")
    unsure = Meaning(form.intent, is_open=form.is_open)
    for mention, names in zip(meant, options, strict=True):
        if mention.doubtful or not (names or mention.pointer or mention.side):
            return replace(unsure, doubt="unknown", choices=tuple(names))
        if len(names) != 1:
            return replace(unsure, doubt="which", choices=tuple(names))
    subjects = tuple(dict.fromkeys(names[0] for names in options))
    if len(subjects) > 1 and form.intent != "what_if":
        return replace(unsure, doubt="which", choices=subjects)
    return _about(form, subjects, values, vocabulary)


def _names_a_way(
    mention: Mention, names: Sequence[str], intent: str, vocabulary: Vocabulary
) -> bool:
    """Say whether an order or a remark is so plainly about a way that it asks "why not?".

    "Take the north door" is, and "go down the corridor" is not. A remark must name a passage.
    """
    if not names or mention.is_generic or mention.side or mention.doubtful:
        return False
    return intent == "suggested" or (bool(mention.whole) and names[0] in vocabulary.things)


def _about(
    form: Form, subjects: tuple[str, ...], values: dict[str, Value], vocabulary: Vocabulary
) -> Meaning:
    """Return the meaning of a form whose subjects are settled."""
    meaning = Meaning(form.intent, subjects[0], is_open=form.is_open)
    if form.intent not in ABOUT_STATE:
        return meaning
    if any(subject not in vocabulary.things for subject in subjects):
        return replace(meaning, doubt="no_value")
    if form.intent == "status":
        return meaning
    if form.is_open is not None:
        found = [vocabulary.as_open(subject, form.is_open) for subject in subjects]
    elif form.is_denied:
        found = [vocabulary.opposite(subjects[0], *each) for each in values.items()]
    else:
        found = [values]
    if not found or not all(found):
        return replace(meaning, doubt="no_value")
    return replace(meaning, values={name: v for each in found for name, v in each.items()})
