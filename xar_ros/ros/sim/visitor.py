"""The simulated user's part on a map: they ask, learn from each answer, and ask again."""

from xar_ros.aliases import Row, Value
from xar_ros.atlas import Atlas
from xar_ros.dialogue import Objection, SimulatedUser
from xar_ros.msg import Explanation, Plan
from xar_ros.policies import Route
from xar_ros.ros.conversions import moves_from_ros, row_from_ros
from xar_ros.ros.sim.narration import passages_on


class SimVisitor:
    """A person who comes with a world of their own, and believes what the robot tells them.

    Attributes:
        came_with: the world that they first believed in.
        heard: the robot's answers so far, each once.
    """

    def __init__(self, atlas: Atlas, world: Row, seed: int, slip: float) -> None:
        self._atlas, self._seed, self._slip = atlas, seed, slip
        self.came_with: dict[str, Value] = dict(world)
        self.heard: list[str] = []
        self._user = SimulatedUser(atlas, world, seed, slip=slip)
        self._judged: dict[str, Objection | None] = {}

    def hear(self, said: Explanation) -> None:
        """Take in an answer, and believe the values that it gives."""
        if said.text not in self.heard:
            self.heard.append(said.text)
        if (world := self._user.world | row_from_ros(said.told)) != self._user.world:
            self._user = SimulatedUser(self._atlas, world, self._seed, slip=self._slip)
            self._judged = {}

    def objection(self, plan: Plan) -> Objection | None:
        """Return what they have against a plan, which changes only as they learn; or None."""
        if plan.id not in self._judged:
            self._judged[plan.id] = self._user.objection(moves_from_ros(plan.steps))
        return self._judged[plan.id]

    def obstacle(self, plan: Plan) -> str | None:
        """Name the first passage on a plan that they believe to be closed, if any."""
        actual, believed = row_from_ros(plan.world), self._user.world
        model, route = self._atlas.model, Route.of(self._atlas.model, moves_from_ros(plan.steps))
        passed = (*passages_on(model, plan), *model.features_on(route.states, route.actions))
        return next((name for name in passed if believed[name] != actual[name]), None)
