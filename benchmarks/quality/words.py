"""How well sentences are understood.

The sentences in `sentences/` are model-labelled. Each names its world. Those whose world is not
shipped here are left out, unless its file is given: hospital.yaml, hotel.building.yaml and so on.

A sentence is "misread" if it gets the wrong kind of answer or none of its subject, and counts under
"other subject" if the answer is about a thing that it did not ask about.

--heard takes a CSV file with the columns `sentence` and `heard`, from any speech recogniser.
--scout takes the folder of the SCOUT corpus's tab-delimited transcripts.
"""

import argparse
import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tabulate import tabulate

from xar_ros import Atlas, Dialogue
from xar_ros.explanation import Explanation
from xar_ros.language import Context, Vocabulary, understand
from xar_ros.language.understanding import LONGEST_SENTENCE
from xar_ros.resources import resource_path

SENTENCES = Path(__file__).parent / "sentences"
SHIPPED = {
    "clinic": resource_path("clinic.yaml"),
    "annexe": SENTENCES / "annexe.yaml",
    "school": SENTENCES / "school.yaml",
    "museum": SENTENCES / "museum.yaml",
    "hospital.building": resource_path("hospital.building.yaml"),
    "doorkey": "doorkey",
}
FOLLOW_UP = "?"
"""Under `before`, any question that earns a follow-up; under `subject`, what that asks about."""


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def with_follow_up(atlas: Atlas) -> tuple[Dialogue, str] | None:
    """Return a dialogue in which the robot has just asked about something, and that thing."""
    for place in atlas.model.place_names:
        dialogue = Dialogue(atlas)
        dialogue.share()
        dialogue.query_via(place)
        if asked := dialogue.explain().follow_up:
            return dialogue, asked[0]
    return None


def trial(atlas: Atlas, row: dict[str, str], sentence: str) -> tuple[Explanation, str]:
    """Return the answer to a row's sentence, and the subject that it should have."""
    start = dict(zip("xy", atlas.model.places[row["start"]], strict=True)) if row["start"] else None
    dialogue, subject = Dialogue(atlas, start=start), row["subject"]
    dialogue.share()
    if row["before"] == FOLLOW_UP:
        dialogue, subject = with_follow_up(atlas) or (dialogue, "no follow-up was asked")
    elif row["before"]:
        dialogue.ask(row["before"])
    return dialogue.ask(sentence), subject


def score(
    rows: list[dict[str, str]], atlases: dict[str, Atlas], heard: dict[str, str], misses: bool
) -> None:
    counts: dict[str, Counter[str]] = {name: Counter() for name in [*atlases, "all"]}
    for row in rows:
        sentence = heard.get(row["sentence"], row["sentence"])
        said, subject = trial(atlases[row["world"]], row, sentence)
        outcome = "right"
        if (said.question, said.subject or "") != (row["question"], subject):
            outcome = "not understood" if said.question == "unclear" else "misread"
            if outcome == "misread" and said.subject not in (None, subject):
                outcome = "other subject"
        for name in (row["world"], "all"):
            counts[name].update(["sentences", outcome])
        if misses and outcome != "right":
            print(f"{sentence!r}: {said.question} {said.subject}, not {row['question']} {subject}")
    columns = ["sentences", "right", "not understood", "misread", "other subject"]
    table = [
        [name, *(count[column] for column in columns), f"{count['right'] / count['sentences']:.1%}"]
        for name, count in counts.items()
        if count
    ]
    print(tabulate(table, ["world", *columns, "share right"]))


def commands(folder: Path, tuning: bool) -> Iterator[str]:
    """Yield what SCOUT's commanders said: in experiments 1 and 2 for tuning, else in the rest."""
    for path in sorted(folder.glob("p*.txt")):
        if path.name.startswith(("p1", "p2")) == tuning:
            for line in path.read_text(encoding="utf-8").splitlines():
                *_, stream, text = ["", "", *line.split("\t")]
                if stream == "CMD" and len(text) <= LONGEST_SENTENCE:
                    yield text.strip('"')


def scout(said: Counter[str], atlases: dict[str, Atlas], misses: bool) -> None:
    """Count the commands, each judged alone, that are taken to ask about a passage or a place."""
    table = []
    for name, atlas in atlases.items():
        about = which = 0
        vocabulary, plan = Vocabulary.of(atlas.model), Dialogue(atlas).share()
        context = Context(beside=atlas.model.passages_beside(plan.route.states).copy)
        for command, times in said.items():
            answer = understand(command, vocabulary, context)
            about += times * (answer.question != "unclear" and answer.subject is not None)
            which += times * bool(answer.choices)
            if misses and (answer.subject or answer.choices):
                print(f"{command!r}: {answer.question} {answer.subject}")
        table.append([name, said.total(), *(f"{n / said.total():.2%}" for n in (about, which))])
    print(tabulate(table, ["world", "commands", "taken for a question", 'asked "which?"']))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="*", type=Path)
    parser.add_argument(
        "--set", choices=[path.stem for path in sorted(SENTENCES.glob("*.csv"))], default="held_out"
    )
    parser.add_argument("--heard", type=Path)
    parser.add_argument("--scout", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each sentence that fails")
    args = parser.parse_args()
    sources = SHIPPED | {path.name.partition(".")[0]: path for path in args.worlds}
    rows = rows_of(SENTENCES / f"{args.set}.csv")
    wanted = dict.fromkeys(row["world"] for row in rows)
    if missing := [name for name in wanted if name not in sources]:
        print(f"left out, since their files were not given: {', '.join(missing)}")
    atlases = {name: Atlas.learn(sources[name]) for name in wanted if name in sources}
    if args.scout:
        floors = {name: atlas for name, atlas in atlases.items() if atlas.model.place_names}
        scout(Counter(commands(args.scout, args.set == "tuning")), floors, args.misses)
        return
    rows, heard = [row for row in rows if row["world"] in atlases], {}
    if args.heard:
        heard = {row["sentence"]: row["heard"] for row in rows_of(args.heard)}
        rows = [row for row in rows if row["sentence"] in heard]
    score(rows, atlases, heard, args.misses)


if __name__ == "__main__":
    main()
