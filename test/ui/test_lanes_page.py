"""Lanes on several levels in a browser: in a simulation, and as an observer of RMF sees them."""

import re
from contextlib import closing

from fleet_bags import FILES, replayed

from xar_ros.ui.access import Access
from xar_ros.ui.fleet_page import FleetPage
from xar_ros.ui.observer_server import ObserverServer


def level(tab):
    return tab.page.locator(".levels [aria-pressed=true]").get_attribute("data-key")


def test_a_person_sends_the_robot_upstairs_asks_by_clicks_and_draws_a_route(play):
    tab = play(FILES / "annexe.yaml", start="at=lobby", goal="cafe")
    tab.reach("plan")
    tab.page.get_by_label("Destination").select_option("ward")
    tab.shows(".level .ride", "L2")

    # At 0.5 m/s, lift B means 16 s more of driving, and saves the 8 s at the door.
    tab.page.mouse.click(*tab.spot(14.5, 4.5))
    tab.shows(".explanation", re.compile(r"Lift B .* 8\ss slower"))
    tab.page.mouse.click(*tab.spot(4, 2))
    tab.shows(".explanation", "Lane 8 ")  # northwards, not lane 9 on the same line
    tab.page.mouse.click(*tab.spot(6, 0.4))
    tab.shows(".explanation", "We agree: the hall door")

    tab.press("Draw a route")
    tab.page.mouse.move(*tab.spot(0, 0))
    tab.page.mouse.down()
    for point in [(4, 0), (4, 4), (14, 4)]:
        tab.page.mouse.move(*tab.spot(*point), steps=4)
    tab.page.mouse.up()
    tab.shows(".explanation", re.compile(r"That way is 8\ss slower"))
    tab.button(re.compile("^L2")).click()
    assert level(tab) == "L2"
    assert tab.page.locator(".level .route.way").count() == 1


def test_the_observers_page_shows_a_fleet_and_asks_the_chosen_robot(open_tab):
    observer, page = replayed("lift", 54), FleetPage()

    async def respond(request):
        return page.reply(observer, observer.events, request)

    access = Access.to("127.0.0.1", "fleet", staff=False)
    with closing(ObserverServer(respond, access, 0)) as server:
        tab = open_tab(access.address(server.port))
        tab.page.get_by_label("Robot").select_option("cart1")
        tab.shows(".level .other", "cart2")
        closed = tab.page.locator(".level .thing.closed").evaluate_all(
            "all => all.map(one => one.dataset.key)"
        )
        assert sorted(closed) == ["lane 8", "lane 9", "lift A"]
        tab.button("Why have you stopped?").click()
        tab.shows(".explanation", "I am waiting for lift A, which is offline.")
        tab.page.mouse.click(*tab.spot(14.5, 4.5))
        tab.shows(".explanation", "Lift B is in service, but")
