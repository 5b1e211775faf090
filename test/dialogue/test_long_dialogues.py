"""A dialogue that goes on all day: what it forgets, and how it is resumed."""

import gc
import json
import random
import weakref
from contextlib import suppress

import pytest
from generated_lanes import nav_graph

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.dialogue import checkpoint
from xar_ros.dialogue import dialogue as dialogue_module
from xar_ros.dialogue.checkpoint import checkpoint_path
from xar_ros.dialogue.export import summaries
from xar_ros.dialogue.replay import replay
from xar_ros.estimation import history
from xar_ros.resources import resource_path


@pytest.fixture(autouse=True)
def short_day(monkeypatch):
    monkeypatch.setattr(history, "ANSWERS_KEPT", 3)
    monkeypatch.setattr(history, "MOST_ANSWERS", 12)
    monkeypatch.setattr(checkpoint, "EFFORT_BETWEEN", 7)


@pytest.fixture(scope="module")
def atlases(tmp_path_factory):
    lanes = nav_graph(tmp_path_factory.mktemp("lanes") / "site.yaml", 3, levels=1, lifts=0)
    sources = {"doorkey": "doorkey-6", "clinic": resource_path("clinic.yaml"), "lanes": lanes}
    return {name: Atlas.learn(source, embedding="spectral") for name, source in sources.items()}


@pytest.fixture
def log(tmp_path):
    return tmp_path / "day.jsonl"


def any_move(dialogue, seed):
    """Make one random move, which may be refused, and let the person hear the answer."""
    rng, model = random.Random(seed), dialogue.atlas.model
    feature = rng.choice(model.features.names)
    value, request = rng.choice(model.features.values[feature]), f"request {seed}"
    moves = [
        *[dialogue.share] * 2,
        dialogue.accept,
        dialogue.undo,
        dialogue.close,
        lambda **id_: dialogue.query(rng.randrange(4), rng.choice(model.actions), **id_),
        lambda **id_: dialogue.observe(dialogue.start, rng.choice(model.actions), **id_),
        lambda **id_: dialogue.tell(feature, value, **id_),
        lambda **id_: dialogue.set_world({feature: value}, **id_),
    ]
    if model.place_names:
        place = rng.choice(model.place_names)
        line = [tuple(point) for point in model.points[rng.sample(range(len(model.points)), 2), :2]]
        moves += [lambda **id_: dialogue.query_via(place, **id_)] * 3
        moves += [lambda **id_: dialogue.set_goal(place, **id_)]
        moves += [lambda **id_: dialogue.query_route(line, **id_)]
    with suppress(XarError):
        rng.choice(moves)(request=request)
    if rng.random() < 0.7:
        dialogue.explain()


def standing(dialogue):
    plans = [
        plan and (plan.id, plan.world, plan.steps) for plan in (dialogue.plan, dialogue.robot_plan)
    ]
    counts = dialogue.updates, dialogue.answer_count, len(dialogue.answers)
    flags = dialogue.objecting, dialogue.answered, dialogue.settled, dialogue.outcome
    world = dialogue.robot, dialogue.goal, dialogue.start, list(dialogue.requests)
    return (
        list(dialogue.estimate()),
        dialogue.preview(),
        dialogue.memory(),
        plans,
        counts,
        flags,
        world,
    )


@pytest.mark.parametrize(
    ("world", "method"),
    [("doorkey", "bayes"), ("doorkey", "and1"), ("clinic", "bayes"), ("lanes", "bayes")],
)
def test_a_dialogue_that_is_resumed_after_each_move_answers_like_an_unbroken_one(
    atlases, log, world, method
):
    atlas = atlases[world]
    unbroken, resumed = Dialogue(atlas, method=method), Dialogue(atlas, method=method, log=log)
    for seed in range(60):
        any_move(unbroken, seed)
        any_move(resumed, seed)
        resumed = Dialogue.resume(log, atlas)
        assert standing(resumed) == standing(unbroken), seed
    assert len(unbroken.answers) < unbroken.answer_count
    assert checkpoint_path(log).exists()
    assert standing(replay(log, atlas)[0]) == standing(unbroken)


@pytest.fixture
def day(atlases, log):
    dialogue = Dialogue(atlases["doorkey"], log=log)
    dialogue.share()
    for number in range(40):
        dialogue.query(number % 3, "pickup")
        dialogue.close()
    return dialogue


def test_a_resume_replays_only_what_came_after_the_checkpoint(day, log, monkeypatch):
    redone, redo = [], dialogue_module.redo
    monkeypatch.setattr(dialogue_module, "redo", lambda *move: redone.append(redo(*move)))
    assert standing(Dialogue.resume(log)) == standing(day)
    assert 0 < len(redone) <= checkpoint.EFFORT_BETWEEN


def test_the_log_keeps_every_answer_that_the_dialogue_forgot(day, log):
    assert len(day.answers) <= 2 * history.ANSWERS_KEPT
    [row] = summaries([log])
    assert row["answers"] == len(row["response_times"]) == day.answer_count == 40


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], bytes.swapcase])
def test_a_damaged_checkpoint_changes_nothing(day, log, damage):
    checkpoint_path(log).write_bytes(damage(checkpoint_path(log).read_bytes()))
    assert standing(Dialogue.resume(log)) == standing(day)


def test_a_checkpoint_of_a_longer_or_of_another_log_is_not_used(day, log):
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:6]))
    assert Dialogue.resume(log).answer_count == 2
    log.unlink()
    Dialogue(day.atlas, log=log)
    assert Dialogue.resume(log).answer_count == 0


def test_a_fault_after_the_checkpoint_names_its_line(day, log):
    lines = log.read_text().splitlines()
    log.write_text("\n".join([*lines, json.dumps({"time": 1, "event": "fly"}), ""]))
    with pytest.raises(XarError, match=f"line {len(lines) + 1}: "):
        Dialogue.resume(log)


def test_an_exchange_that_never_ends_is_cut_too(atlases):
    dialogue = Dialogue(atlases["doorkey"])
    sizes = []
    for _ in range(30):
        dialogue.tell("key_x", 1)
        sizes.append(len(dialogue.answers))
    assert (max(sizes), dialogue.answer_count) == (history.MOST_ANSWERS, 30)


def test_what_was_told_outlasts_the_answers(atlases):
    dialogue = Dialogue(atlases["clinic"])
    dialogue.query_via("staff door")
    dialogue.explain()
    for _ in range(10):
        dialogue.close()
        dialogue.query_via("reception")
    assert "staff door" in dialogue.memory()["told"]


def test_old_goals_are_let_go_without_the_garbage_collector(atlases):
    dialogue = Dialogue(Atlas.learn(atlases["clinic"].model))
    planners = []
    gc.disable()
    try:
        for number, point in enumerate(dialogue.atlas.model.points[::7][:40].tolist()):
            dialogue.set_goal(point)
            dialogue.set_world({"north door": ("open", "closed")[number % 2]})
            planners.append(weakref.ref(dialogue.share().planner))
            dialogue.accept()
        assert sum(planner() is not None for planner in planners) <= 16
    finally:
        gc.enable()


def test_a_repeated_request_adopts_once(atlases):
    dialogue = Dialogue(atlases["doorkey"])
    plans = [dialogue.adopt(dialogue.atlas.plan(), request="once") for _ in range(2)]
    assert plans[0] is plans[1]
