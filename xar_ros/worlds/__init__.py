"""Worlds as transition tables, and the families they come in."""

from xar_ros.worlds.family import UNAVAILABLE, UNTRIED, Family
from xar_ros.worlds.sources import load_family, restore_family
from xar_ros.worlds.space import Space

__all__ = ["UNAVAILABLE", "UNTRIED", "Family", "Space", "load_family", "restore_family"]
