"""Progress bars for work that takes a while."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # or `xar --help` would load NumPy
    from xar_ros.aliases import Progress

_listener: ContextVar[Progress | None] = ContextVar("progress", default=None)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield a `Progress` callback that draws on a terminal, and is silent elsewhere.

    Inside `reporting_to`, it yields that callback instead.
    """
    if listener := _listener.get():
        yield listener
        return
    from tqdm import tqdm

    layout = "{desc:<12}{percentage:3.0f}%|{bar}| {elapsed}"
    with tqdm(total=1.0, bar_format=layout, disable=None, leave=False, miniters=0) as bar:

        def report(stage: str, fraction: float) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.update(fraction - bar.n)

        yield report


@contextmanager
def reporting_to(progress: Progress) -> Iterator[None]:
    """Make each `progress_bar` inside the block report to `progress`, which may cancel the work.

    This reaches work that a user's own function starts, to which no callback can be passed.
    """
    token = _listener.set(progress)
    try:
        yield
    finally:
        _listener.reset(token)
