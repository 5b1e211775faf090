"""The topics, services and actions under `xar/` that clients use, by name."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from rclpy.action import ActionClient
from rclpy.client import Client
from rclpy.node import Node

from xar_ros import action, msg, srv
from xar_ros.ros import qos

TOPICS = {
    "atlas": msg.AtlasInfo,
    "state": msg.RobotState,
    "plan": msg.Plan,
    "check_plan": msg.Plan,
    "estimate": msg.Estimate,
    "explanation": msg.Explanation,
}
SERVICES = {
    "ask": srv.AskInWords,
    "query": srv.Ask,
    "observe": srv.Observe,
    "tell": srv.Tell,
    "accept": srv.Respond,
    "undo": srv.Respond,
    "next_check": srv.Respond,
    "finish": srv.Respond,
    "reset_dialogue": srv.ResetDialogue,
    "set_world": srv.SetWorld,
    "set_goal": srv.SetGoal,
    "reset_env": srv.ResetEnv,
    "explain": srv.Explain,
    "what_if": srv.WhatIf,
    "round": srv.Round,
}
ACTIONS = {"execute": action.Execute, "learn": action.Learn, "act": action.Act, "turn": action.Turn}


def follow(
    node: Node, topics: Collection[str], latest: dict[str, Any], on_message: Callable[[str], None]
) -> None:
    """Keep the last message of some topics.

    Args:
        node: gets the subscriptions.
        topics: names from `TOPICS`.
        latest: gets each topic's last message by its name; an empty one until there is one.
        on_message: called with a topic's name once its message is in `latest`.
    """

    def keep(topic: str, message: Any) -> None:
        latest[topic] = message
        on_message(topic)

    latest |= {topic: TOPICS[topic]() for topic in topics}
    for topic in topics:
        node.create_subscription(TOPICS[topic], f"xar/{topic}", partial(keep, topic), qos.LATCHED)


def service_client(node: Node, name: str) -> Client:
    """Return a node's new client of one of `SERVICES`."""
    return node.create_client(SERVICES[name], f"xar/{name}", qos_profile=qos.REQUESTS)


def action_client(node: Node, name: str) -> ActionClient:
    """Return a node's new client of one of `ACTIONS`."""
    return ActionClient(node, ACTIONS[name], f"xar/{name}")
