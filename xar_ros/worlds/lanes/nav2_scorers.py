"""The scorers of Nav2's route server whose costs follow from the graph alone."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from xar_ros.errors import XarError
from xar_ros.io.document import naming, read_yaml
from xar_ros.worlds.lanes import fields

_USUAL = ("DistanceScorer", "DynamicEdgesScorer")
"""What the server loads unless it is told otherwise. These alone need no `plugin`."""
_DEEPEST = 4
"""Namespaces within namespaces."""
_TOP_SPEED = 0.5
"""The time scorer's `max_vel`, unless it is set."""
_SPEED_TAGS = {"DistanceScorer": "speed_limit", "TimeScorer": "abs_speed_limit"}


@dataclass(frozen=True)
class Scorer:
    """One plugin: its class, as in "DistanceScorer", and its parameters."""

    plugin: str
    parameters: dict[str, Any] = field(default_factory=dict)

    @property
    def weight(self) -> float:
        """The factor on its score."""
        return fields.real(self.parameters.get("weight", 1), f"{self.plugin}: weight")

    @property
    def speed(self) -> float:
        """What it divides a length by where there is no limit; 0 if it takes no lengths."""
        if self.plugin == "TimeScorer":
            return fields.positive(self.parameters.get("max_vel", _TOP_SPEED), "max_vel")
        return float(self.plugin == "DistanceScorer")

    def speed_limit(self, edge: dict[str, Any]) -> float:
        """Return the limit in an edge's metadata, or 0 if it has none that this scorer reads."""
        tag = self._tag("speed_tag", _SPEED_TAGS.get(self.plugin, ""))
        if not self.speed or tag not in edge:
            return 0.0
        if self.plugin == "TimeScorer":
            return max(0.0, fields.real(edge[tag], tag))
        return fields.positive(edge[tag], tag)

    def measured_time(self, edge: dict[str, Any]) -> float:
        """Return the seconds that an edge took before, where this scorer goes by those; or 0."""
        tag = self._tag("time_tag", "abs_time_taken")
        return max(0.0, fields.real(edge.get(tag, 0), tag)) if self.plugin == "TimeScorer" else 0.0

    def cost(self, length: float, edge: dict[str, Any], end: dict[str, Any]) -> float:
        """Score an edge, given its metadata and that of the node at its end."""
        if self.speed:
            score = self.measured_time(edge) or length / (self.speed_limit(edge) or self.speed)
        elif self.plugin == "PenaltyScorer":
            tag = self._tag("penalty_tag", "penalty")
            score = fields.real(edge.get(tag, 0), tag)
        elif self.plugin == "SemanticScorer":
            score = self._semantic(edge) + self._semantic(end)
        else:
            return 0.0
        return self.weight * score

    def _semantic(self, metadata: dict[str, Any]) -> float:
        classes = fields.sequence(self.parameters.get("semantic_classes"), "semantic_classes")
        key = self._tag("semantic_key", "class")
        found = [str(metadata.get(key))] if key else list(metadata)
        return sum(fields.real(self.parameters.get(n), n) for n in found if n in classes)

    def _tag(self, name: str, default: str) -> str:
        return fields.text(self.parameters.get(name, default), name)


DISTANCE_AND_PENALTY = (Scorer("DistanceScorer"), Scorer("PenaltyScorer"))


def read_scorers(path: Path) -> tuple[Scorer, ...]:
    """Return the route server's scorers in a Nav2 parameter file."""
    content = read_yaml(path)
    with naming(path):
        if (server := _route_server(content)) is None:
            raise XarError("it has no route_server")
        given = fields.mapping(server.get("ros__parameters"), "route_server: ros__parameters")
        names = fields.sequence(given.get("edge_cost_functions", [*_USUAL]), "edge_cost_functions")
        scorers = []
        for name in (fields.text(name, "edge_cost_functions") for name in names):
            parameters = fields.mapping(given.get(name), name) | {
                key.removeprefix(f"{name}."): value
                for key, value in given.items()
                if key.startswith(f"{name}.")
            }
            plugin = fields.text(parameters.get("plugin", name if name in _USUAL else ""), "plugin")
            if not plugin:
                raise XarError(f"{name}: plugin is missing")
            scorers.append(Scorer(plugin.rpartition("::")[2], parameters))
        return tuple(scorers)


def _route_server(content: Any, depth: int = 0) -> dict[str, Any] | None:
    """Find the server's part of a parameter file, in whatever namespace."""
    for key, value in content.items() if isinstance(content, dict) and depth < _DEEPEST else ():
        if key.rpartition("/")[2] == "route_server":
            return fields.mapping(value, key)
        if (found := _route_server(value, depth + 1)) is not None:
            return found
    return None
