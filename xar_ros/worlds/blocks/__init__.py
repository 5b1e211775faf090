"""The block-building task of Nguyen, Hieida and Nagai."""

from xar_ros.worlds.blocks.family import Blocks

__all__ = ["Blocks"]
