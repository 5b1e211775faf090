"""From a click on the web page to the redrawn page, in Chromium, against `xar demo --ui`.

It runs on DoorKey, the clinic and a generated floor of 200 doors. More worlds, such as
a building of your own, may be given as arguments.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from generated_floors import office_floor
from numpy.random import default_rng
from playwright.sync_api import Page, sync_playwright
from tabulate import tabulate

from xar_ros import Atlas
from xar_ros.dialogue import SimulatedUser
from xar_ros.dialogue.trials import draw_objector
from xar_ros.resources import resource_path

DIALOGUES = 6
QUESTIONS = 4
"""Doors that are clicked, and as many that are asked about in words, in each dialogue on a map."""
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
# The clock stops after the first frame that shows the robot's answer has been drawn.
CLICK = """selector => new Promise((done) => {
    const page = document.getElementById("page"), began = performance.now();
    const check = () => {
        if (page.ariaBusy === "true") return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));
    };
    const watcher = new MutationObserver(check);
    document.querySelector(selector).dispatchEvent(new MouseEvent("click", {bubbles: true}));
    watcher.observe(page, {attributes: true});
    check();
})"""
SELECT = """step => document.querySelectorAll(".chip")[step].click()"""


class Visit:
    """One open page, and the milliseconds that each kind of click has taken on it."""

    def __init__(self, page: Page, address: str) -> None:
        self.page, self.view, self.times = page, {}, defaultdict(list)
        page.on("websocket", lambda socket: socket.on("framereceived", self._hear))
        page.goto(address)
        page.wait_for_selector(".stage")

    def _hear(self, text: str) -> None:
        self.view.update(json.loads(text).get("view", {}))

    def click(self, name: str, selector: str) -> None:
        self.page.wait_for_timeout(30)
        self.times[name].append(self.page.evaluate(CLICK, selector))
        assert not self.page.inner_text(".talk .error"), self.page.inner_text(".talk .error")


def ask_about_doors(visit: Visit, atlas: Atlas, seed: int) -> None:
    """Ask about random doors, by a click and in words."""
    doors = default_rng(seed).choice(atlas.model.features.names, (QUESTIONS, 2))
    for clicked, typed in doors:
        visit.click("A click on a door", f'.canvas .thing[data-key="{clicked}"]')
        visit.page.fill(".ask input", f"why not {typed}")
        visit.click("A typed question", ".ask button")


def object_to_steps(visit: Visit, atlas: Atlas, seed: int) -> None:
    """Let a simulated user with a mistaken world click through a dialogue."""
    view = visit.view
    believed = draw_objector(atlas, view["world"], view["plan"]["states"][0], default_rng(seed))
    user = SimulatedUser(atlas, believed, seed)
    while view["phase"] in ("plan", "check") and not view["follow_up"]:
        plan, button = view["plan"], "[data-key=accept]"
        if objection := user.objection(list(zip(plan["states"], plan["actions"], strict=False))):
            visit.page.evaluate(SELECT, objection.step)
            button = f".buttons [data-key={objection.action}]"
        visit.click("An objection or a yes", button)


def measure(page: Page, address: str, atlas: Atlas) -> dict[str, list[float]]:
    """Click through whole dialogues."""
    visit = Visit(page, address)
    for seed in range(DIALOGUES):
        (ask_about_doors if atlas.model.place_names else object_to_steps)(visit, atlas, seed)
        visit.click("Undo", "[data-key=undo]")
        visit.click("Start again", "[data-key=restart]")
    return visit.times


def main() -> None:
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    rows = []
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as logs:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        floor = office_floor(Path(logs), doors=200, size=(100, 60))
        for world in map(str, ["doorkey", resource_path("clinic.yaml"), floor, *sys.argv[1:]]):
            atlas = Atlas.cached(world)
            command = ["demo", "--ui", "--port", "0", "--world", world, "--log", logs]
            with subprocess.Popen(
                [sys.executable, "-m", "xar_ros", *command], stdout=subprocess.PIPE, text=True
            ) as demo:
                try:
                    page = browser.new_page(viewport={"width": 1280, "height": 800})
                    (address,) = re.findall(r"http\S+", demo.stdout.readline())
                    for name, times in measure(page, address, atlas).items():
                        figures = len(times), statistics.median(times), max(times)
                        rows.append([world.rpartition("/")[2], name, *figures])
                    page.close()
                finally:
                    demo.terminate()
    headers = ["World", "Click", "Clicks", "Median (ms)", "Slowest (ms)"]
    print(tabulate(rows, headers, "github", floatfmt=".0f"))


if __name__ == "__main__":
    main()
