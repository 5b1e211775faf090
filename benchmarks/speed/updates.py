"""Time one update in Python (hear an answer, show the next check plan) as the worlds grow."""

import time

import numpy as np
from tabulate import tabulate

from xar_ros import Atlas, Dialogue, SimulatedUser
from xar_ros.dialogue.trials import draw_trial

SOURCES = ("doorkey", "doorkey-12", "doorkey-14")
SETTINGS = {"`bayes`": {}, "`bayes`, `probe`": {"probe": True}, "`cav`": {"method": "cav"}}
TRIALS = 60


def milliseconds(atlas: Atlas, **options: object) -> float:
    rng, times = np.random.default_rng(0), []
    for seed in range(TRIALS):
        trial = draw_trial(atlas, rng)
        user = SimulatedUser(atlas, trial.user, seed)
        dialogue = Dialogue(atlas, trial.robot, trial.start, seed=seed, **options)
        plan = dialogue.share()
        while dialogue.updates < 10 and (objection := user.objection(plan.route)):
            begun = time.perf_counter()
            dialogue.query(objection.state, objection.action)
            plan = dialogue.share()
            times.append(time.perf_counter() - begun)
    return float(np.mean(times)) * 1e3


def main() -> None:
    rows = []
    for source in SOURCES:
        atlas = Atlas.learn(source, embedding="spectral")
        atlas.planner.costs_to_go(atlas.family.all_worlds, 0)  # solves every world beforehand
        times = [milliseconds(atlas, **options) for options in SETTINGS.values()]
        rows.append([source, f"{len(atlas.worlds):,}", *times])
    headers = ["Mean update, ms", "Worlds", *SETTINGS]
    print(tabulate(rows, headers, "github", floatfmt=".2f"))


if __name__ == "__main__":
    main()
