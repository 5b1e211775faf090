"""Rename, add and remove the places and passages of a building file, in a browser."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("building", type=Path, help="a building file, such as `xar annotate` writes")
    add(
        "--port", type=int, default=8081, help="the page's port (default: 8081; 0 for any free one)"
    )


def run(args: argparse.Namespace) -> None:
    from xar_ros.ui.editor_server import serve
    from xar_ros.worlds.building.editor import Editor

    editor = Editor(args.building)
    serve(editor, args.port)
    if not editor.is_saved:
        print(f"the last changes were not saved in {args.building}")
