"""One update in Python (hear an answer, show the next check plan), and the largest DoorKey.

An update's baseline is the paper's own method, `cav`, which neither weighs nor chooses a question.
The first answer's is the smallest DoorKey's, which is nearly all the loading of the libraries.
"""

import resource
import subprocess
import sys
import time
from collections.abc import Iterator

import numpy as np

from benchmarks.table import Row
from xar_ros import Atlas, Dialogue, SimulatedUser
from xar_ros.dialogue.trials import draw_trial

TRIALS, SEED = 60, 17
FIRST_ANSWER = """
import sys
from xar_ros import Atlas, Dialogue
dialogue = Dialogue(Atlas.learn(sys.argv[1]))
dialogue.share()
dialogue.query(0, "forward")
dialogue.explain()
print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""


def update_ms(atlas: Atlas, **options: object) -> float:
    """Return the mean processor time of an update, over dialogues with simulated users."""
    rng, times = np.random.default_rng(SEED), []
    for seed in range(TRIALS):
        trial = draw_trial(atlas, rng)
        user = SimulatedUser(atlas, trial.user, seed)
        dialogue = Dialogue(atlas, trial.robot, trial.start, seed=seed, **options)
        plan = dialogue.share()
        while dialogue.updates < 10 and (objection := user.objection(plan.route)):
            began = time.process_time()
            dialogue.query(objection.state, objection.action)
            plan = dialogue.share()
            times.append(time.process_time() - began)
    return 1000 * float(np.mean(times))


def first_answer(source: str) -> tuple[float, float]:
    """Return the processor seconds and the peak megabytes of a new process, up to its answer."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    peak = subprocess.check_output([sys.executable, "-c", FIRST_ANSWER, source])
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, int(peak) / 1024


def rows() -> Iterator[Row]:
    for source, target in (("doorkey", 2), ("doorkey-12", None)):
        atlas = Atlas.learn(source, embedding="spectral")
        atlas.planner.costs_to_go(atlas.family.all_worlds, 0)  # solves every world beforehand
        atlas.learn_vectors()
        cav, name = update_ms(atlas, method="cav"), f"An update on {source}, {atlas.model.extent}"
        yield Row(name, update_ms(atlas), "ms", cav, "`cav`")
        yield Row(f"{name}, with `probe`", update_ms(atlas, probe=True), "ms", cav, "`cav`", target)
    (seconds, peak), (least, smallest) = first_answer("doorkey-16"), first_answer("doorkey-5")
    yield Row("doorkey-16, from nothing to the first answer", seconds, "s", least, "doorkey-5", 10)
    yield Row("doorkey-16, peak memory until then", peak, "MB", smallest, "doorkey-5", 1000)
