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
    """Another action for one step of a plan."""

    step: int
    state: Row
    action: str
    via: str | None = None
    """A place on the person's own route that the plan misses, on a map."""


class SimulatedUser:
    """Objects at the first step that is not optimal in their own world, and names a best action.

    They have no opinion on a state that their world lacks.

    Args:
        atlas: gives the worlds and their goal.
        world: what the person believes.
        seed: decides their choices.
        slip: the chance that an objection names a wrong action.
        overlook: the chance that they let a bad step pass.
        fuss: the chance that they object to a good step.
        own_ties: they prefer one of several equally good actions, and object to the others.
        follow_policy: they judge by the atlas's policy, as the paper's agent does, instead of by
            what is optimal.
        places: they ask "why not this way?" when a place tells their route from the plan.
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
        """Return their objection to a plan, or None if they accept it."""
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
        """Tell the dialogue their answer to a plan, and return it."""
        objection = self.objection(plan.route)
        if objection is None:
            dialogue.accept()
        elif objection.via is not None:
            dialogue.query_via(objection.via)
        else:
            dialogue.query(objection.step, objection.action)
        return objection

    def converse(self, dialogue: Dialogue) -> None:
        """Answer plans until the dialogue is `finished`, or each world could have been shown.

        Then reply to any follow-up, which asks what no plan could show.
        """
        while True:
            self.answer(dialogue, dialogue.share())
            if dialogue.finished or dialogue.updates >= len(dialogue.estimate()):
                break
        while follow_up := dialogue.preview("contrast").follow_up:
            dialogue.tell(follow_up[0], self.world[follow_up[0]])

    def updates_to_find(self, dialogue: Dialogue) -> int:
        """Run a trial of Experiment 3: count the check plans up to and including their own world.

        A trial also ends at the dialogue's `max_updates`, or once each world could have been shown.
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
