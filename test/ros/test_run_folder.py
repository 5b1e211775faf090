import pytest

from xar_ros import XarError
from xar_ros.ros.orders import Orders, OrdersFile
from xar_ros.ros.run_folder import newest_log, next_log


def test_orders_come_back_as_they_were_saved(tmp_path):
    orders = Orders("clinic", {"door": "closed"}, (1.0, 2.5), {"x": 1}, "run", "episode", ["a"])
    assert OrdersFile(tmp_path).load() == Orders()
    OrdersFile(tmp_path).save(orders)
    assert OrdersFile(tmp_path).load() == orders


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 2', "upgrade xar_ros"),
        ('"world": {}', '"world": 3', "world is no dict"),
        ('"goal": null,', "", "goal"),
        ("{", "", "not valid JSON"),
        ("xar_ros", "other", "not in the format"),
    ],
)
def test_damaged_orders_are_never_taken_for_none(tmp_path, old, new, words):
    (file := OrdersFile(tmp_path)).save(Orders())
    file.path.write_text(file.path.read_text().replace(old, new, 1))
    with pytest.raises(XarError, match=words):
        file.load()


def test_logs_are_ordered_by_their_numbers_and_not_by_their_times(tmp_path):
    assert newest_log(tmp_path) is None
    for name in ("20990101T000000.0-a", "000001-20500101T000000.0-a", "000002-19700101T000000.0-a"):
        (log := tmp_path / f"{name}.jsonl").write_text("{}")
        assert newest_log(tmp_path) == log
    assert next_log(tmp_path).name.startswith("000003-")
