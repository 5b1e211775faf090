"""Libraries that only some commands need, and what to say where they are missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from xar_ros.errors import XarError


@contextmanager
def needing(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import into an error that says which `extra` to install for a `purpose`."""
    try:
        yield
    except ImportError as error:
        raise XarError(
            f"{purpose} needs the extra `{extra}` ({error}); in the xar_ros source folder, run "
            f"`pip install '.[{extra}]'`, or beside a ROS installation "
            f"`pip install -r requirements/{extra}.txt`"
        ) from error
