"""Noticing which nodes are missing, and what troubles the others."""

from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from xar_ros.ros import qos
from xar_ros.ros.base import XarNode

_PUBLISHERS = {
    "world_model": "xar/atlas",
    "robot": "xar/state",
    "policy_executor": "xar/plan",
    "user_model": "xar/estimate",
    "explainer": "xar/explanation",
}
_LOOK_SECONDS = 0.5


class Presence:
    """Knows each node by its topic, so a robot of any make counts.

    A node is there for as long as DDS finds its process alive. DDS asserts that from threads of
    its own, so a node that is only busy is not missed.

    Attributes:
        missing: the names of the missing nodes; the robot's is "robot".
        problems: the errors that the others report.
    """

    def __init__(
        self, node: XarNode, on_change: Callable[[], None], on_gone: Callable[[str], None]
    ) -> None:
        """Call `on_gone` with each node that has gone missing or has been restarted."""
        self.missing = list(_PUBLISHERS)
        self.problems: list[str] = []
        self._node, self._on_change, self._on_gone = node, on_change, on_gone
        self._heard: dict[str, DiagnosticStatus] = {}
        self._endpoints: dict[str, set[bytes]] = {}
        node.create_subscription(DiagnosticArray, "/diagnostics", self._hear, qos.EVENTS)
        node.every(_LOOK_SECONDS, self._look)
        self._look()

    def _hear(self, array: DiagnosticArray) -> None:
        for status in array.status:
            self._heard[status.name] = status

    def _look(self) -> None:
        missing, problems = [], []
        for role, topic in _PUBLISHERS.items():
            found = self._node.get_publishers_info_by_topic(self._node.resolve_topic_name(topic))
            names = {f"{one.node_namespace.rstrip('/')}/{one.node_name}" for one in found}
            heard = [self._heard[name] for name in names if name in self._heard]
            endpoints = {bytes(one.endpoint_gid) for one in found}
            known = self._endpoints.get(role)
            self._endpoints[role] = endpoints
            if not found:
                missing.append(role)
            else:
                errors = (s.message for s in heard if s.level == DiagnosticStatus.ERROR)
                problems += [f"{role}: {error}" for error in errors]
            if known and (role in missing or endpoints - known):
                self._on_gone(role)
        if own := self._node.fault or self._node.problem:
            problems.append(own)
        if (missing, problems) != (self.missing, self.problems):
            self.missing, self.problems = missing, problems
            self._on_change()
