"""PNG pictures of states, packed into plain arrays so that an atlas can keep them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from xar_ros.aliases import Ints


class Pictures(NamedTuple):
    """Pictures of some states of some worlds. Equal ones are kept once."""

    picture_numbers: Ints
    """The number of each state's picture, or -1: worlds by states."""
    picture_offsets: Ints
    """Where each picture begins in `picture_bytes`, and where the last ends."""
    picture_bytes: Ints

    @classmethod
    def packed(cls, pictures: Mapping[tuple[int, int], bytes], shape: tuple[int, int]) -> Pictures:
        """Pack the pictures of some (world, state), given how many worlds and states there are."""
        numbers = np.full(shape, -1, np.int32)
        distinct: dict[bytes, int] = {}
        for where, picture in pictures.items():
            numbers[where] = distinct.setdefault(picture, len(distinct))
        offsets = np.cumsum([0, *map(len, distinct)])
        return cls(numbers, offsets, np.frombuffer(b"".join(distinct), np.uint8))

    def of(self, world: int, state: int) -> bytes | None:
        """Return the picture of a state in a world, or None if there is none."""
        if (number := self.picture_numbers[world, state]) < 0:
            return None
        return self.picture_bytes[slice(*self.picture_offsets[number : number + 2])].tobytes()
