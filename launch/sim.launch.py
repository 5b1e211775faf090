"""A simulated robot with a simulated user, or with `ui:=true` a person: one process per node."""

from launch import LaunchDescription
from launch.substitutions import LaunchConfiguration, NotSubstitution

from xar_ros.ros.launching import arguments, dialogue_nodes, node, page_arguments, page_node


def generate_launch_description() -> LaunchDescription:
    """Describe the simulation."""
    return LaunchDescription(
        [
            *arguments(
                start=("", "the robot's start, as 'x=1, y=1, ...'; empty for the usual one"),
                **page_arguments(),
                sim_user=(
                    NotSubstitution(LaunchConfiguration("ui")),
                    "simulate the user; if false, wait for queries",
                ),
                user_world=("", "what the simulated user believes; empty to draw it by the seed"),
            ),
            *dialogue_nodes(),
            node("sim_env", robot_world=str, start=str, folder=str),
            node("sim_user", only_if="sim_user", user_world=str, seed=int),
            page_node(),
        ]
    )
