import random

import numpy as np
import pytest

pytest.importorskip("stable_baselines3")

import torch

from xar_ros.policies.ppo import Ppo, checkpoint, training
from xar_ros.policies.ppo.encoding import Encoding
from xar_ros.worlds import load_model
from xar_ros.worlds.experience import Experience

pytestmark = pytest.mark.usefixtures("brief")


def run(seed=0, stop_at=None, source="doorkey-6"):
    """Return the weights and the experience as bytes, and the progress reported."""
    experience, reported = Experience(load_model(source)), []

    def progress(stage, fraction):
        reported.append(fraction)
        if fraction == stop_at:
            raise KeyboardInterrupt

    weights = Ppo.learn(experience, seed, progress)
    return [a.tobytes() for a in (*weights.values(), experience.known().experience)], reported


def test_same_seed_same_result(brief):
    first, reported = run(seed=2**70)
    assert reported == pytest.approx(np.linspace(0, 1, 7))
    brief()
    assert run(seed=2**70) == (first, reported)
    assert run(seed=1)[0] != first


def test_a_cancelled_run_resumes_to_the_same_weights_and_experience(brief):
    whole, _ = run()
    brief()
    with pytest.raises(KeyboardInterrupt):
        run(stop_at=0.5)
    resumed, reported = run()
    assert reported[0] == 0.5
    assert resumed == whole
    assert run() == (whole, [1.0])


def test_a_run_that_dies_within_a_round_resumes_from_the_last_checkpoint(brief, monkeypatch):
    whole, _ = run()
    brief()
    run_round = training.Trainer.run_round

    def die_in_the_fourth(trainer):
        run_round(trainer)
        if trainer.rounds_done == 4:
            raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(training, "CHECKPOINT_SECONDS", 0)
        patch.setattr(training.Trainer, "run_round", die_in_the_fourth)
        with pytest.raises(MemoryError):
            run()
    resumed, reported = run()
    assert (resumed, reported[0]) == (whole, 0.5)


def test_a_checkpoint_serves_only_its_own_family_and_seed():
    run()
    assert run(seed=1)[1][0] == run(source="doorkey-5")[1][0] == 0


def test_a_damaged_checkpoint_or_an_unwritable_cache_only_costs_time(brief):
    folder = brief()
    whole = run()
    (path,) = folder.rglob("*.npz")
    data = path.read_bytes()
    for damaged in (data[:5000], data[:5000] + bytes(100) + data[5100:]):
        path.write_bytes(damaged)
        assert run() == whole
    brief().write_text("a file in place of the folder")
    assert run() == whole


def test_old_checkpoints_are_removed(brief):
    folder = brief()
    for seed in range(checkpoint.KEPT + 2):
        checkpoint.Checkpoint(seed).save({"seed": np.array(seed)})
    assert len(list(folder.rglob("*.npz"))) == checkpoint.KEPT


def test_the_callers_random_generators_are_left_alone():
    def generators():
        numpy = np.random.get_state()[1].tobytes()  # noqa: NPY002
        return random.getstate(), numpy, torch.get_rng_state().tolist()

    before = generators()
    run()
    assert generators() == before


def test_numpy_gives_the_probabilities_of_the_torch_network():
    family = load_model("doorkey-5")
    trainer = training.Trainer(Experience(family), 0)
    for _ in range(3):
        trainer.run_round()
    worlds, states = np.nonzero(family.is_start(family.all_worlds[:, None], family.all_states))
    inputs = torch.tensor(Encoding(family)(worlds, states))
    expected = trainer.model.policy.get_distribution(inputs).distribution.probs.detach().numpy()
    assert np.ptp(expected) > 0.01
    found = Ppo(family, trainer.actor()).probabilities(worlds, states)
    assert found == pytest.approx(expected, abs=1e-5)
