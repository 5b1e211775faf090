"""Worlds from a CSV file of recorded transitions."""

from xar_ros.worlds.recorded.family import Recorded

__all__ = ["Recorded"]
