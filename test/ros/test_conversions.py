import dataclasses

import numpy as np
import pytest
from generated_floors import grid_floor
from hypothesis import given
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message, serialize_message

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.explanation import Explanation
from xar_ros.msg import Place, Plan, Step
from xar_ros.ros import conversions as convert
from xar_ros.ros.estimates import estimate_to_ros

values = st.one_of(
    st.integers(-(10**20), 10**20),
    st.floats(allow_nan=False, allow_infinity=False),
    st.text(max_size=20),
    st.sampled_from(["12", "1.5", " open", "a=b", 'say "no"', "a, b", "nan"]),
)
rows = st.dictionaries(st.text(max_size=20), values, max_size=5)


def over_the_wire(message):
    return deserialize_message(serialize_message(message), type(message))


@pytest.fixture(scope="module")
def atlas():
    return Atlas.cached("doorkey-6")


@given(rows)
def test_rows_keep_their_values_and_types(row):
    sent = over_the_wire(Step(state=convert.row_to_ros(row))).state
    for back in (convert.row_from_ros(sent), convert.row_from_text(", ".join(sent))):
        assert back == row
        assert list(map(type, back.values())) == list(map(type, row.values()))


def test_entries_read_as_people_type_them():
    row = convert.row_from_text(" x = 1,y=-2.50 , north door=open, ")
    assert row == {"x": 1, "y": -2.5, "north door": "open"}


def test_numpy_numbers_are_cast():
    assert convert.row_to_ros({"x": np.int16(3), "y": np.float32(0.5)}) == ["x=3", "y=0.5"]


@pytest.mark.parametrize("entries", [["x"], ["x=1", "x=2"], ['x="a'], ["x=" + "1" * 2000]])
def test_bad_entries_are_refused(entries):
    with pytest.raises(XarError):
        convert.row_from_ros(entries)


@pytest.mark.parametrize("place", [None, "pharmacy", (1.5, -2.0)])
def test_places(place):
    assert convert.place_from_ros(over_the_wire(convert.place_to_ros(place))) == place


@pytest.mark.parametrize(
    "fields", [{"point": [1.0]}, {"point": [1.0, np.nan]}, {"name": "a", "point": [1.0, 2.0]}]
)
def test_bad_places_are_refused(fields):
    with pytest.raises(XarError):
        convert.place_from_ros(Place(**fields))


def test_a_plan_chains_its_steps_and_is_named_by_its_content(atlas):
    def plan(world):
        model, start = atlas.model, atlas.model.start_in(world)
        way = atlas.way(world, start)
        return convert.plan_to_ros(Plan.ROBOT, atlas.hash, model, world, model.states[start], way)

    first = over_the_wire(plan(atlas.worlds[0]))
    assert convert.moves_from_ros(first.steps) == atlas.plan(atlas.worlds[0])
    assert [s.next_state for s in first.steps[:-1]] == [s.state for s in first.steps[1:]]
    assert first.steps[-1].next_state[:2] == ["x=4", "y=4"]
    assert (first.cost, first.length, first.no_route) == (len(first.steps), first.cost, False)
    assert first.id == plan(atlas.worlds[0]).id
    assert len({plan(world).id for world in atlas.worlds}) == len(atlas.worlds)


def test_every_field_of_an_explanation_travels():
    full = Explanation(
        "The door is closed. Did you think the lift was at 2?",
        "difference",
        differences=[("door", "open", "closed")],
        confidence=0.75,
        question="why_not",
        subject="door",
        blockers=["door"],
        extra=-np.inf,
        follow_up=("lift", 2),
        told={"door": "closed", "lift": "1"},
        way=(3, 4),
        choices=["door", "lift"],
        offered_world={"door": "open"},
        offered_goal="lab",
        changes={"lift": 2},
        proven=False,
        alternatives=[["door"], ["lift", "gate"]],
    )
    assert all(getattr(full, f.name) != f.default for f in dataclasses.fields(full))
    for said in (full, Explanation("We agree.", "agreed")):
        assert convert.explanation_from_ros(over_the_wire(convert.explanation_to_ros(said))) == said


def test_an_estimate_matches_its_dialogue(atlas):
    dialogue = Dialogue(atlas)
    dialogue.share()
    dialogue.query(0, "pickup", weight=2)
    estimate = over_the_wire(estimate_to_ros(dialogue, atlas, 3))
    listed = [(convert.row_from_ros(h.world), h.score) for h in estimate.ranking]
    assert listed == [(c.world, c.score) for c in dialogue.estimate()[:3]]
    assert estimate.scores[atlas.worlds.find(listed[0][0])] == listed[0][1]
    assert [(e.kind, e.action, e.weight) for e in estimate.evidence] == [("query", "pickup", 2)]
    assert convert.explanation_from_ros(estimate.explanation) == dialogue.preview()
    assert convert.row_from_ros(estimate.situation.believed) == dialogue.belief.believed()
    assert estimate.situation.suggestion.action == "pickup"
    chances = {(c.feature, int(c.value)): c.probability for c in estimate.chances}
    assert chances["key_x", 1] == dialogue.belief.chances()["key_x"][1]


def test_an_estimate_of_many_doors_has_the_chances_of_the_most_doubtful(tmp_path):
    atlas = Atlas.learn(grid_floor(tmp_path, doors=55, size=(24, 18)))
    dialogue = Dialogue(atlas)
    dialogue.share()
    door = list(dialogue.robot)[-1]
    other = "open" if dialogue.robot[door] == "closed" else "closed"
    dialogue.tell(door, other)
    chances = estimate_to_ros(dialogue, atlas, 3).chances
    assert len({chance.feature for chance in chances}) == 50
    assert next(c.probability for c in chances if (c.feature, c.value) == (door, other)) > 0.5
