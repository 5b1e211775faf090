"""Worlds from a Gymnasium environment, which is explored through `reset` and `step` alone."""

from xar_ros.worlds.environment.survey import Survey, survey

__all__ = ["Survey", "survey"]
