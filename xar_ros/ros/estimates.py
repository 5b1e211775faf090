"""Publishing where a dialogue stands, on `estimate` and `check_plan`."""

import array
import heapq
from collections.abc import Mapping

from xar_ros import msg
from xar_ros.aliases import Row, Value
from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue, Evidence
from xar_ros.estimation import Answer, method_name
from xar_ros.estimation.listed_belief import ListedBelief
from xar_ros.explanation import Explanation
from xar_ros.ros import qos
from xar_ros.ros.base import XarNode
from xar_ros.ros.conversions import (
    explanation_to_ros,
    place_to_ros,
    plan_to_ros,
    row_to_ros,
    value_to_ros,
)
from xar_ros.ros.evidence import evidence_to_ros
from xar_ros.worlds import WorldModel

_MOST_FEATURES = 50
"""Every subscriber builds each `Chance` anew, and a large site has thousands of features."""


class EstimatePublisher:
    """Publishes each estimate under the next revision, and before it any new check plan.

    It declares the node's parameter `listed`.

    Attributes:
        latest: the estimate last published; an empty one until then.
    """

    def __init__(self, node: XarNode) -> None:
        self.latest = msg.Estimate()
        self._node, self._check_id = node, ""
        self._listed = node.parameter(
            "listed", 10, "How many worlds, and how many answers, an estimate lists.", (1, 10**6)
        )
        self._estimates = node.create_publisher(msg.Estimate, "xar/estimate", qos.LATCHED)
        self._check_plans = node.create_publisher(msg.Plan, "xar/check_plan", qos.LATCHED)

    def publish(self, dialogue: Dialogue, name: str, atlas: Atlas, above: int) -> msg.Estimate:
        """Publish a dialogue's estimate, and return it.

        Args:
            dialogue: the dialogue.
            name: its name, which is that of its log.
            atlas: the atlas on which it began.
            above: a number that the revision must exceed.
        """
        estimate = estimate_to_ros(dialogue, atlas, self._listed)
        revision, header = max(self.latest.revision, above) + 1, self._node.header()
        for message in (estimate, estimate.explanation):
            message.header, message.revision, message.dialogue = header, revision, name
        shown = dialogue.plan if dialogue.plan and dialogue.plan.kind == msg.Plan.CHECK else None
        if (shown.id if shown else "") != self._check_id:
            check = msg.Plan(kind=msg.Plan.CHECK)
            if shown:
                content = shown.model, shown.world, shown.start, shown.way
                check = plan_to_ros(msg.Plan.CHECK, atlas.hash, *content)
                check.id = shown.id
            check.header, self._check_id = header, check.id
            self._check_plans.publish(check)
        self.latest = estimate
        self._estimates.publish(estimate)
        return estimate

    def repeat(self) -> None:
        """Publish the latest estimate again, for a client that may have missed it."""
        if self.latest.revision:
            self._estimates.publish(self.latest)

    def answer(self, said: Explanation) -> msg.Explanation:
        """Return an answer as a message that refers to the latest estimate."""
        message = explanation_to_ros(said)
        message.header = self._node.header()
        message.revision, message.dialogue = self.latest.revision, self.latest.dialogue
        return message


def estimate_to_ros(dialogue: Dialogue, atlas: Atlas, listed: int) -> msg.Estimate:
    """Write a dialogue that began on `atlas`, with its `listed` best worlds and last answers."""
    ranking, model, belief = dialogue.estimate(), dialogue.atlas.model, dialogue.belief
    said = explanation_to_ros(dialogue.preview("contrast"))
    aligned = isinstance(belief, ListedBelief) and dialogue.atlas.centre == atlas.centre
    scores = ranking.scores[: None if aligned else 0]
    objection = belief.history.objection
    asked = _answer_to_ros(model, objection) if objection else msg.Evidence()
    return msg.Estimate(
        atlas=atlas.hash,
        method=method_name(dialogue.options.method),
        style=dialogue.options.style,
        participant=str(dialogue.about.get("participant", "")),
        condition=str(dialogue.about.get("condition", "")),
        robot_plan_id=dialogue.robot_plan.id if dialogue.robot_plan else "",
        plan_id=dialogue.plan.id if dialogue.plan else "",
        answered=bool(dialogue.answered),
        objection_open=bool(dialogue.objecting),
        settled=bool(dialogue.settled),
        finished=bool(dialogue.finished),
        updates=int(dialogue.updates),
        answers=dialogue.answer_count,
        evidence=[_answer_to_ros(model, one) for one in dialogue.answers[-listed:]],
        ranking=[
            msg.Hypothesis(world=row_to_ros(one.world), score=float(one.score))
            for one in ranking[:listed]
        ],
        scores=array.array("d", scores.astype(float).tobytes()),
        probabilities=bool(dialogue.probabilistic),
        chances=_chances_to_ros(belief.chances(), dialogue.robot),
        situation=msg.Situation(
            robot_world=row_to_ros(dialogue.robot),
            goal=place_to_ros(dialogue.goal),
            start=row_to_ros(dialogue.start),
            believed=row_to_ros(belief.believed()),
            confidence=said.confidence,
            fit=belief.fit(),
            suggestion=msg.Step(state=asked.state, action=asked.action),
            via=asked.via,
        ),
        explanation=said,
    )


def _chances_to_ros(chances: Mapping[str, Mapping[Value, float]], robot: Row) -> list[msg.Chance]:
    """Write the chances of the features that the person most probably has wrong, in their order."""
    doubtful = set(heapq.nsmallest(_MOST_FEATURES, chances, lambda n: chances[n].get(robot[n], 0)))
    return [
        msg.Chance(feature=str(name), value=value_to_ros(value), probability=float(chance))
        for name, values in chances.items()
        if name in doubtful
        for value, chance in values.items()
    ]


def _answer_to_ros(model: WorldModel, answer: Answer) -> msg.Evidence:
    return evidence_to_ros(Evidence(answer.kind, weight=answer.weight, **answer.content(model)))
