import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.dialogue.queries import answer_from_file, parse_place

HEADER = "x,y,dir,has_key,door_open,step,action,observed,via,weight\n"
STATE = {"x": 1, "y": 1, "dir": 1, "has_key": 0, "door_open": 0}


@pytest.fixture(scope="module")
def atlas():
    return Atlas.learn("doorkey-6", embedding="spectral")


@pytest.fixture(scope="module")
def answered(atlas, tmp_path_factory):
    path = tmp_path_factory.mktemp("queries") / "queries.csv"

    def answered(text):
        path.write_text(text, encoding="utf-8")
        answer_from_file(dialogue := Dialogue(atlas), path)
        return dialogue

    return answered


def test_rows_mean_what_the_calls_mean(atlas, answered):
    expected = Dialogue(atlas)
    expected.query(STATE, "forward", 2.5)
    expected.observe(STATE | {"y": 2}, "pickup")
    expected.share()
    expected.query(2, "left")
    found = answered(HEADER + "1,1,1,0,0,,forward,,,2.5\n,,,,,2,left,,,\n1,2,1,0,0,,,pickup,,\n")
    assert found.estimate() == expected.estimate() != Dialogue(atlas).estimate()


def test_spellings_and_notes_change_nothing(answered):
    clean = answered(HEADER + "1,1,1,0,0,,pickup,,,1.5\n")
    typed = (
        "Pilot\n\nNote;Action;Weight;X;Y;Dir;Has Key;Door Open\nhm;Pickup ;1,5;1.0;1;1;FALSE;0\n"
    )
    assert answered(typed).estimate() == clean.estimate()


def test_only_a_step_accepts_the_steps_before_it_in_whatever_order(atlas, answered):
    state = ",".join(map(str, atlas.plan()[2][0].values()))
    [alone] = answered(f"{HEADER}{state},,open,,,\n").answers
    assert len(alone.accepted) == 0
    early, late = answered(f"{HEADER},,,,,4,open,,,\n{state},2,open,,,\n").answers
    assert (len(early.accepted), len(late.accepted)) == (2, 1)


BAD = {
    "line 3: unknown action 'pikup'": ",,,,,0,left,,,\n,,,,,1,pikup,,,",
    "line 2: step 99 is outside the plan": ",,,,,99,left,,,\n,,,,,1,left,,,",
    "line 2: step must be a whole number.* 1.5": ",,,,,1.5,left,,,",
    "line 2: no state has x = 40": "40,1,1,0,0,,left,,,",
    "line 2: the state .* lacks dir": "1,1,,0,0,,left,,,",
    "line 2: step 0 is at .*, not at": "1,2,1,0,0,0,left,,,",
    "line 2: weight must be a number; got 'high'": ",,,,,0,left,,,high",
    "line 2: weight must be a number.* -1": ",,,,,0,left,,,-1",
    "line 2: action 'left' needs a state or a step": ",,,,,,left,,,",
    "line 2: fill in one of .*'left'": "1,1,1,0,0,,left,right,,",
    "line 2: fill in one of .*'3'": ",,,,,3,,,,",
    "line 2: observed 'left' needs a state": ",,,,,0,,left,,",
    "line 2: via 'hall' takes no state or step": ",,,,,0,,,hall,",
    "line 2: doorkey-6 has no places": ",,,,,,,,hall,",
    "has no answers": "",
}


@pytest.mark.parametrize("message", BAD)
def test_errors_name_the_file_the_line_and_the_value(answered, message):
    with pytest.raises(XarError, match=rf"queries\.csv.*{message}"):
        answered(HEADER + BAD[message])


def test_a_misspelt_column_is_not_ignored(answered):
    with pytest.raises(XarError, match=r"'wieght' \(did you mean 'weight'"):
        answered("step,action,wieght\n0,left,3\n")


@pytest.mark.parametrize("text", ["3.5 -12", "(3.5, -12)", "3.5,-12", "3,5; -12", "[3,5 -12,0]"])
def test_points(text):
    assert parse_place(text) == (3.5, -12)


@pytest.mark.parametrize("text", ["north door", "room 12", "12", "1 2 3"])
def test_names(text):
    assert parse_place(text) == text


CELLS = st.sampled_from(["", "0", "1", "-1", "1e400", "1e30", "1,234", "left"]) | st.text(
    max_size=5
)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 9), CELLS), max_size=3))
def test_any_edit_gives_an_explanation_or_an_error(answered, edits):
    lines = [HEADER.strip(), "1,1,1,0,0,,pickup,,,2", ",,,,,1,left,,,", "1,1,1,0,0,,,left,,"]
    rows = [line.split(",") for line in lines]
    for row, column, text in edits:
        rows[row][column] = text
    with contextlib.suppress(XarError):
        assert answered("\n".join(map(";".join, rows))).explain().text
