"""Sakai and Nagai's tables and figures, and our own measurements beside them."""

from xar_ros.experiments.catalogue import EXPERIMENTS
from xar_ros.experiments.run import reproduce

__all__ = ["EXPERIMENTS", "reproduce"]
