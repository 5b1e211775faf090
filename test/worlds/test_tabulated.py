import pytest

from xar_ros.worlds.doorkey import DoorKey
from xar_ros.worlds.tabulated import Tabulated
from xar_ros.worlds.wording import Wording


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        (lambda cost: f"{cost:g} m", "7 m"),
        (lambda cost: f"{cost:.1f} s", "7 s"),
        (lambda cost: f"{cost / 2:g} m", "7 cost units"),
        (lambda cost: f"{cost * 10:g} s", "7 cost units"),
        (lambda cost: f"about {cost:g} m", "7 cost units"),
    ],
)
def test_a_stored_wording_never_gives_a_cost_the_wrong_unit(phrase, expected):
    class OwnWording(Wording):
        cost = staticmethod(phrase)

    class Own(DoorKey):
        wording = property(OwnWording)

    assert Tabulated.of(Own(5)).wording.cost(7) == expected
