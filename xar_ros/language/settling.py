"""From what a sentence asks to what it means here: which thing, and which of its values."""

from collections.abc import Sequence
from dataclasses import replace

from xar_ros.aliases import Value
from xar_ros.language.grammar import Form
from xar_ros.language.meaning import QUESTIONS, Context, Meaning
from xar_ros.language.mentions import Mention
from xar_ros.language.references import ABOUT_STATE, referents
from xar_ros.language.vocabulary import Vocabulary

_REPEATABLE = ("status", "why_so", "what_if", "where")
"""After one of these, "and the lab door?" asks the same. After any other, it asks why not."""


def meaning_of_reply(is_yes: bool, vocabulary: Vocabulary, context: Context) -> Meaning | None:
    """Return what a yes or a no means; None if the robot has asked nothing."""
    last = context.last
    if context.follow_up:
        feature, value = context.follow_up
        thing = vocabulary.thing_of(feature)
        values = {feature: value} if is_yes else vocabulary.opposite(feature, value)
        return Meaning("believed", thing, values) if values else Meaning("thanks")
    if is_yes and len(last.choices) == 1:
        return _about(Form(last.intent, is_open=last.is_open), last.choices[0], {}, vocabulary)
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
    if form.intent == "why_before":
        return _about_order(mentions, vocabulary, context)
    meaning = _settled(form, mentions, values, vocabulary, context)
    for number, is_open in () if meaning.doubt else form.further:
        clause = Form(form.intent, (number,), is_open=is_open)
        other = _settled(clause, mentions, {}, vocabulary, context)
        if other.doubt:
            meaning = other
            break
        meaning = replace(meaning, values=meaning.values | other.values)
    # A reply to "which?" would lose the other clauses, so it is not invited.
    return replace(meaning, choices=()) if form.further else meaning


def _about_order(mentions: list[Mention], vocabulary: Vocabulary, context: Context) -> Meaning:
    """Return the meaning of "why X before Y?", which takes two different places."""
    stops = []
    for mention in mentions:
        names = referents(mention, "go_to", vocabulary, context, is_short=False)
        if mention.doubtful or not names:
            return Meaning("why_before", doubt="unknown")
        if len(names) > 1:  # a reply to "which?" would lose the other place, so none is invited
            return Meaning("why_before", doubt="which")
        stops.append(names[0])
    if len(set(stops)) != 2 or any(stop in vocabulary.things for stop in stops):
        return Meaning("unclear")
    return Meaning("why_before", stops[0], stops=tuple(stops))


def _completed(form: Form, has_values: bool, last: Meaning) -> Form:
    """Take from the last question what "and the lab?" or "and if it weren't?" leaves out."""
    if form.intent == "going_to":
        return Form("where")
    if form.intent == "again":
        repeats = last.choices or (last.intent in _REPEATABLE and not form.pointer)
        intent, is_open = (last.intent, last.is_open) if repeats else ("why_not", None)
        return replace(form, intent=intent, is_open=is_open)
    if form.is_denied and form.is_open is None and last.is_open is not None and not has_values:
        return replace(form, is_open=not last.is_open)
    return form


def _settled(
    form: Form,
    mentions: list[Mention],
    values: dict[str, Value],
    vocabulary: Vocabulary,
    context: Context,
) -> Meaning:
    """Return the meaning of one clause, or the doubt about which thing it speaks of."""
    is_short, form = form.intent == "again", _completed(form, bool(values), context.last)
    meant = [mentions[i] for i in form.mentions if i < len(mentions)]
    if form.pointer:
        meant = [Mention(0, 0, pointer=form.pointer)]
    if form.intent == "status" and mentions and not meant:  # "which doors are open?"
        return Meaning("status", is_open=form.is_open, among=mentions[0].partly)
    if not meant or form.intent not in (*QUESTIONS, "go_to", "suggested", "remark"):
        return Meaning(form.intent, is_open=form.is_open)
    options = [referents(m, form.intent, vocabulary, context, is_short=is_short) for m in meant]
    if form.intent == "go_to" and meant[0].is_generic:  # "go to the door" names no place
        return Meaning("order")
    if form.intent in ("suggested", "remark"):
        if not _names_a_way(meant[0], options[0], form.intent, vocabulary):
            return Meaning("order" if form.intent == "suggested" else "unclear")
        form = replace(form, intent="why_not")
    unsure = Meaning(form.intent, is_open=form.is_open)
    for mention, names in zip(meant, options, strict=True):
        if mention.doubtful or not (names or mention.could_be_known):
            return replace(unsure, doubt="unknown", choices=tuple(names))
        if len(names) != 1:
            return replace(unsure, doubt="which", choices=tuple(names))
    subjects = tuple(dict.fromkeys(names[0] for names in options))
    if len(subjects) > 1:
        return replace(unsure, doubt="which", choices=subjects)
    return _about(form, subjects[0], values, vocabulary)


def _names_a_way(
    mention: Mention, names: Sequence[str], intent: str, vocabulary: Vocabulary
) -> bool:
    """Say whether an order or a remark is so plainly about a way that it asks "why not?".

    "Take the north door" is, and "go down the corridor" is not. A remark must name a passage.
    """
    if not names or mention.is_generic or mention.side or mention.doubtful:
        return False
    return intent == "suggested" or (bool(mention.whole) and names[0] in vocabulary.things)


def _about(form: Form, subject: str, values: dict[str, Value], vocabulary: Vocabulary) -> Meaning:
    """Return the meaning of a form whose subject is settled."""
    meaning = Meaning(form.intent, subject, is_open=form.is_open)
    if form.intent not in ABOUT_STATE:
        return meaning
    if subject not in vocabulary.things:
        return replace(meaning, doubt="no_value")
    if form.intent in ("status", "why_so"):
        return meaning
    if form.is_open is not None:
        values = vocabulary.as_open(subject, form.is_open)
    elif form.is_denied:
        values = vocabulary.opposite(*next(iter(values.items()))) if values else {}
    return replace(meaning, values=values, doubt="" if values else "no_value")
