"""A day of use: questions with changing goals and doors, and then a restart.

Memory and the time for a question should stay level. The restart runs in a fresh process, from
the log and the atlas beside it, and must give the answers of the dialogue that never stopped.

    python -m benchmarks.speed.day --questions 100000 "6 doors"
"""

import argparse
import json
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from generated_floors import grid_floor
from generated_lanes import nav_graph

from benchmarks.table import Row, table
from benchmarks.timing import cpu_seconds, in_fresh_process, megabytes
from xar_ros import Atlas, Dialogue, XarError
from xar_ros.resources import resource_path

SOURCES = {
    "200 doors": lambda folder: grid_floor(folder, 200, seed=17),
    "6 doors": lambda folder: grid_floor(folder, 6, seed=17),
    "clinic": lambda _: resource_path("clinic.yaml"),
    "lanes": lambda folder: nav_graph(folder / "site.yaml", 16, seed=17),
    "doorkey": lambda _: "doorkey",
}
QUESTIONS_A_TRIP = 10
COMPARED = 20
"""How many questions after the restart must get the same answers as without it."""


def turn(dialogue: Dialogue, number: int) -> str:
    """Ask one random question, and return the answer. Each trip has a new goal and one change."""
    rng, model = random.Random(number), dialogue.atlas.model
    with suppress(XarError):  # no such world, or the robot would stand in a closed door
        if number % QUESTIONS_A_TRIP == 0 and model.goal:
            dialogue.set_goal(rng.choice(model.place_names))
        if number % QUESTIONS_A_TRIP == QUESTIONS_A_TRIP // 2:
            feature = rng.choice(model.features.names)
            other = rng.choice(model.features.values[feature])
            dialogue.set_world({feature: rng.choice([other, model.default_world[feature]])})
    plan, request = dialogue.robot_plan or dialogue.share(), f"question {number}"
    if model.place_names:
        dialogue.query_via(rng.choice(model.place_names), request=request)
    else:
        dialogue.query(rng.randrange(len(plan.route)), rng.choice(model.actions), request=request)
    said = dialogue.explain()
    if said.follow_up:
        dialogue.tell(said.follow_up[0], dialogue.robot[said.follow_up[0]])
        dialogue.explain()
    dialogue.close()
    return said.text


def restart(log: Path, number: int) -> tuple[float, list[str]]:
    """Return the seconds from the files to the first answer, and the answers from then on."""
    began = time.process_time()
    dialogue = Dialogue.resume(log)
    answers = [turn(dialogue, number)]
    seconds = time.process_time() - began
    return seconds, answers + [turn(dialogue, number + more) for more in range(1, COMPARED)]


def parse(log: Path) -> None:
    with log.open("rb") as lines:
        for line in lines:
            json.loads(line)


def day(world: str, questions: int, visits: bool) -> list[Row]:
    """Run one dialogue all day or, with `visits`, a new one for each trip."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "run")
        atlas = Atlas.learn(SOURCES[world](Path(scratch)))
        dialogue = Dialogue(atlas, log=folder / "first.jsonl")
        times, memory = [], []
        for quarter in range(4):
            times.append([])
            for number in range(quarter * questions // 4, (quarter + 1) * questions // 4):
                began = time.process_time()
                if visits and number % QUESTIONS_A_TRIP == 0:
                    dialogue = Dialogue(atlas, dialogue.robot, log=folder / f"{number}.jsonl")
                turn(dialogue, number)
                times[-1].append(time.process_time() - began)
            memory.append(megabytes())
        log = shutil.copytree(folder, Path(scratch, "copy")) / dialogue.log.path.name
        size, parsing = log.stat().st_size / 2**20, cpu_seconds(lambda: parse(log))
        seconds, answers = in_fresh_process(restart, log, questions)
        if answers != [turn(dialogue, questions + more) for more in range(COMPARED)]:
            raise AssertionError(f"{world}: the answers after a restart differ")
    name = f"{questions:,} questions in {'many dialogues' if visits else 'one dialogue'}, {world}"
    early, late = (1000 * statistics.fmean(times[quarter]) for quarter in (1, 3))
    return [
        Row(f"{name}: memory at the end", memory[3], "MB", memory[1], "half way", 1.1 * memory[1]),
        Row(
            f"{name}: a question with its changes, last quarter",
            late,
            "ms",
            early,
            "second quarter",
        ),
        Row(
            f"{name}: restart to answer", seconds, "s", parsing, f"parsing its {size:.0f} MB log", 3
        ),
    ]


def rows() -> Iterator[Row]:
    yield from day("200 doors", 600, visits=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="+", choices=SOURCES)
    parser.add_argument("--questions", type=int, default=2_000)
    parser.add_argument("--visits", action="store_true", help="a new dialogue for each trip")
    args = parser.parse_args()
    days = (in_fresh_process(day, world, args.questions, args.visits) for world in args.worlds)
    print(table(row for rows_of_day in days for row in rows_of_day))


if __name__ == "__main__":
    main()
