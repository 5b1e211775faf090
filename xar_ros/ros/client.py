"""A blocking client for scripts and tests.

with Client() as robot:
    robot.plan()
    print(robot.query_via("fire door").text)
"""

from collections.abc import Iterable, Sequence
from typing import Any

from xar_ros import action, msg, srv
from xar_ros.aliases import Goal, Point, Row, Value
from xar_ros.checks import line
from xar_ros.dialogue import Evidence
from xar_ros.errors import XarError
from xar_ros.ros.connection import Connection
from xar_ros.ros.conversions import place_to_ros, row_to_ros
from xar_ros.ros.evidence import request_for


class Client(Connection):
    """Holds a dialogue with the nodes in one namespace, and commands their robot.

    The methods take plain values and return messages. They block, so don't call them from a ROS
    callback. A refusal or a time-out raises an `XarError` whose `code` is one of the constants of
    `xar_ros/msg/Result`. Use the client in a `with` block, or `close` it.

    Args:
        namespace: the namespace of the robot's nodes.
        timeout: the seconds to wait for a node, a reply or a message.
        domain_id: the ROS domain; by default that of `ROS_DOMAIN_ID`.
        node: a node to use in place of a new one. It must spin on another thread than the caller's.
    """

    def hear(self, evidence: Evidence) -> msg.Estimate:
        """Pass on one thing that the person said or did, of any kind.

        Returns:
            The estimate that includes it, whose `explanation` is the robot's answer.
        """
        service, fields = request_for(evidence)
        return self.estimate_after(service, **fields)

    def query(
        self, at: int | Row, action: str, weight: float = 1.0, plan_id: str = ""
    ) -> msg.Explanation:
        """Object with "here, do this".

        Args:
            at: the number of a step of the plan, from 0, or a state.
            action: the name of the action that the person wants there.
            weight: how much the objection counts.
            plan_id: the plan that it answers; by default the one last shared.

        Returns:
            The robot's answer.
        """
        return self._answer(Evidence("query", at, action, weight=weight, plan_id=plan_id))

    def query_via(self, place: Goal, weight: float = 1.0, plan_id: str = "") -> msg.Explanation:
        """Ask "why not this way?".

        Args:
            place: the name of a passage or a place, or a point (x, y) in metres.
            weight: how much the objection counts.
            plan_id: the plan that it answers; by default the one last shared.

        Returns:
            The robot's answer.
        """
        return self._answer(Evidence("query_via", place=place, weight=weight, plan_id=plan_id))

    def query_route(
        self, points: Iterable[Point], weight: float = 1.0, plan_id: str = ""
    ) -> msg.Explanation:
        """Say "I would go this way".

        Args:
            points: a rough line, through points (x, y) or (x, y, level).
            weight: how much the objection counts.
            plan_id: the plan that it answers; by default the one last shared.

        Returns:
            The robot's answer.
        """
        drawn = Evidence("query_route", points=line(points), weight=weight, plan_id=plan_id)
        return self._answer(drawn)

    def tell(self, feature: str, value: Value) -> msg.Explanation:
        """Say what the person believed, as in reply to a follow-up.

        Args:
            feature: its name, such as "east corridor".
            value: what they took it for, such as "closed".

        Returns:
            The robot's answer.
        """
        return self._answer(Evidence("tell", feature=feature, value=value))

    def observe(self, state: Row, action: str) -> msg.Estimate:
        """Report that the person took an action in a state themselves; return the new estimate."""
        return self.hear(Evidence("observe", state, action))

    def accept(self, plan_id: str = "") -> msg.Estimate:
        """Agree with a plan, by default the one last shared; return the new estimate."""
        return self.hear(Evidence("accept", plan_id=plan_id))

    def ask(self, text: str) -> msg.Explanation:
        """Return the robot's answer to a sentence in the person's own words."""
        reply = self.call("ask", text=text)
        self.wait("estimate", lambda estimate: estimate.revision >= reply.revision)
        return reply.explanation

    def what_if(self, changes: Row) -> msg.Explanation:
        """Ask what the robot's route would be if some features were otherwise. Nothing changes.

        Args:
            changes: their values by name, such as `{"north door": "open"}`.

        Returns:
            The robot's answer.
        """
        return self.call("what_if", world=row_to_ros(changes)).explanation

    def plan_round(
        self,
        stops: Sequence[str],
        *,
        ordered: bool = False,
        back: bool = False,
        why_before: tuple[str, str] = ("", ""),
    ) -> srv.Round.Response:
        """Plan a round of up to ten places from the start of the robot's plan. Nothing changes.

        Args:
            stops: the names of the places.
            ordered: keep their order, rather than finding the best.
            back: return to the start at the end.
            why_before: two stops, to ask why the first comes before the second.

        Returns:
            The stops' `order`, the round's `cost` and `length`, and an `explanation`.
        """
        if isinstance(stops, str):
            raise XarError(f"a round is a list of stops; got {stops!r}")
        first, second = map(str, why_before)
        options = {"ordered": bool(ordered), "back": bool(back), "first": first, "second": second}
        return self.call("round", stops=[str(stop) for stop in stops], **options)

    def undo(self) -> msg.Estimate:
        """Take back the person's last answer; return the new estimate."""
        return self.estimate_after("undo")

    def next_check(self) -> msg.Plan:
        """Return the next check plan: the plan in the world that the person is thought to have."""
        wanted = self.estimate_after("next_check").plan_id
        return self.wait("check_plan", lambda plan: plan.id == wanted)

    def finish(self) -> msg.Estimate:
        """Close the objection, so that the robot may drive; return the new estimate."""
        return self.estimate_after("finish")

    def explain(self, style: str = "") -> msg.Explanation:
        """Return the latest explanation in the style "contrast" or "words", or the dialogue's."""
        return self.call("explain", style=style).explanation

    def reset_dialogue(
        self, robot_world: Row | None = None, start: Row | None = None, **fields: Any
    ) -> msg.Estimate:
        """Begin a new dialogue, with a new log. A simulated robot goes back to its start.

        Args:
            robot_world: the features of the robot's world to change.
            start: another start for a simulated robot.
            **fields: more fields of the request, such as `method`, `seed`, `participant`,
                `condition`, `memory_id` and `unheard`.

        Returns:
            The new dialogue's estimate, once it has the robot's plan.
        """
        rows = {"robot_world": row_to_ros(robot_world), "start": row_to_ros(start)}
        new = self.call("reset_dialogue", **rows, **fields).dialogue
        return self.wait("estimate", lambda e: e.dialogue == new and e.robot_plan_id)

    def set_world(self, world: Row) -> msg.Plan:
        """Correct the robot's world. The robot stops and plans again.

        Args:
            world: the new values of some or all features, by name.

        Returns:
            The new plan, which has `no_route` if the goal can no longer be reached.
        """
        return self.plan_after("set_world", world=row_to_ros(world))

    def set_goal(self, goal: Goal) -> msg.Plan:
        """Choose the robot's destination. The robot stops and plans again.

        Args:
            goal: the name of a place, or a point (x, y) in metres.

        Returns:
            The new plan.
        """
        place = place_to_ros(goal)
        return self.plan_after("set_goal", goal=place.name, point=place.point)

    def execute(self, timeout: float = 3600.0) -> action.Execute.Result:
        """Let the robot drive, and return once it is at the goal. Ctrl-C stops it.

        Args:
            timeout: the seconds after which the drive is cancelled.

        Returns:
            The `state` in which the robot ended, and the number of `steps_done`.
        """
        return self._once_ready(lambda: self.result(self.send("execute"), timeout))

    def turn(self, move: str = "") -> action.Turn.Result:
        """Take a turn in the block task, and return once the robot has had its own.

        Args:
            move: the name of the person's action; empty to pass.

        Returns:
            The `robot_action`, what the robot `said` if it gave way, and the new `state`.
        """
        return self.result(self.send("turn", action=str(move)))

    def learn(self, timeout: float = 3600.0, **fields: Any) -> str:
        """Learn an atlas, and put it to use.

        Args:
            timeout: the seconds after which learning is cancelled.
            **fields: any of `source`, `policy`, `embedding`, `seed` and `from_transitions`.

        Returns:
            The new atlas's hash.
        """
        return str(self.result(self.send("learn", **fields), timeout).hash)

    def _answer(self, evidence: Evidence) -> msg.Explanation:
        service, fields = request_for(evidence)
        return self.explanation_after(service, **fields)
