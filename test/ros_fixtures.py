"""Fixtures that run the nodes as separate processes, over real DDS, on a private domain.

def test_something(ros):
    ros.start_all(world="doorkey-6", step_seconds=0.01)   # or ros.start("explainer", ...)
    client = ros.client()
    client.query(0, "pickup")
    ros.kill("user_model"); ros.restart("user_model")

`ros` lasts one test, `module_ros` one module. Each has a namespace and a folder of its own.
`eventually` and `refused` are for importing.
"""

import contextlib
import json
import signal
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

import pytest

from xar_ros import XarError

LAUNCH_FILES = Path(__file__).parents[1] / "launch"
DIALOGUE_NODES = ("world_model", "sim_env", "policy_executor", "user_model", "explainer")


def eventually(get, timeout=60.0):
    """Return the first true value of `get()`."""
    deadline = time.monotonic() + timeout
    while not (value := get()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)
    return value


def under_way(heard):
    """Say whether the last of the messages on an action's status topic has an unfinished goal."""
    goals = [goal for message in heard[-1:] for goal in message.status_list]
    return any(goal.status < goal.STATUS_SUCCEEDED for goal in goals)


@contextlib.contextmanager
def refused(code, words=""):
    """Expect a request to fail with a result code, and a text that matches `words`."""
    with pytest.raises(XarError, match=words or None) as caught:
        yield caught
    assert caught.value.code == code


class Graph:
    """Node processes and clients in one namespace.

    Attributes:
        real_time: gives each further process a session of its own. Linux shares the processor out
            by session, and Nav2's controller would otherwise miss its rate on a busy machine.
    """

    def __init__(self, folder):
        self.folder = folder
        self.namespace = f"/test_{uuid.uuid4().hex[:8]}"
        self.processes = {}
        self.real_time = False
        self._commands = {}
        self._clients = []

    def start(self, node, prefix=(), **parameters):
        """Start a module of xar_ros.nodes. It ignores parameters that it does not have."""
        code = f"import sys; from xar_ros.nodes.{node} import main; sys.exit(main())"
        command = [sys.executable, "-c", code, "--ros-args", "-r", f"__ns:={self.namespace}"]
        for name, value in {"folder": str(self.folder), **parameters}.items():
            command += ["-p", f"{name}:={json.dumps(value)}"]
        return self.spawn(node, [*prefix, *command])

    def start_all(self, nodes=DIALOGUE_NODES, **parameters):
        for node in nodes:
            self.start(node, **parameters)

    def launch(self, name, file, **arguments):
        """Run one of the launch files, which needs `ros2 launch`."""
        words = [f"{key}:={value}" for key, value in arguments.items()]
        return self.spawn(name, ["ros2", "launch", str(LAUNCH_FILES / file), *words])

    def spawn(self, name, command):
        """Start any process, to be ended with the others."""
        self._commands[name] = command
        with (self.folder / f"{name}.out").open("a") as output:
            # Under nohup or in the background, the process would inherit ignored signals.
            heeding = ["env", "--default-signal=INT,HUP", *command]
            self.processes[name] = subprocess.Popen(
                heeding, stdout=output, stderr=output, start_new_session=self.real_time
            )
        return self.processes[name]

    def kill(self, name, how=signal.SIGKILL):
        """End a process and return its exit status."""
        process = self.processes.pop(name)
        process.send_signal(how)
        try:
            return process.wait(30)
        finally:
            process.kill()

    def restart(self, name):
        """Start a process again as it was started before, killing it first if it still runs."""
        if name in self.processes:
            self.kill(name)
        return self.spawn(name, self._commands[name])

    def output(self, name):
        return (self.folder / f"{name}.out").read_text()

    def forget_output(self, name):
        """Excuse the tracebacks so far."""
        (self.folder / f"{name}.out").write_text("")

    def client(self, timeout=60.0):
        from xar_ros.nodes.client import Client

        self._clients.append(Client(self.namespace, timeout))
        return self._clients[-1]

    @staticmethod
    def listen(client, kind, topic, profile=10):
        """Return a list that collects the messages on a topic."""
        heard = []
        client.node.create_subscription(kind, topic, heard.append, profile)
        client.node.executor.wake()
        return heard

    def diagnostics(self, client):
        """Return a function that waits for a node's next diagnostics with some words."""
        from diagnostic_msgs.msg import DiagnosticArray

        heard = self.listen(client, DiagnosticArray, "/diagnostics")

        def says(node, words):
            heard.clear()
            name = f"{self.namespace}/{node}"
            statuses = lambda: (array.status[0] for array in list(heard))  # noqa: E731
            eventually(lambda: any(s.name == name and words in s.message for s in statuses()))

        return says

    def close(self):
        """End everything as Ctrl-C would, and fail if any process printed a traceback."""
        for name, process in self.processes.items():
            launched = self._commands[name][0] == "ros2"  # on SIGTERM, it leaves its nodes behind
            process.send_signal(signal.SIGINT if launched else signal.SIGTERM)
        for client in self._clients:
            client.close()
        for process in self.processes.values():
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
            process.wait()
        outputs = {name: self.output(name) for name in self._commands}
        for name, output in outputs.items():
            print(f"{name}:\n{output}")
        assert not [name for name, output in outputs.items() if "Traceback" in output]


@pytest.fixture(scope="session")
def ros_domain():
    """Keep this run's traffic on this machine, in a domain that no other test run has."""
    with socket.socket(socket.AF_UNIX) as claim, pytest.MonkeyPatch.context() as patch:
        for domain in range(101, 60, -1):
            with contextlib.suppress(OSError):
                claim.bind(f"\0xar_ros-test-domain-{domain}")
                break
        patch.setenv("ROS_DOMAIN_ID", str(domain))
        patch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
        patch.delenv("ROS_STATIC_PEERS", raising=False)
        patch.delenv("XAR_DISCOVERY_RANGE", raising=False)
        yield domain


@pytest.fixture
def ros(ros_domain, tmp_path_factory):
    with contextlib.closing(Graph(tmp_path_factory.mktemp("ros"))) as graph:
        yield graph


@pytest.fixture(scope="module")
def module_ros(ros_domain, tmp_path_factory):
    with contextlib.closing(Graph(tmp_path_factory.mktemp("ros"))) as graph:
        yield graph
