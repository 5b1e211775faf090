"""Run the block task of Nguyen, Hieida and Nagai: train one agent, or let two cooperate.

Each phase writes a report with tables and plots. Both need the extra `rl`.
"""

import argparse
from pathlib import Path
from typing import Any

from xar_ros.progress import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    phases = parser.add_subparsers(dest="phase", metavar="PHASE", required=True)
    train = _add_phase(phases, "train", "double DQN learns to build the shapes alone", seeds=1)
    add = train.add_argument
    add("--network", default="dense", help="dense (default), or paper: that of the paper's Table 1")
    add(
        "--episodes",
        type=int,
        metavar="N",
        help="how many to train for (default: 2000 for dense, 800 for paper)",
    )

    cooperate = _add_phase(
        phases, "cooperate", "two agents with different goals take turns", seeds=5
    )
    add = cooperate.add_argument
    add(
        "--alphas",
        type=float,
        nargs="+",
        default=[0.25, 0.5, 0.75, 1],
        metavar="ALPHA",
        help="the weights to try for an agent's own reward (default: 0.25 0.5 0.75 1)",
    )
    add(
        "--penalties",
        type=float,
        nargs="+",
        default=[5, 20],
        metavar="COST",
        help="the costs to try for a change of goal (default: 5 20)",
    )
    add(
        "--rounds",
        type=int,
        default=4000,
        metavar="N",
        help="rounds of learning in the paper's scheme (default: 4000)",
    )
    add(
        "-j",
        "--jobs",
        type=int,
        metavar="N",
        help="how many seeds run at once (default: one per core)",
    )


def _add_phase(phases: Any, name: str, summary: str, seeds: int) -> argparse.ArgumentParser:
    phase: argparse.ArgumentParser = phases.add_parser(name, help=summary, description=summary)
    add = phase.add_argument
    add(
        "-o",
        "--output",
        type=Path,
        default="results",
        metavar="DIR",
        help="the folder for the report (default: results)",
    )
    add("--seed", type=int, default=0, metavar="N", help="the first seed (default: 0)")
    add(
        "--seeds",
        type=int,
        default=seeds,
        metavar="N",
        help=f"how many seeds to run (default: {seeds})",
    )
    return phase


def run(args: argparse.Namespace) -> None:
    from joblib import cpu_count

    from xar_ros.checks import known_name, whole_number
    from xar_ros.policies.networks import require_rl

    first = whole_number(args.seed, "the seed")
    seeds = range(first, first + whole_number(args.seeds, "the number of seeds", 1))
    require_rl("dqn")
    from xar_ros.experiments.blocks.cooperation import cooperation_phase
    from xar_ros.experiments.blocks.training import training_phase
    from xar_ros.experiments.report import section
    from xar_ros.io.files import write_atomically
    from xar_ros.policies.dqn.training import RECIPES

    args.output.mkdir(parents=True, exist_ok=True)
    with progress_bar() as progress:
        if args.phase == "train":
            network = known_name(args.network, RECIPES, "network")
            name, title = f"train_{network}", "Training phase"
            result = training_phase(network, seeds, args.episodes, args.output, progress)
        else:
            name, title = "cooperate", "Cooperation phase"
            jobs = cpu_count() if args.jobs is None else args.jobs
            sweep = args.alphas, args.penalties, args.rounds
            result = cooperation_phase(seeds, *sweep, jobs, progress)
    report = args.output / f"{name}.md"
    write_atomically(report, f"# {title}\n\n{section(result, args.output, name)}\n".encode())
    for table in result.tables.values():
        print(f"{table.caption}\n\n{table.markdown()}\n")
    print(f"wrote {report}, with its tables and plots")
