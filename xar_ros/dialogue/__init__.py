"""The loop of share, query, estimate and explain; its log; and simulated users."""

from xar_ros.dialogue.dialogue import Dialogue
from xar_ros.dialogue.history import Plan
from xar_ros.dialogue.simulated import Objection, SimulatedUser

__all__ = ["Dialogue", "Objection", "Plan", "SimulatedUser"]
