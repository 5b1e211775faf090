"""The thread of a dialogue's sentences."""

from dataclasses import replace

from xar_ros.dialogue.answering import Answering, Speaker
from xar_ros.explanation import Explanation
from xar_ros.language import Context, Meaning, Vocabulary, understand

_REPLIES_KEPT = 32
"""So many replies are given again word for word if their request is repeated."""


class Conversation:
    """Keeps the thread of a dialogue's sentences, for "that one" and "yes"."""

    def __init__(self) -> None:
        self._vocabulary: Vocabulary | None = None
        self._context = Context()
        self._moment: object = None
        self._replies: dict[str, Explanation] = {}

    def answer(self, dialogue: Speaker, text: str, request: str | None) -> Explanation:
        """Understand a sentence in the light of the last one, and return the answer to it."""
        if request and request in self._replies:
            return self._replies[request]
        if request and request in dialogue.requests:
            return dialogue.explain()
        setting = dialogue.belief.setting
        self._vocabulary = self._vocabulary or Vocabulary.of(setting.atlas.model)
        answering = Answering(dialogue, self._vocabulary, request)
        facts, context = answering.facts, self._context_in(dialogue)
        context = replace(context, passed=facts.passages_on, beside=facts.passages_beside)
        meaning = understand(text, self._vocabulary, context)
        said = answering.to(meaning)
        self._context, self._moment = context.after(meaning, said), _moment(dialogue)
        if request:
            self._replies = dict([*self._replies.items(), (request, said)][-_REPLIES_KEPT:])
        return said

    def _context_in(self, dialogue: Speaker) -> Context:
        """Lean on the last sentence or, if something else has happened since, on its answer."""
        if self._moment == _moment(dialogue):
            return self._context
        if not dialogue.belief.history.question:
            return Context()
        said = dialogue.preview()
        return Context().after(Meaning("why_not", said.subject), said)


def _moment(dialogue: Speaker) -> object:
    return dialogue.belief.history.moment, dialogue.belief.setting.robot_world
