"""Run the paper's experiments and ours, and write CSV tables, figures and a report.

Sakai and Nagai's (the default, 100 trials each):
   1  the world graph and the latent space     5  samples for the query vector
   2  the optimal world after one query        6  user vectors
   3  updates against AND searches             7  explanation in words
   4  lambda and Eq. 9

Beyond the paper (1,000 trials each):
   8  bayes against the paper's methods       11  calibration
   9  users unlike the model                  12  explanations checked by brute force
  10  DoorKey sizes 6 to 12                   13  why we differ from the paper

On other worlds than DoorKey, only 3, 4, 7, 9 and 11 run.
"""

import argparse
from pathlib import Path

from xar_ros.cli import _options
from xar_ros.progress import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("experiments", nargs="*", metavar="N", help="their numbers, or all (default: 1 to 7)")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder for the report")
    add(
        "--world",
        "--atlas",
        dest="atlas",
        default="doorkey",
        metavar="WORLD",
        help=f"{_options.WORLDS} (default: doorkey)",
    )
    add("--policy", help="planner (default) or ppo; a saved atlas has its own")
    add("--embedding", help=f"how worlds become vectors: {_options.EMBEDDINGS}")
    add(
        "--method",
        action="append",
        default=[],
        help="also compare this method: a name or module:Class; may be repeated",
    )
    add(
        "--person",
        action="append",
        default=[],
        dest="people",
        metavar="PERSON",
        help="also run bayes with this model of a person: a file from `xar fit`, or module:Class",
    )
    add("--trials", type=int, metavar="N", help="trials for each table (default: as above)")
    _options.add_seed(parser, "the trials")
    add("--jobs", type=int, default=1, metavar="N", help="processes that run trials (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="run the trials on this Dask scheduler's workers")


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
