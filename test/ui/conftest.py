import contextlib
import io

import pytest

from page_fixtures import addresses
from xar_ros.cli._simulation import private_namespace, simulation
from xar_ros.nodes.user_interface import UserInterface


@contextlib.contextmanager
def _simulated(world, folder, namespace="", **more):
    settings = {"world": str(world), "embedding": "spectral", "folder": str(folder)}
    settings |= {"port": 0, "step_seconds": 0.01, **more}
    with simulation(namespace or private_namespace(), settings) as runner:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            runner.add(UserInterface, settings=settings)
            found = addresses(printed.getvalue)
        yield found


@pytest.fixture(scope="session")
def simulated(ros_domain):
    """A context that runs a simulation here, and gives the visitor's and the operator's address."""
    return _simulated


@pytest.fixture
def play(simulated, open_tab, tmp_path):
    """Open the visitor's page of a new simulation."""
    with contextlib.ExitStack() as stack:
        yield lambda world, **more: open_tab(
            stack.enter_context(simulated(world, tmp_path, **more))[0]
        )
