"""The image of a map, as 8-bit greys, whatever its format and depth."""

import io
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import uniform_filter

from xar_ros.aliases import Bools
from xar_ros.errors import XarError
from xar_ros.io.files import read_bytes

MOST_PIXELS = 40_000_000

_FORMATS = ("PPM", "PNG", "BMP", "JPEG", "GIF", "TIFF")
_WHITES = (1, 255, 65_535)
"""What white may be in an image of more than 8 bits, which does not say so itself."""


def read_image(path: Path) -> tuple[NDArray[np.uint8], Bools, bool]:
    """Return each pixel's grey and whether it is opaque, and whether the file is a JPEG.

    Both arrays have rows from the top, by columns.
    """
    data = read_bytes(path, 8 * MOST_PIXELS + 2**20)
    too_large = f"{path}: has more than the limit of {MOST_PIXELS:,} pixels; crop it"
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        deep = image.mode.startswith(("I", "F"))  # which `convert` would clip instead of scale
        pixels = np.asarray(image if deep else image.convert("RGBA").convert("LA"))
    except Image.DecompressionBombError as error:
        raise XarError(too_large) from error
    except Exception as error:  # each of Pillow's decoders fails in its own ways
        raise XarError(f"{path}: is damaged, or not a PGM, PNG or like image") from error
    if not deep:
        lossy = image.format in ("JPEG", "MPO") or "jpeg" in str(image.info.get("compression"))
        return pixels[..., 0], pixels[..., 1] == 255, lossy
    known = ~np.isnan(pixels)
    low, high = pixels.min(where=known, initial=0), pixels.max(where=known, initial=0)
    white = next((white for white in _WHITES if high <= white), None)
    if low < 0 or white is None:
        raise XarError(
            f"{path}: has values from {low:g} to {high:g}, and greys run from 0 to 1, 255 or "
            "65,535; save it with 8 bits"
        )
    return (np.where(known, pixels, white) * (255 / white)).round().astype(np.uint8), known, False


def unknown_in_jpeg(grey: NDArray[np.uint8]) -> Bools:
    """Mark the pixels that were not white, 254, before JPEG's noise, but at most 205, or unknown.

    A pixel near either grey has that grey. One in between takes the side of the mean of the light
    pixels around it, in which the noise cancels out.
    """
    middle, near = (205 + 254) / 2, (254 - 205) / 4
    lead = np.where(grey >= 128, grey.astype(np.float32) - middle, 0)
    is_darker = np.where(np.abs(lead) > near, lead, uniform_filter(lead, 3)) < 0
    return np.asarray(is_darker | (grey < 128))
