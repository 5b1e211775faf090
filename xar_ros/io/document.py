"""YAML files that people write by hand, with errors that name the file and the field."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, ClassVar, NoReturn, Self

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from xar_ros.checks import closest, folded, known_name, quoted
from xar_ros.errors import XarError
from xar_ros.io.files import read_text

SIZE_LIMIT = 2**19
"""The most bytes of a YAML file, unless its reader sets another limit."""
_DEEPEST = 16
_MOST_GROWTH = 20

Metres = Annotated[float, Field(ge=-1e7, le=1e7)]


def numbers(*names: str) -> BeforeValidator:
    """Return a validator for a field of one number for each name, such as x and y.

    The numbers may come as a list, as a mapping of the `names`, or as text such as "(1, 2)".
    """

    def listed(value: Any) -> Any:
        parts = value
        if isinstance(value, str):
            parts = value.strip("()").replace(", ", " ").split()
        elif isinstance(value, Mapping):
            parts = [value[name] for name in names] if set(value) == set(names) else None
        if not isinstance(parts, list | tuple) or len(parts) != len(names):
            raise ValueError(f"should be [{', '.join(names)}]; got {quoted(value)}")
        return parts

    return BeforeValidator(listed)


@contextmanager
def naming(subject: object) -> Iterator[None]:
    """Put a `subject`, such as a file or a field, in front of any `XarError` from the block."""
    try:
        yield
    except XarError as error:
        raise XarError(f"{subject}: {error}") from error


def beside(file: Path, name: str) -> Path:
    """Return the path that a `file` means by a `name` in it: relative to its own folder.

    Raises:
        XarError: the system refuses that path, as it does one that is too long.
    """
    path = file.parent / (Path.home() / name[2:] if name.startswith("~/") else name)
    try:
        path.exists()
    except OSError as error:
        raise XarError(f"{quoted(name)} cannot be read: {error.strerror}") from error
    return path


def read_yaml(path: Path, limit: int = SIZE_LIMIT) -> object:
    """Return the mappings, lists and texts of a YAML file of at most `limit` bytes.

    All scalars stay text, so a room called 007 keeps its name, and no key is taken twice.
    """
    with _events(path, limit) as next_event:
        if (document := _Builder(next_event).document()) is None:
            raise XarError("is empty")
        return document


def top_level_keys(path: Path, limit: int, *until: str) -> set[str]:
    """Return the `folded` keys of a YAML file's outermost mapping, which tell what kind it is.

    Reading stops at the first key that is in `until`, so a large file need not be parsed whole.
    """
    keys: set[str] = set()
    depth = nodes = 0
    with _events(path, limit) as next_event:
        while (event := next_event()) and keys.isdisjoint(until) and depth <= _DEEPEST:
            if depth == 0 and isinstance(event, yaml.SequenceStartEvent):
                break
            if depth == 1 and isinstance(event, yaml.NodeEvent):
                if nodes % 2 == 0:
                    keys.add(folded(getattr(event, "value", "")))
                nodes += 1
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
    return keys


@contextmanager
def _events(path: Path, limit: int) -> Iterator[Callable[[], Any]]:
    """Yield a function that returns the parser's next event. Bad YAML raises `XarError`."""
    text = read_text(path, limit).replace("\N{NO-BREAK SPACE}", " ")
    with naming(path):
        try:
            yield yaml.CBaseLoader(text).get_event
        except yaml.MarkedYAMLError as error:
            mark, problem = error.problem_mark, str(error.problem)
            if text[mark.index : mark.index + 1] == "\t":
                problem = "found a tab; indent with spaces"
            elif "found character" in problem:
                problem = f"a key or a value cannot begin with {quoted(text[mark.index])}"
            raise XarError(f"line {mark.line + 1}: not valid YAML: {problem}") from error
        except (yaml.YAMLError, ValueError) as error:
            raise XarError(f"not valid YAML: {quoted(str(error))}") from error


class _Builder:
    """Builds a document from the parser's events.

    PyYAML's own loader takes several times as long on a large building, and deep nesting would
    overflow its C stack. An alias counts as the text that it repeats, in depth and in length, so
    that a small file cannot stand for a vast document.
    """

    def __init__(self, next_event: Callable[[], Any]) -> None:
        self._next_event = next_event
        self._anchors: dict[str, tuple[object, int, int]] = {}
        """Each anchor's value, its length in characters, and how many levels it has."""
        self._repeated = 0
        """The characters that the aliases so far stand for."""
        self._reached = 0
        """The greatest depth within the anchored node that is being built."""
        self._end: Any = None
        """The event that ended the last list or mapping."""

    def document(self) -> object:
        """Return the stream's only document, or None if it has none."""
        self._next_event()  # the stream starts
        if type(self._next_event()) is yaml.StreamEndEvent:
            return None
        document = self._node(self._next_event(), 0)
        self._next_event()  # the document ends
        while type(event := self._next_event()) is not yaml.StreamEndEvent:
            if isinstance(event, yaml.NodeEvent) and getattr(event, "value", None) != "":
                _refuse("a second document begins", event)
        return document

    def _node(self, event: Any, depth: int) -> object:
        if event.anchor is None:
            return (
                event.value if type(event) is yaml.ScalarEvent else self._collection(event, depth)
            )
        return (self._alias if type(event) is yaml.AliasEvent else self._anchored)(event, depth)

    def _collection(self, event: Any, depth: int) -> object:
        self._descend(depth + 1, event)
        if type(event) is not yaml.SequenceStartEvent:
            return self._mapping(depth + 1)
        items = []
        while type(item := self._next_event()) is not yaml.SequenceEndEvent:
            items.append(self._node(item, depth + 1))
        self._end = item
        return items

    def _mapping(self, depth: int) -> dict[str, object]:
        own: dict[str, object] = {}
        while type(item := self._next_event()) is not yaml.MappingEndEvent:
            if not isinstance(key := self._node(item, depth), str) or key in own:
                fault = "duplicate" if isinstance(key, str) else "unhashable"
                _refuse(f"{fault} key {quoted(key)}", item)
            own[key] = self._node(self._next_event(), depth)
        self._end = item
        merged = own.pop("<<", [])
        for other in merged if isinstance(merged, list) else [merged]:
            if not isinstance(other, dict):
                _refuse(f"<< takes mappings; got {quoted(other)}", item)
            own |= {key: value for key, value in other.items() if key not in own}
        return own

    def _anchored(self, event: Any, depth: int) -> object:
        repeated, reached, self._reached = self._repeated, self._reached, depth
        is_text = type(event) is yaml.ScalarEvent
        value = event.value if is_text else self._collection(event, depth)
        length = (event if is_text else self._end).end_mark.index - event.start_mark.index
        levels, self._reached = self._reached - depth, max(reached, self._reached)
        self._anchors[event.anchor] = value, length + self._repeated - repeated, levels
        return value

    def _alias(self, event: Any, depth: int) -> object:
        if event.anchor not in self._anchors:
            _refuse("an undefined or recursive alias", event)
        value, length, levels = self._anchors[event.anchor]
        self._descend(depth + levels, event)
        self._repeated += length
        if self._repeated > max(SIZE_LIMIT, _MOST_GROWTH * event.end_mark.index):
            _refuse(f"its aliases make it more than {_MOST_GROWTH} times as long", event)
        return value

    def _descend(self, depth: int, event: Any) -> None:
        if depth > self._reached:
            if depth > _DEEPEST:
                _refuse(f"nested more than {_DEEPEST} deep", event)
            self._reached = depth


def _refuse(problem: str, event: Any) -> NoReturn:
    raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)


class Document(BaseModel):
    """The base of the models that check a YAML file, or a mapping within one.

    Keys may come in any letter case, with spaces or hyphens for `_`. A key with an empty value
    counts as left out, and an unknown key is refused.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, str_strip_whitespace=True)
    foreign_keys: ClassVar[bool] = False
    """Whether to pass over other programs' keys. A misspelling of ours is refused even so."""

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """Read and check a YAML file.

        Args:
            path: the file.

        Raises:
            XarError: the message names the file, the field and its first fault.
        """
        content = read_yaml(Path(path))
        with naming(path):
            return cls.checked(content)

    @classmethod
    def checked(cls, content: object) -> Self:
        """Return the model for a mapping, or raise an `XarError` that names its first fault."""
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            fault = error.errors()[0]
            if fault["type"] == "missing":
                problem = "is missing"
            elif fault["type"] == "value_error":
                problem = str(fault["ctx"]["error"])
            else:
                problem = f"{fault['msg'].removeprefix('Input ')}; got {quoted(fault['input'])}"
            field = [part[:80] for part in fault["loc"] if isinstance(part, str)]
            raise XarError(": ".join([*field, problem])) from None

    @model_validator(mode="before")
    @classmethod
    def _with_standard_keys(cls, content: Any) -> dict[str, Any]:
        keys = list(cls.model_fields)
        if not isinstance(content, Mapping):
            raise ValueError(f"should have the keys {', '.join(keys)}; got {quoted(content)}")
        spelt, absent = {}, [key for key in keys if key not in content]
        for given, value in content.items():
            key = folded(str(given).replace("-", " ")).replace(" ", "_")
            if cls.foreign_keys and not (key in keys or closest(key, absent, 0.75)):
                continue
            try:
                key = key if key in keys else known_name(given, keys, "key")
            except XarError as error:
                raise ValueError(error) from error  # pydantic adds the field to these alone
            if key in spelt:
                raise ValueError(f"{key}: is given twice")
            spelt[key] = value
        return {key: value for key, value in spelt.items() if value not in ("", "~", "null")}
