"""A simulated robot and, unless `sim_user:=false`, a simulated user: one process per node."""

from launch import LaunchDescription

from xar_ros.nodes.launching import arguments, dialogue_nodes, node


def generate_launch_description() -> LaunchDescription:
    """Describe the simulation."""
    return LaunchDescription(
        [
            *arguments(
                start=("", "the robot's start, as 'x=1, y=1, ...'; empty for the usual one"),
                sim_user=("true", "simulate the user; if false, wait for queries"),
                user_world=("", "what the simulated user believes; empty to draw it by the seed"),
            ),
            *dialogue_nodes(),
            node("sim_env", robot_world=str, start=str),
            node("sim_user", only_if="sim_user", user_world=str, seed=int),
        ]
    )
