"""Replay dialogue logs, and export a CSV row for each.

A row has the participant, condition, atlas hash, updates, response times, the true world's rank,
the outcome, and the estimate and explanation that the logged answers give. A study has a row
for each trial, with its number, scenario and attempt.
"""

import argparse
import json
import sys
from pathlib import Path

from xar_ros.cli import _options
from xar_ros.errors import XarError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _options.add_logs(parser)
    add("-o", "--output", type=Path, metavar="FILE", help="the .csv to write (default: print it)")
    add("--method", help=f"score the same answers with another method: {_options.METHODS}")
    add(
        "--atlas",
        type=Path,
        metavar="DIR",
        help="the logs' atlas (default: the copy beside each log)",
    )
    add("--json", action="store_true", help="print a JSON object for each row")
    add(
        "--top",
        type=int,
        default=5,
        metavar="N",
        help="how many worlds the JSON lists (default: 5)",
    )
    add("--mistakes", action="store_true", help="give a row for each thing that people have wrong")
    add(
        "--strangers",
        type=Path,
        metavar="FILE",
        help="as --mistakes, and write them to this .json file for `xar chat --strangers`",
    )


def run(args: argparse.Namespace) -> None:
    from xar_ros.atlas import Atlas
    from xar_ros.checks import whole_number
    from xar_ros.dialogue.common_mistakes import finding_of, mistake_table
    from xar_ros.dialogue.export import COLUMNS, summaries
    from xar_ros.estimation import estimator_class
    from xar_ros.estimation.person import checked_person
    from xar_ros.io.tabular import records_text, write_csv
    from xar_ros.study.sources import Sources
    from xar_ros.study.tables import TRIAL_COLUMNS

    checked_person(args.person)
    given = {path.resolve() for path in args.logs}
    if args.output and (args.output.suffix.lower() != ".csv" or args.output.resolve() in given):
        raise XarError(f"-o takes a .csv file that is no log; got {args.output}")
    atlas = args.atlas and Atlas.load(args.atlas)
    method = args.method and estimator_class(args.method)
    top, sources = whole_number(args.top, "--top", low=1), Sources.among(args.logs, atlas, method)
    if args.mistakes or args.strangers:
        findings = sources.replayed(lambda _log, dialogue, _events: finding_of(dialogue))
        noun, (columns, rows) = "mistake", mistake_table(findings, args.strangers)
    else:
        rows = [
            row for tables, attempts in sources.studies for row in tables.summaries(attempts, top)
        ]
        rows += summaries(sources.logs, atlas, method, top)
        columns = (*COLUMNS, *(TRIAL_COLUMNS if sources.studies else ()))
        noun = "dialogue"
    if args.output:
        write_csv(args.output, columns, rows)
    if args.json:
        print(*map(json.dumps, rows), sep="\n")
    elif args.output:
        print(f"wrote {len(rows)} {noun}{'s' * (len(rows) != 1)} to {args.output}")
    else:
        sys.stdout.write(records_text(columns, rows))
