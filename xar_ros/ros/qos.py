"""The QoS profiles, named by what they carry."""

from rclpy.qos import DurabilityPolicy, QoSProfile

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""State-like topics: reliable, and a late subscriber gets the last message."""

BATCHES = QoSProfile(depth=1000, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""Experience: every message counts, and a restarted subscriber gets the recent ones again."""

EVENTS = QoSProfile(depth=10)
"""Heartbeats and diagnostics, which mean nothing once they are old."""

REQUESTS = QoSProfile(depth=1000)
"""Services: deep enough that a burst from several clients is not dropped."""

ROLL_CALL = QoSProfile(depth=1)
"""Messages that are sent only to be acknowledged. A full history asks for that at once."""
