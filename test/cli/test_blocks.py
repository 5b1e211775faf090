import pandas as pd
import pytest

pytest.importorskip("stable_baselines3")

from safetensors.numpy import load_file

from xar_ros import Atlas
from xar_ros.cli.main import main
from xar_ros.experiments.blocks import matches
from xar_ros.policies.dqn import Dqn
from xar_ros.worlds.blocks import Blocks


def test_train_writes_weights_tables_and_the_figure(tmp_path, capsys):
    assert main(["blocks", "train", "--episodes", "100", "-o", str(tmp_path)]) == 0
    assert "built in the fewest steps" in capsys.readouterr().out
    assert len(pd.read_csv(tmp_path / "train_dense_trials.csv")) == 100
    assert "(train_dense_fig3.png)" in (tmp_path / "train_dense.md").read_text()
    policy = Dqn(Blocks(), load_file(tmp_path / "dense_seed0.safetensors"))
    assert policy.probabilities(0, 0).sum() == pytest.approx(1, abs=1e-4)


def test_cooperate_compares_all_agents_with_all_partners(tmp_path, monkeypatch):
    cached = Atlas.cached
    monkeypatch.setattr(Atlas, "cached", lambda *recipe: cached(*recipe[:3], seed=0))
    monkeypatch.setattr(matches, "STARTS", matches.STARTS[::19])
    options = ["--seeds", "2", "--alphas", "0.5", "1", "--penalties", "5", "--rounds", "10"]
    assert main(["blocks", "cooperate", *options, "-j", "1", "-o", str(tmp_path)]) == 0
    table = pd.read_csv(tmp_path / "cooperate_willing.csv").set_index(["partner", "agents"])
    assert len(table) == 12
    finished = table.loc["steady", "finished_%"]
    assert finished["goal estimate"] > finished["never adapt"]
    assert len(list(tmp_path.glob("*.png"))) == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train --network deep", "unknown network"),
        ("train --episodes 5", "episodes"),
        ("train --seed -1", "seed"),
        ("cooperate --seeds 1", "confidence intervals"),
        ("cooperate --alphas nan", "alpha"),
        ("cooperate --penalties -5", "penalty"),
        ("cooperate --penalties 1 2 3 4 5 6 7", "limit of 25"),
    ],
)
def test_bad_options_are_refused(tmp_path, capsys, arguments, cause):
    assert main(["blocks", *arguments.split(), "-o", str(tmp_path)]) == 1
    assert cause in capsys.readouterr().err
