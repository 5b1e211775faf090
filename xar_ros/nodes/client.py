"""`Client`: command a robot's nodes from your own program."""

from xar_ros.ros.client import Client

__all__ = ["Client"]
