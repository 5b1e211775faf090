"""`xar demo --ui` and `xar demo --study`."""

import signal
import socket
import sys
import urllib.request

from page_fixtures import addresses
from ros_fixtures import eventually
from xar_ros.cli.main import main

DEMO = ["demo", "--world", "doorkey-5", "--embedding", "spectral"]


def test_it_serves_the_page_until_ctrl_c_and_keeps_the_log(ros):
    options = ["--ui", "--port", "0", "--log", str(ros.folder)]
    ros.spawn("demo", [sys.executable, "-m", "xar_ros", *DEMO, *options])
    address, _ = addresses(lambda: ros.output("demo"))
    assert address.startswith("http://127.0.0.1:")
    with urllib.request.urlopen(address, timeout=30) as response:
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]
    eventually(lambda: "Ctrl-C" in ros.output("demo"))
    assert ros.kill("demo", signal.SIGINT) == 0
    assert list(ros.folder.glob("*/*.jsonl"))


def test_a_port_in_use_is_named(ros_domain, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert main([*DEMO, "--ui", "--port", port])
    assert f"port {port}; choose another" in capsys.readouterr().err


def test_a_study_that_does_not_fit_the_world_does_not_start(ros_domain, tmp_path, capsys):
    study = tmp_path / "study.yaml"
    study.write_text("participants: 2\nscenarios:\n  far: {user_world: {key_x: 9}}\n")
    assert main([*DEMO, "--study", str(study), "--port", "0"])
    assert "scenarios: far: user_world: no world has key_x" in capsys.readouterr().err
