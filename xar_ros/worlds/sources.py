"""Which world model a user's source, or a stored atlas, stands for."""

import os
import re
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from xar_ros.aliases import Arrays
from xar_ros.checks import known_name, quoted
from xar_ros.errors import XarError
from xar_ros.worlds.model import WorldModel

Source = str | os.PathLike[str] | WorldModel

_KINDS = {
    "doorkey": "xar_ros.worlds.doorkey:DoorKey",
    "building": "xar_ros.worlds.building:Building",
    "recorded": "xar_ros.worlds.recorded:Recorded",
    "blocks": "xar_ros.worlds.blocks:Blocks",
}
_SUFFIXES = {".yaml": "building", ".yml": "building", ".csv": "recorded", ".tsv": "recorded"}


def _model_class(kind: str) -> Any:
    return resolve_name(_KINDS[known_name(kind, _KINDS, "kind of world")])


def load_model(source: Source) -> WorldModel:
    """Return the world model that a name or a file describes."""
    if isinstance(source, WorldModel):
        return source
    if match := re.fullmatch(r"doorkey(?:-(\d{1,9}))?", str(source).lower()):
        model: WorldModel = _model_class("doorkey")(int(match[1] or 8))
    elif str(source).lower() == "blocks":
        model = _model_class("blocks")()
    elif kind := _SUFFIXES.get(Path(str(source)).suffix.lower()):
        model = _model_class(kind).read(Path(source))
    else:
        raise XarError(
            f"unknown world {quoted(str(source))}; use doorkey, doorkey-N, blocks, "
            "a building .yaml or a transitions .csv"
        )
    return model


def restore_model(kind: str, spec: dict[str, Any], arrays: Arrays) -> WorldModel:
    """Rebuild a model from what its `stored` method returned."""
    model: WorldModel = _model_class(kind).restore(spec, arrays)
    return model
