"""The search of `query_route` on the IJCAI 2025 Counterfactual Routing Competition.

FOLDER is a checkout of github.com/HcPlu/CRC25. Its own code scores each answer, so this needs what
that imports (geopandas, momepy, contextily, folium), and pyogrio to read the maps. Times are
processor time, from reading a case's files to its list of edits.
"""

import argparse
import importlib
import json
import time
from pathlib import Path

from tabulate import tabulate

from benchmarks.quality._competition_cases import Case, cases
from benchmarks.quality._competition_judge import score
from benchmarks.quality._competition_leeway import fewest_edits

SECONDS = 20.0
"""The limit for one case. Few come near it."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["train", "test"], default="test")
    parser.add_argument("--cases", nargs="+", help="the names of the cases to run; by default all")
    parser.add_argument("--seconds", type=float, default=SECONDS, help="the limit for one case")
    parser.add_argument("--narrowest", type=float, default=0.6, help="the least width to set")
    parser.add_argument("--unscored", action="store_true", help="skip the scoring, which is slow")
    parser.add_argument("--edits", type=Path, help="score EDITS/CASE/op_list.json in place of ours")
    args = parser.parse_args()
    for library in ("pyogrio.raw", "scipy.optimize"):  # or the first case would pay for them
        importlib.import_module(library)
    chosen = [
        c for c in cases(args.folder, args.part) if c.folder.name in (args.cases or [c.folder.name])
    ]
    if not chosen:
        parser.error(f"{args.folder}/data/{args.part} has no such cases")
    rows = []
    for files in chosen:
        began = time.process_time()
        if args.edits:
            edits = json.loads((args.edits / files.folder.name / "op_list.json").read_text())
        else:
            case = Case(files, args.narrowest)
            edits = case.edits(fewest_edits(case.foil, args.seconds) or [])
        seconds = time.process_time() - began
        count, error = (
            (len(edits), None)
            if args.unscored
            else score(args.folder, files, edits, args.narrowest)
        )
        valid = None if error is None else error <= files.user["route_error_threshold"]
        rows.append((files.folder.name, count, error, valid, seconds))
    print(tabulate(rows, ["case", "edits", "route error", "valid", "seconds"], floatfmt=".3f"))
    _, counts, _, valid, times = zip(*rows, strict=True)
    verdict = "unscored" if args.unscored else f"{sum(valid)} valid"
    print(
        f"{len(rows)} cases, {verdict}, {sum(counts)} edits, {sum(times) / len(rows):.2f} s each "
        f"and {max(times):.1f} s at most"
    )


if __name__ == "__main__":
    main()
