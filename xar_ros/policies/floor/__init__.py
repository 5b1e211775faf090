"""Path planning on a building's floor."""

from xar_ros.policies.floor.planner import FloorPlanner

__all__ = ["FloorPlanner"]
