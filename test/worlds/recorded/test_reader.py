import contextlib
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.worlds import UNAVAILABLE

ROOMS = """\
world,door,room,floor,action,next_room,next_floor,reached_goal,cost
today,locked,main hall,0,north,main hall,0,false,1
today,locked,main hall,0,east,yard,0,false,2.5
today,locked,yard,0,north,lab,1,true,3
usual,open,main hall,0,north,lab,1,true,1
usual,open,main hall,0,east,yard,0,false,2.5
usual,open,yard,0,north,lab,1,true,3
"""


def content(family):
    cells = family.all_worlds[:, None], family.all_states
    tables = family.successors(*cells), family.costs(*cells), family.is_goal(*cells)
    return list(family.worlds), list(family.states), family.actions, [t.tolist() for t in tables]


def test_rows_become_tables(recorded):
    family = recorded(ROOMS)
    worlds, states, actions, (successors, costs, goals) = content(family)
    assert worlds == [{"world": "today", "door": "locked"}, {"world": "usual", "door": "open"}]
    assert states == [
        {"room": r, "floor": f} for r, f in (("main hall", 0), ("yard", 0), ("lab", 1))
    ]
    assert actions == ("north", "east")
    assert successors[0] == [[0, 1], [2, UNAVAILABLE], [UNAVAILABLE, UNAVAILABLE]]
    assert successors[1][0] == [2, 1]
    assert (costs[0][0], costs[0][1][0]) == ([1, 2.5], 3)
    assert goals == [[False, False, True]] * 2
    assert (family.default_robot, family.default_start, family.drift) == (0, 0, 0)


HEADER, _, BODY = ROOMS.partition("\n")
SPELT = {
    "european": ROOMS.replace(",", ";").replace(".", ","),
    "restyled header": HEADER.replace("_", " ").title() + "\n" + BODY,
    "capital truth": ROOMS.replace("true", "TRUE").replace("false", "False"),
    "numeric truth": ROOMS.replace("true", "1").replace("false", "0"),
    "one name in capitals": ROOMS.replace("main hall", "Main_Hall", 1),
    "one full stop": ROOMS.replace("north", "north.", 1),
    "points": ROOMS.replace(",0,", ",0.0,"),
    "points in one column": ROOMS.replace("lab,1", "lab,1.0").replace(
        "east,yard,0", "east,yard,0.0"
    ),
    "exponents": ROOMS.replace("lab,1", "lab,1.00E+00", 1).replace("lab,1,", "lab,1e+00,"),
    "empty cost": ROOMS.replace("false,1\n", "false,\n"),
    "repeated rows": ROOMS + BODY,
    "a step from the goal": ROOMS + "usual,open,lab,1,east,yard,0,false,1\n",
    "episodes too": "episode,"
    + "".join(f"{n or ''}{',' * bool(n)}{line}\n" for n, line in enumerate(ROOMS.splitlines())),
}


@pytest.mark.parametrize("text", SPELT.values(), ids=SPELT)
def test_ordinary_spellings_give_the_same_family(recorded, text):
    assert content(recorded(text)) == content(recorded(ROOMS))


def through(*rooms):
    rows = (f"w,{a},go,{b},{b == 'lab'}\n" for a, b in pairwise(["hall", *rooms, "lab"]))
    return "world,room,action,next_room,reached_goal\n" + "".join(rows)


@pytest.mark.parametrize(
    "rooms", [("012", "12"), ("2E1", "20"), ("007", "07"), ("1E2", "10E1"), ("1²", "12")]
)
def test_two_names_for_one_number_are_ambiguous(recorded, rooms):
    with pytest.raises(XarError, match=r"lines 3 and 4: room: .* are ambiguous") as caught:
        recorded(through(*rooms))
    assert all(repr(room) in str(caught.value) for room in rooms)


def test_a_code_keeps_its_spelling_and_is_found_by_its_number_too(recorded):
    family = recorded(through("012", "2E1", "13"))
    assert family.states.values["room"] == ["hall", "012", "2E1", 13, "lab"]
    asked = ["012", 12, "2e1", 20, "013"]
    assert [family.state_number({"room": room}) for room in asked] == [1, 1, 2, 2, 3]


BAD = {
    r"lines 4 and 8: .*room=lab, floor=1\) is a goal by one row": (
        ROOMS + "today,locked,yard,0,east,lab,1,false,1\n"
    ),
    "lines 2 and 3: world 'today' has door = 'ajar' and 'locked'": ROOMS.replace(
        "locked", "ajar", 1
    ),
    "line 4: reached_goal: expected true or false; got 'maybe'": ROOMS.replace("true", "maybe", 1),
    "reached_goal is never true": ROOMS.replace("true", "false"),
    "line 3: cost: .* got 0": ROOMS.replace("2.5", "0"),
    "line 3: cost: .* got 'slow'": ROOMS.replace("2.5", "slow"),
    "line 3: action: the cell is empty": ROOMS.replace("east", ""),
    "line 4: next_floor: '1.5' is no integer": ROOMS.replace("lab,1", "lab,1.5"),
    "line 4: next_floor: 'NaN' stands where": ROOMS.replace("lab,1", "lab,NaN"),
    "line 4: next_room: a name is one line": ROOMS.replace("lab", '"l\nab"'),
    "no column reached_goal; its columns are .*reached_gaol": ROOMS.replace("goal", "gaol"),
    "no column world": ROOMS.replace("world", "wrold"),
    "'next_flor' has no state variable": ROOMS.replace("next_floor", "next_flor"),
    "has no state: each variable": "world,action,reached_goal\na,b,true\n",
    "holds =": ROOMS.replace("door", "door=1"),
    "has no transitions": HEADER,
}


@pytest.mark.parametrize("message", BAD)
def test_errors_name_the_file_the_lines_and_the_cause(recorded, message):
    with pytest.raises(XarError, match=rf"steps\.csv.*{message}"):
        recorded(BAD[message])


def test_a_table_too_large_is_refused_before_it_is_made(recorded):
    rows = "".join(f"{n},{n},go,{-n - 1},true\n" for n in range(6_000))
    with pytest.raises(XarError, match=r"steps\.csv: 6,000 worlds, 12,000 states .* 50,000,000"):
        recorded("world,x,action,next_x,reached_goal\n" + rows)


def test_many_variables_do_not_overflow_the_numbering(recorded):
    names = [f"v{i}" for i in range(70)]
    states = np.vstack([np.zeros(70, int), np.eye(70, dtype=int)]).astype(str)
    header = ",".join(["world,action,reached_goal", *names, *(f"next_{n}" for n in names)])
    rows = [",".join(["w,go,true", *state, *states[0]]) for state in states[1:]]
    assert len(recorded("\n".join([header, *rows])).states) == 71


CELLS = st.sampled_from(["", "0", "1", "-1", "1e999", "true", "lab", "world", "episode", "cost"])


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 8), CELLS | st.text()), max_size=3))
def test_any_edit_gives_an_explanation_or_an_error(recorded, edits):
    rows = [line.split(",") for line in ROOMS.splitlines()]
    for row, column, text in edits:
        rows[row][column] = text
    with contextlib.suppress(XarError):
        atlas = Atlas.learn(recorded("\n".join(map(",".join, rows))), embedding="spectral")
        dialogue = Dialogue(Atlas.from_bytes(atlas.to_bytes()))
        dialogue.query(dialogue.start, atlas.family.actions[0])
        assert dialogue.explain().text
