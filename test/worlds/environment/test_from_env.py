import gymnasium
import numpy as np
import pytest
from exact_values import action_values, chance_of_a_prize, live_states

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.explanation.risk_facts import how_often

TAXI, CLIFF = (
    max(name for name in gymnasium.registry if name.startswith(task))
    for task in ("Taxi-", "CliffWalking-")
)
MOVES = ["left", "down", "right", "up"]


class Sealed:
    """An environment of which only `reset` and `step` can be used."""

    def __init__(self, name):
        env = gymnasium.make(name)
        self.reset, self.step, self.action_space = env.reset, env.step, env.action_space
        self.close = env.close


class Bridge(gymnasium.Env):
    """From 0, "cross" ends at the goal 4 or, with the chance `fall`, in 5. "walk" adds 1."""

    action_space, observation_space = gymnasium.spaces.Discrete(2), gymnasium.spaces.Discrete(6)

    def __init__(self, world):
        self.fall = world.get("fall", 1 / 3)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.at = 0
        return 0, {}

    def step(self, action):
        if action == 1:
            self.at += 1
        elif self.at == 0:
            self.at = 5 if self.np_random.random() < self.fall else 4
        return self.at, float(self.at == 4), self.at > 3, False, {}


def bridge(worlds=({},), **options):
    options = {"actions": ["cross", "walk"], "failure": "slip into the hole"} | options
    return Atlas.from_env(Bridge, worlds, **options)


def answer(atlas, state, action):
    dialogue = Dialogue(atlas)
    dialogue.share()
    dialogue.query({"state": state}, action)
    return dialogue.explain()


@pytest.fixture(scope="module")
def lake():
    return Atlas.from_env(lambda _: Sealed("FrozenLake-v1"), actions=MOVES)


@pytest.mark.parametrize("name", ["FrozenLake-v1", CLIFF, TAXI])
def test_first_steps_agree_with_exact_value_iteration(name, lake):
    random = name == "FrozenLake-v1"
    atlas = lake if random else Atlas.from_env(lambda _: Sealed(name), tries=2)
    exact = action_values(env := gymnasium.make(name))
    for state in live_states(env):
        way = atlas.way(atlas.worlds[0], atlas.model.state_number({"state": state}))
        assert exact[state].max() - exact[state, way.route.actions[0]] < (0.05 if random else 1e-9)
        assert -way.cost == pytest.approx(exact[state].max(), abs=4 * way.prospect.error + 1e-7)
    assert atlas.recipe["coverage"] == 1


def test_the_risk_is_that_of_the_real_lake(lake):
    numbers = [lake.model.state_number({"state": state}) for state in range(16)]
    real = chance_of_a_prize(gymnasium.make("FrozenLake-v1"), lake.planner.choices(0)[numbers] % 4)
    low, high = Dialogue(lake).share().way.prospect.risk_interval
    assert low < 1 - real[0] < high < low + 0.1


def test_a_plan_with_random_steps_is_logged_and_replayed(lake, tmp_path):
    dialogue = Dialogue(lake, log=tmp_path / "log.jsonl")
    plan = dialogue.share()
    dialogue.query(1, "down")
    said = dialogue.explain()
    assert Dialogue(lake).adopt(plan.steps).cost == plan.cost
    assert Dialogue.resume(tmp_path / "log.jsonl").explain().text == said.text
    with pytest.raises(XarError, match="don't join up"):
        Dialogue(lake).adopt([plan.steps[0], plan.steps[-1]])


def test_a_shorter_way_is_refused_for_its_risk():
    said = answer(bridge(), 0, "cross")
    assert said.text == (
        "Choosing 'cross' there would be 3 steps shorter than my plan on average, but I would slip "
        "into the hole about one time in three."
    )
    assert (said.kind, said.extra) == ("worse", pytest.approx(0.99**3 - 2 / 3, abs=0.05))


def test_an_estimate_from_few_samples_says_so():
    atlas = bridge(budget=40)
    assert atlas.recipe["explored"]["out_of_budget"] == 1
    assert "times, so the risk could be anywhere from" in answer(atlas, 0, "cross").text


def test_intervals_hold_the_true_risk():
    held = 0
    for seed in range(100):
        atlas = bridge(budget=150, seed=seed)
        low, high = atlas.path_planner.way_after(atlas.worlds[0], 0, 0).prospect.risk_interval
        held += low <= 1 / 3 <= high
    assert 88 <= held < 100


def test_the_person_is_taken_to_underrate_the_risk():
    atlas = bridge([{"fall": 0.5}, {"fall": 0}])
    assert answer(atlas, 0, "cross").differences == [("fall", 0, 0.5)]
    text = Dialogue(atlas).what_if({"fall": 0}).text
    assert text == "If the fall were 0, my route would be 3 steps shorter than it is now."


def test_a_sure_fall_and_a_penalty_are_named():
    assert answer(bridge([{"fall": 1}]), 0, "cross").text.endswith("I would slip into the hole.")
    cliff = Atlas.from_env(lambda _: gymnasium.make(CLIFF), tries=1)
    assert answer(cliff, 36, "1").text.endswith("and I would earn 99 less in reward.")


def test_a_mistaken_route_is_said_to_end_in_the_hole():
    def make(world):
        rows = ["SFF", "FHF", "HFG"] if world["hole"] == "south" else ["SFH", "FHF", "FFG"]
        return gymnasium.make("FrozenLake-v1", desc=rows, is_slippery=False)

    worlds = {"hole": ["south", "east"]}
    atlas = Atlas.from_env(make, worlds, actions=MOVES, failure="sink", tries=1)
    assert answer(atlas, 0, "down").text.endswith("would make me sink when the state is 6.")
    assert answer(atlas, 6, "right").text.startswith("I would sink just by getting there.")


@pytest.mark.parametrize(
    ("chance", "words"),
    [(0.31, "one time in three"), (0.9, "nine times in ten"), (0.04, "one time in 25")],
)
def test_chances_are_put_plainly(chance, words):
    assert how_often(chance) == f"about {words}"


@pytest.mark.parametrize("reply", [0, np.int64(0), "cross", [0.8, 0.2], {"Cross": 1}])
def test_their_policy_is_followed_and_its_fault_admitted(reply):
    atlas = bridge(policy=lambda world, at: "walk" if at else reply)
    atlas = Atlas.from_bytes(atlas.to_bytes())
    assert atlas.plan() == [({"state": 0}, "cross")]
    said = answer(atlas, 0, "walk")
    assert said.kind == "better"
    assert said.text.startswith("You are right. Choosing 'walk' there would be 3 steps longer")


def test_a_policy_that_never_arrives_is_not_passed_off_as_the_plan():
    said = answer(bridge([{"fall": 1}], policy=lambda world, at: "cross"), 0, "cross")
    assert "My own policy would never arrive from here" in said.text


def test_a_model_of_stable_baselines3_is_followed():
    model = pytest.importorskip("stable_baselines3").PPO(
        "MlpPolicy", Bridge({}), seed=0, device="cpu"
    )
    atlas = bridge(policy=model)
    for state in range(4):
        chances = atlas.policy.probabilities(0, atlas.model.state_number({"state": state}))
        assert chances[model.predict(state, deterministic=True)[0]] == 1


def test_progress_is_told_and_the_budget_kept():
    told = []
    atlas = bridge({"fall": [0.1, 0.9]}, budget=1_200, progress=lambda _, done: told.append(done))
    assert atlas.recipe["explored"]["steps"] == 2_400
    assert told == sorted(told)
    assert (told[0], told[-1], len(told) > 4) == (0, 1, True)


def test_the_goal_may_be_given():
    unpaid = lambda world: gymnasium.wrappers.TransformReward(Bridge(world), lambda _: 0)  # noqa: E731
    assert len(Atlas.from_env(unpaid, goal=lambda env, at: at == 4).plan()) == 4
    assert len(Atlas.from_env(unpaid, goal=lambda env, at: at == 2).plan()) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"worlds": []}, "list of mappings"),
        ({"worlds": [{"fall": 0}, {"fall": 0}]}, "listed twice"),
        ({"worlds": [{"fall": 0}, {"rise": 0}]}, "each world needs the features"),
        ({"actions": ["a", "b", "c"]}, "at most 2 names"),
        ({"actions": ["a", "A"]}, "distinct names"),
        ({"state": lambda env, at: at}, "must return a mapping"),
        ({"state": lambda env, at: {"x": at / 3}}, "must be discrete"),
        ({"state": lambda env, at: {f"x{at}": 1}}, "the same names"),
        ({"policy": lambda world, at: 7}, "the policy returned 7"),
        ({"policy": lambda world, at: [2, 3]}, "probabilities that sum to 1"),
        ({"policy": 3}, "`policy` must be"),
        ({"policy": "ppo"}, "are random"),
        ({"goal": lambda env, at: at == 5}, "best never to go to the goal"),
        ({"discount": 1.5}, "discount must be"),
        ({"goal": lambda env, at: False, "tries": 1}, "reached a goal"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(XarError, match=message):
        bridge(**options)
