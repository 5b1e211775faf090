"""The simulated user's part on a map: they ask, learn from each answer, and ask again."""

from typing_extensions import override

from xar_ros.action import Execute
from xar_ros.dialogue import Objection, SimulatedUser
from xar_ros.msg import Estimate, Explanation, Plan
from xar_ros.policies import Route
from xar_ros.ros.conversions import moves_from_ros, row_from_ros, value_from_ros, value_to_ros
from xar_ros.ros.sim import narration
from xar_ros.ros.sim.objector import SimObjector
from xar_ros.ros.sim.role import Cast, Move


class SimVisitor(SimObjector):
    """Hears each answer at once, believes it, and asks again until they agree with the plan."""

    def __init__(self, cast: Cast) -> None:
        super().__init__(cast)
        self._heard: list[str] = []
        self._objections: dict[str, Objection | None] = {}
        self._asked: dict[str, int] = {}
        """Each question put, and how many answers had gone before it."""

    @override
    def see_result(self, goal: Execute.Goal, outcome: Execute.Result) -> bool:
        self._cast.say("")
        return super().see_result(goal, outcome)

    @override
    def _objection(self, plan: Plan) -> Objection | None:
        if plan.id not in self._objections:  # it changes only as they learn
            self._objections[plan.id] = super()._objection(plan)
        return self._objections[plan.id]

    @override
    def _judge(self, plan: Plan, objection: Objection | None, estimate: Estimate) -> Move:
        self._asked.setdefault(narration.answer(self._model, plan, objection), estimate.answers)
        return super()._judge(plan, objection, estimate)

    @override
    def _after_answer(self, estimate: Estimate) -> Move | None:
        if not estimate.objection_open:
            return self._check_or_conclude(estimate)
        if (said := self._latest["explanation"]).revision < estimate.revision:
            return None
        self._hear(said, estimate)
        return self._reply(said, estimate) or self._check_or_conclude(estimate)

    @override
    def _hear(self, said: Explanation, estimate: Estimate) -> None:
        self._say_once(said.text, narration.speech("Robot", said.text))
        if self.summary and not estimate.objection_open:
            return
        if said.text not in self._heard:
            self._heard.append(said.text)
        self.summary = self._summarised() | {"explanation": " ".join(self._heard)}
        if (world := self._user.world | row_from_ros(said.told)) != self._user.world:
            cast = self._cast
            self._user = SimulatedUser(cast.atlas, world, cast.seed, slip=cast.slip)
            self._objections = {}

    def _reply(self, said: Explanation, estimate: Estimate) -> Move | None:
        """Answer a follow-up, agree, ask something new or protest; None if none of those is due."""
        came_with, plan = self._cast.world, self._latest["plan"]
        if feature := said.follow_up_feature:
            line = narration.reply(value_from_ros(said.follow_up_value), came_with[feature])
            return self._tell_belief(feature, line, estimate)
        objection = self._objection(plan)
        first_asked = self._asked.get(narration.answer(self._model, plan, objection))
        if objection is None or first_asked in (None, estimate.answers):
            return self._judge(plan, objection, estimate)
        if passage := self._obstacle(plan):
            line = narration.protest(self._model, passage, came_with[passage])
            return self._tell_belief(passage, line, estimate)
        return None

    def _tell_belief(self, feature: str, line: str, estimate: Estimate) -> Move:
        self._say_once((estimate.answers, "reply"), line)
        return Move("tell", {"feature": feature, "value": value_to_ros(self._cast.world[feature])})

    def _obstacle(self, plan: Plan) -> str | None:
        """Name the first passage on a plan that they believe to be closed, if any."""
        actual, believed, model = row_from_ros(plan.world), self._user.world, self._model
        route = Route.of(model, moves_from_ros(plan.steps))
        steps = route.states, route.actions
        passed = (*model.landmarks_on(*steps), *model.features_on(*steps))
        return next((name for name in passed if believed[name] != actual[name]), None)
