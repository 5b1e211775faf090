"""Reading just the wanted fields of two busy ROS messages, from their serialized (CDR) bytes.

Decoding a whole `Path` makes five Python objects for each pose, and takes fifty times as long.
"""

import struct
from collections.abc import Iterator

import numpy as np

from xar_ros.aliases import Floats
from xar_ros.errors import XarError

_BYTE_ORDERS = {b"\0\0": ">", b"\0\1": "<"}
_PREAMBLE, _STAMP, _POSE = 4, 8, 56
"""Bytes: before the first field, of a time, and of a position with an orientation."""


def path_points(data: bytes) -> Floats:
    """Return the x and y (poses, 2) of a serialized `nav_msgs/Path`.

    Raises:
        XarError: if the bytes are no such message.
    """
    return np.reshape([point for _, point in _poses(data, True, 1)], (-1, 2))


def transform_frames(data: bytes) -> tuple[bytes, ...]:
    """Return the name of the child frame of each transform in a serialized `tf2_msgs/TFMessage`.

    Raises:
        XarError: if the bytes are no such message.
    """
    return tuple(frame for frame, _ in _poses(data, False, 2))


def _poses(data: bytes, has_header: bool, names: int) -> Iterator[tuple[bytes, tuple[float, ...]]]:
    """Read a list whose items have a time, some `names` of frames and a pose.

    Yields:
        Each item's last name, and its x and y.
    """
    try:
        order, body = _BYTE_ORDERS[bytes(data[:2])], bytes(data[_PREAMBLE:])
        number, point = struct.Struct(f"{order}I").unpack_from, struct.Struct(f"{order}2d40x")
        # A number begins at a multiple of its size, which `x + 3 & ~3` rounds up to.
        at = _STAMP + 4 + number(body, _STAMP)[0] + 3 & ~3 if has_header else 0
        count, at = number(body, at)[0], at + 4
        for _ in range(count):
            end = at + _STAMP
            for _ in range(names):
                begin = (end + 3 & ~3) + 4
                end = begin + number(body, begin - 4)[0]
            at = (end + 7 & ~7) + _POSE
            yield body[begin : end - 1], point.unpack_from(body, at - _POSE)
    except (KeyError, struct.error) as error:
        raise XarError("a message is cut short, or not in plain CDR") from error
