"""What all tests share: repeatable property tests, and a cache of their own."""

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["ros_fixtures", "host_fixtures", "page_fixtures"]

settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(module_path, parent):
    """Collect modules before launch_testing's plug-in can, which a sourced ROS has.

    It imports each one by its bare name. Two of one name then clash, and one that skips itself
    skips the whole run.
    """
    return pytest.Module.from_parent(parent, path=module_path)


@pytest.fixture(scope="session", autouse=True)
def _private_folders(tmp_path_factory):
    """Keep caches and logs out of the user's home."""
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("XDG_CACHE_HOME", "XDG_STATE_HOME", "ROS_HOME"):
            patch.setenv(variable, str(tmp_path_factory.mktemp(variable.lower())))
        patch.setenv("OMP_NUM_THREADS", "1")
        yield
