"""World models: what can differ between a robot's world and a person's, and what follows."""

from xar_ros.worlds.family import Family
from xar_ros.worlds.model import WorldModel
from xar_ros.worlds.sources import load_model, restore_model
from xar_ros.worlds.space import Space
from xar_ros.worlds.tables import UNAVAILABLE, UNTRIED, World

__all__ = [
    "UNAVAILABLE",
    "UNTRIED",
    "Family",
    "Space",
    "World",
    "WorldModel",
    "load_model",
    "restore_model",
]
