"""The robot and the page on one host, the other nodes on another: two network namespaces."""

import asyncio
import contextlib
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import pytest

CUT_SECONDS = 3.0


def ip(arguments):
    subprocess.run(["ip", *arguments.split()], check=True, capture_output=True)


@pytest.fixture
def hosts():
    """Two hosts joined by one cable and to nothing else, each as a prefix for commands."""
    names = [f"xar-{uuid.uuid4().hex[:8]}" for _ in range(2)]
    try:
        ip(f"netns add {names[0]}")
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("network namespaces need root and iproute2")
    try:
        ip(f"netns add {names[1]}")
        ip(f"-n {names[0]} link add cable type veth peer name cable netns {names[1]}")
        for number, name in enumerate(names, start=1):
            ip(f"-n {name} address add 192.0.2.{number}/24 dev cable")
            ip(f"-n {name} link set lo up")
            ip(f"-n {name} link set cable up")
        settings = ["XAR_DISCOVERY_RANGE=SUBNET", "FASTDDS_BUILTIN_TRANSPORTS=UDPv4"]
        yield [["ip", "netns", "exec", name, "env", *settings] for name in names]
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name], check=False)


def test_the_dialogue_outlasts_a_cut_cable(hosts, ros):
    robot, server = hosts
    own_disk = f"XDG_CACHE_HOME={ros.folder / 'empty'}"
    on_robot = "sim_env", "policy_executor", "user_interface"
    ros.start_all(on_robot, prefix=[*robot, own_disk], step_seconds=0.0)
    ros.start_all(("world_model", "user_model", "explainer"), prefix=server, world="doorkey-6")
    assert ros.spawn("user", [*robot, sys.executable, __file__, ros.namespace]).wait(200) == 0


async def page_shows(**wanted):
    """Wait until the page's view has these entries."""
    address = "http://127.0.0.1:8080"
    async with asyncio.timeout(90), aiohttp.ClientSession() as session:
        while True:
            with contextlib.suppress(aiohttp.ClientConnectorError):  # it may not listen yet
                async with session.ws_connect(f"{address}/socket", origin=address) as socket:
                    async for message in socket:
                        if wanted.items() <= message.json().get("view", {}).items():
                            return
            await asyncio.sleep(0.1)


def user(namespace):
    """Play the user's part, on the robot's host."""
    from xar_ros.nodes.client import Client

    with Client(namespace, timeout=90) as client, ThreadPoolExecutor() as pool:
        plan = client.plan()
        client.query(0, "pickup")
        asyncio.run(page_shows(answers=1))
        ip("link set cable down")
        asked = pool.submit(client.query, 1, "open")
        time.sleep(CUT_SECONDS)
        assert not asked.done()
        ip("link set cable up")
        assert asked.result().text
        assert client.finish().answers == 2
        assert client.execute(90).steps_done == len(plan.steps)
        asyncio.run(page_shows(answers=2, phase="arrived", missing=[]))


if __name__ == "__main__":
    user(sys.argv[1])
