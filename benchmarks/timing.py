"""Clocks and fresh processes for the benchmarks."""

import multiprocessing
import re
import statistics
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")


def seconds(*calls: Callable[[], object]) -> float:
    """Make the calls in turn, and return the seconds that they took together, by the wall clock."""
    return _timed(calls, time.perf_counter)


def cpu_seconds(*calls: Callable[[], object]) -> float:
    """Make the calls in turn, and return the processor time that this process spent on them."""
    return _timed(calls, time.process_time)


def median_ms(times: Iterable[float]) -> float:
    """Return the median of some times in seconds, in milliseconds."""
    return 1000 * statistics.median(times)


def megabytes(peak: bool = False, pid: int | str = "self") -> float:
    """Return the resident memory of a process, by default this one: now, or at its peak."""
    field = "VmHWM" if peak else "VmRSS"
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def in_fresh_process(function: Callable[..., Result], *args: object) -> Result:
    """Return `function(*args)` from a new interpreter, which shares no caches with this one."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *args).result()


def _timed(calls: Iterable[Callable[[], object]], clock: Callable[[], float]) -> float:
    began = clock()
    for call in calls:
        call()
    return clock() - began
