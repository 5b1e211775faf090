import contextlib

import pytest
from building_files import write_building
from hypothesis import given, settings
from hypothesis import strategies as st

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.worlds import load_model
from xar_ros.worlds.candidates import listed

PICTURE = """
########
#<.A.>?#
#..b..##
########
"""
CLEAN = """\
map: map.yaml
cell_size: 0.5
robot_radius: 0.2
places:
  dock: [1.25, 2.25]
  "007": [5.25, 2.25]
start: dock
goal: "007"
passages:
  north door: {area: [[3, 2], [4, 3]], open: false}
  south door: {area: [[3, 1], [4, 2]], open: true}
"""


def door(area, **more):
    return {"passages": {"gate": {"area": area, "open": True} | more}}


def read_text(folder, text, encoding="utf-8"):
    path = write_building(folder, PICTURE)
    path.write_bytes(text.encode(encoding))
    return load_model(path)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "  \r\n\r\n"),
        ("map:", "\ufeff---\n# ours\nMap:"),
        ("cell_size: 0.5", "Cell Size: '5e-1'"),
        ("robot_radius", "robot-radius"),
        (" ", "\N{NO-BREAK SPACE}"),
        ('"007"', "007"),
        ("false", "No"),
        ("[1.25, 2.25]", "{y: 2.25, x: 1.25}"),
        ("[1.25, 2.25]", "(1.25, 2.25)"),
        ("[1.25, 2.25]", "\n    - 1.25\n    - 2.25"),
        ("[[3, 2], [4, 3]]", "[[4, 2], [3, 3]]"),
        ("start: dock", "start: Dock\nmax_mistakes:"),
    ],
)
def test_ordinary_spellings_give_the_same_building(tmp_path, old, new):
    clean, spelt = read_text(tmp_path, CLEAN), read_text(tmp_path, CLEAN.replace(old, new))
    for name in ("places", "areas", "goal", "default_start", "states", "default_world"):
        assert getattr(spelt, name) == getattr(clean, name)


def test_start_and_goal_may_be_points_and_passages_may_be_absent(tmp_path):
    fields = {"start": [1.3, 1.3], "goal": [5.3, 1.3], "places": None, "passages": None}
    building = load_model(write_building(tmp_path, PICTURE, **fields))
    assert building.states[building.default_start] == {"x": 1.25, "y": 1.25}
    assert (building.goal, building.default_world) == ((5.3, 1.3), {})


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"robot_raduis": 0.2}, "unknown key 'robot_raduis' .did you mean 'robot_radius'"),
        ({"robot_radius": None}, "robot_radius: is missing"),
        ({"cell_size": "0,5"}, "cell_size: should be a valid number"),
        ({"cell_size": "nan"}, "cell_size: should be"),
        ({"map": "gone.yaml"}, "map: .*gone.yaml: no such file"),
        ({"map": None, "image": "map.pgm"}, "is a map_server file"),
        ({"start": "dokc"}, "start: unknown place 'dokc' .did you mean 'dock'"),
        ({"start": [0.5, 0.5]}, r"start: \(0.5, 0.5\) is inside a wall"),
        ({"start": [3.5, 2.5]}, "start: is in a closed passage"),
        ({"goal": [6.5, 2.5]}, "goal: .* is in unknown space"),
        ({"goal": [1, 2, 3]}, "goal: should be a place's name or"),
        ({"places": {"dock": [0.5, 0.5]}}, "places: dock: .* inside a wall"),
        ({"places": {"dock": [1.5, 1.5], "far": [50, 1]}}, "places: far: .* off the map"),
        ({"places": {"dock": [1.5, 1.5], "Dock": [2, 2]}}, "places: 'Dock' is given twice"),
        ({"places": {"door a": [1.5, 1.5]}}, "passages: door A: a place has the same name"),
        ({"places": {"a\x1bb": [1.5, 1.5]}}, "places: .* is no name"),
        (door([[20, 1], [21, 2]]), "passages: gate: area: is off the map"),
        (door([[0.1, 0.1], [3, 0.9]]), "passages: gate: area: blocks nothing"),
        (door([[3, 1], [4, 3]], aliases=["Dock"]), "passages: gate: aliases: 'dock' is already"),
        (door([3, 2, 4, 3]), "passages: gate: area: should be"),
        (door([[3, 2], [4, 3]], opn=1), "passages: gate: unknown key 'opn'"),
        (door([[3, 2], [4, 3]], open="ajar"), "passages: gate: open: should be"),
        (door([[3, 0], [4, 4]], open=False), r"goal: cannot be reached .*\(closed: gate\)"),
        ({"robot_radius": 1.5}, "start: .* cannot be reached by a robot of radius 1.5 m"),
        ({"cell_size": 0.01, "robot_radius": 1}, "cell_size: must be at least"),
    ],
)
def test_errors_name_the_file_and_the_field(tmp_path, fields, message):
    with pytest.raises(XarError, match=f"building.yaml: {message}"):
        load_model(write_building(tmp_path, PICTURE, **fields))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (CLEAN + "goal: dock\n", "line 12: .*duplicate key"),
        (CLEAN.replace("  dock", "\tdock"), "line 5: not valid YAML"),
        ("a: " + "[" * 5_000, ".*not valid YAML"),
        ("#" * 600_000, "larger than the limit"),
    ],
    ids=["empty", "twice", "tab", "deep", "long"],
)
def test_broken_yaml(tmp_path, text, message):
    with pytest.raises(XarError, match=f"building.yaml: {message}"):
        read_text(tmp_path, text)


def test_a_door_drawn_too_short_is_stretched_to_the_walls(tmp_path):
    picture = "<..#..> ...a... ...a... ...#..."
    short = door([[3.4, 1.7], [3.6, 2.3]])
    building = load_model(write_building(tmp_path, picture, **short))
    assert building.areas["gate"] == ((3.4, 1.0), (3.6, 3.0))
    assert Dialogue(Atlas.learn(building), robot={"gate": "closed"}).explain().kind == "no_route"


def test_a_door_with_no_wall_in_reach_is_refused_but_an_obstacle_is_not(tmp_path):
    hall = "<.....> " + "....... " * 6
    with pytest.raises(XarError, match=r"gate: area: leaves a gap of over 2 m at \(3.5, 1\)"):
        load_model(write_building(tmp_path, hall, **door([[3.4, 0], [3.6, 1]])))
    spill = load_model(write_building(tmp_path, hall, **door([[3, 3], [4, 4]])))
    assert spill.areas["gate"] == ((3, 3), (4, 4))


def test_limits(tmp_path):
    def gates(count):
        return {f"gate {i}": {"area": [[3, 2], [4, 3]], "open": True} for i in range(count)}

    with pytest.raises(XarError, match=r"passages: .*at most 2000"):
        load_model(write_building(tmp_path, PICTURE, passages=gates(2_001)))
    with pytest.raises(XarError, match=r"max_mistakes: 4 among 30 .* 31,931 candidates"):
        listed(load_model(write_building(tmp_path, PICTURE, passages=gates(30), max_mistakes=4)))
    for side, fault in ((11, "the robot can reach"), (25, "the map's free space spans")):
        hall = "<" + "." * (side - 2) + ">" + (" " + "." * side) * (side - 1)
        with pytest.raises(XarError, match=f"cell_size: {fault} .* the limit"):
            load_model(write_building(tmp_path, hall, cell_size=0.01, robot_radius=0))


_SCRAPS = [*"[]{}:,-#&*!|>'\"?%\n\t .019e", "null", ".inf", "1e400", "*a", "&a ", "<<: ", "\0", "é"]


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(st.integers(0, len(CLEAN)), st.integers(0, 4), st.sampled_from(_SCRAPS)),
        min_size=1,
        max_size=3,
    )
)
def test_typing_errors_give_a_building_or_an_error(tmp_path_factory, edits):
    text = CLEAN
    for at, cut, scrap in edits:
        text = text[:at] + scrap + text[at + cut :]
    with contextlib.suppress(XarError):
        building = read_text(tmp_path_factory.mktemp("building"), text)
        assert building.world(building.default_world).has(building.default_start)
