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

from xar_ros.errors import XarError

if TYPE_CHECKING:
    from xar_ros.dialogue import Dialogue
    from xar_ros.explanation import Explanation

_ENDINGS = ("quit", "exit")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("world", help="a world's file, doorkey, doorkey-N or an atlas folder")
    parser.add_argument("--goal", metavar="PLACE", help="plan to this place instead")
    parser.add_argument("--log", type=Path, metavar="FILE", help="a new .jsonl file for the log")


def run(args: argparse.Namespace) -> None:
    from xar_ros.atlas import Atlas, storage
    from xar_ros.dialogue import Dialogue

    stored = Path(args.world, storage.FILE_NAME).is_file()
    atlas = Atlas.load(args.world) if stored else Atlas.cached(args.world)
    dialogue = Dialogue(atlas, goal=args.goal, log=args.log)
    _chat(dialogue)


def _chat(dialogue: Dialogue) -> None:
    _set_out(dialogue)
    while (sentence := _read("> ")) is not None and sentence.casefold() not in _ENDINGS:
        if not sentence:
            continue
        try:
            said = dialogue.ask(sentence)
            print(said.text)
            _confirm(dialogue, said)
        except XarError as error:
            print(f"xar: {error}", file=sys.stderr)


def _set_out(dialogue: Dialogue) -> None:
    dialogue.share()
    print(dialogue.ask("where are you going?").text)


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
