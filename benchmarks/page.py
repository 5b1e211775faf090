"""From a click on the web page to the redrawn page, in Chromium, against `xar demo --ui`.

More worlds, such as a building of your own, may be given as arguments.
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
from typing import Any

from numpy.random import default_rng
from playwright.sync_api import Page, sync_playwright
from tabulate import tabulate

from xar_ros import Atlas
from xar_ros.dialogue import SimulatedUser
from xar_ros.dialogue.trials import draw_objector
from xar_ros.resources import resource_path

DIALOGUES = 10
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
SELECT = """step => {
    const slider = document.querySelector(".stepper input");
    if (!slider) return document.querySelectorAll(".chip")[step].click();
    slider.value = step;
    slider.dispatchEvent(new Event("input"));
}"""


def measure(page: Page, address: str, atlas: Atlas) -> dict[str, list[float]]:
    """Let simulated users, each with another mistaken world, click through whole dialogues."""
    times: dict[str, list[float]] = defaultdict(list)
    view: dict[str, Any] = {}

    def hear(text: str) -> None:
        view.update(json.loads(text).get("view", {}))

    def click(name: str, selector: str) -> None:
        page.wait_for_timeout(30)
        times[name].append(page.evaluate(CLICK, selector))
        assert not page.inner_text(".toast"), page.inner_text(".toast")

    page.on("websocket", lambda socket: socket.on("framereceived", hear))
    page.goto(address)
    page.wait_for_selector(".stage")
    robot, start = view["world"], view["plan"]["states"][0]
    for seed in range(DIALOGUES):
        user = SimulatedUser(atlas, draw_objector(atlas, robot, start, default_rng(seed)), seed)
        click("Next step (baseline: no node is asked)", "[aria-label='Next step']")
        while view["phase"] in ("plan", "check") or view["follow_up"]:
            if view["follow_up"]:
                feature, value = view["follow_up"]
                reply = ":first-child" if user.world[feature] == value else ":last-child"
                if not page.query_selector(f".follow-up > button{reply}"):
                    break  # a no needs the menu, which is more than one click
                click("Answer", f".follow-up > button{reply}")
                continue
            plan = view["plan"]
            objection = user.objection(list(zip(plan["states"], plan["actions"], strict=False)))
            if objection is None:
                click("Answer", "[data-key=accept]")
            elif objection.via and seed % 2:
                click("Answer", f'.canvas [data-key="{objection.via}"]')
            else:
                page.evaluate(SELECT, objection.step)
                click("Answer", f".buttons [data-key={objection.action}]")
        click("Undo", "[data-key=undo]")
        click("Start again", "[data-key=restart]")
    return times


def main() -> None:
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    rows = []
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as logs:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        for world in ["doorkey", str(resource_path("clinic.yaml")), *sys.argv[1:]]:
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
