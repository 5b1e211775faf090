"""Talk with the robot in a terminal, in your own words.

Words never change the robot's map or goal. Where a sentence suggests such a change, you are asked
to confirm it. "quit" or Ctrl-D ends the chat.
"""

from __future__ import annotations

import argparse
import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from xar_ros.cli import _options
from xar_ros.errors import XarError

if TYPE_CHECKING:
    from xar_ros.dialogue import Dialogue
    from xar_ros.explanation import Explanation

_ENDINGS = ("quit", "exit")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("world", help=_options.WORLDS)
    _options.add_goal(parser)
    add("--log", type=Path, metavar="FILE", help="write the dialogue to this new .jsonl file")
    add("--id", help="remember this person under this name (default: nothing is kept)")
    _options.add_memories(parser)
    add(
        "--strangers",
        type=Path,
        metavar="FILE",
        help="what to expect of someone new, as `xar replay --strangers` writes it",
    )


def run(args: argparse.Namespace) -> None:
    from xar_ros.atlas import Atlas
    from xar_ros.dialogue import Dialogue
    from xar_ros.dialogue.memories import KeptMemory, read_memory
    from xar_ros.dialogue.queries import parse_place

    atlas = Atlas.cached(args.world)
    kept = None if args.id is None else KeptMemory(args.id, atlas.model.name, args.memories)
    memory = (kept and kept.load()) or (args.strangers and read_memory(args.strangers))
    dialogue = Dialogue(
        atlas, goal=args.goal and parse_place(args.goal), memory=memory, log=args.log
    )
    _set_out(dialogue)
    while True:
        if kept:
            kept.save(dialogue.memory())
        if (sentence := _read("> ")) is None or sentence.casefold() in _ENDINGS:
            return
        if sentence:
            _answer(dialogue, sentence)


def _answer(dialogue: Dialogue, sentence: str) -> None:
    try:
        said = dialogue.ask(sentence)
        print(said.text)
        _confirm(dialogue, said)
    except XarError as error:
        print(f"xar: {error}", file=sys.stderr)


def _set_out(dialogue: Dialogue) -> None:
    """Say where the robot is going, and anything that a returning person should know."""
    has_route = dialogue.share().way.exists
    print(dialogue.ask("where are you going?").text)
    if has_route and dialogue.preview().told:
        print(dialogue.explain().text)


def _confirm(dialogue: Dialogue, said: Explanation) -> None:
    """Make the change that an answer offers, if the person at the terminal confirms it."""
    wording = dialogue.atlas.model.wording
    if said.offered_world and _is_confirmed(
        f"Correct the map: {wording.statements(said.offered_world)}?"
    ):
        dialogue.set_world(said.offered_world)
        _set_out(dialogue)
    elif said.offered_goal and _is_confirmed(f"Go to {wording.place(said.offered_goal)}?"):
        dialogue.set_goal(said.offered_goal)
        _set_out(dialogue)


def _is_confirmed(question: str) -> bool:
    """Only someone at a terminal is asked. Piped text is words like any other."""
    return sys.stdin.isatty() and (_read(f"{question} [y/N] ") or "").casefold() in ("y", "yes")


def _read(prompt: str) -> str | None:
    with contextlib.suppress(EOFError):
        return input(prompt if sys.stdin.isatty() else "").strip()
    return None
