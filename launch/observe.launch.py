"""Explains a robot that Nav2 drives for someone else. Nothing here can move it."""

from launch import LaunchDescription
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import SetRemap

from xar_ros.ros.launching import arguments, node, page_arguments

_OWN = {
    "building": ("", "a building .yaml, for the names of places and doors"),
    "base_frame": ("base_link", "the robot's frame in tf"),
    "tf": ("tf", "tf's topic; /tf if it lies outside the namespace"),
    "ui": ("false", "serve the web page"),
    **{name: page_arguments()[name] for name in ("host", "port")},
}
_COMMON = ("namespace", "use_sim_time", "params_file", "log_level")


def generate_launch_description() -> LaunchDescription:
    """Describe the observer beside Nav2."""
    tf = LaunchConfiguration("tf")
    return LaunchDescription(
        [
            *(each for each in arguments(**_OWN) if each.name in (*_OWN, *_COMMON)),
            SetRemap("/tf", tf),
            SetRemap("/tf_static", [tf, "_static"]),
            node("observer", building=str, base_frame=str, ui=bool, host=str, port=int),
        ]
    )
