import csv
import os
import re
import socket
import sys

import pytest
from manual import shown_file
from PIL import Image

from xar_ros import Atlas, Estimator, XarError
from xar_ros.cli.main import main
from xar_ros.experiments import EXPERIMENTS, beyond_paper, reproduce


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def tables(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.csv")}


def sections(folder):
    return list(map(int, re.findall(r"## Experiment (\d+)", (folder / "report.md").read_text())))


@pytest.fixture(scope="module")
def saved(small_atlas, tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    small_atlas.save(folder)
    return str(folder)


def test_the_command_runs_the_papers_seven_by_default(saved, tmp_path, capsys):
    assert main(["reproduce", "-o", str(tmp_path), "--atlas", saved, "--trials", "5"]) == 0
    assert sections(tmp_path) == [1, 2, 3, 4, 5, 6, 7]
    links = set(re.findall(r"\]\((.+?)\)", (tmp_path / "report.md").read_text()))
    assert links == {path.name for path in tmp_path.iterdir()} - {"report.md"}
    for path in tmp_path.glob("*.png"):
        with Image.open(path) as image:
            assert len(image.convert("L").getcolors()) > 50
    assert "and2" in capsys.readouterr().out
    assert "paper" not in rows(tmp_path / "experiment3_updates.csv")[0]


def test_the_further_experiments_run(small_atlas, tmp_path, monkeypatch):
    monkeypatch.setattr(beyond_paper, "SIZES", range(6, 8))
    results = reproduce(tmp_path, range(8, 14), atlas=small_atlas, trials=4)
    assert sections(tmp_path) == list(results) == list(EXPERIMENTS)[7:]
    assert [row["worlds"] for row in results[10].tables["updates"].rows] == [36, 120]
    assert {"bayes", "bayes, probe", "cav", "and2"} < set(results[8].tables["updates"].rows[0])


def test_a_table_agrees_with_its_trials_and_quotes_the_paper(paper_atlas, tmp_path):
    reproduce(tmp_path, 3, atlas=paper_atlas, trials=12)
    trials = rows(tmp_path / "experiment3_trials.csv")
    table = rows(tmp_path / "experiment3_updates.csv")
    assert [row["paper"] for row in table] == ["5.53", "20.72", "8.69"]
    for row in table:
        mean = sum(int(trial[row["method"]]) for trial in trials) / 12
        assert float(row["updates"]) == pytest.approx(mean, 1e-5)
        assert float(row["updates_low"]) < mean < float(row["updates_high"])
    assert [bool(row["p"]) for row in table] == [False, True, True]


def test_a_later_run_keeps_the_other_experiments(small_atlas, tmp_path):
    reproduce(tmp_path, [4, 3], atlas=small_atlas, trials=3)
    reproduce(tmp_path, [3], atlas=small_atlas, trials=5)
    assert sections(tmp_path) == [3, 4]
    assert re.findall(r"(\d+) trials, seed", (tmp_path / "report.md").read_text()) == ["5", "3"]


def test_somebody_elses_report_is_left_alone(small_atlas, tmp_path):
    (tmp_path / "report.md").write_text("# My thesis")
    with pytest.raises(XarError, match="choose another folder"):
        reproduce(tmp_path, [3], atlas=small_atlas)
    assert (tmp_path / "report.md").read_text() == "# My thesis"


@pytest.fixture(scope="module")
def scheduler():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        yield cluster.scheduler_address


def test_processes_and_a_dask_cluster_give_the_same_tables(small_atlas, tmp_path, scheduler):
    class Where(Estimator):
        def term(self, answer):
            (tmp_path / f"{os.getpid()}.pid").touch()
            return answer.support(self.atlas)

    def run(name, **options):
        given = {"atlas": small_atlas, "methods": [Where], "trials": 52}
        reproduce(tmp_path / name, [2], **given, **options)
        processes = {int(path.stem) for path in tmp_path.glob("*.pid") if not path.unlink()}
        return tables(tmp_path / name), os.getpid() in processes

    expected, here = run("plain")
    assert here
    assert run("jobs", jobs=2) == (expected, False)
    assert run("dask", scheduler=scheduler) == (expected, False)


def test_a_method_that_the_cluster_lacks_is_named(small_atlas, tmp_path, scheduler, monkeypatch):
    (tmp_path / "only_here.py").write_text("import xar_ros\nclass Mine(xar_ros.Estimator): ...")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(XarError, match=r"lacks code .* 'only_here'"):
        reproduce(tmp_path, 3, atlas=small_atlas, methods="only_here:Mine", scheduler=scheduler)


def test_a_methods_error_comes_back_from_the_cluster(small_atlas, tmp_path, scheduler):
    class Broken(Estimator):
        def term(self, answer):
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        reproduce(tmp_path, 3, atlas=small_atlas, methods=Broken, trials=2, scheduler=scheduler)


def test_an_absent_scheduler_is_named(small_atlas, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("xar_ros.experiments.workers._CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(XarError, match="no Dask scheduler answers"):
            reproduce(tmp_path, [3], atlas=small_atlas, scheduler=address)


def test_the_manuals_own_method_beats_a_blind_search(saved, tmp_path, monkeypatch):
    (tmp_path / "votes.py").write_text(shown_file("own-method.md", "votes.py"))
    monkeypatch.syspath_prepend(tmp_path)
    reproduce(tmp_path / "results", [4], atlas=saved, methods=["votes:Votes"], trials=20)
    del sys.modules["votes"]
    table = rows(tmp_path / "results" / "experiment4_updates.csv")
    updates = {row["method"]: float(row["updates"]) for row in table}
    assert 1 <= updates["votes:Votes"] < 5  # a blind search of the 36 worlds needs 18


def test_other_worlds_run_what_suits_them(tmp_path):
    atlas = Atlas.learn("blocks", embedding="spectral")
    assert list(reproduce(tmp_path, atlas=atlas, trials=3)) == [3, 4, 7]
    with pytest.raises(XarError, match="Experiment 2 needs DoorKey"):
        reproduce(tmp_path, [2], atlas=atlas)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["14"], "unknown experiment '14'"),
        (["--trials", "1"], "trials must be"),
        (["--trials", "10000000000"], "trials must be"),
        (["--jobs", "0"], "jobs must be"),
        (["--seed", "-1"], "seed must be"),
        (["--method", "nowhere:Mine"], "cannot import"),
        (["--policy", "ppo"], "learned with the policy planner"),
        (["--embedding", "words"], "unknown embedding"),
    ],
)
def test_bad_arguments_are_refused_before_any_output(saved, tmp_path, capsys, arguments, message):
    assert main(["reproduce", "-o", str(tmp_path), "--atlas", saved, *arguments]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
