"""Replay dialogue logs, and export a CSV row for each.

A row has the participant, condition, atlas hash, updates, response times, the true world's rank,
the outcome, and the estimate and explanation that the logged answers give.
"""

import argparse
import json
import sys
from pathlib import Path

from xar_ros.errors import XarError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "logs", nargs="+", type=Path, metavar="LOG", help="a log, or a folder of .jsonl logs"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="FILE.csv", help="default: print it")
    parser.add_argument("--method", help="score the same answers with this method instead")
    parser.add_argument(
        "--person", metavar="module:Class", help="the one that the logs name, if any"
    )
    parser.add_argument("--atlas", type=Path, metavar="DIR", help="default: the copy by each log")
    parser.add_argument("--json", action="store_true", help="print a JSON object per dialogue")
    parser.add_argument("--top", type=int, default=5, metavar="N", help="worlds in the JSON (5)")


def run(args: argparse.Namespace) -> None:
    from xar_ros.atlas import Atlas
    from xar_ros.checks import whole_number
    from xar_ros.dialogue.export import summaries, summaries_as_csv
    from xar_ros.dialogue.log import logs_in
    from xar_ros.estimation import estimator_class
    from xar_ros.estimation.person import checked_person
    from xar_ros.io.files import write_atomically

    checked_person(args.person)
    logs = logs_in(args.logs)
    sources = {log.resolve() for log in logs}
    if args.output and (args.output.suffix.lower() != ".csv" or args.output.resolve() in sources):
        raise XarError(f"-o takes a .csv file that is no log; got {args.output}")
    rows = summaries(
        logs,
        args.atlas and Atlas.load(args.atlas),
        args.method and estimator_class(args.method),
        whole_number(args.top, "--top", low=1),
    )
    table = summaries_as_csv(rows)
    if args.output:
        # Excel reads UTF-8 as such only after a byte order mark.
        write_atomically(args.output, table.encode("ascii" if table.isascii() else "utf-8-sig"))
    if args.json:
        print(*map(json.dumps, rows), sep="\n")
    elif args.output:
        print(f"wrote {len(rows)} dialogue{'s' * (len(rows) != 1)} to {args.output}")
    else:
        sys.stdout.write(table)
