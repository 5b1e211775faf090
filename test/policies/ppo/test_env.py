import numpy as np
import pytest

pytest.importorskip("stable_baselines3")

from xar_ros.policies.ppo.env import FamilyEnv, starting_places
from xar_ros.policies.ppo.recipe import Recipe
from xar_ros.worlds.experience import Experience


def test_episodes_begin_wherever_the_goal_can_be_reached(detour):
    worlds, states = np.divmod(starting_places(detour), len(detour.states))
    places = zip(
        detour.worlds.column("world")[worlds], detour.states.column("room")[states], strict=True
    )
    assert sorted(places) == [("dry", "hall"), ("dry", "yard"), ("wet", "hall"), ("wet", "yard")]


def test_steps_are_priced_recorded_and_restarted_at_the_goal(detour):
    experience = Experience(detour)
    wet, yard = detour.worlds.find({"world": "wet"}), detour.states.find({"room": "yard"})
    starts = np.array([wet * len(detour.states) + yard])
    env = FamilyEnv(experience, starts, Recipe(rounds=1, episodes=3, discount=0.9))
    before = env.reset()
    actions = np.array([detour.action_number(name) for name in ("north", "east", "down")])
    after, rewards, done, _ = env.step(actions)
    assert done.tolist() == [True, False, False]
    assert (after == before).all(axis=1).tolist() == [True, False, True]
    assert rewards[0] == pytest.approx(2 * rewards[1])
    assert (rewards < 0).all()
    assert len(experience) == 2
    assert (experience.known().successors(wet, yard) == detour.successors(wet, yard)).all()
