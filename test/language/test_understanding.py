"""Sentences through `Dialogue.ask`: the tuning set, values, context, and what words never do."""

import csv
import gc
import weakref
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.language import Context, Meaning, Vocabulary, understand
from xar_ros.language.lexicon import SENSES
from xar_ros.resources import resource_path
from xar_ros.worlds import load_model
from xar_ros.worlds.lanes.graph import Door, Lane, LaneGraph, Level, Vertex
from xar_ros.worlds.lanes.model import Lanes

SENTENCES = Path(__file__).parents[2] / "benchmarks" / "quality" / "sentences"
WORLDS = {"clinic": resource_path("clinic.yaml"), "doorkey": "doorkey-6"}
WORLDS["hospital.building"] = resource_path("hospital.building.yaml")


@cache
def atlas_of(world):
    return Atlas.cached(WORLDS.get(world, SENTENCES / f"{world}.yaml"))


def answer(*sentences, world="clinic"):
    dialogue = Dialogue(atlas_of(world))
    return [dialogue.ask(sentence) for sentence in sentences][-1]


@pytest.mark.parametrize("name", ["tuning", "visitors_tuning"])
def test_the_tuning_sentences_stay_understood(name):
    with (SENTENCES / f"{name}.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if not row["before"]]
    words = {world: Vocabulary.of(atlas_of(world).model) for world in {r["world"] for r in rows}}
    wrong = []
    for row in rows:
        meant = understand(row["sentence"], words[row["world"]], Context())
        subject = "" if meant.question == "unclear" else meant.subject or ""
        if (meant.question, subject) != (row["question"], row["subject"]):
            wrong.append(row["sentence"])
    assert len(wrong) <= max(1, len(rows) // 100), wrong


def test_every_name_gets_the_answer_of_a_click():
    for name in atlas_of("clinic").model.place_names:
        clicked = Dialogue(atlas_of("clinic"))
        clicked.share()
        clicked.query_via(name)
        assert answer(f"why not the {name}?") == clicked.explain()


@pytest.mark.parametrize(
    ("sentence", "value"),
    [
        ("I thought the north door was open", "open"),
        ("I thought the north door wasn't locked", "open"),
        ("I didn't know the north door was shut", "open"),
        ("I knew the north door was closed", "closed"),
        ("the north door is no longer blocked", "open"),
        ("what if the north door hadn't been closed", "open"),
        ("what if you couldn't use the north door", "closed"),
    ],
)
def test_negations_give_the_right_value(sentence, value):
    meant = understand(sentence, Vocabulary.of(atlas_of("clinic").model), Context())
    assert meant.values == {"north door": value}


@pytest.mark.parametrize(("reply", "is_same"), [("yeah", True), ("no, I knew that", False)])
def test_a_yes_or_no_answers_the_follow_up(reply, is_same):
    dialogue = Dialogue(atlas_of("clinic"))
    dialogue.share()
    dialogue.query_via("fire door")
    feature, value = dialogue.explain().follow_up
    assert dialogue.ask("mumble").question == "unclear"
    assert dialogue.ask(reply).subject == feature
    assert (dialogue.answers[-1].value == value) == is_same


def test_it_asks_which_and_takes_the_reply():
    asked = answer("is the hallway open", world="annexe")
    assert (asked.question, asked.choices) == ("unclear", ["east hallway", "west hallway"])
    said = answer("is the hallway open", "the western one", world="annexe")
    assert (said.question, said.subject) == ("status", "west hallway")
    assert answer("why not the south corridor").text.endswith("Do you mean the east corridor?")
    assert answer("why not the south corridor", "yes").subject == "east corridor"


@pytest.mark.parametrize(
    "sentence",
    [
        "why not the south door",
        "why not the stairs",
        "why not the lobby door",
        "why not the cellar door",
        "why not ward 9",
        "why not the maternity ward",
        "why not the lounge door",
        "why the lab before the canteen",
        "why the lab before the lab",
        "why the north door before the lab",
        "why the lab before the ward and the office",
        "I need the lab, which way do I go?",
        "I want the lab. Where is it?",
        "I work in the lab",
        "what time does the pharmacy close",
        "shut down the east corridor",
        "why is the lab so cold",
        "pick up the store",
        "go through the door to your left",
    ],
)
def test_it_never_answers_about_something_else(sentence):
    said = answer(sentence)
    assert (said.question, said.subject, said.told) == ("unclear", None, {})


@pytest.mark.parametrize(
    ("sentence", "subject"),
    [
        ("why south corridor not north", "north corridor"),
        ("why lift 2 and not 1", "lift_1"),
        ("why lift 2 and not 9", None),
        ("forget the lab, go to the ward instead", None),
    ],
)
def test_the_second_of_two_names_is_what_counts(sentence, subject):
    assert answer(sentence, world="hospital.building").subject == subject


def test_it_is_what_barred_the_way():
    assert answer("why not the ward", "what if it was open").subject == "staff door"
    assert answer("why this way", "why is that one closed").subject == "north door"


@pytest.mark.parametrize(
    ("sentence", "values"),
    [
        ("if the east corridor was blocked and the fire door too", ["closed", "closed"]),
        ("what if the east corridor and the fire door weren't open", ["closed", "closed"]),
        ("suppose the east corridor is shut but the fire door is open", ["closed", "open"]),
        ("would you take the ward if I close the east corridor and the fire door", ["closed"] * 2),
    ],
)
def test_no_part_of_a_supposition_is_dropped(sentence, values):
    meant = understand(sentence, Vocabulary.of(atlas_of("clinic").model), Context())
    assert meant.values == dict(zip(["east corridor", "fire door"], values, strict=True))


def test_why_it_is_closed_and_a_wish_to_avoid_it():
    assert (
        answer("why is the north door shut").text == "The north door is closed. I do not know why."
    )
    assert answer("why is the lab door shut").text == "The lab door is open."
    for wish in ("don't go through the east corridor", "can you avoid the east corridor"):
        assert "If the east corridor were closed, my route would" in answer(wish).text


def test_the_other_one_is_off_the_route_or_unlike_the_last():
    assert answer("why not the other hallway", world="annexe").subject == "west hallway"
    said = answer("is the west hallway open", "and the other hallway?", world="annexe")
    assert (said.question, said.subject) == ("status", "east hallway")
    assert "staff door" in answer("is the north door open", "and the other door?").choices


@pytest.mark.parametrize(
    ("heard", "subject"),
    [
        ("Wouldn't the prefix skate be quicker?", "prefects' gate"),
        ("Why don't you go through the contain?", "canteen"),
        ("Why don't you go through Lord Walkway 4?", "lower walkway 4"),
        ("is upper walkway to open.", "upper walkway 2"),
    ],
)
def test_what_whisper_made_of_some_names(heard, subject):
    assert answer(heard, world="school").subject == subject


@pytest.mark.parametrize("name", ["back door", "back store"])
def test_the_same_consonants_do_not_make_a_name(name):
    words = Vocabulary([name], {}, {}, {})
    assert understand("take a picture", words, Context()).intent == "order"


@pytest.mark.parametrize(
    "talk",
    [
        "I've just come from the office. {}",
        "my son works in the office, {}",
        "{} I was in the office.",
    ],
)
@pytest.mark.parametrize("question", ["why this way?", "is the fire door not quicker?"])
def test_a_place_in_an_aside_is_not_what_is_asked_about(talk, question):
    assert answer(talk.format(question)) == answer(question)


def test_doors_are_counted_along_the_route():
    for words, subject in {
        "first door on the left": "door 1",
        "third door on your left": "door 3",
        "second door on the right": "door 12",
        "ninth door on the right": None,
    }.items():
        assert answer(f"why not the {words}", world="museum").subject == subject
    past_door_1 = Dialogue(atlas_of("museum"), start={"x": 5.5, "y": 7.0})
    assert past_door_1.ask("why not the next door on the left").subject == "door 2"


def test_doors_are_counted_on_lanes_level_by_level():
    """The route goes east on L1, up the lift, and back west on L2."""
    vertices = [Vertex(0, 0, "L1", "desk"), Vertex(20, 0, "L1", lift="lift")]
    vertices += [Vertex(20, 0, "L2", lift="lift"), Vertex(0, 0, "L2", "ward")]
    doors = [
        Door(f"{name} door", level, (x, y, x + 1, y))
        for name, level, x, y in [
            ("blue", "L1", 9, 1),
            ("red", "L1", 4, 1),
            ("hidden", "L1", 6, 2),
            ("green", "L1", 6, -1),
            ("white", "L2", 2, -1),
            ("black", "L2", 14, 1),
        ]
    ]
    levels = [Level("L1", 0, ((0, 1, 20, 1),)), Level("L2", 4)]
    graph = LaneGraph("wing", vertices, [Lane(i, i + 1) for i in range(3)], doors, levels=levels)
    dialogue = Dialogue(Atlas.learn(Lanes(graph, "desk", "ward")))
    for words, subject in {
        "first door on the left": "red door",
        "second door on the left": "blue door",
        "third door on the left": "white door",
        "fourth door on the left": None,
        "first door on the right": "green door",
        "last door on the right": "black door",
    }.items():
        assert dialogue.ask(f"why not the {words}").subject == subject


@pytest.mark.parametrize("world", ["clinic", "hospital.building"])
@pytest.mark.parametrize(
    "sentence",
    [
        "Why the lab before the pharmacy?",
        "why not go to the pharmacy after the lab",
        "why the pharmacy first and then the lab",
    ],
)
def test_the_order_of_two_places_is_compared_and_no_round_is_claimed(world, sentence):
    dialogue = Dialogue(atlas_of(world))
    orders = [("lab", "pharmacy"), ("pharmacy", "lab")]
    costs = {order: dialogue.plan_round(order, ordered=True).cost for order in orders}
    first, second = min(costs, key=costs.get)
    goal, said = dialogue.goal, dialogue.ask(sentence)
    assert said.text.startswith(
        f"I know of no round of several stops, only of my trip to the {goal}."
    )
    assert f"the better order would be the {first} and then the {second}:" in said.text
    assert said.extra == pytest.approx(costs[second, first] - costs[first, second])
    assert (said.question, said.offered_goal, dialogue.goal) == ("why", None, goal)
    assert not dialogue.belief.history.answers


def test_an_order_with_a_place_out_of_reach_names_what_is_in_the_way():
    dialogue = Dialogue(atlas_of("hospital.building"), {"pharmacy_door": "closed"})
    said = dialogue.ask("why the lab before the pharmacy")
    assert "I could not make that round" in said.text
    assert said.blockers == ["pharmacy_door"]


def test_a_change_is_offered_and_is_no_mistake():
    dialogue = Dialogue(atlas_of("clinic"))
    said = dialogue.ask("I opened the north door")
    assert (said.offered_world, list(dialogue.answers)) == ({"north door": "open"}, [])
    assert "cannot confirm" in dialogue.ask("yes").text
    assert dialogue.ask("take me to the lab").offered_goal == "lab"
    assert (dialogue.robot["north door"], dialogue.goal) == ("closed", "pharmacy")


def test_listed_worlds_have_steps_and_values():
    twin = Dialogue(atlas_of("doorkey"))
    twin.share()
    twin.query(1, "pickup")
    assert answer("why don't you pick up the key at step 2", world="doorkey") == twin.explain()
    supposed = answer("what if the key was at (1, 1)", world="doorkey")
    assert supposed.text == twin.what_if({"key_x": 1, "key_y": 1}).text
    assert "no step 99" in answer("why not turn left at step 99", world="doorkey").text


def test_other_values_than_open_and_closed():
    words = Vocabulary([], {"floor_state": ["floor_state"]}, {"floor_state": ["wet", "dry"]}, {})
    context = Context(Meaning("status", "floor_state"))
    for sentence in ("I thought the floor state was dry", "I thought it wasn't wet"):
        assert understand(sentence, words, context).values == {"floor_state": "dry"}


def test_sentences_are_logged_as_evidence_without_their_words(tmp_path):
    dialogue = Dialogue(atlas_of("clinic"), log=tmp_path / "log.jsonl")
    for sentence in ("my pin is 4711", "why not the fire door, 4711", "is the north door open"):
        dialogue.ask(sentence, request=sentence[:2])
    assert dialogue.ask("why not the fire door", request="wh").subject == "fire door"
    again = Dialogue.resume(tmp_path / "log.jsonl")
    assert (len(again.answers), again.memory()) == (1, dialogue.memory())
    assert "pin" not in (tmp_path / "log.jsonl").read_text()


@pytest.mark.parametrize("text", [None, "why " * 126])
def test_what_is_no_sentence_is_refused(text):
    with pytest.raises(XarError, match=r"a sentence (is text|has at most 500 characters)"):
        answer(text)


WORDS = st.sampled_from([*sorted(SENSES), *["north door", "lab", "key", "door", "2", "3rd"] * 30])
TALK = st.lists(st.text(max_size=30) | st.lists(WORDS, max_size=9).map(" ".join), max_size=6)


@given(TALK, st.sampled_from(list(WORLDS)))
def test_no_talk_fails_or_changes_the_world_or_the_goal(sentences, world):
    dialogue = Dialogue(atlas_of(world))
    before = dialogue.robot, dialogue.goal, dialogue.start
    for sentence in sentences:
        assert dialogue.ask(sentence).text.endswith((".", "?"))
    assert (dialogue.robot, dialogue.goal, dialogue.start) == before


def test_only_the_kind_that_is_named_is_listed_as_open():
    said = answer("which lifts are working?", world="hospital.building")
    assert set(said.told) == {"lift_1", "lift_2"}


def test_what_is_kept_for_other_fleets_is_not_listed_as_closed():
    said = answer("which doors are closed?", world="hospital.building")
    assert said.text == "I know of nothing that is closed."


def test_the_other_one_of_a_kind_that_the_world_lacks_is_unknown():
    assert answer("why not the other lift?").text.startswith("I know of nothing by that name.")


def test_all_goals_of_a_model_share_its_names_until_it_is_dropped():
    model = load_model(WORLDS["hospital.building"])
    things = Vocabulary.of(model).things
    assert Vocabulary.of(model.with_goal("lab")).things is things
    features = weakref.ref(model.features)
    del model
    gc.collect()
    assert features() is None
