"""What any observed robot says of its driving, whichever planner it has."""

from xar_ros.explanation import Explanation
from xar_ros.observation.motion import Motion

STARTING_SECONDS = 3.0
"""For so long after it is given a goal, a robot that stands is only setting out."""
TURNING = "I am turning on the spot, to face the way I want to go."


def not_stopped(motion: Motion, limit: str | None) -> Explanation:
    """Answer "why have you stopped?" while driving. `limit` is any sentence on a speed limit."""
    text = f"I have not stopped: I am driving at {motion.speed:.1f} m/s. {limit or ''}"
    return Explanation(text.strip(), "fact")


def pace(motion: Motion, limit: str | None) -> Explanation:
    """Answer "why so slow?" while driving. `limit` is any sentence on a speed limit."""
    text = limit or (
        f"I am driving at {motion.speed:.1f} m/s. I see no speed limit here, and I do not know of "
        "anything else that slows me."
    )
    return Explanation(text, "fact")
