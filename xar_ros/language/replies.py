"""What the robot says to a sentence that is no question which it can answer."""

from collections.abc import Callable

from xar_ros.explanation import Explanation
from xar_ros.language.meaning import Meaning
from xar_ros.language.vocabulary import Vocabulary
from xar_ros.worlds.wording import joined

_MOST_CHOICES = 5
"""How many the robot reads out."""
_MOST_OFFERED = 20
"""If more than so many fit, it names none."""
_OPENINGS = {
    "order": "Words do not move me, stop me or change my map.",
    "help": "Hello.",
    "unclear": "I did not understand that.",
}


def reply_to(meaning: Meaning, vocabulary: Vocabulary, spoken: Callable[[str], str]) -> Explanation:
    """Ask what is meant, or say what can be asked.

    Args:
        meaning: one whose `question` is "unclear".
        vocabulary: the world's words.
        spoken: gives a name as it stands in a sentence, as in "the north door".
    """
    choices = list(meaning.choices)
    if len(choices) > (_MOST_CHOICES if meaning.doubt == "unknown" else _MOST_OFFERED):
        choices = []
    listed = [spoken(name) for name in choices[:_MOST_CHOICES]]
    options = joined(listed + ["another"] * (len(choices) > _MOST_CHOICES), "or")
    if meaning.doubt == "which":
        text = (
            f"Which do you mean: {options}?"
            if choices
            else "Which one do you mean? Name it, please."
        )
    elif meaning.doubt == "unknown":
        advice = f"Do you mean {options}?" if choices else _what_can_be_asked(vocabulary, spoken)
        text = f"I know of nothing by that name. {advice}"
    elif meaning.doubt:
        text = _without_value(str(meaning.subject), vocabulary, spoken)
    elif meaning.intent == "go_to":
        text = f"I can go to {spoken(str(meaning.subject))}, but that has to be confirmed first."
        return Explanation(text, "unexplained", question="unclear", offered_goal=meaning.subject)
    elif meaning.intent == "confirm":
        text = "Words cannot confirm that. It takes someone who has the right to."
    elif meaning.intent == "thanks":
        text = "All right."
    else:
        text = f"{_OPENINGS[meaning.intent]} {_what_can_be_asked(vocabulary, spoken)}"
    return Explanation(text, "unexplained", question="unclear", choices=choices)


def _without_value(subject: str, vocabulary: Vocabulary, spoken: Callable[[str], str]) -> str:
    if subject not in vocabulary.things:
        return f"My map shows where {spoken(subject)} is, but not whether it is open."
    phrases = vocabulary.phrases(subject)
    some = ", for example," * (len(phrases) > _MOST_CHOICES)
    options = joined(phrases[:_MOST_CHOICES], "or")
    return f"I did not understand that. On my map, {spoken(subject)} can be{some} {options}."


def _what_can_be_asked(vocabulary: Vocabulary, spoken: Callable[[str], str]) -> str:
    examples = ["where I am going", "why I go this way"]
    if place := next(iter(vocabulary.places), None):
        examples.append(f"why I do not go by {spoken(place)}")
    elif action := next(iter(vocabulary.actions), None):
        examples.append(f"why I do not choose '{action}' at step 1")
    if thing := next(iter(vocabulary.things), None):
        phrase = vocabulary.last_phrase(thing)
        examples.append(f"what I would do if {spoken(thing)} were {phrase}")
    return f"You can ask me {joined(examples, 'or')}."
