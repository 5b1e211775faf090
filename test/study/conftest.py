import csv
import io

import pytest
from small_study import PLAIN, Launch, write_study

from xar_ros import Atlas
from xar_ros.cli.main import main


@pytest.fixture(scope="session")
def small_atlas():
    return Atlas.cached("doorkey-6", embedding="spectral")


@pytest.fixture
def launch(tmp_path, small_atlas):
    """Launch a study in the test's folder. An earlier launch ends first, with no last word."""
    launches = []

    def launch(base=PLAIN, *, in_person=False, **changes):
        while launches:
            launches.pop().close()
        atlas = None if "world" in changes else small_atlas
        launches.append(Launch(write_study(tmp_path, base, **changes), atlas, in_person=in_person))
        return launches[-1]

    yield launch
    for each in launches:
        each.close()


@pytest.fixture
def replay(capsys):
    """Run `xar replay`, and return some columns of its rows."""

    def replay(paths, *columns):
        capsys.readouterr()
        assert main(["replay", *map(str, paths)]) == 0
        rows = csv.DictReader(io.StringIO(capsys.readouterr().out))
        return [tuple(row[column] for column in columns) for row in rows]

    return replay
