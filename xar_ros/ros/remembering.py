"""Which memory a node's dialogue starts from, and keeping it as the dialogue goes on."""

from pathlib import Path
from typing import Any

from xar_ros.dialogue import Dialogue
from xar_ros.dialogue.memories import KeptMemory, read_memory
from xar_ros.errors import XarError
from xar_ros.ros.base import XarNode


class Remembering:
    """Declares the parameters `memories` and `strangers`.

    Attributes:
        kept: where the present person's memory goes; None unless an operator has named them.
    """

    def __init__(self, node: XarNode) -> None:
        self._node = node
        folder = node.parameter("memories", "", "Where memories are kept; empty: the usual folder.")
        strangers = node.parameter("strangers", "", "A file from `xar replay --strangers`.")
        self._folder = Path(folder) if folder else None
        self._of_strangers = read_memory(Path(strangers)) if strangers else None
        self.kept: KeptMemory | None = None

    def recall(self, memory_id: str, world: str) -> tuple[KeptMemory | None, dict[str, Any] | None]:
        """Return where to keep a memory, and the one to start from. An empty id keeps none."""
        kept = KeptMemory(memory_id, world, self._folder) if memory_id else None
        return kept, (kept.load() if kept else None) or self._of_strangers

    def keep(self, dialogue: Dialogue) -> None:
        """Save the present person's memory, if any. The dialogue goes on though that fails."""
        try:
            if self.kept:
                self.kept.save(dialogue.memory())
        except XarError as error:
            self._node.get_logger().error(f"the memory was not kept: {error}")
