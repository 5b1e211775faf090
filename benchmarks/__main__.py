"""Time the package, and print one table with each figure beside its baseline from the same run."""

import argparse
import sys
import traceback

from tqdm import tqdm

from benchmarks.running import names, rows_of
from benchmarks.table import table
from benchmarks.timing import in_fresh_process


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"some of {', '.join(names())}; by default all"
    )
    chosen = parser.parse_args().names or names()
    if unknown := [name for name in chosen if name not in names()]:
        parser.error(f"there is no benchmark {unknown[0]!r}; choose from {', '.join(names())}")

    rows, failed = [], []
    for name in (bar := tqdm(chosen, leave=False, disable=None)):
        bar.set_description_str(name)
        try:
            rows += in_fresh_process(rows_of, name)
        except Exception:  # noqa: BLE001 - one failure must not lose the other rows
            traceback.print_exc()
            failed.append(name)
    print(table(rows))
    if failed:
        sys.exit(f"These benchmarks failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
