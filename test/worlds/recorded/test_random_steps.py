import gymnasium
import pytest
from exact_values import action_values, live_states

from xar_ros import Atlas, Dialogue

HEADER = "world,room,action,next_room,reached_goal,cost\n"
ROUND = "w,hall,east,yard,false,2\nw,yard,north,lab,true,3\n"
CROSSING = "w,hall,north,lab,true,1\n" * 2 + "w,hall,north,pit,false,1\n"


def learned(family):
    return Atlas.from_bytes(Atlas.learn(family, embedding="spectral").to_bytes())


def answer(atlas, room, action):
    dialogue = Dialogue(atlas)
    dialogue.query({"room": room}, action)
    return dialogue.explain().text


def test_rows_are_samples_and_few_of_them_leave_doubt(recorded):
    risk = (
        "Choosing 'north' there would be 4 cost units shorter than my plan on average, but I would "
        "end up in the pit about one time in three."
    )
    assert answer(learned(recorded(HEADER + ROUND + CROSSING * 100)), "hall", "north") == risk
    assert answer(learned(recorded(HEADER + ROUND + CROSSING)), "hall", "north") == (
        f"{risk} I have tried part of that way only 3 times, so the risk could be anywhere from "
        "6% to 79%. I cannot be sure which way is better."
    )


def test_a_sure_way_costs_its_sum_and_a_varying_cost_its_mean(recorded):
    plan = Dialogue(learned(recorded(HEADER + ROUND + "w,hall,east,yard,false,4\n"))).share()
    assert (plan.cost, plan.length) == (pytest.approx(6), 6)


@pytest.mark.parametrize(
    ("name", "options", "rewarded"),
    [
        ("FrozenLake-v1", {}, False),
        ("FrozenLake-v1", {}, True),
        ("CliffWalking", {"is_slippery": True}, True),
    ],
)
def test_plans_agree_with_exact_value_iteration(recorded, name, options, rewarded):
    env = gymnasium.make(name, **options)
    rows = ["world,at,action,next_at,reached_goal" + ",reward" * rewarded]
    for state in live_states(env):
        for action, outcomes in env.unwrapped.P[state].items():
            for _, reached, reward, ended in outcomes:  # each has a third of the chance
                row = f"lake,{state},{action},{reached},{ended and reward != 0}"
                rows.append(row + f",{reward}" * rewarded)
    atlas, exact = learned(recorded("\n".join(rows))), action_values(env)
    for state in live_states(env):
        plan = Dialogue(atlas, start={"at": state}).share()
        assert exact[state, int(plan.steps[0][1])] == pytest.approx(exact[state].max())
        assert not rewarded or -plan.cost == pytest.approx(exact[state].max())
