"""Which world model a user's source, or a stored atlas, stands for."""

import inspect
import os
import re
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from xar_ros.aliases import Arrays
from xar_ros.checks import known_name, quoted
from xar_ros.errors import XarError
from xar_ros.io.document import top_level_keys
from xar_ros.io.files import GRAPH_LIMIT
from xar_ros.plugins import imported, names_code
from xar_ros.worlds.family import Family
from xar_ros.worlds.model import WorldModel

Source = str | os.PathLike[str] | WorldModel

_KINDS = {
    "doorkey": "xar_ros.worlds.doorkey:DoorKey",
    "building": "xar_ros.worlds.building:Building",
    "lanes": "xar_ros.worlds.lanes:Lanes",
    "recorded": "xar_ros.worlds.recorded:Recorded",
    "blocks": "xar_ros.worlds.blocks:Blocks",
    "sampled": "xar_ros.worlds.recorded.sampled:Sampled",
    "tabulated": "xar_ros.worlds.tabulated:Tabulated",
}
_SUFFIXES = {".yaml": "building", ".yml": "building", ".csv": "recorded", ".tsv": "recorded"}
_SUFFIXES |= {".geojson": "lanes", ".json": "lanes"}
_LANE_KEYS = {"lanes", "levels", "lifts", "building name", "coordinate system"}
"""Any of these keys tells the YAML file of some lanes from that of a floor."""


def _model_class(kind: str) -> Any:
    return resolve_name(_KINDS[known_name(kind, _KINDS, "kind of world")])


def is_code(source: object) -> bool:
    """Say whether a user's source names code, as `module:function`, rather than a file."""
    return names_code(source) and Path(source).suffix.lower() not in _SUFFIXES


def made_by(source: str) -> Any:
    """Call a user's `module:function`, and return the world model or the atlas that it makes."""
    made = imported(source, "world")
    if callable(made):
        try:
            inspect.signature(made).bind()
        except (TypeError, ValueError):
            raise XarError(
                f"{source} takes arguments; name a function that takes none, and returns "
                "Atlas.from_env(...) or a Family"
            ) from None
        made = made()
    if not (isinstance(made, WorldModel) or isinstance(getattr(made, "model", None), WorldModel)):
        raise XarError(f"{source} must return Atlas.from_env(...) or a Family; got {quoted(made)}")
    return made


def load_model(source: Source) -> WorldModel:
    """Return the world model that a source describes.

    Args:
        source: "doorkey", "doorkey-N" or "blocks"; the path of a building, of lanes or of recorded
            transitions; `module:function`; or a world model, which is returned as it is.

    Raises:
        XarError: if the source is none of these, or its file cannot be read.
    """
    if isinstance(source, WorldModel):
        return source
    if is_code(source):
        made = made_by(str(source))
        return load_model(made if isinstance(made, WorldModel) else made.model)
    if match := re.fullmatch(r"doorkey(?:-(\d{1,9}))?", str(source).lower()):
        model: WorldModel = _model_class("doorkey")(int(match[1] or 8))
    elif str(source).lower() == "blocks":
        model = _model_class("blocks")()
    elif kind := _SUFFIXES.get(Path(str(source)).suffix.lower()):
        path = Path(source)
        if kind == "building" and _LANE_KEYS & top_level_keys(
            path, GRAPH_LIMIT, *_LANE_KEYS, "places", "passages"
        ):
            kind = "lanes"
        model = _model_class(kind).read(path)
    else:
        raise XarError(
            f"unknown world {quoted(str(source))}; use doorkey, doorkey-N, blocks, "
            "a building .yaml, a route graph's .geojson, a transitions .csv or module:function"
        )
    return model


def store_model(model: WorldModel) -> tuple[str, dict[str, Any], Arrays]:
    """Return a model's kind, JSON data and arrays, which are the arguments of `restore_model`.

    A family from outside the package becomes plain tables, since a file never names code to run.
    """
    if not type(model).__module__.startswith("xar_ros."):
        if not isinstance(model, Family):
            raise XarError(f"{type(model).__name__} cannot be stored, since it is no Family")
        model = _model_class("tabulated").of(model)
    return model.kind, *model.stored()


def restore_model(kind: str, spec: dict[str, Any], arrays: Arrays) -> WorldModel:
    """Rebuild a model from what `store_model` returned."""
    model: WorldModel = _model_class(kind).restore(spec, arrays)
    return model
