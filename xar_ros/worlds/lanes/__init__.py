"""Lanes: Open-RMF buildings and nav graphs, and Nav2 route graphs."""

from xar_ros.worlds.lanes.graph import Door, Lane, LaneGraph, Level, Lift, Vertex

__all__ = ["Door", "Lane", "LaneGraph", "Level", "Lift", "Vertex"]
