"""Which worlds Nav2 can drive in."""

from xar_ros.worlds import WorldModel
from xar_ros.worlds.building import Building


def unfit(model: WorldModel) -> str:
    """Say why the bridge must not drive in a model's worlds; empty if it may."""
    if not isinstance(model, Building):
        return f"the bridge needs a building, and the world is {model.name}"
    if model.map.is_turned:
        return (
            "the map's origin has a yaw, which Nav2 ignores, so the robot would not drive where "
            "the plan says; set the yaw to 0, and give the building's points in that frame"
        )
    return ""
