"""The manual's pages as data: their code blocks, code spans, links and anchors.

Words after a block's language tell `test_docs.py` what to do with it. Readers do not see them.

    file=NAME       the block is a file, which is saved under this name
    output          the block is what the Python block before it prints
    quick="..."     options that make each `xar` command of the block quick enough for a test
    nodes=WORLD     the Python block needs the nodes, running on this world
    needs=NAME      the block needs a file that does not ship, from the folder $XAR_TEST_FILES
"""

import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    notes: dict[str, str]
    text: str


@cache
def _tokens(page):
    parser = pytest.importorskip("markdown_it").MarkdownIt().enable("table")
    return parser.parse(page.read_text(encoding="utf-8"))


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def blocks(page):
    found = []
    for token in _tokens(page):
        if token.type in ("fence", "code_block"):
            language, *notes = shlex.split(token.info) or [""]
            notes = dict(note.partition("=")[::2] for note in notes)
            found.append(Block(token.map[0] + 1, language, notes, token.content))
    return found


def shown_file(page_name, name):
    """Return the text of a file that a page of docs/ tells the reader to save."""
    page = ROOT / "docs" / page_name
    return next(block.text for block in blocks(page) if block.notes.get("file") == name)


def spans(page):
    """Return each piece of code within the text."""
    return [token.content for token in _inline(page) if token.type == "code_inline"]


def links(page):
    targets = [token.attrGet("href") or token.attrGet("src") for token in _inline(page)]
    return [target for target in targets if target]


def anchors(page):
    """Return the anchors that GitHub makes of a page's headings."""
    tokens = _tokens(page)
    titles = [tokens[i + 1].content for i, t in enumerate(tokens) if t.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}
