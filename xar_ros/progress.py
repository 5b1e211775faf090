"""Progress bars for work that takes a while."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_Progress = Callable[[str, float], None]
"""The same as `aliases.Progress`, which would make `xar --help` load NumPy."""

_listener: ContextVar[_Progress | None] = ContextVar("progress", default=None)


@contextmanager
def progress_bar() -> Iterator[_Progress]:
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
def reporting_to(progress: _Progress) -> Iterator[None]:
    """Have `progress` hear of the work that a user's function starts, and be able to cancel it."""
    token = _listener.set(progress)
    try:
        yield
    finally:
        _listener.reset(token)
