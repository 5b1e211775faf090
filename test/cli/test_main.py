import subprocess
import sys

import pytest

from xar_ros import XarError
from xar_ros.cli import demo
from xar_ros.cli.main import main


def test_help_lists_the_commands_and_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "xar_ros", "--help"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "demo" in shown.stdout
    imported = {line.rpartition("|")[2].strip() for line in shown.stderr.splitlines()}
    assert "xar_ros.cli.main" in imported
    assert not imported & {"numpy", "rclpy", "pydantic", "aiohttp"}


@pytest.mark.parametrize(
    ("error", "status", "printed"),
    [
        (XarError("no such door"), 1, "xar: no such door\n"),
        (OSError("disk full"), 1, "xar: disk full\n"),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_failures_print_one_line(monkeypatch, capsys, error, status, printed):
    def fail(args):
        raise error

    monkeypatch.setattr(demo, "run", fail)
    assert main(["demo"]) == status
    assert capsys.readouterr().err == printed
