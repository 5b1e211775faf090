"""The parts of `robot_bridge`. Only `connection`, `server` and `transforms` talk to ROS."""
