"""Importing this module registers the Gymnasium environments.

Gymnasium does so itself for `gymnasium.make("xar_ros.envs:xar_ros/DoorKey-v0")`.
"""

import gymnasium

gymnasium.register("xar_ros/DoorKey-v0", "xar_ros.worlds.doorkey.env:DoorKeyEnv")
gymnasium.register("xar_ros/Blocks-v0", "xar_ros.worlds.blocks.env:BlocksEnv")
