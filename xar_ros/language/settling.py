"""From what a sentence asks to what it means here: which thing, and which of its values."""

from collections.abc import Sequence
from dataclasses import replace

from xar_ros.aliases import Value
from xar_ros.language.grammar import Form
from xar_ros.language.meaning import QUESTIONS, Context, Meaning
from xar_ros.language.mentions import Mention
from xar_ros.language.references import ABOUT_STATE, referents
from xar_ros.language.vocabulary import Vocabulary

_REPEATABLE = ("status", "what_if", "where")
"""After one of these, "and the lab door?" asks the same. After any other, it asks why not."""


def meaning_of_reply(is_yes: bool, vocabulary: Vocabulary, context: Context) -> Meaning | None:
    """Return what a yes or a no means; None if the robot has asked nothing."""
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


def meaning_of(
    form: Form,
    mentions: list[Mention],
    values: dict[str, Value],
    vocabulary: Vocabulary,
    context: Context,
) -> Meaning:
    """Return what a form means, given the sentence's mentions and the values that it names."""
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
