"""Following the topic `atlas` and fetching each atlas from `world_model` by its hash."""

from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.msg import AtlasInfo, Result
from xar_ros.ros import qos
from xar_ros.ros.base import XarNode
from xar_ros.ros.results import ResultError
from xar_ros.srv import GetAtlas

IN_PROCESS: WeakValueDictionary[str, Atlas] = WeakValueDictionary()
"""Atlases never change, so the nodes of one process share them."""

_TICK_SECONDS = 0.1
_TICKS_BEFORE_RETRY = 10


class AtlasFeed:
    """Calls `on_atlas` with each new atlas. If that raises XarError, the node reports it.

    Attributes:
        atlas: the latest one, which stays when `world_model` goes away; None before the first.
        info: the latest message on the topic `atlas`.
    """

    def __init__(self, node: XarNode, on_atlas: Callable[[Atlas], None]) -> None:
        self.atlas: Atlas | None = None
        self.info = AtlasInfo()
        self._node, self._on_atlas = node, on_atlas
        self._wanted = ""
        self._data = bytearray()
        self._pending: Any = None
        self._ticks = 0
        self._client = node.create_client(GetAtlas, "xar/get_atlas", qos_profile=qos.REQUESTS)
        self._timer = node.every(_TICK_SECONDS, self._tick, start=False)
        node.create_subscription(AtlasInfo, "xar/atlas", self._on_info, qos.LATCHED)

    def require(self) -> Atlas:
        """Return the atlas, or raise an error that says why there is none."""
        if self.atlas is None:
            reason = self.info.result.text or "world_model has not delivered it yet"
            raise ResultError(Result.NOT_READY, f"there is no atlas: {reason}")
        return self.atlas

    def _on_info(self, info: AtlasInfo) -> None:
        self.info = info
        if info.hash in ("", self._wanted):
            return
        self._wanted, self._data = info.hash, bytearray()
        if info.hash in IN_PROCESS:
            self._deliver(IN_PROCESS[info.hash])
        else:
            self._timer.reset()
            self._request()

    def _tick(self) -> None:
        self._ticks += 1
        if self._pending is None or self._ticks > _TICKS_BEFORE_RETRY:
            self._request()

    def _forget_request(self) -> None:
        if self._pending is not None:
            self._client.remove_pending_request(self._pending)
        self._pending, self._ticks = None, 0

    def _request(self) -> None:
        self._forget_request()
        if self._client.service_is_ready():
            request = GetAtlas.Request(hash=self._wanted, offset=len(self._data))
            self._pending = self._client.call_async(request)
            self._pending.add_done_callback(self._on_piece)

    def _on_piece(self, future: Any) -> None:
        response = future.result()
        if future is not self._pending or response.result.code != Result.OK:
            return
        self._data += response.data
        if len(self._data) < response.size:
            self._request()
            return
        data, self._data = bytes(self._data), bytearray()
        try:
            self._deliver(Atlas.from_bytes(data, "what world_model sent"))
        except XarError as error:
            self._timer.cancel()
            self._node.report(error)

    def _deliver(self, atlas: Atlas) -> None:
        self._timer.cancel()
        self._forget_request()
        if self.atlas is not None and atlas.hash == self.atlas.hash:
            return
        self.atlas = IN_PROCESS[atlas.hash] = atlas
        self._node.report()
        try:
            self._on_atlas(atlas)
        except XarError as error:
            self._node.report(error)
