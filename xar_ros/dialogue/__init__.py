"""The loop of share, query, estimate and explain; its log; and simulated users."""

from xar_ros.dialogue.dialogue import Dialogue
from xar_ros.dialogue.evidence import Evidence
from xar_ros.dialogue.simulated import Objection, SimulatedUser
from xar_ros.estimation.plan import Plan

__all__ = ["Dialogue", "Evidence", "Objection", "Plan", "SimulatedUser"]
