"""Understanding a bystander's sentences, for any observer."""

from collections.abc import Callable
from dataclasses import replace

from xar_ros.explanation import Explanation
from xar_ros.language import Context, Meaning, Vocabulary, understand
from xar_ros.language.replies import reply_to

ABOUT_DRIVING = {"why_stopped": "stopped", "why_slow": "slow", "why_turned": "turned"}
"""The intents that an observer's `why` answers, each with the word that it takes."""
_WITHOUT_OFFERS = {"claimed": "believed", "changed": "status"}
"""An observer has no world to correct, so it offers no correction."""


class Listener:
    """Hears one bystander's sentences, and keeps what "that one" or "and the lab?" refers to."""

    def __init__(self) -> None:
        self._context = Context()

    def reply(
        self,
        text: str,
        vocabulary: Vocabulary,
        answer: Callable[[Meaning], Explanation],
        spoken: Callable[[str], str],
        beside: Callable[[], dict[str, list[str]]],
    ) -> Explanation:
        """Return the answer to a sentence, or ask what it means.

        Args:
            text: The sentence.
            vocabulary: The names that it may hold.
            answer: Answers a meaning that is clear. "I thought it was open" reaches it as "is it
                open?", since an observer gives the fact and makes no guess.
            spoken: Gives a name as it stands in a sentence.
            beside: Gives the passages on the "left" and the "right" of the robot's route.
        """
        meaning = understand(text, vocabulary, replace(self._context, beside=beside))
        if meaning.intent == "go_to":
            meaning = Meaning("order")
        meaning = replace(meaning, intent=_WITHOUT_OFFERS.get(meaning.intent, meaning.intent))
        if meaning.question == "unclear":
            said = reply_to(meaning, vocabulary, spoken)
        else:
            asked = Meaning("status", meaning.subject) if meaning.intent == "believed" else meaning
            said = replace(answer(asked), question=meaning.question, subject=meaning.subject)
        self._context = self._context.after(meaning, said)
        return said
