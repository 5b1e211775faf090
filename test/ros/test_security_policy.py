"""The SROS2 policy, held against the endpoints that the nodes really make."""

from fnmatch import fnmatchcase
from xml.etree import ElementTree as ET

import pytest

from xar_ros.nodes.bridge_watchdog import BridgeWatchdog
from xar_ros.nodes.client import Client
from xar_ros.nodes.explainer import Explainer
from xar_ros.nodes.policy_executor import PolicyExecutor
from xar_ros.nodes.robot_bridge import RobotBridge
from xar_ros.nodes.sim_env import SimEnv
from xar_ros.nodes.sim_user import SimUser
from xar_ros.nodes.user_interface import UserInterface
from xar_ros.nodes.user_model import UserModel
from xar_ros.nodes.visualizer import Visualizer
from xar_ros.nodes.world_model import WorldModel
from xar_ros.resources import resource_path
from xar_ros.ros.runner import Runner

NODES = [
    *(BridgeWatchdog, Explainer, PolicyExecutor, RobotBridge, SimEnv, SimUser),
    *(UserInterface, UserModel, Visualizer, WorldModel),
]


def forbidden(node, enclave):
    """Return the endpoints of a node, but for its actions, that an enclave does not allow."""
    policy = ET.parse(resource_path("sros2_policy.xml"))
    profile = policy.find(f".//enclave[@path='{enclave}']//profile")
    space = node.get_namespace()
    used = {
        "publish": [one.topic_name for one in node.publishers],
        "subscribe": [one.topic_name for one in node.subscriptions],
        "reply": [one.service_name for one in node.services],
        "request": [one.service_name for one in node.clients],
    }

    def allowed(verb, name):
        rules = [rule.text.replace("~", "*") for rule in profile.findall(f"*[@{verb}='ALLOW']/*")]
        return any(fnmatchcase(name, r if r.startswith("/") else f"{space}/{r}") for r in rules)

    assert used["publish"]
    return [
        (verb, name) for verb, names in used.items() for name in names if not allowed(verb, name)
    ]


@pytest.mark.parametrize("kind", NODES)
def test_the_robots_enclave_allows_all_that_a_node_does(ros, kind):
    if kind is RobotBridge:
        pytest.importorskip("nav2_msgs")
    settings = {"port": 0, "explore": False, "world": "doorkey-5"}
    with Runner() as runner:
        node = runner.add(kind, namespace=ros.namespace, settings=settings)
        assert forbidden(node, "/xar/robot") == []


def test_the_operators_enclave_allows_a_client_and_no_node(ros):
    with Client(ros.namespace) as client, Runner() as runner:
        assert forbidden(client.node, "/xar/operator") == []
        impostor = runner.add(UserModel, namespace=ros.namespace)
        assert ("publish", f"{ros.namespace}/xar/estimate") in forbidden(impostor, "/xar/operator")
