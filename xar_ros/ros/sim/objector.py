"""The simulated user's part in listed worlds: they answer plans until the robot can explain."""

from typing_extensions import override

from xar_ros.action import Execute
from xar_ros.dialogue import Objection, SimulatedUser
from xar_ros.msg import Estimate, Explanation, Plan
from xar_ros.ros.conversions import moves_from_ros, row_from_ros
from xar_ros.ros.sim import narration
from xar_ros.ros.sim.role import Cast, Move, Role


class SimObjector(Role):
    """Answers plans until the dialogue is finished, hears the explanation and lets the robot go."""

    def __init__(self, cast: Cast) -> None:
        super().__init__(cast)
        self._user = SimulatedUser(cast.atlas, cast.world, cast.seed, slip=cast.slip)
        self._said: set[object] = set()

    @override
    def next_move(self) -> Move | None:
        estimate = self._latest["estimate"]
        if estimate.answered:
            return self._after_answer(estimate)
        for plan in (self._latest["plan"], self._latest["check_plan"]):
            if plan.id == estimate.plan_id:
                self._say_once((plan.id, "plan"), narration.sharing(self._model, plan, estimate))
                return self._judge(plan, self._objection(plan), estimate)
        return None

    @override
    def see_result(self, goal: Execute.Goal, outcome: Execute.Result) -> bool:
        title = f"The robot has reached the goal after {outcome.steps_done} steps."
        world = self._latest["plan"].world
        self._cast.say(narration.picture(self._model, title, world, outcome.state))
        return True

    def _objection(self, plan: Plan) -> Objection | None:
        return self._user.objection(moves_from_ros(plan.steps))

    def _judge(self, plan: Plan, objection: Objection | None, estimate: Estimate) -> Move:
        """Accept a plan, or object to it."""
        self._say_once((plan.id, estimate.answers), narration.answer(self._model, plan, objection))
        if objection is None:
            return Move("accept", {"plan_id": plan.id})
        if objection.via:
            return Move("query", {"plan_id": plan.id, "via": objection.via})
        step = {"step": objection.step, "action": objection.action}
        return Move("query", {"plan_id": plan.id, **step})

    def _after_answer(self, estimate: Estimate) -> Move | None:
        self._say_once((estimate.answers, "estimate"), narration.estimation(self._model, estimate))
        return self._check_or_conclude(estimate)

    def _check_or_conclude(self, estimate: Estimate) -> Move | None:
        if estimate.objection_open and self._wants_a_check(estimate):
            return Move("next_check", {"plan_id": estimate.plan_id})
        if (said := self._latest["explanation"]).revision < estimate.revision:
            return None
        self._hear(said, estimate)
        if estimate.objection_open:
            return Move("finish", {"plan_id": estimate.plan_id})
        return Move("execute", {})

    def _wants_a_check(self, estimate: Estimate) -> bool:
        """Go on until the dialogue is finished, or each world or passage could have been shown.

        The paper's methods settle on any accepted plan. As in its Experiment 3, the user then goes
        on until the plan is that of their own world.
        """
        settled_early = estimate.settled and not estimate.probabilities
        mistaken = settled_early and row_from_ros(estimate.situation.believed) != self._cast.world
        most = self._model.world_count or len(self._model.features.names)
        return bool((mistaken or not estimate.finished) and estimate.updates < most)

    def _hear(self, said: Explanation, estimate: Estimate) -> None:
        self._say_once(said.text, f"\n{narration.speech('Robot', said.text)}\n")
        if estimate.objection_open or not self.summary:
            self.summary = self._summarised()

    def _say_once(self, key: object, text: str) -> None:
        """Tell a line, unless this is only another attempt at the same move."""
        if key not in self._said:
            self._said.add(key)
            self._cast.say(text)
