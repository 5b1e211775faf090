"""Rename, add and remove the places and passages of a building file, in a browser."""

import argparse
from contextlib import closing
from pathlib import Path

from xar_ros.signals import wait_for_signal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("building", type=Path, help="a building file, such as `xar annotate` writes")
    add(
        "--port", type=int, default=8081, help="the page's port (default: 8081; 0 for any free one)"
    )


def run(args: argparse.Namespace) -> None:
    from xar_ros.ui.editor_server import EditorServer
    from xar_ros.worlds.building.editor import Editor

    editor = Editor(args.building)
    with closing(EditorServer(editor, args.port)) as server:
        print(f"the editor is at {server.address}", flush=True)
        wait_for_signal()
    if not editor.is_saved:
        print(f"the last changes were not saved in {args.building}")
