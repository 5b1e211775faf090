"""Explains robots that Nav2 or Open-RMF drives for someone else. Nothing here can move them."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction
from launch.conditions import IfCondition
from launch.substitutions import EqualsSubstitution, LaunchConfiguration
from launch_ros.actions import SetRemap

from xar_ros.ros.launching import arguments, node, page_arguments

_OWN = {
    "building": ("", "a building .yaml, for the names of places and doors, or a lane graph"),
    "robot": ("", "the one robot of an RMF site to speak for; empty for all"),
    "base_frame": ("base_link", "the robot's frame in tf"),
    "tf": ("tf", "tf's topic; /tf if it lies outside the namespace"),
    "ui": ("false", "serve the web page"),
    **{name: page_arguments()[name] for name in ("host", "port")},
}
_COMMON = ("namespace", "use_sim_time", "params_file", "log_level")
_OBSERVERS: dict[str, tuple[str, dict[str, type]]] = {
    "nav2": ("observer", {"base_frame": str}),
    "route": ("route_observer", {"base_frame": str}),
    "rmf": ("rmf_observer", {"robot": str}),
}


def generate_launch_description() -> LaunchDescription:
    """Describe the observer that `follow` chooses."""
    tf, follow = LaunchConfiguration("tf"), LaunchConfiguration("follow")
    what = "Nav2's planner, Nav2's route server or Open-RMF's fleets"
    observers = [
        GroupAction(
            [node(executable, building=str, ui=bool, host=str, port=int, **own)],
            condition=IfCondition(EqualsSubstitution(follow, choice)),
        )
        for choice, (executable, own) in _OBSERVERS.items()
    ]
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "follow", default_value="nav2", description=what, choices=[*_OBSERVERS]
            ),
            *(each for each in arguments(**_OWN) if each.name in (*_OWN, *_COMMON)),
            SetRemap("/tf", tf),
            SetRemap("/tf_static", [tf, "_static"]),
            *observers,
        ]
    )
