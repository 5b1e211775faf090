"""The parts of `robot_bridge`. Only `nav2` talks to ROS; the others are told the time."""
