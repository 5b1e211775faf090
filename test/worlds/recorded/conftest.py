import pytest

from xar_ros.worlds import load_model


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Read the family of a CSV text."""
    path = tmp_path_factory.mktemp("recorded") / "steps.csv"

    def read(text):
        path.write_text(text, encoding="utf-8")
        return load_model(path)

    return read
