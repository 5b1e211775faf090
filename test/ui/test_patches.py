"""A page that applies each patch has the server's view, and is not sent what it has."""

import random

from page_messages import followed

from xar_ros.ui.view_server import merge_patch


def random_view(rng, depth=3):
    def value():
        plain = [None, 0, 1.5, "", "open", [], [None, {"a": None}]]
        return random_view(rng, depth - 1) if depth and rng.random() < 0.5 else rng.choice(plain)

    return {name: value() for name in rng.sample("abcd", rng.randint(0, 4))}


def test_patches_lead_from_any_view_to_any_other():
    rng, sent, shown = random.Random(0), {}, {}
    for _ in range(2000):
        view = random_view(rng)
        shown, sent = followed(shown, {"patch": merge_patch(sent, view)}), view
        assert shown == followed({}, {"view": view})


def test_a_patch_holds_only_what_differs():
    old = {"world": {"north": "open", "south": "open"}, "plan": [1, 2], "mishap": "stuck"}
    new = {"world": {"north": "open", "south": "closed"}, "plan": [1, 2]}
    assert merge_patch(old, new) == {"world": {"south": "closed"}, "mishap": None}
    assert merge_patch(new, new) == {}
