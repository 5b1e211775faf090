"""The building file."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Annotated, Any, Self

import yaml
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from xar_ros.aliases import Value
from xar_ros.checks import folded, quoted
from xar_ros.io.document import Document, Metres, numbers
from xar_ros.worlds.building.area import MOST_CORNERS, Area, as_area

OPEN, CLOSED = "open", "closed"
MOST_PASSAGES = 2_000
MOST_PLACES = 2_000
_LONGEST_REASON = 200
_LONGEST_NAME = 80

Point = Annotated[tuple[Metres, Metres], numbers("x", "y")]
_POINT: TypeAdapter[tuple[float, float]] = TypeAdapter(Point)


def _corners(value: Any) -> Any:
    if not isinstance(value, list | tuple) or not 2 <= len(value) <= MOST_CORNERS:
        raise ValueError(
            f"should be two opposite corners as [[x, y], [x, y]], or up to {MOST_CORNERS} corners "
            f"of a polygon; got {quoted(value)}"
        )
    return value


def _name_or_point(value: Any) -> Any:
    try:
        return value if isinstance(value, str) else _POINT.validate_python(value)
    except ValidationError:
        raise ValueError(f"should be a place's name or [x, y]; got {quoted(value)}") from None


def _line(key: str, value: object) -> str:
    style = {"default_flow_style": True, "sort_keys": False, "allow_unicode": True, "width": 2**30}
    return str(yaml.safe_dump({key: value}, **style)).strip()[1:-1]


Spot = Annotated[str | tuple[float, float], BeforeValidator(_name_or_point)]


class Passage(Document):
    """A door, a corridor or another area that is open or closed, as a building file gives it.

    While it is closed, the whole robot stays out of its area or, with `keepout`, only its centre.
    """

    area: Annotated[tuple[Point, ...], BeforeValidator(_corners), AfterValidator(as_area)]
    open: bool
    keepout: bool = False
    reason: Annotated[
        str, Field(max_length=_LONGEST_REASON), AfterValidator(lambda text: " ".join(text.split()))
    ] = ""
    aliases: Annotated[
        tuple[str, ...], BeforeValidator(lambda names: [names] if isinstance(names, str) else names)
    ] = ()


class Description(Document):
    """All that a building file says. Lengths are in metres, and points in the map frame."""

    map: str
    nav2: str | None = None
    keepout: str | None = None
    speed: str | None = None
    cell_size: float = Field(0.25, ge=0.01, le=10)
    robot_radius: float = Field(0.0, ge=0, le=5)
    clearance: float = Field(0.3, ge=0, le=5)
    places: dict[str, Point] = Field({}, max_length=MOST_PLACES)
    start: Spot
    goal: Spot
    passages: dict[str, Passage] = Field({}, max_length=MOST_PASSAGES)
    max_mistakes: int | None = Field(None, ge=1)

    def as_yaml(self) -> str:
        """Return the text of a building file, with one line for each place and each passage."""
        lines, given = [], self.model_dump(mode="json", exclude_unset=True)
        content = given | self.model_dump(mode="json", exclude_defaults=True, include={"passages"})
        for key, value in content.items():
            if key in ("places", "passages"):
                lines += [f"{key}:", *(f"  {_line(*entry)}" for entry in value.items())]
            else:
                lines.append(_line(key, value))
        return "\n".join(lines) + "\n"

    def with_areas(self, areas: Mapping[str, Area]) -> Self:
        """Return the description with other areas for some passages."""
        moved = {n: self.passages[n].model_copy(update={"area": area}) for n, area in areas.items()}
        return self.model_copy(update={"passages": self.passages | moved})

    def unused_names(self, stem: str) -> Iterator[str]:
        """Yield "stem 1", "stem 2" and so on, but none that names something already."""
        aliases = [alias for passage in self.passages.values() for alias in passage.aliases]
        taken = set(map(folded, [*self.places, *self.passages, *aliases]))
        return (name for number in count(1) if (name := f"{stem} {number}") not in taken)

    @property
    def areas(self) -> dict[str, Area]:
        """Each passage's area."""
        return {name: passage.area for name, passage in self.passages.items()}

    @property
    def world(self) -> dict[str, Value]:
        """How each passage really is."""
        return {name: OPEN if passage.open else CLOSED for name, passage in self.passages.items()}

    @model_validator(mode="before")
    @classmethod
    def _is_no_map(cls, content: Any) -> Any:
        if isinstance(content, Mapping) and "image" in content and "map" not in content:
            raise ValueError(
                "is a map_server file; write a building file that names it as its `map`, "
                "with a `robot_radius`, a `start` and a `goal`"
            )
        return content

    @field_validator("places", "passages", mode="before")
    @classmethod
    def _names_are_distinct(cls, named: Any) -> Any:
        seen = set()
        for name in named if isinstance(named, Mapping) else ():
            fits = isinstance(name, str) and folded(name) and len(name) <= _LONGEST_NAME
            if not (fits and " ".join(name.split()).isprintable()):
                raise ValueError(f"{quoted(name)} is no name of 1 to {_LONGEST_NAME} characters")
            if folded(name) in seen:
                raise ValueError(f"{quoted(name)} is given twice")
            seen.add(folded(name))
        return named

    @model_validator(mode="after")
    def _robot_has_a_size(self) -> Self:
        if not self.nav2 and "robot_radius" not in self.model_fields_set:
            raise ValueError("robot_radius: is missing")
        return self

    @model_validator(mode="after")
    def _passage_names_are_free(self) -> Self:
        places = set(map(folded, self.places))
        for name in self.passages:
            if folded(name) in places:
                raise ValueError(f"passages: {name}: a place has the same name")
        taken = places | set(map(folded, self.passages))
        for name, passage in self.passages.items():
            for alias in {folded(alias) for alias in passage.aliases} - {folded(name)}:
                if alias in taken:
                    raise ValueError(
                        f"passages: {name}: aliases: {quoted(alias)} is already a name"
                    )
                taken.add(alias)
        return self
