"""Whether the web page and its server stay level in memory and time over a long day.

One page in Chromium asks `xar demo --ui` about the clinic's doors, by clicks and in words, and
never starts again. All nodes run in the server's process, so its figures include theirs.
"""

import argparse
import tempfile
from pathlib import Path

from tabulate import tabulate

from benchmarks.speed.page import Visit, chromium, demo
from benchmarks.timing import megabytes
from xar_ros.resources import resource_path

PARTS = 5
ASK = """async count => {
    const page = document.getElementById("page"), times = [];
    const doors = [...document.querySelectorAll(".thing.passage")].map(e => e.dataset.key);
    const click = (selector) =>
        document.querySelector(selector).dispatchEvent(new MouseEvent("click", {bubbles: true}));
    for (let number = 0; number < count; number++) {
        const door = doors[(number * 7) % doors.length], began = performance.now();
        document.querySelector(".ask input").value = `why not the ${door}`;
        click(number % 3 ? `.viewport .thing[data-key="${door}"]` : ".ask button");
        await new Promise((done) => new MutationObserver((_, watcher) => {
            if (page.ariaBusy === "false") done(watcher.disconnect());
        }).observe(page, {attributes: true}));
        times.push(performance.now() - began);
        const error = document.querySelector(".talk .error").textContent;
        if (error) throw new Error(error);
    }
    return times.sort((one, other) => one - other)[count >> 1];
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=int, nargs="?", default=100_000)
    count, rows = parser.parse_args().questions // PARTS, []
    with (
        chromium() as browser,
        tempfile.TemporaryDirectory() as logs,
        demo(str(resource_path("clinic.yaml")), Path(logs)) as (address, pid),
    ):
        page = Visit(browser, address).page
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable")
        for part in range(1, PARTS + 1):
            median = page.evaluate(ASK, count)
            tools.send("HeapProfiler.collectGarbage")
            used = {m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]}
            heap = used["JSHeapUsedSize"] / 2**20
            rows.append([part * count, median, megabytes(pid=pid), heap, used["Nodes"]])
    headers = ["Questions", "Median (ms)", "Server (MB)", "Page's heap (MB)", "DOM nodes"]
    print(tabulate(rows, headers, "github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
