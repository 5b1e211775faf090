"""The cooperation phase over several seeds: which agents, and which personalities, do well."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations_with_replacement, product

import pandas as pd
from joblib import Parallel, delayed

from xar_ros.aliases import Progress, silent
from xar_ros.checks import whole_number
from xar_ros.cooperation.giving_way import patience
from xar_ros.errors import XarError
from xar_ros.experiments.blocks import figures
from xar_ros.experiments.blocks.figures import over_seeds
from xar_ros.experiments.blocks.matches import ESTIMATE, NEVER, PAPER, PARTNERS, STEADY, one_seed
from xar_ros.experiments.results import Record, Result, Table
from xar_ros.experiments.statistics import Interval
from xar_ros.worlds.blocks.personality import Personality

MOST_PERSONALITIES = 25

_METHOD = """\
All agents are simulated. Each seed trains two dense networks alone. Each pair of personalities
plays all 96 starts (two different goals, a first block, a first mover). The first agent is the more
accommodating; the second is the partner, who may slip in 20% of turns, switch goal after three, or
be replaced by one who never adapts. The paper's scheme first learns for {rounds} rounds with a
steady partner. Wasted moves are those beyond the fewest for the shape that was built, changes of
goal included; in an unfinished episode, all 50. Brackets hold Student's 95% intervals over the
{seeds} seeds."""


def cooperation_phase(
    seeds: range,
    alphas: Sequence[float],
    penalties: Sequence[float],
    rounds: int,
    jobs: int = 1,
    progress: Progress = silent,
) -> Result:
    """Compare the three kinds of agent for every pair of personalities.

    Args:
        seeds: at least two. Each trains its own networks.
        alphas: the weights of an agent's own reward.
        penalties: the costs of a change of goal. Each with each alpha makes a personality.
        rounds: how long the paper's scheme learns together.
        jobs: how many seeds run at once.
        progress: told how many seeds are done.
    """
    whole_number(len(seeds), "for confidence intervals, the number of seeds", 2)
    rounds, jobs = whole_number(rounds, "rounds", 10), whole_number(jobs, "jobs", 1)
    personalities = sorted(
        {Personality(*each) for each in product(alphas, penalties)},
        key=lambda one: (patience(one), one.alpha, one.penalty),
    )
    if len(personalities) > MOST_PERSONALITIES:
        raise XarError(
            f"{len(personalities)} personalities exceed the limit of {MOST_PERSONALITIES}"
        )
    pairs = list(combinations_with_replacement(personalities, 2))
    played: list[Record] = []
    watched: list[Record] = []
    progress("playing", 0.0)
    runs = Parallel(min(jobs, len(seeds)), return_as="generator")(
        delayed(one_seed)(seed, pairs, rounds) for seed in seeds
    )
    for count, (games, accuracy) in enumerate(runs, 1):
        played += games
        watched += accuracy
        progress("playing", count / len(seeds))

    every, turns = pd.DataFrame(played), pd.DataFrame(watched)
    final = every[every["rounds"].isin((0, rounds))]
    steady = final[final["partner"] == STEADY]
    tables = {
        "willing": _comparison("Pairs in which at least one is willing.", final[final["willing"]]),
        "unwilling": _comparison("Pairs in which neither is willing.", steady[~steady["willing"]]),
        "giving_way": _giving_way(steady),
        "accuracy": _accuracy(turns),
    }
    plots = {
        "personalities": figures.heat_maps(steady, personalities),
        "practice": figures.practice(every[every["partner"] == STEADY]),
        "accuracy": figures.accuracy(turns),
    }
    filled = {name: table for name, table in tables.items() if table.rows}
    return Result(_METHOD.format(rounds=rounds, seeds=len(seeds)), filled, plots, played)


def _comparison(caption: str, games: pd.DataFrame) -> Table:
    rows = []
    for partner, agents in product(PARTNERS, (NEVER, PAPER, ESTIMATE)):
        if len(part := games[(games["partner"] == partner) & (games["agents"] == agents)]):
            row = {"partner": partner, "agents": agents, "finished %": _percent(part, "finished")}
            names = ("steps", "wasted moves", "goal changes")
            rows.append(row | {name: over_seeds(part, name) for name in names})
    return Table(caption, rows)


def _kind_of_pair(game: pd.Series) -> str:
    first, second = (patience(Personality(game[f"alpha {i}"], game[f"penalty {i}"])) for i in "01")
    if math.isinf(first):
        return "neither willing"
    return "equally willing" if first == second else "first more willing"


def _giving_way(games: pd.DataFrame) -> Table:
    kinds = games.apply(_kind_of_pair, axis=1)
    names = ("first gives way", "second gives way", "both give way")
    rows = [
        {"pair": kind, "agents": agents} | {f"{name} %": _percent(part, name) for name in names}
        for (kind, agents), part in games.assign(kind=kinds).groupby(["kind", "agents"], sort=False)
    ]
    caption = "Who gives way, with a steady partner: the shape built is not their own first goal."
    return Table(caption, sorted(rows, key=lambda row: str(row["pair"])))


def _accuracy(turns: pd.DataFrame) -> Table:
    rows = []
    for (partner, method), part in turns.groupby(["partner", "method"], sort=False):
        goals = {
            f"goal % after {n}": _percent(part[part["turn"] == n], "goal") for n in (1, 3, 6, 10)
        }
        rows.append({"partner": partner, "method": method, **goals})
        rows[-1]["next move %"] = _percent(part, "next move")
    caption = "How often the likeliest goal is right after so many turns, and the likeliest move."
    return Table(caption, rows)


def _percent(games: pd.DataFrame, name: str) -> Interval:
    return replace(over_seeds(games.assign(percent=100 * games[name]), "percent", 100), digits=1)
