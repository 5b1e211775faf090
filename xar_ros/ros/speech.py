"""The topics `heard` and `say`, which connect a speech recogniser and a voice to a node."""

import difflib
from collections.abc import Callable

from rclpy.publisher import Publisher
from std_msgs.msg import String

from xar_ros.errors import XarError
from xar_ros.language.words import words_of_sentence
from xar_ros.ros import qos
from xar_ros.ros.base import XarNode
from xar_ros.ros.results import ResultError

_ECHO_WORDS, _ECHO_SHARE = 5, 0.9
"""From so many words, with this share of them in what the robot last said, it has heard itself."""
_ECHO_LENGTH = 4000
"""Characters that are compared."""


class Speech:
    """Answers each sentence on `heard` on `say`, unless it is blank or the robot's own echo.

    Args:
        node: gets the two topics.
        answer: returns the reply to a sentence, or raises `XarError`.
    """

    def __init__(self, node: XarNode, answer: Callable[[str], str]) -> None:
        self._node, self._answer, self._last_said = node, answer, ""
        self._publisher: Publisher = node.create_publisher(String, "xar/say", qos.EVENTS)
        node.create_subscription(String, "xar/heard", self._on_heard, qos.EVENTS)

    def say(self, text: str) -> None:
        """Publish a text for a voice to speak."""
        self._last_said = text
        self._publisher.publish(String(data=text))

    def _on_heard(self, heard: String) -> None:
        if not heard.data.strip() or self._is_echo(heard.data):
            return
        try:
            self.say(self._answer(heard.data))
        except XarError as error:
            self._node.get_logger().warning(f"a sentence was not answered: {error}")
            is_ours = isinstance(error, ResultError)
            self.say("I cannot answer just now." if is_ours else "I could not answer that.")

    def _is_echo(self, text: str) -> bool:
        heard, said = (words_of_sentence(each[:_ECHO_LENGTH]) for each in (text, self._last_said))
        blocks = difflib.SequenceMatcher(None, heard, said, autojunk=False).get_matching_blocks()
        shared = sum(block.size for block in blocks if block.size > 1)
        return len(heard) >= _ECHO_WORDS and shared >= _ECHO_SHARE * len(heard)
