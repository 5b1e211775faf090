"""Rename, add and remove the places and passages of a building file, in a browser."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("building", type=Path, help="a building .yaml, as from xar annotate")
    parser.add_argument("--port", type=int, default=8081, help="default: 8081; 0 for any free one")


def run(args: argparse.Namespace) -> None:
    from xar_ros.ui.editor_server import serve
    from xar_ros.worlds.building.editor import Editor

    editor = Editor(args.building)
    serve(editor, args.port)
    if not editor.is_saved:
        print(f"the last changes were not saved in {args.building}")
