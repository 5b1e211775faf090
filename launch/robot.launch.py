"""The dialogue on a robot that runs Nav2: one process per node. Nav2 itself is not started."""

from launch import LaunchDescription

from xar_ros.nodes.launching import arguments, dialogue_nodes, node


def generate_launch_description() -> LaunchDescription:
    """Describe the nodes beside Nav2."""
    return LaunchDescription(
        [
            *arguments(
                world=(None, "a building .yaml on the robot's map, or an atlas folder of one"),
                ui=("false", "serve the web page"),
                allow_set_world=("false", "let the page open and close the robot's passages"),
            ),
            *dialogue_nodes(),
            node("robot_bridge"),
            node("user_interface", only_if="ui", allow_set_world=bool),
        ]
    )
