"""What the launch files share. Only they import this module, which needs `launch_ros`."""

from typing import Any

from launch import Action
from launch.actions import DeclareLaunchArgument
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration, NotEqualsSubstitution
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from xar_ros.resources import resource_path
from xar_ros.ros.folders import new_run_folder

_UNHURRIED = ("visualizer",)
"""No other node waits for these, so they yield the processor."""


def arguments(**more: tuple[Any, str]) -> list[Action]:
    """Declare the common arguments, and more of them given as name=(default, description)."""
    common = {
        "world": (
            "doorkey",
            "a built-in world, a building, lanes, a CSV file or an atlas folder",
        ),
        "policy": ("planner", "the robot's policy: planner, ppo or dqn"),
        "embedding": ("graph2vec", "how worlds become vectors: graph2vec or spectral"),
        "method": ("", "how to estimate the user's world; empty for the default"),
        "seed": ("0", "the seed of the dialogue and of a simulated user"),
        "robot_world": ("", "the robot's world, as 'key_x=1, key_y=2'; empty for the usual one"),
        "folder": (
            str(new_run_folder()),
            "where logs are kept; an earlier run's folder resumes it",
        ),
        "namespace": ("", "the nodes' namespace; each robot needs its own"),
        "use_sim_time": ("false", "stamp messages with the time on /clock"),
        "params_file": (
            str(resource_path("params.yaml")),
            "a file of more node parameters",
        ),
        "log_level": ("info", "how much the nodes print: debug, info, warn or error"),
    }
    return [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in (common | more).items()
    ]


def node(executable: str, only_if: str = "", **parameters: type) -> Node:
    """Run a node, again if it dies. Its `parameters`, as name=type, come from launch arguments."""
    values = {
        name: ParameterValue(LaunchConfiguration(name), value_type=kind)
        for name, kind in {"use_sim_time": bool, **parameters}.items()
    }
    return Node(
        package="xar_ros",
        executable=executable,
        exec_name=executable,
        prefix="nice" if executable in _UNHURRIED else None,
        namespace=LaunchConfiguration("namespace"),
        parameters=[values, LaunchConfiguration("params_file")],
        ros_arguments=["--log-level", LaunchConfiguration("log_level")],
        condition=IfCondition(LaunchConfiguration(only_if)) if only_if else None,
        respawn=True,
        respawn_delay=1.0,
        respawn_max_retries=10,
        output="screen",
    )


def dialogue_nodes() -> list[Action]:
    """Run the nodes that simulated and physical robots have in common."""
    return [
        node("world_model", world=str, policy=str, embedding=str, folder=str),
        node("policy_executor", robot_world=str, folder=str),
        node("user_model", method=str, seed=int, folder=str),
        node("explainer"),
        node("visualizer"),
    ]


def page_arguments() -> dict[str, tuple[Any, str]]:
    """Return the web page's arguments, for `arguments`."""
    return {
        "study": ("", "a study file, whose trials the web page runs"),
        "ui": (NotEqualsSubstitution(LaunchConfiguration("study"), ""), "serve the web page"),
        "host": ("127.0.0.1", "where the page listens; any other address needs a token"),
        "port": ("8080", "the page's port"),
    }


def page_node(**parameters: type) -> Node:
    """Run the web page, if `page_arguments` ask for it."""
    page: dict[str, type] = {"study": str, "host": str, "port": int, "folder": str}
    return node("user_interface", "ui", **page, **parameters)
