"""YAML files that people write by hand, with errors that name the file and the field."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from xar_ros.checks import folded, known_name, quoted
from xar_ros.errors import XarError
from xar_ros.io.files import read_text

SIZE_LIMIT = 2**19
"""Bytes of a YAML file."""
_DEEPEST = 16

Metres = Annotated[float, Field(ge=-1e7, le=1e7)]


def numbers(*names: str) -> BeforeValidator:
    """Take so many numbers from a list, a mapping of `names`, or text such as "(1, 2)"."""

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
    """Begin any error with the file or the field that it is about."""
    try:
        yield
    except XarError as error:
        raise XarError(f"{subject}: {error}") from error


def beside(file: Path, name: str) -> Path:
    """Return the path that one file gives for another."""
    return file.parent / (Path.home() / name[2:] if name.startswith("~/") else name)


class _Loader(yaml.CBaseLoader):  # type: ignore[misc]
    """Leaves all scalars as text, so a room called 007 keeps its name, and takes no key twice."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        mapping, seen = super().construct_mapping(node, deep), set()
        for key, _ in node.value:
            if key.value in seen:
                problem = f"duplicate key {quoted(key.value)}"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        return mapping


def _parsed(text: str) -> object:
    """Return the mappings, lists and texts of a YAML document."""
    try:
        depth = 0
        for event in yaml.parse(text, _Loader):  # deep nesting would overflow the loader's C stack
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST:
                problem = f"nested more than {_DEEPEST} deep"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
        return yaml.load(text, _Loader)  # noqa: S506  # it makes no objects
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise XarError(f"{line}not valid YAML: {str(error.problem)[:200]}") from error
    except (yaml.YAMLError, ValueError) as error:
        raise XarError(f"not valid YAML: {quoted(str(error))}") from error


class Document(BaseModel):
    """A mapping whose keys may come in any letter case, with spaces or hyphens for `_`."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, str_strip_whitespace=True)
    foreign_keys: ClassVar[bool] = False
    """Whether to pass over other programs' keys. A misspelling of ours is refused even so."""

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read and check a YAML file."""
        text = read_text(path, SIZE_LIMIT).replace("\N{NO-BREAK SPACE}", " ")
        with naming(path):
            return cls.checked(_parsed(text))

    @classmethod
    def checked(cls, content: object) -> Self:
        """Check parsed content, and report its first fault."""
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
    def _spelt_our_way(cls, content: Any) -> dict[str, Any]:
        keys = list(cls.model_fields)
        if not isinstance(content, Mapping):
            raise ValueError(f"should have the keys {', '.join(keys)}; got {quoted(content)}")
        spelt, absent = {}, [key for key in keys if key not in content]
        for given, value in content.items():
            key = folded(str(given).replace("-", " ")).replace(" ", "_")
            if cls.foreign_keys and not (key in keys or get_close_matches(key, absent, 1, 0.75)):
                continue
            try:
                key = key if key in keys else known_name(given, keys, "key")
            except XarError as error:
                raise ValueError(error) from error  # pydantic adds the field to these alone
            if key in spelt:
                raise ValueError(f"{key}: is given twice")
            spelt[key] = value
        return {key: value for key, value in spelt.items() if value not in ("", "~", "null")}
