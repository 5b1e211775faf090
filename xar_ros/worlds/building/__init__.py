"""Buildings: a Nav2 map with named places, and passages that may be open or closed."""

from xar_ros.worlds.building.model import Building

__all__ = ["Building"]
