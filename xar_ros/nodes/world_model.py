"""The node that learns the atlas, grows its graphs from experience and hands it out."""

import array
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from typing_extensions import override

from xar_ros.action import Learn
from xar_ros.aliases import Progress
from xar_ros.atlas import Atlas
from xar_ros.atlas.storage import FILE_NAME
from xar_ros.errors import XarError
from xar_ros.msg import AtlasInfo, Result, Transitions
from xar_ros.plugins import names_code
from xar_ros.ros import qos
from xar_ros.ros.actions import GoalServer
from xar_ros.ros.atlas_feed import IN_PROCESS
from xar_ros.ros.base import MAX_SEED, XarNode
from xar_ros.ros.conversions import row_from_ros, step_from_ros
from xar_ros.ros.results import ResultError
from xar_ros.ros.runner import run
from xar_ros.srv import GetAtlas
from xar_ros.worlds import load_model
from xar_ros.worlds.experience import Experience

_PIECE_BYTES = 128 * 1024
_PROGRESS_SECONDS = 0.1


class WorldModel(XarNode):
    """Serves `learn` and `get_atlas`, publishes `atlas` and listens to `transitions`.

    Learning runs on a thread of its own; the previous atlas stays in use until it has succeeded.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__("world_model", **options)
        self._source = self.parameter(
            "world",
            "doorkey",
            "A built-in world, a file, an atlas folder or module:function.",
        )
        self._recipe: dict[str, Any] = {
            "policy": self.parameter("policy", "planner", "The policy: planner, ppo or dqn."),
            "embedding": self.parameter("embedding", "graph2vec", "How graphs become vectors."),
            "seed": self.parameter("atlas_seed", 0, "The seed for learning.", (0, MAX_SEED)),
        }
        self._own_code = {self._source, self._recipe["embedding"]}
        self._explore = self.parameter(
            "explore", True, "Learn at start-up. If false, wait for transitions and `learn`."
        )
        self._vectors = self.parameter(
            "vectors", True, "Learn the vectors at once, not when a method first needs them."
        )
        self._store = self.parameter(
            "folder", "", "Where `learn` saves. An atlas found there at start-up replaces `world`."
        )
        self._atlas: Atlas | None = None
        self._data = b""
        self._experience: Experience | None = None
        self._unlearned: list[Transitions] = []
        self._cancel = threading.Event()
        self._worker: threading.Thread | None = None
        self._info = AtlasInfo(source=self._source)
        self._publisher = self.create_publisher(AtlasInfo, "xar/atlas", qos.LATCHED)
        self.create_subscription(Transitions, "xar/transitions", self._on_transitions, qos.BATCHES)
        self.serve(GetAtlas, "xar/get_atlas", self._get_atlas)
        self._server = GoalServer(self, Learn, "xar/learn", self._on_learn, self._cancel.set)

    @override
    def on_start(self) -> None:
        if self._store and Path(self._store, FILE_NAME).exists():
            self._begin(lambda progress: Atlas.load(self._store), self._source)
        elif self._explore:
            self._begin(partial(Atlas.cached, self._source, **self._recipe), self._source)
        else:
            try:
                self._experience = Experience(load_model(self._source))
                self._end(Result())
            except XarError as error:
                self._end(self.result_of(error))

    @override
    def on_stop(self) -> None:
        self._cancel.set()
        if self._worker:
            self._worker.join(1.0)

    @override
    def on_fault(self, result: Result) -> None:
        self._cancel.set()
        self._server.finish(result, hash=self._info.hash)

    @override
    def waiting_for(self) -> str:
        return "" if self._atlas else "the atlas to be learned"

    @override
    def details(self) -> dict[str, object]:
        return {"atlas": self._info.hash, "steps known": self._info.steps_known}

    def _on_transitions(self, batch: Transitions) -> None:
        self._info.steps_heard += len(batch.steps)
        if self._info.learning:
            self._unlearned.append(batch)
        else:
            self._add(batch)
            self._publish()

    def _add(self, batch: Transitions) -> None:
        if self._experience is None:
            return
        for step in batch.steps:
            try:
                new = self._experience.add(row_from_ros(batch.world), *step_from_ros(step))
                self._info.steps_known += new
            except XarError as error:
                self.get_logger().warning(f"ignored a step: {error}", throttle_duration_sec=1.0)

    def _on_learn(self, goal: Learn.Goal) -> None:
        if self._info.learning:
            raise ResultError(Result.BUSY, "the first atlas is still being learned")
        recipe = {
            "policy": goal.policy or self._recipe["policy"],
            "embedding": goal.embedding or self._recipe["embedding"],
            "seed": self._recipe["seed"] if goal.seed == -1 else goal.seed,
        }
        source = goal.source or self._source
        for text in (source, recipe["embedding"]):
            if names_code(text) and text not in self._own_code:
                raise XarError(f"{text} is code, which only the node's parameters may name")
        if not goal.from_transitions:
            self._begin(partial(Atlas.cached, source, **recipe), source, self._store)
        elif source != self._source:
            raise XarError(f"the transitions heard are those of {self._source}, not {source}")
        elif not self._experience:
            raise XarError("no transitions have been heard")
        else:
            so_far = Experience(self._experience.known())
            self._begin(partial(Atlas.from_experience, so_far, **recipe), source, self._store)

    def _begin(self, learn: Callable[..., Atlas], source: str, store: str = "") -> None:
        def work() -> None:
            try:
                atlas = learn(progress=progress)
                if self._vectors and atlas.model.world_count:
                    atlas.learn_vectors(progress)
                data = atlas.to_bytes()
                progress("storing", 1.0)
                if store:
                    atlas.save(store)
                self.soon(self._adopt, atlas, data, source)
            except Exception as error:  # noqa: BLE001
                self.soon(lambda failure: self._end(self.result_of(failure)), error)

        progress = self._progress_reporter()
        self._cancel.clear()
        self._info.learning, self._info.result = True, Result()
        self._on_progress("starting", 0.0)
        self._worker = threading.Thread(target=work, name="learning", daemon=True)
        self._worker.start()

    def _progress_reporter(self) -> Progress:
        due = 0.0

        def progress(stage: str, fraction: float) -> None:
            nonlocal due
            if self._cancel.is_set():
                raise ResultError(Result.CANCELED, "learning was cancelled")
            if time.monotonic() >= due:
                due = time.monotonic() + _PROGRESS_SECONDS
                self.soon(self._on_progress, stage, float(fraction))

        return progress

    def _on_progress(self, stage: str, fraction: float) -> None:
        if self._info.learning:
            self._info.stage, self._info.progress = stage, fraction
            self._server.feedback(stage=stage, progress=fraction)
            self._publish()

    def _adopt(self, atlas: Atlas, data: bytes, source: str) -> None:
        self._atlas = IN_PROCESS[atlas.hash] = atlas
        self._data, self._source = data, source
        self._recipe = {name: atlas.recipe[name] for name in self._recipe}
        self._experience = Experience(atlas.model)
        if atlas.model.needs_exploring and atlas.family.experience is None:
            self._experience.explore()  # such an atlas knows all the steps
        info = self._info
        info.hash, info.source = atlas.hash, source
        info.worlds = atlas.model.world_count
        info.steps_known = len(self._experience)
        self.get_logger().info(f"ready: {atlas}")
        self._end(Result())

    def _end(self, result: Result) -> None:
        self._info.learning, self._info.stage, self._info.result = False, "", result
        for batch in self._unlearned:
            self._add(batch)
        self._unlearned.clear()
        self.report("" if self._atlas or result.code == Result.CANCELED else result.text)
        self._publish()
        self._server.finish(result, hash=self._info.hash)

    def _publish(self) -> None:
        self._info.header = self.header()
        self._publisher.publish(self._info)

    def _get_atlas(self, request: GetAtlas.Request, response: GetAtlas.Response) -> None:
        if self._atlas is None:
            raise ResultError(Result.NOT_READY, self.problem or "there is no atlas yet")
        if request.hash != self._atlas.hash:
            raise ResultError(Result.OUTDATED, f"the atlas in use is {self._atlas.hash}")
        response.size = len(self._data)
        response.data = array.array("B", self._data[request.offset : request.offset + _PIECE_BYTES])


def main() -> int:
    """Run the node."""
    return run(WorldModel)
