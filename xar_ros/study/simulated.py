"""A simulated participant, who goes through a study by the same commands as a page."""

from contextlib import suppress
from typing import Any

import numpy as np

from xar_ros.aliases import Row
from xar_ros.atlas import Atlas
from xar_ros.dialogue import SimulatedUser
from xar_ros.errors import XarError
from xar_ros.study import routes
from xar_ros.study.design import Study
from xar_ros.ui.views import View

SLIP = 0.05
RECALL = 0.8
_FREE_TEXT = "(simulated)"
_ONLY_MOVE = {"consent": "consent", "ready": "begin", "paused": "check", "over": "next"}
"""The phases with one way on, and its move."""


class SimulatedParticipant:
    """Judges plans by the map that their page shows, and rates at random.

    Args:
        study: gives the right answers to the check of understanding, which they know.
        atlas: the study's worlds.
        seed: decides their choices.
        slip: the chance of each kind of error: a wrong action, or a bad step let pass.
        recall: the chance that they take in a thing that an explanation tells them.
    """

    def __init__(
        self, study: Study, atlas: Atlas, seed: int, slip: float = SLIP, recall: float = RECALL
    ) -> None:
        self._study, self._atlas, self._slip, self._recall = study, atlas, slip, recall
        self._rng = np.random.default_rng([seed, 2])

    def command(self, view: View, told: Row) -> dict[str, Any] | None:
        """Return their command on a view, or None if they have no more to do.

        Args:
            view: what their page is sent.
            told: the facts in the present trial's explanations, which they cannot read as text.
        """
        phase = view["phase"]
        if view.get("follow_up"):
            move = {"move": "tell", "value": view["world"][view["follow_up"][0]]}
        elif phase in _ONLY_MOVE:
            move = {"move": _ONLY_MOVE[phase]}
        elif phase in ("plan", "check"):
            move = self._judge(view)
        elif phase == "route":
            move = self._draw(view, told)
        elif phase in ("quiz", "questions"):
            asked = view["study"]["questions"]
            move = {"move": "reply", "replies": {q["name"]: self._reply(q, phase) for q in asked}}
        else:
            return None
        return move | {"turn": view["turn"]}

    def _judge(self, view: View) -> dict[str, Any]:
        seed, plan = int(self._rng.integers(2**31)), view["plan"]
        user = SimulatedUser(self._atlas, view["world"], seed, slip=self._slip, overlook=self._slip)
        objection = user.objection(list(zip(plan["states"], plan["actions"], strict=False)))
        if objection is None:
            return {"move": "accept"}
        if objection.via:
            return {"move": "object", "via": objection.via}
        return {"move": "object", "step": objection.step, "action": objection.action}

    def _draw(self, view: View, told: Row) -> dict[str, Any]:
        model, world, start = self._atlas.model, view["world"], view["plan"]["states"][0]
        groups = [names for names in model.groups.values() if self._rng.random() < self._recall]
        taken_in = {name: told[name] for names in groups for name in names if name in told}
        route = routes.route_in(self._atlas, world, start)
        with suppress(XarError):  # half of a correction may leave no world that has a route
            corrected = model.whole_world(taken_in, world)
            self._atlas.plan(corrected, start)
            route = routes.route_in(self._atlas, corrected, start)
        drawn = {"line": route.points} if route.points else {"actions": route.actions}
        return {"move": "draw", **drawn}

    def _reply(self, question: View, phase: str) -> int | str:
        if phase == "quiz":
            return self._study.check[question["name"]].answer
        if question["scale"]:
            return int(self._rng.integers(question["scale"])) + 1
        return str(self._rng.choice(question["choices"])) if question["choices"] else _FREE_TEXT
