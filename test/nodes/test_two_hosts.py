"""The robot and the page on one host, the other nodes on another: two network namespaces."""

import asyncio
import contextlib
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import aiohttp
from page_messages import followed

from host_fixtures import ip

CUT_SECONDS = 6.0
"""Long enough for each host to give the other up."""


def test_the_dialogue_outlasts_a_cut_cable(hosts, ros):
    settings = ["XAR_DISCOVERY_RANGE=SUBNET", "FASTDDS_BUILTIN_TRANSPORTS=UDPv4"]
    robot, server = ([*host, *settings] for host in hosts)
    own_disk = f"XDG_CACHE_HOME={ros.folder / 'empty'}"
    on_robot = "sim_env", "policy_executor", "user_interface"
    ros.start_all(on_robot, prefix=[*robot, own_disk], step_seconds=0.0)
    ros.start_all(("world_model", "user_model", "explainer"), prefix=server, world="doorkey-6")
    helpers = f"PYTHONPATH={os.pathsep.join(sys.path)}"
    command = [*robot, helpers, sys.executable, __file__, ros.namespace]
    assert ros.spawn("user", command).wait(200) == 0


async def page_shows(**wanted):
    """Wait until the page's view has these entries."""
    address = "http://127.0.0.1:8080"
    async with asyncio.timeout(90), aiohttp.ClientSession() as session:
        while True:
            with contextlib.suppress(aiohttp.ClientConnectorError):  # it may not listen yet
                async with session.ws_connect(f"{address}/socket", origin=address) as socket:
                    view = {}
                    async for message in socket:
                        view = followed(view, message.json())
                        if wanted.items() <= view.items():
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
        asyncio.run(page_shows(answers=2, phase="arrived", problems=[]))


if __name__ == "__main__":
    user(sys.argv[1])
