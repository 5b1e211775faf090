import subprocess
import sys

import numpy as np
import pytest

from xar_ros import Atlas, XarError
from xar_ros.policies.ppo import Ppo, policy
from xar_ros.policies.ppo.recipe import Recipe
from xar_ros.policies.quality import quality
from xar_ros.resources import resource_path
from xar_ros.worlds.table_env import make_env


@pytest.fixture
def _rl():
    pytest.importorskip("stable_baselines3")


needs_rl = pytest.mark.usefixtures("_rl")


@pytest.fixture(scope="module")
def atlas():
    pytest.importorskip("stable_baselines3")
    return Atlas.learn("doorkey-5", policy="ppo", embedding="spectral")


def test_the_network_finds_short_routes_in_every_world(atlas):
    solved, excess = quality(atlas.policy)
    assert solved >= 0.995
    assert excess <= 0.05


def test_the_networks_route_reaches_the_goal_in_minigrid(atlas):
    family = atlas.family
    for number, world in enumerate(atlas.worlds):
        start = int(np.flatnonzero(family.is_start(number, family.all_states))[-1])
        env = make_env(family, world)
        env.reset(options={"state": family.states[start]})
        ended = [env.step(action)[2] for action in atlas.policy.route(number, start).actions]
        assert ended[-1]


def test_there_is_no_opinion_in_goals_and_in_states_that_a_world_lacks(atlas):
    family, everywhere = atlas.family, (atlas.family.all_worlds[:, None], atlas.family.all_states)
    live = family.has(*everywhere) & ~family.is_goal(*everywhere)
    assert atlas.policy.probabilities(*everywhere).sum(axis=-1) == pytest.approx(live * 1.0)


def test_a_saved_atlas_gives_the_same_probabilities_and_a_dialogue_without_torch(atlas, tmp_path):
    atlas.save(tmp_path)
    program = """
import sys
sys.modules["torch"] = sys.modules["stable_baselines3"] = None
from xar_ros.worlds.table_env import make_env
from xar_ros import Atlas, Dialogue
atlas = Atlas.load(sys.argv[1])
dialogue = Dialogue(atlas, method="probability")
dialogue.query(dialogue.share().steps[0][0], "left")
dialogue.explain()
print(atlas.policy.probabilities(0, 3).tolist())
"""
    output = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True)
    assert output.strip() == str(atlas.policy.probabilities(0, 3).tolist())


@needs_rl
def test_costs_decide_the_route_and_unavailable_actions_get_no_probability(detour, monkeypatch):
    monkeypatch.setattr(Recipe, "sized", lambda *_: Recipe(rounds=30, episodes=128, discount=0.95))
    learned = Atlas.learn(detour, policy="ppo", embedding="spectral")
    assert quality(learned.policy) == (1, 0)
    hall = detour.states.find({"room": "hall"})
    chances = learned.policy.probabilities(detour.worlds.find({"world": "dry"}), hall)
    assert chances[detour.action_number("down")] == 0


@needs_rl
@pytest.mark.parametrize("source", ["doorkey-6", "blocks", resource_path("clinic.yaml")])
def test_a_barely_trained_network_leaves_graphs_and_plans_whole(brief, source):
    learned, exact = (Atlas.learn(source, name, "spectral") for name in ("ppo", "planner"))
    assert learned.recipe["coverage"] == 1
    assert not learned.model.needs_exploring or 0 < learned.recipe["policy_coverage"] < 0.1
    assert np.array_equal(learned.family.experience, exact.family.experience)
    assert learned.plan() == exact.plan()


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(XarError, match=r"pip install .*\[rl\]"):
        Atlas.learn("doorkey-5", policy="ppo")


def test_too_large_a_family_is_refused(monkeypatch):
    monkeypatch.setattr(policy, "PAIR_LIMIT", 100)
    with pytest.raises(XarError, match="limited to 100 pairs"):
        Atlas.learn("doorkey-5", policy="ppo")


def test_weights_of_a_later_release_are_refused(detour):
    with pytest.raises(XarError, match="upgrade xar_ros"):
        Ppo.restore(detour, {"version": np.array(policy.VERSION + 1)})
