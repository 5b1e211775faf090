"""From a click on the web page to the redrawn page, in Chromium, against `xar demo --ui`.

The baseline is a bare page in the same browser, which shows what a WebSocket echoes.
`python -m benchmarks.speed.page [FILE ...]` times each kind of click on maps of your own.
"""

import asyncio
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from aiohttp import web
from generated_floors import office_floor
from generated_lanes import nav_graph
from numpy.random import default_rng
from page_messages import followed
from playwright.sync_api import Browser, sync_playwright
from tabulate import tabulate

from benchmarks.table import Row
from page_fixtures import FLAGS
from xar_ros import Atlas
from xar_ros.dialogue import SimulatedUser
from xar_ros.dialogue.trials import draw_objector
from xar_ros.resources import resource_path

SEED = 17
DIALOGUES = 4
QUESTIONS = 4
"""Doors that are clicked, and as many that are asked about in words, in each dialogue on a map."""
TARGET_MS = 100
LOAD, RESTART = "First load", "Start again"
# Each clock stops after the first frame that shows the result has been drawn.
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
NOTE_LOAD = """window.loaded = new Promise((done) => {
    const watcher = new MutationObserver(() => {
        if (!document.querySelector(".stage")) return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now())));
    });
    watcher.observe(document, {childList: true, subtree: true});
})"""
DOORS = """[...document.querySelectorAll(".viewport .thing:not(.place)")].map(e => e.dataset.key)"""
ERROR = """document.querySelector(".talk .error")?.textContent"""
TYPE = """text => {
    const box = Object.assign(document.querySelector(".ask input"), {value: text});
    box.dispatchEvent(new Event("input"));
}"""
SELECT = """step => document.querySelectorAll(".chip")[step].click()"""
BARE_PAGE = """<div id="page"><button>Ask</button></div><script>
const page = document.getElementById("page"), socket = new WebSocket(`ws://${location.host}/echo`);
socket.onopen = () => socket.send("{}");
socket.onmessage = () => {
    page.append(Object.assign(document.createElement("p"), {className: "stage", textContent: "."}));
    page.ariaBusy = "false";
};
page.onclick = () => ((page.ariaBusy = "true"), socket.send("{}"));
</script>"""

Times = dict[str, list[float]]


class Visit:
    """One open page, and the milliseconds that its load and each kind of click have taken."""

    def __init__(self, browser: Browser, address: str, *, follow: bool = False) -> None:
        """Open the page. To `follow` its `view` takes processor time from what is measured."""
        self.view: dict = {}
        self.times: Times = defaultdict(list)
        self.page = browser.new_page(viewport={"width": 1280, "height": 800})
        self.page.add_init_script(NOTE_LOAD)
        if follow:
            self.page.on("websocket", lambda socket: socket.on("framereceived", self._hear))
        self.page.goto(address)
        self.times[LOAD].append(self.page.evaluate("loaded"))

    def _hear(self, text: str) -> None:
        self.view = followed(self.view, json.loads(text))

    def click(self, name: str, selector: str) -> None:
        """Click an element, and note the time under a name."""
        self.page.wait_for_timeout(30)
        self.times[name].append(self.page.evaluate(CLICK, selector))
        error = self.page.evaluate(ERROR)
        assert not error, error


def ask_about_doors(visit: Visit, seed: int) -> None:
    """Ask about random things that the map shows, by a click and in words."""
    rng = default_rng(seed)
    for _ in range(QUESTIONS):
        clicked, typed = rng.choice(visit.page.evaluate(DOORS), 2)
        visit.click("A click", f'.viewport .thing[data-key="{clicked}"]')
        visit.page.evaluate(TYPE, f"why not {typed}")
        visit.click("A typed question", ".ask button")


def object_to_steps(visit: Visit, atlas: Atlas, seed: int) -> None:
    """Let a simulated user with a mistaken world click through a dialogue."""
    view = visit.view
    believed = draw_objector(atlas, view["world"], view["plan"]["states"][0], default_rng(seed))
    user = SimulatedUser(atlas, believed, seed)
    while (view := visit.view)["phase"] in ("plan", "check") and not view.get("follow_up"):
        plan, button = view["plan"], "[data-key=accept]"
        if objection := user.objection(list(zip(plan["states"], plan["actions"], strict=False))):
            visit.page.evaluate(SELECT, objection.step)
            button = f".buttons [data-key={objection.action}]"
        visit.click("A click", button)


@contextmanager
def demo(world: str, logs: Path) -> Iterator[tuple[str, int]]:
    """Run `xar demo --ui`, and yield its address and its process id once there is a plan."""
    command = ["demo", "--ui", "--port", "0", "--world", world, "--log", str(logs)]
    with subprocess.Popen(
        [sys.executable, "-m", "xar_ros", *command], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            (address,) = re.findall(r"http\S+", process.stdout.readline())
            assert any("Ctrl-C" in line for line in process.stdout)
            yield address, process.pid
        finally:
            process.terminate()


def time_page(browser: Browser, world: str, logs: Path) -> Times:
    """Click through whole dialogues in DoorKey, or on the map in a file."""
    on_map = not world.startswith("doorkey")
    atlas = None if on_map else Atlas.cached(world)
    with demo(world, logs) as (address, _):
        visit = Visit(browser, address, follow=not on_map)
        for seed in range(SEED, SEED + DIALOGUES):
            if on_map:
                ask_about_doors(visit, seed)
            else:
                object_to_steps(visit, atlas, seed)
            visit.click("Undo", "[data-key=undo]")
            visit.click(RESTART, "[data-key=restart]")
        visit.page.close()
    return visit.times


def time_bare_page(browser: Browser) -> Times:
    """Click on a page that only shows what its server echoes."""

    async def page(_: web.Request) -> web.Response:
        return web.Response(text=BARE_PAGE, content_type="text/html")

    async def echo(request: web.Request) -> web.WebSocketResponse:
        await (socket := web.WebSocketResponse()).prepare(request)
        async for message in socket:
            await socket.send_str(message.data)
        return socket

    async def start() -> int:
        app = web.Application()
        app.add_routes([web.get("/", page), web.get("/echo", echo)])
        await (runner := web.AppRunner(app)).setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return runner.addresses[0][1]

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    address = f"http://127.0.0.1:{asyncio.run_coroutine_threadsafe(start(), loop).result()}/"
    Visit(browser, address).page.close()  # the browser's first page is slower
    visit = Visit(browser, address)
    for _ in range(20):
        visit.click("A click", "button")
    visit.page.close()
    return visit.times


@contextmanager
def chromium() -> Iterator[Browser]:
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


def rows() -> Iterator[Row]:
    with chromium() as browser, tempfile.TemporaryDirectory() as scratch:
        folder, bare = Path(scratch), time_bare_page(browser)
        echo = statistics.median(bare["A click"]), "a bare page's echo"
        worlds = {
            "DoorKey": "doorkey",
            "the clinic": resource_path("clinic.yaml"),
            "800 nodes of lanes": nav_graph(folder / "lanes.yaml", side=20, seed=SEED),
            "200 doors": office_floor(folder / "usual", doors=200, size=(100, 60), seed=SEED),
            "2,000 doors": office_floor(folder / "large", doors=2000, seed=SEED),
        }
        for name, world in worlds.items():
            times = time_page(browser, str(world), folder)
            (load,) = times.pop(LOAD)
            clicks = [each for kind in times.values() for each in kind]
            target = None if name == "2,000 doors" else TARGET_MS
            median = statistics.median(clicks)
            yield Row(f"Page: click to redrawn, {name}", median, "ms", *echo, target)
            if name == "200 doors":
                yield Row(f"Page: slowest click, {name}", max(clicks), "ms", *echo, target)
                yield Row(f"Page: first load, {name}", load, "ms", bare[LOAD][0], "a bare page")


def main() -> None:
    figures = []
    with chromium() as browser, tempfile.TemporaryDirectory() as logs:
        time_bare_page(browser)
        for world in sys.argv[1:] or ["doorkey"]:
            for name, times in time_page(browser, world, Path(logs)).items():
                figures.append([Path(world).name, name, statistics.median(times), max(times)])
    headers = ["World", "What", "Median (ms)", "Slowest (ms)"]
    print(tabulate(figures, headers, "github", floatfmt=".0f"))


if __name__ == "__main__":
    main()
