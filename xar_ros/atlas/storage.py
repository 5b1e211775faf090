"""The atlas file: a NumPy archive of plain arrays, with a JSON header and no pickle."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from xar_ros.aliases import Arrays
from xar_ros.checks import quoted
from xar_ros.errors import XarError

FILE_NAME = "atlas.npz"
FORMAT = "xar_ros atlas"
VERSION = 2
"""Version 1 always has vectors, and lists a building's candidates. It is read in the same way."""
LATER_VECTORS = "later vectors"
"""Vectors that were made on demand. They follow from the rest, so the atlas's hash leaves them out,
and it is the same before and after. They have a hash of their own."""
SIZE_LIMIT = 2 * 2**30
"""Bytes, packed or unpacked."""

Content = tuple[dict[str, Any], Arrays]
"""The header and the arrays of a file."""


@contextmanager
def reading(origin: str) -> Iterator[None]:
    """Turn any failure to read an atlas into an `XarError` that names its `origin`."""
    try:
        yield
    except XarError as error:
        raise XarError(f"{origin} is not a usable atlas: {error}") from error
    except Exception as error:  # zipfile, zlib, NumPy and json each fail in their own ways
        raise XarError(f"{origin} is damaged, or not an atlas: {quoted(error)}") from error


def digest(header: dict[str, Any], arrays: Arrays) -> str:
    """Return a hash of a header and arrays, which does not depend on how they are packed."""
    content = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        content.update(f"{name} {array.dtype.str} {array.shape}".encode())
        content.update(array.tobytes())
    return content.hexdigest()[:32]


def pack(header: dict[str, Any], arrays: Arrays, content_hash: str) -> bytes:
    """Return the bytes of an atlas file."""
    label = {"format": FORMAT, "version": VERSION, "hash": content_hash, "atlas": header}
    if LATER_VECTORS in arrays:
        label[LATER_VECTORS] = digest({}, {LATER_VECTORS: arrays[LATER_VECTORS]})
    members: dict[str, Any] = {"header": np.frombuffer(json.dumps(label).encode(), np.uint8)}
    members |= arrays
    file = io.BytesIO()
    np.savez_compressed(file, **members)
    return file.getvalue()


def unpack(data: bytes) -> tuple[dict[str, Any], Arrays, str]:
    """Return the header, arrays and hash of an atlas file, having checked that they agree."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > SIZE_LIMIT:
            raise XarError(f"it unpacks to more than the limit of {SIZE_LIMIT // 2**30} GiB")
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        arrays = dict(archive)
    label = json.loads(arrays.pop("header").tobytes())
    if label["format"] != FORMAT:
        raise XarError("it is another kind of file")
    if label["version"] not in range(1, VERSION + 1):
        raise XarError(
            f"it has format version {label['version']}, and this release reads versions "
            f"1 to {VERSION}; upgrade xar_ros"
        )
    later = {LATER_VECTORS: arrays.pop(LATER_VECTORS)} if LATER_VECTORS in label else {}
    altered = later and digest({}, later) != label[LATER_VECTORS]
    if altered or digest(label["atlas"], arrays) != label["hash"]:
        raise XarError("it is damaged: its content does not match its hash")
    return label["atlas"], arrays | later, label["hash"]
