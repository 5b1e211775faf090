"""A first description of a building, from its map alone."""

from xar_ros.worlds.building.annotation.proposal import annotate

__all__ = ["annotate"]
