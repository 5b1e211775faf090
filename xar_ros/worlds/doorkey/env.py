"""The paper's DoorKey task as a Gymnasium environment."""

from typing import Any

from xar_ros.aliases import Row
from xar_ros.worlds.doorkey.family import DoorKey
from xar_ros.worlds.doorkey.simulator import DoorKeySimulator


class DoorKeyEnv(DoorKeySimulator):
    """Fetch the key, open the door and reach the goal; registered as `xar_ros/DoorKey-v0`.

    Actions: 0 left, 1 right, 2 forward, 3 pickup, 4 open (which never closes the door).
    Observation: key_x, key_y, door_x, door_y, x, y, dir, has_key, door_open.
    Reward: MiniGrid's, `1 - 0.9 * steps / max_steps` at the goal and otherwise 0.
    Termination: the goal is reached. Episodes are cut off after `10 * size**2` steps.

    `reset` takes the options `world` and `state`, and `info` holds both as mappings.

    Args:
        size: the side of the grid in cells, outer walls included; from 5 to 16.
        world: where the key and the door are. By default, each episode draws a world.
        **kwargs: passed on to MiniGrid, such as `render_mode` and `max_steps`.
    """

    def __init__(self, size: int = 8, world: Row | None = None, **kwargs: Any) -> None:
        super().__init__(DoorKey(size), size, world, **kwargs)
