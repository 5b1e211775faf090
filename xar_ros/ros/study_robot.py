"""Running a study's trials on the nodes, so that the topics and RViz show them."""

import contextlib
from pathlib import Path
from typing import Any

from typing_extensions import override

from xar_ros.atlas import Atlas
from xar_ros.dialogue import Evidence
from xar_ros.dialogue.log import Event, read_header
from xar_ros.dialogue.replay import replay_events
from xar_ros.errors import XarError
from xar_ros.ros.conversions import row_to_ros
from xar_ros.ros.folders import runs_folder
from xar_ros.ros.page_link import PageLink
from xar_ros.study.conversation import Conversation, ResultCache, Robot
from xar_ros.study.design import Condition, Setup
from xar_ros.study.migration import later_events
from xar_ros.study.records import FILE_NAME, Attempt


class NodeConversation(Conversation):
    """A dialogue that `user_model` holds. Moves go to the node, and come back through its log.

    Args:
        link: the nodes.
        log: the node's log.
        events: its header and those of its events that are known so far.
        atlas: the dialogue's atlas.
        method: its method, as the study file names it.
    """

    def __init__(
        self, link: PageLink, log: Path, events: list[Event], atlas: Atlas, method: str
    ) -> None:
        super().__init__(replay_events(events, atlas, method), events)
        self.log, self._link, self._source, self._size = str(log), link, (atlas, method), -1
        self.catch_up()

    def catch_up(self) -> None:
        """Take in what the node has logged since, whoever made those moves."""
        log, theirs = Path(self.log), self._link.status().dialogue
        size = log.stat().st_size if log.is_file() else 0
        if size and size != self._size and (later := later_events(self.events, log)):
            self.events = [*self.events, *later]
            self.dialogue = replay_events(self.events, *self._source)
        self._size, robot = size, self.events[0]["options"]["robot"]
        self.live = bool(size and theirs and theirs.id == log.stem and theirs.plan.world == robot)

    @override
    def hear(self, evidence: Evidence) -> None:
        self._link.hear(evidence)
        self._await_news()

    @override
    def share(self, cache: ResultCache) -> None:
        self._link.next_check()
        self._await_news()

    @override
    def undo(self) -> None:
        self._link.undo()
        self._await_news()

    @override
    def leave(self) -> Conversation:
        if self.live:
            self._link.finish()
        return Conversation(self.dialogue, self.events)

    def _await_news(self) -> None:
        known = len(self.events)
        self.catch_up()
        if len(self.events) == known:
            raise XarError(f"{self.log} lacks the last move; another dialogue has begun")


class NodeRobot(Robot):
    """Runs a study's dialogues on the nodes of one run, one at a time.

    Args:
        link: the nodes.
        folder: `user_model`'s parameter of that name, by which its logs are found.
        results: the folder of the study's records.
    """

    def __init__(self, link: PageLink, folder: str, results: Path) -> None:
        self._link, self._folder, self._results = link, folder, results.resolve()

    @override
    def is_ready(self) -> bool:
        status = self._link.status()
        return not status.missing and status.dialogue is not None

    @override
    def begin(
        self, atlas: Atlas, setup: Setup, condition: Condition, about: dict[str, Any]
    ) -> Conversation:
        begun = self._link.reset_dialogue(
            setup.robot_world,
            setup.start if setup.placed else None,
            method=condition.method,
            seed=setup.seed,
            participant=about["participant"],
            condition=about["condition"],
            user_world=row_to_ros(setup.user_world),
            unheard=True,
        )
        log = self._run_folder() / f"{begun.dialogue}.jsonl"
        if not log.is_file():
            raise XarError(f"{log} is missing; give user_interface the `folder` of user_model")
        header = read_header(log)
        header["about"] = about
        header["options"]["follow_ups"] = condition.follow_ups  # the study asks them, not the node
        self._point_to_records(log.parent)
        return NodeConversation(self._link, log, [header], atlas, condition.method)

    @override
    def follow(self, attempt: Attempt, kept: Conversation) -> Conversation:
        if isinstance(kept, NodeConversation):
            kept.catch_up()
        elif attempt.log:
            source = kept.dialogue.atlas, attempt.method
            return NodeConversation(self._link, Path(attempt.log), kept.events, *source)
        return kept

    def _run_folder(self) -> Path:
        run = Path(self._link.latest["plan"].run).name
        return (Path(self._folder) if self._folder else runs_folder() / run).resolve()

    def _point_to_records(self, folder: Path) -> None:
        """Let `xar replay` find the records from logs that are kept elsewhere."""
        pointer = folder / FILE_NAME
        if not (folder.is_relative_to(self._results) or pointer.is_symlink() or pointer.exists()):
            with contextlib.suppress(OSError):  # some file systems have no links
                pointer.symlink_to(self._results / FILE_NAME)
