"""A floor with 200 doors, on a phone and by keyboard."""

import itertools

import pytest
from generated_floors import office_floor

_LABELS = """labels => labels.map((label) => {
    const {left, top, right, bottom} = label.getBoundingClientRect();
    return [left, top, right, bottom];
})"""


@pytest.fixture(scope="module")
def address(simulated, tmp_path_factory):
    folder = tmp_path_factory.mktemp("floor")
    with simulated(office_floor(folder, doors=200, size=(100, 60)), folder) as found:
        yield found[0]


def assert_readable(tab):
    boxes = tab.page.locator(".viewport .label").evaluate_all(_LABELS)
    assert len(boxes) >= 2
    assert all(bottom - top > 11 for _, top, _, bottom in boxes)
    for one, other in itertools.combinations(boxes, 2):
        assert any(min(one[i + 2], other[i + 2]) - max(one[i], other[i]) < 2 for i in (0, 1))


def test_on_a_phone_one_pinches_pans_and_taps(address, open_tab):
    tab = open_tab(address, phone=True)
    tab.reach("plan")
    for part in (".viewport .map", ".ask input", ".stop"):
        box = tab.page.locator(part).bounding_box()
        assert box["x"] + box["width"] <= 360
        assert box["y"] + box["height"] <= 700
    assert_readable(tab)
    screen = tab.page.context.new_cdp_session(tab.page)

    def touch(*moments):
        for number, fingers in enumerate([*moments, []]):
            kind = "touchEnd" if not fingers else "touchMove" if number else "touchStart"
            points = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(fingers)]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            tab.page.evaluate("new Promise(requestAnimationFrame)")

    (x, y), metres = tab.spot(30, 30), lambda: tab.spot(40, 30)[0] - tab.spot(30, 30)[0]
    before = metres()
    touch(*([(x - apart, y), (x + apart, y)] for apart in (20, 40, 60, 80)))
    assert metres() == pytest.approx(4 * before, rel=0.1)
    assert tab.spot(30, 30) == pytest.approx([x, y], abs=15)
    x, y = tab.spot(30, 30)
    touch([(x, y)], [(x + 30, y)], [(x + 60, y + 20)], [(x + 60, y + 20)])
    assert tab.spot(30, 30) == pytest.approx([x + 60, y + 20], abs=2)
    assert not tab.page.locator(".log .asked").count()
    assert_readable(tab)

    tab.page.get_by_label("Find a door or a place").fill("Door 117")
    tab.page.locator(".search button").first.tap()
    tab.button("Dismiss").tap()
    tab.page.locator(".thing[data-key='door 117']").tap()
    tab.shows(".log .asked", "Why not door 117?")
    assert tab.serious_findings() == []


def test_by_keyboard_one_finds_a_door_and_chooses_a_destination(address, open_tab):
    tab = open_tab(address)
    tab.page.locator(".stage").wait_for()
    assert_readable(tab)
    keyboard = tab.page.keyboard

    def tab_to(label):
        for _ in range(20):  # so the doors must not lie in between
            keyboard.press("Tab")
            if tab.page.evaluate("document.activeElement.ariaLabel") == label:
                return
        raise AssertionError(f"Tab does not reach {label}")

    tab_to("Destination")
    for _ in range(3):
        keyboard.press("ArrowDown")
    chosen = tab.page.get_by_label("Destination").input_value()
    keyboard.press("Enter")
    tab.shows(".log", f"my way to {chosen}")
    assert tab.page.locator(".log .asked", has_text="Go to").count() == 1

    tab_to("Find a door or a place")
    keyboard.type("door 4\n")
    keyboard.press("Enter")
    tab.shows(".log .asked >> nth=-1", "Why not door 4?")
    assert tab.tags()[0].startswith("door 4:")
    tab_to("Your question")
