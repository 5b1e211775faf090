"""A simulated person with a world of their own."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xar_ros.aliases import Ints, Row, Step
from xar_ros.atlas import Atlas
from xar_ros.checks import number
from xar_ros.dialogue.dialogue import Dialogue
from xar_ros.estimation.plan import Plan
from xar_ros.policies import Policy, Route


@dataclass(frozen=True)
class Objection:
    """What a simulated user would do differently.

    Attributes:
        step: The number of the plan's step that they object to, from 0.
        state: That step's state.
        action: The name of the action that they want there.
        via: On a map, a place on their own route that the plan misses; else None.
    """

    step: int
    state: Row
    action: str
    via: str | None = None


class SimulatedUser:
    """A simulated person, who answers plans by what is best in a world of their own.

    They object at the first step that is not optimal in that world, and name a best action. They
    have no opinion on a state that their world lacks.

    Example:
        user = SimulatedUser(atlas, {"key_x": 1, "key_y": 2, "door_x": 5, "door_y": 2})
        dialogue = Dialogue(atlas)
        user.converse(dialogue)
        print(dialogue.explain().text)

    Args:
        atlas: Gives the worlds and their goal.
        world: What they believe, as values for some or all features.
        seed: Decides their choices.
        slip: The chance that an objection names a wrong action.
        overlook: The chance that they let a bad step pass.
        fuss: The chance that they object to a good step.
        own_ties: They prefer one of several equally good actions, and object to the others.
        follow_policy: They judge by the atlas's trained policy, as the paper's agent does, rather
            than by what is optimal.
        places: On a map, they ask "why not this way?" when a place tells their route from the plan.

    Attributes:
        world: What they believe, with every feature.

    Raises:
        XarError: There is no such world, or a chance is not between 0 and 1.
    """

    def __init__(
        self,
        atlas: Atlas,
        world: Row,
        seed: int = 0,
        *,
        slip: float = 0.0,
        overlook: float = 0.0,
        fuss: float = 0.0,
        own_ties: bool = False,
        follow_policy: bool = False,
        places: bool = True,
    ) -> None:
        self._model, self.world = atlas.model, atlas.model.whole_world(world)
        self._policy: Policy
        if follow_policy and atlas.is_learned:
            self._policy, self._number = atlas.policy, atlas.worlds.find(self.world)
        else:
            self._policy, self._number = atlas.optimal_in(self.world)
        self._rng = np.random.default_rng([seed, 1])
        self._slip = number(slip, "slip", high=1)
        self._overlook = number(overlook, "overlook", high=1)
        self._fuss = number(fuss, "fuss", high=1)
        self._taste = self._rng.permutation(len(atlas.model.actions)) + 1 if own_ties else None
        self._places = places

    def objection(self, steps: list[Step] | Route) -> Objection | None:
        """Judge a plan, without telling any dialogue.

        Args:
            steps: A plan's `steps` or its `route`.

        Returns:
            Their objection, or None if they accept the plan.
        """
        model, rng = self._model, self._rng
        route = steps if isinstance(steps, Route) else Route.of(model, steps)
        best = self._policy.endorses(self._number, route.states)
        if self._taste is not None:
            liked = best * self._taste
            best = best & (liked == liked.max(axis=1, keepdims=True))
        chance = np.where(route.pick(best), self._fuss, 1 - self._overlook) * best.any(axis=1)
        raised = np.flatnonzero(rng.random(len(route)) < chance)
        if not len(raised):
            return None
        step = int(raised[0])
        others = np.arange(len(model.actions)) != route.actions[step]
        right, wrong = others & best[step], others & ~best[step]
        slips = wrong.any() and (not right.any() or rng.random() < self._slip)
        if not (slips or right.any()):
            return None
        action = model.actions[rng.choice(np.flatnonzero(wrong if slips else right))]
        via = self._landmark(route.states) if self._places and not slips else None
        return Objection(step, model.states[int(route.states[step])], action, via)

    def answer(self, dialogue: Dialogue, plan: Plan) -> Objection | None:
        """Answer the plan that a dialogue has just shared, with a query or by accepting it.

        Returns:
            Their objection, or None if they accepted.
        """
        objection = self.objection(plan.route)
        if objection is None:
            dialogue.accept()
        elif objection.via is not None:
            dialogue.query_via(objection.via)
        else:
            dialogue.query(objection.step, objection.action)
        return objection

    def converse(self, dialogue: Dialogue) -> None:
        """Hold a whole dialogue, so that its `explain` then gives the robot's conclusion.

        They answer plans until it is `finished`, or each world could have been shown. Then they
        reply to any follow-up.
        """
        while True:
            self.answer(dialogue, dialogue.share())
            if dialogue.finished or dialogue.updates >= len(dialogue.estimate()):
                break
        while follow_up := dialogue.preview("contrast").follow_up:
            dialogue.tell(follow_up[0], self.world[follow_up[0]])

    def updates_to_find(self, dialogue: Dialogue) -> int:
        """Answer plans until one is of their own world, as in Sakai and Nagai's Experiment 3.

        They also stop at the dialogue's `max_updates`, or once each world could have been shown.

        Returns:
            How many check plans were shown, that one included.
        """
        cap = dialogue.options.max_updates
        while (plan := dialogue.share()).world != self.world:
            if dialogue.updates >= (len(dialogue.estimate()) if cap is None else cap):
                break
            self.answer(dialogue, plan)
        return dialogue.updates

    def _landmark(self, planned: Ints) -> str | None:
        if not self._model.place_names:
            return None
        own = self._policy.route(self._number, int(planned[0]))
        return self._model.landmark(own.states, planned)
