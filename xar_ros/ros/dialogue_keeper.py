"""Beginning, resuming and dropping the dialogue of `user_model`, with its log and memory."""

from pathlib import Path
from typing import Any

from xar_ros.aliases import Goal, Row
from xar_ros.atlas import Atlas
from xar_ros.checks import known_name
from xar_ros.dialogue import Dialogue
from xar_ros.dialogue.log import read_header
from xar_ros.dialogue.memories import KeptMemory, read_memory
from xar_ros.errors import XarError
from xar_ros.estimation import DEFAULT_METHOD, METHODS
from xar_ros.estimation.person import checked_person
from xar_ros.ros.base import MAX_SEED, XarNode
from xar_ros.ros.dialogue_folder import DialogueFolder
from xar_ros.ros.folders import runs_folder
from xar_ros.ros.run_folder import newest_log, next_log


class DialogueKeeper:
    """Holds a node's one dialogue, and declares the parameters with which each begins.

    Attributes:
        dialogue: the present dialogue, if any. No other process can write to its log.
        name: that dialogue's name, which is that of its log.
        run: names the run's folder, unless the parameter `folder` does.
    """

    def __init__(self, node: XarNode) -> None:
        declare = node.parameter
        self._own_method = declare(
            "method", "", "How to estimate the user's world: a name or module:Class. Empty: bayes."
        )
        cap = declare("max_updates", -1, "The most check plans to show; -1: no cap.", (-1, 10**6))
        person = declare("person", "", "How people answer: a file from `xar fit`, or module:Class.")
        self._options: dict[str, Any] = {
            "method": self._own_method or DEFAULT_METHOD,
            "seed": declare("seed", 0, "Decides ties between worlds.", (0, MAX_SEED)),
            "closeness": declare(
                "closeness", 1.0, "How much worlds like the robot's are preferred.", (0.0, 1e6)
            ),
            "probe": declare("probe", False, "Let the method choose where check plans start."),
            "stop": declare("stop", "settled", "When check plans end: settled, accepted or never."),
            "max_updates": None if cap < 0 else cap,
            "style": declare("style", "contrast", "The explanation's style: contrast or words."),
            "person": person or None,
        }
        folder = declare("folder", "", "Where logs go; empty for one folder per run.")
        memories = declare("memories", "", "Where people's memories go; empty: the usual folder.")
        strangers = declare(
            "strangers", "", "What a newcomer believes: a file from `xar replay --strangers`."
        )
        self.dialogue: Dialogue | None = None
        self.name = self.run = ""
        self._logger = node.get_logger()
        self._memories = Path(memories) if memories else None
        self._strangers = read_memory(Path(strangers)) if strangers else None
        self._memory: KeptMemory | None = None
        self._folder = DialogueFolder(Path(folder)) if folder else None

    @property
    def folder(self) -> DialogueFolder:
        """The run's folder, which is claimed when it is first needed."""
        self._folder = self._folder or DialogueFolder(runs_folder() / Path(self.run).name)
        return self._folder

    def resume(self, atlas: Atlas) -> Dialogue | None:
        """Carry on from the folder's newest log; return None if there is none of this atlas."""
        log = newest_log(self.folder.path)
        header = read_header(log) if log else {}
        if log is None or header.get("atlas") != atlas.hash:
            return None
        is_own = header.get("options", {}).get("method") not in METHODS
        checked_person(self._options["person"])  # imports the class that the log may name
        dialogue = Dialogue.resume(log, atlas, self._own_method if is_own else None)
        self._logger.info(f"carrying on from {log}")
        return self._hold(dialogue, log, None)

    def begin(
        self,
        atlas: Atlas,
        world: Row,
        start: Row | None,
        goal: Goal | None,
        *,
        method: str = "",
        memory_id: str = "",
        **options: Any,
    ) -> Dialogue:
        """Replace the dialogue by a new one, with a new log. A refusal changes nothing.

        Args:
            atlas: the atlas in use.
            world: the robot's world.
            start: the robot's state; None for the usual start.
            goal: the robot's goal; None for the usual one.
            method: a built-in method or the node's own, never other code; empty keeps the method.
            memory_id: the id under which the person is remembered; empty for a stranger.
            **options: more arguments of `Dialogue`.

        Returns:
            The new dialogue.
        """
        if method:
            names = {*METHODS, self._own_method or DEFAULT_METHOD}
            options["method"] = known_name(method, sorted(names), "method")
        log = next_log(self.folder.path)
        kept = KeptMemory(memory_id, atlas.model.name, self._memories) if memory_id else None
        options["memory"] = (kept.load() if kept else None) or self._strangers
        dialogue = Dialogue(atlas, world, start, goal, log=log, **self._options | options)
        self._logger.info(f"logging to {log}")
        return self._hold(dialogue, log, kept)

    def save_memory(self) -> None:
        """Save the present person's memory, if they have an id. A failure is only logged."""
        try:
            if self.dialogue and self._memory:
                self._memory.save(self.dialogue.memory())
        except XarError as error:
            self._logger.error(f"the memory was not kept: {error}")

    def drop(self) -> None:
        """Let go of the dialogue and its log."""
        if self.dialogue and self.dialogue.log:
            self.dialogue.log.release()
        self.dialogue = self._memory = None

    def close(self) -> None:
        """Let go of the folder too."""
        self.drop()
        if self._folder:
            self._folder.close()

    def _hold(self, dialogue: Dialogue, log: Path, memory: KeptMemory | None) -> Dialogue:
        if dialogue.log:
            dialogue.log.reserve()
        self.drop()
        self.dialogue, self.name, self._memory = dialogue, log.stem, memory
        self._options.update(method=dialogue.options.method, seed=dialogue.options.seed)
        return dialogue
