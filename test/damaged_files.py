"""Use damaged copies of each sample file, and list those that give no result and no `XarError`.

    python test/damaged_files.py [--times N] [--seed N] [FORMAT ...]

Each format runs in a process of its own, with a cap on its memory and on the time for one file.
"""

import argparse
import contextlib
import json
import multiprocessing
import os
import re
import resource
import shutil
import signal
import tempfile
import time
import traceback
import warnings
from pathlib import Path
from random import Random

import psutil
from damage import damage
from file_formats import FORMATS, write_samples

from xar_ros import XarError

MORE_MEMORY = 2**30
"""Bytes of address space, beyond what the process has after reading the good file."""
HANG_SECONDS = 10
"""Of processor time. No good sample takes a twentieth of it."""
LONGEST_MESSAGE = 2000


class Hang(BaseException):
    """No `except Exception` can hide it."""


def _hang(*_):
    raise Hang


def outcome(use):
    """Return "result", "refused", or a description of the fault."""
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            said = str(use()).encode().decode()
    except XarError as error:
        longest = max(map(len, str(error).split("\n")))
        return "refused" if longest <= LONGEST_MESSAGE else f"a long message: {_described(error)}"
    except (Exception, Hang) as error:  # noqa: BLE001
        return _described(error)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    nonsense = re.search(r".{0,40}(?<![\w'\"])(nan|NaN)\b(?!['\"]).{0,20}", said)
    return f"says {nonsense[0]!r}" if nonsense else "result"


def _described(error):
    frames = [f for f in traceback.extract_tb(error.__traceback__) if "/xar_ros/" in f.filename]
    where = " < ".join(f"{Path(f.filename).name}:{f.lineno}" for f in frames[:-4:-1])
    return f"{where}: {type(error).__name__}: {str(error)[:120]!r}"


def try_format(name, samples, seeds, report):
    """Print a line of JSON for a format. `report` holds the case at hand, in case of a crash."""
    file, use, _ = FORMATS[name]
    counts, faults, began = {"result": 0, "refused": 0}, [], time.process_time()
    signal.signal(signal.SIGPROF, _hang)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        shutil.copytree(samples, scratch, dirs_exist_ok=True)
        use()
        cap = psutil.Process().memory_info().vms + MORE_MEMORY
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        for seed in seeds:
            shutil.copy(samples / file, file)
            case = f"seed {seed}, {damage(Path(file), Random(f'{name} {seed}'))}"
            report.value = ascii(case)[:200].encode()
            if (found := outcome(use)) in counts:
                counts[found] += 1
            else:
                faults.append(f"{found} ({case[:200]})")
    seconds = round(time.process_time() - began, 1)
    print(json.dumps({"format": name, **counts, "seconds": seconds, "faults": faults}), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("formats", nargs="*", metavar="FORMAT", default=list(FORMATS))
    parser.add_argument("--times", type=int, default=1, help="try this many times as many cases")
    parser.add_argument("--seed", type=int, default=0, help="of the first case")
    args, context = parser.parse_args(), multiprocessing.get_context("fork")
    with tempfile.TemporaryDirectory() as samples, tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        write_samples(Path(samples))
        for name in args.formats:
            seeds = range(args.seed, args.seed + args.times * FORMATS[name].cases)
            report = context.Array("c", 256)
            child = context.Process(target=try_format, args=(name, Path(samples), seeds, report))
            child.start()
            child.join()
            if child.exitcode:
                fault = f"ended with status {child.exitcode} ({report.value.decode()})"
                print(json.dumps({"format": name, "faults": [fault]}), flush=True)


if __name__ == "__main__":
    main()
