"""Running all work on a study's records in one thread, with one write to disk for many moves."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from xar_ros.study.records import Records, RecordsError

T = TypeVar("T")
_Job = Callable[[], Any]
_MOST_AT_ONCE = 48


class Worker:
    """Takes jobs from an event loop. Each is a transaction, and is on disk when its call returns.

    Syncing the disk takes longer than most moves do, so the jobs that wait together share one.
    """

    def __init__(self, records: Records) -> None:
        self._records = records
        self._waiting: asyncio.Queue[tuple[_Job, asyncio.Future[Any]]] = asyncio.Queue()

    async def do(self, job: Callable[[], T]) -> T:
        """Return a job's result, or raise its error."""
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.put_nowait((job, done))
        return await done

    async def run(self) -> None:
        """Carry out jobs until cancelled."""
        while True:
            batch = [await self._waiting.get()]
            while len(batch) < _MOST_AT_ONCE and not self._waiting.empty():
                batch.append(self._waiting.get_nowait())
            results = await asyncio.to_thread(self._together, [job for job, _ in batch])
            for (_, done), result in zip(batch, results, strict=True):
                if done.cancelled():
                    continue
                if isinstance(result, Exception):
                    done.set_exception(result)
                else:
                    done.set_result(result)

    def _together(self, jobs: list[_Job]) -> list[Any]:
        """Return each job's result or error. If the disk refuses them together, try each alone."""
        try:
            with self._records.transaction():
                return [self._attempt(job) for job in jobs]
        except RecordsError as error:
            return [error] if len(jobs) == 1 else [self._together([job])[0] for job in jobs]

    def _attempt(self, job: _Job) -> Any:
        try:
            with self._records.transaction():
                return job()
        except RecordsError:
            raise
        except Exception as error:  # noqa: BLE001  # its caller gets it, and the other jobs go on
            return error
