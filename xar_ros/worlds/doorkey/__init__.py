"""MiniGrid's DoorKey task, as in Sakai and Nagai's experiments."""

from xar_ros.worlds.doorkey.family import DoorKey

__all__ = ["DoorKey"]
