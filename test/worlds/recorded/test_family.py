import random
import re
from itertools import product

import pytest
from manual import shown_file

from xar_ros import Atlas, Dialogue, SimulatedUser
from xar_ros.atlas.embedding import EMBEDDINGS
from xar_ros.estimation import METHODS

ROOMS = shown_file("environments.md", "steps.csv")
MOVES = {"east": (1, 0), "west": (-1, 0), "north": (0, 1), "south": (0, -1)}
GOALS = {"desk": (0, 0), "kitchen": (10, 10), "stairs": (0, 10), "printer": (7, 5)}


@pytest.fixture(scope="module")
def errands(recorded):
    rows = ["world,x,y,action,next_x,next_y,reached_goal"]
    for (name, goal), y, x, move in product(GOALS.items(), [5, *range(11)], range(11), MOVES):
        to = x + MOVES[move][0], y + MOVES[move][1]
        if min(to) >= 0 and max(to) <= 10:
            rows.append(f"{name},{x},{y},{move},{to[0]},{to[1]},{to == goal}")
    return Atlas.learn(recorded("\n".join(rows)), embedding="spectral")


def watched(atlas, moves):
    dialogue, x, y = Dialogue(atlas), 5, 5
    for move in moves.split():
        dialogue.observe({"x": x, "y": y}, move)
        x, y = x + MOVES[move][0], y + MOVES[move][1]
    return dialogue.estimate()[0]


@pytest.mark.parametrize(
    "moves",
    [
        "east north east north east north east",
        "north west south east east north north east east north east",
        "west south " * 4 + "east north " * 8,
        "east east east north north east",
    ],
    ids=["direct", "detour", "backtracking", "through another goal"],
)
def test_observed_moves_give_the_goal(errands, moves):
    best = watched(errands, moves)
    assert best.world == {"world": "kitchen"}
    assert best.score > 0.8


def test_a_change_of_mind_outweighs_a_longer_past(errands):
    assert errands.family.worlds_are_goals
    assert watched(errands, "south west " * 4 + "north " * 5).world != {"world": "desk"}


def test_a_goal_on_the_way_to_the_robots_own_is_explained(errands):
    dialogue = Dialogue(errands, {"world": "kitchen"}, {"x": 0, "y": 5})
    SimulatedUser(errands, {"world": "stairs"}).converse(dialogue)
    assert dialogue.explain().differences == [("world", "stairs", "kitchen")]


def test_worlds_that_differ_in_their_goal_alone_get_their_own_vectors(errands):
    assert len({vector.round(6).tobytes() for vector in errands.vectors}) == len(GOALS)


@pytest.mark.parametrize("embedding", EMBEDDINGS)
def test_every_method_explains_from_a_stored_atlas(tmp_path, embedding):
    (path := tmp_path / "steps.csv").write_text(ROOMS)
    Atlas.learn(path, embedding=embedding).save(tmp_path)
    path.unlink()
    atlas = Atlas.load(tmp_path)
    assert atlas.recipe["coverage"] == 1
    for method in METHODS:
        dialogue = Dialogue(atlas, method=method)
        SimulatedUser(atlas, {"door": "open"}).converse(dialogue)
        assert dialogue.explain().differences == [("door", "open", "locked")]
        assert dialogue.explain("words").text == "In your world, the door is open."


def test_the_label_is_a_group_only_where_features_do_not_tell(recorded):
    assert list(recorded(ROOMS).groups) == ["door"]
    assert list(recorded(ROOMS.replace("open", "locked")).groups) == ["world", "door"]
    bare = recorded(re.sub("door,|locked,|open,", "", ROOMS))
    assert list(bare.groups) == ["world"]
    dialogue = Dialogue(Atlas.learn(bare, embedding="spectral"))
    dialogue.query({"room": "hall"}, "north")
    assert "think the situation is usual. It is today" in dialogue.explain().text


def test_costs_may_differ_between_worlds(recorded):
    text = ROOMS.replace(
        "today,locked,hall,north,hall,false,1", "today,locked,hall,north,lab,true,9"
    )
    atlas = Atlas.learn(recorded(text), embedding="spectral")
    assert [len(atlas.plan(world)) for world in atlas.worlds] == [2, 1]
    dialogue = Dialogue(atlas)
    dialogue.query({"room": "hall"}, "north")
    assert dialogue.explain().text.endswith("your route would be 4 cost units longer than mine.")


def test_rows_that_the_first_state_does_not_lead_to_are_learned(recorded):
    atlas = Atlas.learn(
        recorded(ROOMS + "today,locked,attic,east,hall,false,1\n"), "planner", "spectral"
    )
    assert [action for _, action in atlas.plan(start={"room": "attic"})] == [
        "east",
        "east",
        "north",
    ]


def test_a_recording_of_minigrid_gives_plans_that_succeed_there(recorded):
    from minigrid.envs import LavaGapEnv

    env, rng, actions = LavaGapEnv(size=6), random.Random(0), ("left", "right", "forward")
    seeds = {}  # one for each layout
    for seed in range(100):
        env.reset(seed=seed)
        seeds.setdefault(tuple(map(int, env.gap_pos)), seed)
    rows = ["world,lava_x,gap_y,x,y,dir,action,next_x,next_y,next_dir,reached_goal"]
    for gap, seed in seeds.items():
        env.reset(seed=seed)
        untried = {}  # new steps come first, so that a short walk covers the world
        for _ in range(1_500):
            before = (*env.agent_pos, env.agent_dir)
            new = untried.setdefault(before, [0, 1, 2])
            action = new.pop() if new else rng.choice([0, 1, 2, 2])
            _, reward, ended, _, _ = env.step(action)
            row = f"seed {seed}", *gap, *before, actions[action], *env.agent_pos, env.agent_dir
            rows.append(",".join(map(str, (*row, reward > 0))))
            env.step_count = 0
            if ended:
                env.reset(seed=seed)

    atlas = Atlas.learn(recorded("\n".join(rows)), embedding="spectral")
    assert len(atlas.worlds) == 8
    for world in atlas.worlds:
        env.reset(seed=seeds[world["lava_x"], world["gap_y"]])
        assert [env.step(actions.index(action))[1] for _, action in atlas.plan(world)][-1] > 0
    dialogue = Dialogue(atlas, robot={"lava_x": 2, "gap_y": 4})
    for x in (1, 2):
        dialogue.query({"x": x, "y": 2, "dir": 0}, "forward")
    assert "think the gap y is 2. It is 4" in dialogue.explain().text
