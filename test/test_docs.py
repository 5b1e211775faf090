"""The manual is true: its examples run, its pointers lead somewhere, and its reference is current.

A page's blocks run in their order in a scratch folder, which has the example files of a clone.
`manual.py` lists the notes that a block may carry.
"""

import ast
import asyncio
import contextlib
import importlib
import io
import os
import pkgutil
import re
import runpy
import shlex
import shutil
import signal
import sys
import urllib.request
from pathlib import Path

import pytest
from manual import PAGES, ROOT, anchors, blocks, links, spans

from ros_fixtures import eventually
from xar_ros import Atlas
from xar_ros.cli.main import build_parser, main

ONLY_SHOWN = {"json", "math", "mermaid", "text"}
"""The languages of blocks that are neither a program nor a file."""
RUN_BY_HAND = {"caddy", "cd", "export", "make", "pip", "python", "python3"}
RUN_BY_HAND |= {"ros2", "rosdep", "rviz2", "source"}
"""The programs besides `xar` and `cp` that a page may show. They install, or need a real ROS."""

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


class Reader:
    """Someone who does all that one page says."""

    def __init__(self, ros, monkeypatch):
        self.ros, self.monkeypatch = ros, monkeypatch
        self.names = {}
        self.printed = None

    def follow(self, block):
        assert set(block.notes) <= {"file", "output", "quick", "nodes", "needs"}
        if "needs" in block.notes:
            self.fetch(block.notes["needs"])
        if "file" in block.notes:
            self.save(block)
        elif "output" in block.notes:
            assert self.printed.split() == block.text.split()
        elif block.language not in ONLY_SHOWN:
            ways = {"python": self.python, "bash": self.bash, "console": self.console}
            assert block.language in ways, "a block must be a program, a file, or only shown"
            ways[block.language](block)

    def fetch(self, name):
        folder = os.environ.get("XAR_TEST_FILES")
        if not (found := folder and next(Path(folder).rglob(name), None)):
            pytest.skip(f"{name} does not ship; set XAR_TEST_FILES to a folder that has it")
        shutil.copy(found, name)

    def save(self, block):
        Path(block.notes["file"]).write_text(block.text, encoding="utf-8")
        if block.language == "python":
            importlib.invalidate_caches()
            importlib.import_module(Path(block.notes["file"]).stem)

    def python(self, block):
        if "nodes" in block.notes:
            self.ros.namespace = "/"
            self.ros.start_all(world=block.notes["nodes"], step_seconds=0.001)
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(block.text, self.names)  # noqa: S102
        self.printed = output.getvalue()

    def bash(self, block):
        for line in block.text.splitlines():
            program, *words = shlex.split(line, comments=True)
            if program == "xar":
                self.xar(words + shlex.split(block.notes.get("quick", "")))
            elif program == "cp":
                shutil.copy(*words)
            else:
                assert program in RUN_BY_HAND
                assert "xar" not in words

    def console(self, block):
        """Run the first line's command, type the lines after `> `, and expect all the others."""
        command, *lines = block.text.splitlines()
        assert command.startswith("$ xar ")
        typed = [line.removeprefix("> ") for line in lines if line.startswith("> ")]
        printed = self.xar(shlex.split(command)[2:], "\n".join(typed))
        shown = " ".join(line for line in lines if not line.startswith("> "))
        assert printed.split() == shown.split()

    def xar(self, words, typed=""):
        if {"blocks", "ppo"} & set(words) and words[0] != "demo":
            pytest.importorskip("torch")
        if is_server(words):
            return self.serve(words)
        if words[:2] == ["blocks", "cooperate"]:  # one trained network serves all seeds
            cached = Atlas.cached
            self.monkeypatch.setattr(Atlas, "cached", lambda *recipe: cached(*recipe[:3], seed=0))
        if words[:2] == ["study", "report"]:
            take_part(Path(words[2]).resolve())
        if words[0] == "demo":  # the nodes take over a process's signals and its ROS context
            assert self.start(words).wait(120) == 0, self.ros.output("xar")
            return self.ros.output("xar")
        self.monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with contextlib.redirect_stdout(io.StringIO()) as output:
            try:
                status = main(words)
            except SystemExit as end:
                status = end.code
        assert status == 0
        return output.getvalue()

    def start(self, words):
        self.ros.forget_output("xar")
        return self.ros.spawn("xar", [sys.executable, "-P", "-m", "xar_ros", *words])

    def serve(self, words):
        """Start a server, load its page, and end it as Ctrl-C does."""
        server = self.start([*words, "--port", "0"])
        local = re.compile(r"http://127\.0\.0\.1:\d+(?=/\S*\s)")
        eventually(lambda: local.search(self.ros.output("xar")) or server.poll() is not None)
        printed = self.ros.output("xar")
        assert server.poll() is None, printed
        path = re.search(r"https?://[^/]+(\S*)", printed)[1]  # the first link may be a proxy's
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(local.search(printed)[0] + path, timeout=60) as reply:
            assert b"<html" in reply.read()
        assert self.ros.kill("xar", signal.SIGINT) in (0, 128 + signal.SIGINT)
        assert "Traceback" not in self.ros.output("xar")
        return printed


def take_part(study_file):
    """Let simulated people do a study through its server, so that there is something to report."""
    from study_crowd import Crowd, Server

    server = Server(study_file)
    (server.folder / "links.csv").unlink(missing_ok=True)  # they name an earlier server's port
    with server:
        asyncio.run(Crowd(server).take_part())


def is_server(words):
    if words[0] == "study":
        return words[1] not in ("pilot", "report", "erase")
    return words[0] == "edit" or bool({"--ui", "--study"} & set(words))


@pytest.fixture
def reader(ros, tmp_path, monkeypatch):
    for folder in ("resource", "test/observation/bags"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    sys.path.append(str(ROOT))  # for `benchmarks`; monkeypatch puts the old path back
    yield Reader(ros, monkeypatch)
    for module in tmp_path.glob("*.py"):
        sys.modules.pop(module.stem, None)


@pytest.mark.filterwarnings("ignore:.*ReseedWrapper")
@pytest.mark.parametrize("page", filter(blocks, PAGES), ids=lambda page: page.name)
def test_the_examples_run(page, reader):
    if page.name == "api.md":  # a docstring's example does not import what it describes
        paths = re.findall(
            r"^### `.*`\n\n`([\w.]+)", page.read_text(encoding="utf-8"), re.MULTILINE
        )
        named = [path for path in paths if any(path.split(".")[-1] in b.text for b in blocks(page))]
        reader.names = {path.split(".")[-1]: pkgutil.resolve_name(path) for path in named}
    # A block that may be skipped comes last, so that it takes no other with it.
    for block in sorted(blocks(page), key=lambda block: "needs" in block.notes):
        print(f"{page.name}:{block.line}")
        reader.follow(block)


@every_page
def test_the_commands_within_the_text_exist(page, capsys):
    lines = [line for block in blocks(page) for line in block.text.splitlines()]
    for command in spans(page) + lines:
        if target := re.match(r"make (\w+)", command):
            assert f"\n{target[1]}:" in (ROOT / "Makefile").read_text(), command
        elif module := re.match(r"python -m (benchmarks\.quality\.\w+)", command):
            source = (ROOT / f"{module[1].replace('.', '/')}.py").read_text()
            assert all(f'"{option}"' in source for option in options(command)), command
    for command in spans(page):
        if words := re.match(r"xar((?: [a-z]+\b){1,2})", command):
            with pytest.raises(SystemExit, match="0"):
                build_parser().parse_args([*words[1].split(), "--help"])
            assert set(options(command)) <= set(options(capsys.readouterr().out)), command


def options(text):
    return re.findall(r"--[a-z][a-z-]*", text)


def leads_somewhere(folder, target):
    path, _, anchor = target.partition("#")
    return (folder / path).exists() and (not anchor or anchor in anchors(folder / path))


@every_page
def test_links_lead_somewhere(page):
    targets = [f"{page.name}{link}" if link[0] == "#" else link for link in links(page)]
    local = [target for target in targets if not target.startswith("http")]
    assert [target for target in local if not leads_somewhere(page.parent, target)] == []


def test_the_pages_that_the_code_names_exist():
    folders = ["action", "benchmarks", "launch", "msg", "resource", "srv", "test", "xar_ros"]
    files = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file()]
    named = {
        (path.relative_to(ROOT), target.decode())
        for path in files
        if path.suffix != ".pyc"
        for target in re.findall(rb"docs/[\w-]+\.md(?:#[\w-]+)?", path.read_bytes())
    }
    assert named
    assert [(path, target) for path, target in named if not leads_somewhere(ROOT, target)] == []


def test_the_readme_lists_every_page():
    listed = {ROOT / link.partition("#")[0] for link in links(ROOT / "README.md")}
    assert set(PAGES[1:]) <= listed


def test_the_api_reference_is_current():
    pytest.importorskip("griffe")
    script = runpy.run_path(str(ROOT / "docs/make_api.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["reference"](), "run `make docs`"


def shown_names(page):
    """Yield what a page imports from the package, and the calls and members that its text names."""
    for block in blocks(page):
        for node in ast.walk(ast.parse(block.text)) if block.language == "python" else ():
            if isinstance(node, ast.ImportFrom) and node.module.startswith("xar_ros"):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)
            elif isinstance(node, ast.Attribute) and ast.unparse(node.value) in EXAMPLE_VARIABLES:
                yield f"{EXAMPLE_VARIABLES[node.value.id]}.{node.attr}"
    for span in spans(page):
        if name := re.match(r"(xar_ros\.[\w.]+$|[A-Z][a-z]\w+\.[a-z_]+|\w+(?=\(.*\)$))", span):
            yield name[0]


EXAMPLE_VARIABLES = {"Atlas": "Atlas", "atlas": "Atlas", "dialogue": "Dialogue", "robot": "Client"}
"""The names that the examples give to the main classes and their instances."""


@pytest.mark.parametrize("page", [PAGES[0], *PAGES[2:]], ids=lambda page: page.name)
def test_the_api_reference_has_every_name_that_a_page_shows(page):
    reference = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    is_in = lambda name: re.search(rf"[`.]{re.escape(name)}[`(]", reference)  # noqa: E731
    assert [name for name in shown_names(page) if not is_in(name)] == []
