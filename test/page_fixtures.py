"""Driving the web page in Chromium."""

import json
import re
import shutil

import pytest

from ros_fixtures import eventually

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = 60_000
_ON_SCREEN = """(map, [x, y]) => {
    const point = new DOMPoint(x, -y).matrixTransform(map.getScreenCTM());
    return [point.x, point.y];
}"""
_COMMAND = """command => new Promise((done) => {
    const socket = new WebSocket(location.href.replace("http", "ws") + "socket");
    let sent = false;
    socket.onmessage = (event) => {
        const {view, reply} = JSON.parse(event.data);
        if (reply) done(reply.error), socket.close();
        if (!view || sent) return;
        sent = true;
        socket.send(JSON.stringify({turn: view.turn, ...command}));
    };
})"""


def addresses(output, part=""):
    """Return the addresses that a node prints: the page's, then any operator's."""
    return eventually(lambda: [a for a in re.findall(r"is at (\S+)", output()) if part in a])


class Tab:
    """One open page, with all that the server has sent to it."""

    def __init__(self, page, address):
        self.page, self.messages, self.faults = page, [], []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", self.faults.append)
        page.on("console", self._note)
        page.on("websocket", lambda socket: socket.on("framereceived", self._hear))
        page.goto(address)

    def _hear(self, text):
        self.messages.append(json.loads(text))

    def _note(self, message):
        lost = re.search("WebSocket connection|net::ERR_|status of 403", message.text)
        if message.type == "error" and not lost:
            self.faults.append(message.text)

    @property
    def phase(self):
        """Where the dialogue stands, once the last click has been answered."""
        return self.page.locator("#page[aria-busy=false]").get_attribute("data-phase")

    def reach(self, phase):
        self.page.locator(f"#page[aria-busy=false][data-phase={phase}]").wait_for()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str))

    def press(self, name):
        self.button(name).first.click()
        return self.phase

    def object(self, step, action):
        """Object at a step, counted from 1 as on the page."""
        self.button(re.compile(f"^Step {step}:")).click()
        return self.press(action)

    def click(self, name):
        """Click a door or a place on the map."""
        self.page.locator(f".canvas .thing[data-key='{name}']").click()
        return self.phase

    def ask(self, text):
        """Type a question, and return the answer."""
        self.page.get_by_label("Your question").fill(text)
        self.page.keyboard.press("Enter")
        self.page.locator(".asked", has_text=text).last.wait_for()
        assert self.phase
        return self.page.inner_text(".speech:has(.explanation)")

    def drag(self, *points):
        """Drag the mouse through points of the map."""
        first, *others = [self.spot(*point) for point in points]
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in others:
            self.page.mouse.move(*point, steps=3)
        self.page.mouse.up()

    def serious_findings(self):
        """Return what axe-core finds serious or critical on the page as it is."""
        from axe_playwright_python.sync_playwright import Axe

        # To preload style sheets, axe-core would inline them, which the page forbids.
        options = {"resultTypes": ["violations"], "preload": False}
        found = Axe().run(self.page, options=options).response["violations"]
        return [
            (one["id"], [node["html"] for node in one["nodes"]])
            for one in found
            if one["impact"] in ("serious", "critical")
        ]

    def spot(self, x, y):
        """Return where a point of the map is on the screen."""
        return self.page.locator(".viewport .map").evaluate(_ON_SCREEN, [x, y])

    def tags(self, mark=""):
        """Return the labels of what the map marks."""
        return self.page.locator(f".canvas {mark} .tag + .label").all_text_contents()

    def agree(self):
        """Say yes to every check plan."""
        while self.phase == "check":
            self.press("Yes, I would do this")

    def shows(self, selector, text):
        from playwright.sync_api import expect

        expect(self.page.locator(selector)).to_contain_text(text, timeout=PATIENCE_MS)

    def command(self, **command):
        """Send a command that the page does not offer, and return the error."""
        return self.page.evaluate(_COMMAND, command)


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium")
    assert path, "the browser tests need chromium on PATH"
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def open_tab(browser):
    """Open pages, and fail if any of them had a script error."""
    contexts, tabs = {}, []

    def open_tab(address, *, phone=False):
        if phone not in contexts:
            size = {"width": 360, "height": 700} if phone else {"width": 1280, "height": 800}
            contexts[phone] = browser.new_context(viewport=size, has_touch=phone, is_mobile=phone)
        tabs.append(Tab(contexts[phone].new_page(), address))
        return tabs[-1]

    yield open_tab
    for context in contexts.values():
        context.close()
    assert not [fault for tab in tabs for fault in tab.faults]
