"""A damaged file of any format gives a result or an `XarError`, in bounded time and memory."""

import json
import subprocess
import sys

import damaged_files
import pytest
from file_formats import FORMATS


@pytest.fixture(scope="module")
def reports():
    command = [sys.executable, damaged_files.__file__]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return {report["format"]: report for report in map(json.loads, lines.splitlines())}


@pytest.mark.parametrize("name", FORMATS)
def test_a_damaged_file_gives_a_result_or_an_error(reports, name):
    assert reports[name]["faults"] == []
    assert reports[name]["result"] + reports[name]["refused"] == FORMATS[name].cases


def test_the_damage_is_neither_always_harmless_nor_always_refused(reports):
    results, refused = (sum(r[key] for r in reports.values()) for key in ("result", "refused"))
    assert 0.2 < results / (results + refused) < 0.8
