"""One module for each ROS 2 executable, a client for scripts and a base class for robots."""
