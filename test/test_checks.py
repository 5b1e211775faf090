import pytest

from xar_ros import XarError
from xar_ros.checks import known_name, quoted

NAMES = ("north door", "3_12", ".", "_", "Dr.", "dr")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("North_Door", "north door"),
        ("north door.", "north door"),
        ("\N{FULLWIDTH LATIN SMALL LETTER N}orth door", "north door"),
        ("3 12", "3_12"),
        (".", "."),
        ("Dr.", "Dr."),
    ],
)
def test_a_name_may_be_typed_in_any_usual_way(typed, meant):
    assert known_name(typed, NAMES, "door") == meant


@pytest.mark.parametrize(
    ("typed", "hint"), [("nort door", "'north door'"), ("DR", "'Dr.' or 'dr'")]
)
def test_a_misspelt_or_ambiguous_name_is_refused_with_a_hint(typed, hint):
    with pytest.raises(XarError, match=f"did you mean {hint}"):
        known_name(typed, NAMES, "door")


def test_a_message_stays_short_and_keeps_both_ends():
    nested = ["x"] * 10
    for _ in range(8):
        nested = [nested] * 10
    assert len(quoted(nested)) < 400
    first, second = str(XarError(f"door {'x' * 10**5} is unknown\nso is the hall")).split("\n")
    assert (first[:6], first[-12:], second) == ("door x", "x is unknown", "so is the hall")
    assert len(first) < 2000
