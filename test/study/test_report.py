"""`xar study pilot` and `xar study report`."""

import shutil
import sys

import pandas as pd
import pytest
from manual import shown_file
from scipy import stats
from small_study import WHOLE, write_study

from xar_ros.cli.main import main


def xar(*arguments):
    return main([*map(str, arguments)])


@pytest.fixture(scope="module")
def piloted(tmp_path_factory):
    file = write_study(tmp_path_factory.mktemp("pilot"), WHOLE)
    assert xar("study", "pilot", file, "-n", 8, "--slip", 0.2) == 0
    return file, file.with_name("keys-pilot") / "report"


def test_every_row_of_a_pilot_says_that_it_is_simulated(piloted, replay):
    file, report = piloted
    tables = {path.stem: pd.read_csv(path) for path in report.glob("*.csv")}
    assert len(tables) == 8
    assert all(len(table) and table.simulated.all() for table in tables.values())
    assert tables["trials"].participant.str.startswith("simulated-").all()
    assert set(replay([report.parent], "simulated")) == {("True",)}
    assert "SIMULATED" in (report / "report.md").read_text()
    assert not file.with_name("keys-results").exists()


def test_the_tests_follow_from_the_tidy_rows(piloted):
    trials, tests, power = (
        pd.read_csv(piloted[1] / f"{n}.csv") for n in ("trials", "tests", "power")
    )
    assert {"updates", "route_error", "q_clear"} <= set(tests.measure)
    for row in tests.dropna().itertuples():
        means = trials.pivot_table(row.measure, "participant", "condition").dropna()
        assert row.p == pytest.approx(stats.ttest_rel(means[row.first], means[row.second]).pvalue)
    assert power.set_index("measure").needed["q_clear"] == 36  # 34 for dz = 0.5, in cycles of 4
    assert len(list(piloted[1].glob("*.png"))) == len(tests)


def test_simulated_and_real_records_never_mix(piloted, launch, tmp_path, capsys):
    study = launch(WHOLE)
    study.play("ann", "plan")
    study.close()
    file = tmp_path / "keys.yaml"
    assert xar("replay", study.records.folder, piloted[1].parent) == 1
    study.records.folder.rename(tmp_path / "keys-pilot")
    assert xar("study", "pilot", file) == 1
    shutil.copytree(piloted[1].parent, study.records.folder)
    assert xar("study", file, "--port", 0) == 1
    errors = capsys.readouterr().err.splitlines()
    causes = ("are among real ones", "holds real participants", "cannot share records")
    assert all(cause in error for cause, error in zip(causes, errors, strict=True))


def test_a_report_counts_those_who_finished_and_keeps_text_as_text(launch, tmp_path):
    study = launch(WHOLE, design="between", draw_route=False, after_trial="", participants=5)
    for number in range(1, 5):
        study.play(f"P0{number}", "questions")
        study.do(f"P0{number}", "reply", replies={"trust": number, "more": "=1+1\n<b>\u00e9"})
    study.play("P05", "questions")
    assert xar("study", "report", tmp_path / "keys.yaml") == 0
    report = study.records.folder / "report"
    replies, tests = (pd.read_csv(report / f"{name}.csv") for name in ("questionnaires", "tests"))
    assert set(replies.reply[replies.question == "more"]) == {"'=1+1\n<b>\u00e9"}
    assert not replies.simulated.any()
    trust = tests.set_index("measure").loc["q_trust"]
    assert (trust.n, trust.difference) == (4, -1)
    assert trust.p == pytest.approx(stats.ttest_ind([1, 3], [2, 4], equal_var=False).pvalue)
    assert "<b>" not in (report / "report.md").read_text()
    assert xar("fit", study.records.folder) == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["report", "FILE"], "nobody has taken part yet"),
        (["pilot"], "usage: xar study"),
        (["FILE", "--seed", "1"], "--seed goes with `xar study pilot`"),
        (["pilot", "FILE", "--slip", "2"], "--slip must be a number"),
        (["FILE", "--url", "example.org"], "--url takes an address"),
        (["erase", "FILE", "eve"], "unknown participant 'eve'"),
    ],
)
def test_a_bad_command_is_refused_with_its_cause(tmp_path, capsys, arguments, cause):
    file = write_study(tmp_path)
    assert xar("study", *(file if word == "FILE" else word for word in arguments)) == 1
    assert cause in capsys.readouterr().err


def test_the_manuals_example_leads_from_an_environment_to_a_report(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.delitem(sys.modules, "lake", raising=False)
    code, text = (shown_file("start-research.md", name) for name in ("lake.py", "lake.yaml"))
    assert len((code + text).splitlines()) < 30
    (tmp_path / "lake.py").write_text(code)
    (tmp_path / "lake.yaml").write_text(text)
    assert xar("study", "pilot", tmp_path / "lake.yaml", "-n", 8) == 0
    del sys.modules["lake"]
    means = (
        pd.read_csv(tmp_path / "lake-pilot/report/trials.csv")
        .groupby("condition")
        .route_error.mean()
    )
    assert means["explained"] < means["silent"]
