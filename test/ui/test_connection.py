"""The page when the network is cut, and when its link has expired."""

import contextlib
import select
import socket
import threading
from dataclasses import replace

from ros_fixtures import eventually
from xar_ros.ui.access import Access
from xar_ros.ui.controller import Controller
from xar_ros.ui.dialogue_server import DialogueServer
from xar_ros.ui.status import RobotStatus

_CLOCK_THAT_NOTES_SILENCE = """() => {
    const real = setTimeout;
    window.delays = [];
    window.setTimeout = (call, delay) => real(() => (delays.push(delay), call()), delay);
    const note = () => document.querySelector(".offline") && (window.noticed ??= delays.at(-1));
    new MutationObserver(note).observe(document.body, {subtree: true, attributes: true});
}"""


class Robot:
    """A robot that is driving, and counts how often it is stopped."""

    stops = 0

    def status(self):
        return RobotStatus(driving=True)

    def stop(self):
        self.stops += 1


class Cable:
    """Passes connections on to a local port. While it is cut, all is lost and nothing closes."""

    def __init__(self, port):
        self.cut, self._target, self._ends = False, port, {}
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port, self._open = self._listener.getsockname()[1], True
        self._thread = threading.Thread(target=self._carry)
        self._thread.start()

    def _carry(self):
        while self._open:
            for end in select.select([self._listener, *self._ends], [], [], 0.05)[0]:
                if end is self._listener:
                    near, far = (
                        end.accept()[0],
                        socket.create_connection(("127.0.0.1", self._target)),
                    )
                    self._ends |= {near: far, far: near}
                elif end in self._ends:
                    self._pass_on(end)

    def _pass_on(self, end):
        with contextlib.suppress(OSError):
            if data := end.recv(2**16):
                return self._ends[end].sendall(b"" if self.cut else data)
        other = self._ends.pop(end)
        del self._ends[other]
        return end.close(), other.close()

    def close(self):
        self._open = False
        self._thread.join()
        for end in (self._listener, *self._ends):
            end.close()


def serving(robot, token, port=0):
    access = replace(Access.to("127.0.0.1", "", staff=False), token=token)
    return contextlib.closing(
        DialogueServer(Controller(robot, allow_set_world=False), access, port)
    )


def test_a_cut_network_is_shown_and_a_stop_arrives_once_it_is_back(open_tab):
    robot = Robot()
    with serving(robot, "a") as server, contextlib.closing(Cable(server.port)) as cable:
        tab = open_tab(f"http://127.0.0.1:{cable.port}/a/")
        tab.button("Stop the robot").wait_for()
        tab.page.evaluate(_CLOCK_THAT_NOTES_SILENCE)
        heard = len(tab.messages)
        eventually(lambda: tab.page.evaluate("1") and len(tab.messages) > heard)
        cable.cut = True
        tab.shows(".notices", "no connection")
        assert tab.page.evaluate("noticed") < 2000  # the silence it waits for, on any machine
        tab.button("Stop the robot").click()
        tab.shows(".notices", "it may still be moving")
        assert robot.stops == 0
        cable.cut = False
        tab.page.locator(".notices p").first.wait_for(state="detached")
        assert robot.stops


def test_an_expired_link_says_what_to_do(open_tab):
    with serving(Robot(), "old") as server:
        tab = open_tab(f"http://127.0.0.1:{server.port}/old/")
        tab.button("Stop the robot").wait_for()
    with serving(Robot(), "new", server.port):
        tab.shows(".notices", "Ask whoever looks after it for the new link")
        assert "Trying again" not in tab.page.inner_text("body")
        tab.page.reload()
        tab.shows("body", "ask whoever looks after it for the new link")
