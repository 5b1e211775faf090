import subprocess
import sys

import numpy as np
import pytest

pytest.importorskip("stable_baselines3")

import torch

from xar_ros import Atlas, XarError
from xar_ros.policies.dqn.training import RECIPES, make_model, train
from xar_ros.policies.networks import to_arrays, training_device
from xar_ros.worlds.blocks import optimum, rules
from xar_ros.worlds.blocks.env import BlocksEnv


@pytest.fixture(scope="module")
def atlas():
    return Atlas.cached("blocks", "dqn", "spectral", seed=0)


def test_the_dense_network_builds_every_shape_in_the_fewest_steps(atlas):
    for goal, board in zip(*optimum.starts(), strict=True):
        route = atlas.policy.route(goal, board)
        assert len(route) == rules.DISTANCE[goal, board]
        assert rules.NEXT_BOARD[route.states[-1], route.actions[-1]] == rules.FINISHED[goal]
    assert 0 < atlas.recipe["policy_coverage"] < atlas.recipe["coverage"] == 1


def test_using_the_atlas_needs_no_torch(atlas, tmp_path):
    atlas.save(tmp_path)
    code = (
        "import sys; sys.modules['torch'] = None; from xar_ros import Atlas; "
        f"print(len(Atlas.load({str(tmp_path)!r}).plan()))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "5"


def test_the_papers_network_is_table_1_on_the_environments_images():
    network = make_model(RECIPES["paper"], 0, []).q_net.cpu()
    shapes = [array.shape for name, array in to_arrays(network).items() if "weight" in name]
    assert shapes == [(32, 2, 8, 8), (64, 32, 4, 4), (64, 64, 3, 3), (512, 3136), (20, 512)]
    env, inputs = BlocksEnv(), []
    seen, _ = env.reset(seed=3)
    network.features_extractor.cnn.register_forward_pre_hook(lambda _, x: inputs.extend(x[0]))
    network(torch.tensor([[env.goal * 625 + env.board]]))
    assert (inputs[0].permute(1, 2, 0).numpy() * 255 == seen).all()


def test_the_loss_is_plain_double_q_learning_across_target_updates():
    model = make_model(RECIPES["dense"], 0, [])
    model.target_update_interval = 5 * model.n_envs
    model.learn(1000 + 13 * model.n_envs)
    batch = model.replay_buffer.sample(256)
    after = batch.next_observations
    choices = model.q_net(after).argmax(dim=1, keepdim=True)
    assert (choices != model.q_net_target(after).argmax(dim=1, keepdim=True)).any()
    ahead = (1 - batch.dones) * model.q_net_target(after).gather(1, choices)
    taken = model.q_net(batch.observations).gather(1, batch.actions)
    plain = torch.nn.functional.smooth_l1_loss(taken, batch.rewards + 0.95 * ahead, beta=0.1)
    assert model.loss(batch).item() == pytest.approx(plain.item(), rel=1e-4)


def test_the_same_seed_gives_the_same_weights_which_are_tested_last():
    first, again = (train("dense", 1, episodes=120) for _ in range(2))
    assert len(first.solved) == 2  # the last test is of the final weights, not of episode 100's
    assert all(np.array_equal(first.weights[name], again.weights[name]) for name in first.weights)


def test_another_family_is_refused():
    with pytest.raises(XarError, match="use the policy planner or ppo"):
        Atlas.learn("doorkey-5", policy="dqn")


def test_only_a_convolutional_network_trains_on_a_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert training_device(convolutional=True) == "cuda"
    assert training_device(convolutional=False) == "cpu"
