"""The dialogue on a robot that runs Nav2: one process per node. Nav2 itself is not started."""

from launch import LaunchDescription

from xar_ros.ros.launching import arguments, dialogue_nodes, node, page_arguments, page_node


def generate_launch_description() -> LaunchDescription:
    """Describe the nodes beside Nav2."""
    return LaunchDescription(
        [
            *arguments(
                world=(None, "a building .yaml on the robot's map, or an atlas folder of one"),
                **page_arguments(),
                allow_set_world=("false", "let the page open and close the robot's passages"),
                allow_set_goal=("false", "let visitors choose the destination on the page"),
            ),
            *dialogue_nodes(),
            node("robot_bridge"),
            node("bridge_watchdog"),
            page_node(allow_set_world=bool, allow_set_goal=bool),
        ]
    )
