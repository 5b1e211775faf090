"""Run the experiments, and write CSV tables, figures and a report.

Sakai and Nagai's (the default, 100 trials each):
   1  the world graph and the latent space     5  samples for the query vector
   2  the optimal world after one query        6  user vectors
   3  updates against AND searches             7  explanation in words
   4  lambda and Eq. 9

Beyond the paper (1,000 trials each):
   8  bayes against the paper's methods       11  calibration
   9  users unlike the model                  12  explanations checked by brute force
  10  DoorKey sizes 6 to 12                   13  why we differ from the paper
"""

import argparse
from pathlib import Path

from xar_ros.progress import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("experiments", nargs="*", metavar="N", help="numbers, or all (default: 1 to 7)")
    add("-o", "--output", type=Path, required=True, metavar="DIR")
    add(
        "--atlas",
        "--world",
        default="doorkey",
        help="a folder from `xar learn`, worlds to learn, or module:function",
    )
    add("--policy", help="planner (default) or ppo; a saved atlas has its own")
    add("--embedding", help="graph2vec (default), spectral or module:function")
    add("--method", action="append", default=[], help="also compare this one: name or module:Class")
    add(
        "--person",
        action="append",
        default=[],
        dest="people",
        help="also run bayes with this model of a person: a file or module:Class",
    )
    add("--trials", type=int, help="for each table")
    add("--seed", type=int, default=0)
    add("--jobs", type=int, default=1, help="processes that run trials (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="run trials on this Dask scheduler's workers")


def run(args: argparse.Namespace) -> None:
    from xar_ros.experiments import EXPERIMENTS, reproduce
    from xar_ros.experiments.report import FILE_NAME

    names = ("atlas", "policy", "embedding", "people", "trials", "seed", "jobs", "scheduler")
    options = {name: getattr(args, name) for name in names}
    with progress_bar() as progress:
        results = reproduce(
            args.output, args.experiments, methods=args.method, progress=progress, **options
        )
    for number, result in results.items():
        print(f"Experiment {number}: {EXPERIMENTS[number].title}\n")
        print(next(iter(result.tables.values())).markdown(), end="\n\n")
    print(f"wrote {args.output / FILE_NAME}")
