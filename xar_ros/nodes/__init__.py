"""The ROS 2 nodes, and a client for scripts. Nothing outside this package imports rclpy."""
