"""Changes to the places and passages of a building file, each checked before it is taken."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from xar_ros.checks import folded, known_name, quoted
from xar_ros.errors import XarError
from xar_ros.io.document import SIZE_LIMIT, naming
from xar_ros.io.files import read_bytes, write_atomically
from xar_ros.worlds.building.area import DOOR_DEPTH, strip
from xar_ros.worlds.building.description import Description
from xar_ros.worlds.building.layers import Layers
from xar_ros.worlds.building.model import Building

_NAMED = ("places", "passages")


class Editor:
    """A building file that is being edited. A refused change raises XarError and changes nothing.

    Attributes:
        building: the building with all changes so far.
    """

    def __init__(self, path: Path) -> None:
        self.path, self._on_disk = path, read_bytes(path, SIZE_LIMIT)
        self._saved = Description.read(path)
        self._history, self._layers = [self._saved], Layers.read(self._saved, path)
        with naming(path):
            self.building = Building.described(path.stem, self._saved, self._layers)

    @property
    def is_saved(self) -> bool:
        """Whether the file holds all changes."""
        return self._history[-1] == self._saved

    @property
    def can_undo(self) -> bool:
        """Whether there is a change to take back."""
        return len(self._history) > 1

    def add(self, name: str, points: Sequence[tuple[float, float]]) -> None:
        """Add a place at one point, an open door between two, or an open passage within more."""
        content, name = self._content(), self._unused(name)
        if len(set(points)) < len(points):
            raise XarError("a point is given twice")
        if len(points) == 1:
            content["places"][name] = points[0]
        else:
            pixel = self.building.map.resolution
            area = strip(np.array(points), DOOR_DEPTH, pixel) if len(points) == 2 else points
            content["passages"][name] = {"area": area, "open": True}
        self._take(content)

    def rename(self, name: str, new: str) -> None:
        """Rename a place or a passage, and with a place the passages that are called after it."""
        content, name = self._content(), self._spelt(name)
        changes = {name: self._unused(new, but=name)}
        if name in content["places"]:
            for passage in content["passages"]:
                kind, _, owner = passage.partition(" of the ")
                if owner == name:
                    changes[passage] = self._unused(f"{kind} of the {changes[name]}", but=passage)
        for key in _NAMED:
            content[key] = {changes.get(old, old): value for old, value in content[key].items()}
        self._take(_with_ends(content, name, changes[name]))

    def remove(self, name: str) -> None:
        """Remove a place or a passage. A start or a goal at that place keeps its point."""
        content, name = self._content(), self._spelt(name)
        content["passages"].pop(name, None)
        self._take(_with_ends(content, name, content["places"].pop(name, None)))

    def undo(self) -> None:
        """Take the last change back."""
        if not self.can_undo:
            raise XarError("there is nothing to undo")
        self.building = Building.described(self.path.stem, self._history[-2], self._layers)
        self._history.pop()

    def save(self) -> Path | None:
        """Write the file. Return the copy of the old one, made if it had its own layout."""
        if read_bytes(self.path, SIZE_LIMIT) != self._on_disk:
            raise XarError(f"{self.path} has been changed by something else; open it again")
        copy, text = None, self._history[-1].as_yaml().encode()
        if self._on_disk != self._saved.as_yaml().encode():
            copies = (self.path.with_name(f"{self.path.name}.{n}.bak") for n in count(1))
            copy = next(path for path in copies if not path.exists())
            write_atomically(copy, self._on_disk)
        write_atomically(self.path.resolve(), text)
        self._saved, self._on_disk = self._history[-1], text
        return copy

    def _content(self) -> dict[str, Any]:
        return {"places": {}, "passages": {}} | self._history[-1].model_dump(exclude_unset=True)

    def _spelt(self, name: str) -> str:
        name, file = (
            known_name(name, self.building.place_names, "place or passage"),
            self._history[-1],
        )
        if name not in file.places and name not in file.passages:
            raise XarError(f"{name} comes from the keepout mask, {file.keepout}; change it there")
        return name

    def _unused(self, name: str, but: str = "") -> str:
        if folded(name) in map(folded, set(self.building.place_names) - {but}):
            raise XarError(f"{quoted(name)} is already a name")
        return name.strip()

    def _take(self, content: dict[str, Any]) -> None:
        description = Description.checked(content)
        self.building = Building.described(self.path.stem, description, self._layers)
        self._history.append(description)


def _with_ends(content: dict[str, Any], name: str, instead: object) -> dict[str, Any]:
    """Return a description's content with something else for a start or a goal of that name."""
    ends = (end for end in ("start", "goal") if isinstance(content[end], str))
    return content | {end: instead for end in ends if folded(content[end]) == folded(name)}
