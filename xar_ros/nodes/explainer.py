"""The node that says each estimate's explanation, in the style that is asked for."""

import math
from typing import Any

from typing_extensions import override

from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.explanation import restyled
from xar_ros.msg import Estimate, Explanation, Result
from xar_ros.ros import qos
from xar_ros.ros.atlas_feed import AtlasFeed
from xar_ros.ros.base import XarNode
from xar_ros.ros.conversions import (
    explanation_from_ros,
    explanation_to_ros,
    place_from_ros,
    row_from_ros,
)
from xar_ros.ros.results import ResultError
from xar_ros.ros.runner import run
from xar_ros.srv import Explain


class Explainer(XarNode):
    """Publishes `explanation` and serves `explain`. It keeps nothing but the latest estimate."""

    def __init__(self, **options: Any) -> None:
        super().__init__("explainer", **options)
        self._estimate = Estimate()
        self._atlas: Atlas | None = None
        self._publisher = self.create_publisher(Explanation, "xar/explanation", qos.LATCHED)
        self._feed = AtlasFeed(self, self._on_atlas)
        self.create_subscription(Estimate, "xar/estimate", self._on_estimate, qos.LATCHED)
        self.serve(Explain, "xar/explain", self._explain)

    @override
    def waiting_for(self) -> str:
        if self._feed.atlas is None:
            return "the atlas"
        return "" if self._estimate.atlas == self._feed.atlas.hash else "an estimate"

    def _on_atlas(self, _: Atlas) -> None:
        self._atlas = None
        self._on_estimate(self._estimate)

    def _on_estimate(self, estimate: Estimate) -> None:
        self._estimate = estimate
        if self.waiting_for():
            return
        try:
            explanation = self._in_style(estimate.style)
        except XarError as error:
            explanation = self._stamped(
                Explanation(
                    kind=Explanation.FAILED, text=str(error), confidence=math.nan, extra=math.nan
                )
            )
        self._publisher.publish(explanation)
        self.fault = ""

    def _explain(self, request: Explain.Request, response: Explain.Response) -> None:
        self._feed.require()
        if self.waiting_for():
            raise ResultError(Result.NOT_READY, "user_model has published no estimate yet")
        response.explanation = self._in_style(request.style or self._estimate.style)

    def _in_style(self, style: str) -> Explanation:
        situation, said = self._estimate.situation, self._estimate.explanation
        if style == "contrast":
            return self._stamped(said)
        robot, believed = row_from_ros(situation.robot_world), row_from_ros(situation.believed)
        atlas = self._atlas or self._feed.require()  # kept, since a map's word vectors are slow
        self._atlas = atlas = atlas.toward(place_from_ros(situation.goal)).around(robot)
        other = restyled(explanation_from_ros(said), style, atlas, robot, believed)
        return self._stamped(explanation_to_ros(other))

    def _stamped(self, explanation: Explanation) -> Explanation:
        explanation.header = self.header()
        explanation.revision = self._estimate.revision
        explanation.dialogue = self._estimate.dialogue
        return explanation


def main() -> int:
    """Run the node."""
    return run(Explainer)
