import pytest

from xar_ros import Atlas


@pytest.fixture(scope="session")
def small_atlas():
    return Atlas.learn("doorkey-6", embedding="spectral")


@pytest.fixture(scope="session")
def paper_atlas():
    return Atlas.learn("doorkey", embedding="spectral")
