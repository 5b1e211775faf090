"""Lanes: Open-RMF buildings and nav graphs, and Nav2 route graphs."""

from xar_ros.worlds.lanes.graph import Door, Lane, LaneGraph, Level, Lift, Vertex
from xar_ros.worlds.lanes.model import Lanes

__all__ = ["Door", "Lane", "LaneGraph", "Lanes", "Level", "Lift", "Vertex"]
