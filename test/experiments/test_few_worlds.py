import pytest

from xar_ros import Atlas, XarError
from xar_ros.experiments import reproduce

HEADER = "world,room,action,next_room,reached_goal\n"
TWO_WORLDS = "a,x,go,y,true\na,x,wait,x,false\nb,x,go,x,false\nb,x,wait,y,true\n"
ALREADY_THERE = "c,y,go,y,true\n"


def learned(folder, rows):
    (path := folder / "steps.csv").write_text(HEADER + rows)
    return Atlas.learn(path, embedding="spectral")


def test_words_are_left_out_where_there_are_no_pairs_to_learn_them_from(tmp_path):
    atlas = learned(tmp_path, TWO_WORLDS)
    assert list(reproduce(tmp_path, atlas=atlas, trials=2)) == [3, 4]
    with pytest.raises(XarError, match="Experiment 7 needs more worlds"):
        reproduce(tmp_path, 7, atlas=atlas)


def test_calibration_passes_over_a_world_without_a_start(tmp_path):
    atlas = learned(tmp_path, TWO_WORLDS + ALREADY_THERE)
    records = reproduce(tmp_path, 11, atlas=atlas, trials=8)[11].trials
    assert {record["trial"] for record in records} == set(range(8))


def test_a_file_whose_steps_all_begin_in_a_goal_is_refused(tmp_path):
    with pytest.raises(XarError, match="every step begins in a goal"):
        learned(tmp_path, ALREADY_THERE)
