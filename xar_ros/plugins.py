"""A researcher's own code, named as `module:name` or `path/file.py:name`.

Only text that the user gives may come here. What a stored atlas, a log or a ROS request holds never
does, so that opening a file runs no code.
"""

import os
import re
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeGuard

from xar_ros.checks import quoted
from xar_ros.errors import XarError

_REFERENCE = re.compile(r"(?:(?P<file>.+)\.py|[\w.]+):(?P<name>[\w.]+)")


def names_code(text: object) -> TypeGuard[str]:
    """Say whether some text has the form `module:name`, and is not the name of a file."""
    fits = isinstance(text, str) and _REFERENCE.fullmatch(text)
    return bool(fits) and not os.path.exists(str(text))  # noqa: PTH110 (Path raises on a long name)


def imported(text: str, noun: str) -> Any:
    """Import and return what `module:name` names. The module may lie in the current folder.

    Args:
        text: `module:name`, or `path/file.py:name`.
        noun: what it is meant to be, for the error message.

    Raises:
        XarError: the module or the name cannot be imported.
    """
    folder, reference = Path.cwd(), text
    if (match := _REFERENCE.fullmatch(text)) and match["file"]:
        file = Path(match["file"]).expanduser().absolute()
        folder, reference = file.parent, f"{file.name}:{match['name']}"
    if str(folder) not in sys.path:
        sys.path.append(str(folder))  # last, so that the user's folder shadows nothing
    try:
        return resolve_name(reference)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise XarError(f"cannot import the {noun} {quoted(text)}: {error}") from error


def name_of(code: Any) -> str:
    """Return the `module:name` of a class or a function; for another object, of its class."""
    named = code if hasattr(code, "__qualname__") else type(code)
    return f"{named.__module__}:{named.__qualname__}"
