"""The page of `xar edit` in a browser."""

import subprocess
import sys
import urllib.error
import urllib.request

import pytest
from building_files import write_building

from xar_ros.worlds import load_model


@pytest.fixture
def edited(tmp_path):
    path = write_building(tmp_path, "<..#..> ...a... ...#...")
    code = "from xar_ros.cli.main import main; main()"
    command = [sys.executable, "-c", code, "edit", str(path), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield path, process.stdout.readline().split()[-1]
        process.terminate()


def test_an_operator_renames_removes_adds_and_saves(edited, open_tab):
    path, address = edited
    tab = open_tab(address)
    page = tab.page

    def name_it(name):
        page.get_by_label("Name", exact=True).fill(name)
        page.keyboard.press("Enter")

    page.locator(".thing[data-key=desk]").click()
    name_it("dock")
    tab.shows("[role=status]", "already a name")
    name_it("<b>lab</b>")
    tab.shows(".map", "<b>lab</b>")
    page.locator("[data-key='door A'] .leaf").click()
    door = page.locator("[data-key='door A'] .leaf").bounding_box()
    tab.button("Remove").click()
    page.locator("[data-key='door A']").wait_for(state="detached")
    for y in (door["y"], door["y"] + door["height"]):
        page.mouse.click(door["x"] + door["width"] / 2, y)
    name_it("hatch")
    tab.shows(".map", "hatch")
    tab.button("Save").click()
    tab.shows("[role=status]", "Saved.")
    assert tab.serious_findings() == []

    saved = load_model(path)
    assert (saved.goal, list(saved.areas)) == ("<b>lab</b>", ["hatch"])
    assert sum(saved.areas["hatch"], ()) == pytest.approx((3.42, 0.9, 3.58, 2.1), abs=0.1)

    without_secret = address.rsplit("/", 2)[0] + "/socket"
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(without_secret, timeout=30)
