import pytest

ROBOT = {"key_x": 1, "key_y": 4, "door_x": 3, "door_y": 1}
START = {"x": 1, "y": 1, "dir": 1, "has_key": 0, "door_open": 0}


@pytest.fixture(scope="module")
def module_client(module_ros):
    """The robot is slow enough to be caught in mid-drive on a busy machine."""
    module_ros.start_all(world="doorkey-6", step_seconds=0.1)
    client = module_ros.client()
    client.plan()
    return client


@pytest.fixture
def client(module_client):
    """A client of running nodes, at the beginning of a dialogue.

    The robot's plan is: forward, forward, pickup, and on to the door at (3, 1).
    """
    module_client.reset_dialogue(ROBOT, START, method="cav", seed=0)
    return module_client
