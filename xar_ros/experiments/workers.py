"""Running trials in this process, in several, or on a Dask cluster."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from xar_ros.atlas import Atlas
from xar_ros.checks import quoted
from xar_ros.errors import XarError

T = TypeVar("T")

_BATCH = 50
_CONNECT_SECONDS = 10
_opened = threading.local()
"""The atlas that a worker used last. Each thread has its own, since a planner keeps state."""


@contextmanager
def workers(jobs: int, scheduler: str | None, classes: Iterable[type] = ()) -> Iterator[bool]:
    """Choose where `run_trials` works, and yield whether that is outside this process.

    Args:
        jobs: how many processes to use on this machine.
        scheduler: the address of a Dask scheduler to use instead.
        classes: the researcher's own, which its workers must be able to import.
    """
    if scheduler is None:
        with parallel_config(n_jobs=jobs):
            yield jobs > 1
        return
    try:
        from distributed import Client
        from distributed.protocol.pickle import dumps, loads
    except ImportError as error:
        raise XarError("a scheduler needs Dask: pip install distributed") from error
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise XarError(f"no Dask scheduler answers at {quoted(scheduler)}: {error}") from error
    with client, parallel_config("dask", n_jobs=-1, client=client):
        code = dumps((_run_batch, *classes))  # type: ignore[no-untyped-call]
        try:  # joblib would wait for ever for a task that the cluster cannot load
            client.run_on_scheduler(loads, code)  # type: ignore[no-untyped-call]
            client.run(loads, code)
        except (ImportError, AttributeError) as error:
            raise XarError(
                f"the cluster at {scheduler} lacks code that the trials need: {error}"
            ) from error
        yield True


def run_trials(
    trial: Callable[[Atlas, int], T], atlas: Atlas, seeds: Sequence[int], *, remote: bool
) -> Iterator[T]:
    """Yield `trial(atlas, seed)` for each seed, in order."""
    if not remote:
        return (trial(atlas, seed) for seed in seeds)
    data = atlas.to_bytes()
    batches = Parallel(return_as="generator", batch_size=1)(
        delayed(_run_batch)(trial, atlas.hash, data, seeds[first : first + _BATCH])
        for first in range(0, len(seeds), _BATCH)
    )
    return (result for batch in batches for result in batch)


def _run_batch(
    trial: Callable[[Atlas, int], T], atlas_hash: str, data: bytes, seeds: Sequence[int]
) -> list[T]:
    atlas = getattr(_opened, "atlas", None)
    if atlas is None or atlas.hash != atlas_hash:
        atlas = _opened.atlas = Atlas.from_bytes(data)
    with threadpool_limits(1):
        return [trial(atlas, seed) for seed in seeds]
