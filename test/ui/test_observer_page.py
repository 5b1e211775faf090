"""`xar demo --world BAG --ui`, on a recording of real Nav2."""

import signal
import sys
from contextlib import closing
from pathlib import Path

from page_fixtures import addresses
from xar_ros.cli.main import main
from xar_ros.observation import Observer
from xar_ros.ui.access import Access
from xar_ros.ui.observer_page import ObserverPage
from xar_ros.ui.observer_server import ObserverServer

BAG = str(Path(__file__).parent.parent / "observation/bags/reroute")


def test_a_click_on_the_way_given_up_gets_the_reason(ros, open_tab):
    command = ["demo", "--world", BAG, "--ui", "--port", "0"]
    ros.spawn("demo", [sys.executable, "-m", "xar_ros", *command])
    visitors, _ = addresses(lambda: ros.output("demo"))
    tab = open_tab(visitors)
    tab.button("7 s").click()
    tab.page.locator(".route.given-up[points*=',']").wait_for(state="attached")
    tab.page.mouse.click(*tab.spot(4.0, 8.0))
    tab.shows(".explanation", "is blocked by something that is not on my map")

    tab.page.get_by_label("Your question").fill("why did u turn around")
    tab.page.keyboard.press("Enter")
    tab.shows(".explanation", "That was")
    assert tab.serious_findings() == []

    tab.page.get_by_label("Time").press("Home")
    tab.button("Why have you stopped?").click()
    tab.shows(".explanation", "Nobody has given me a goal.")
    assert ros.kill("demo", signal.SIGINT) == 0


def test_only_the_operator_reads_the_message_of_an_error(open_tab):
    async def respond(request):
        return ObserverPage().reply(Observer(), [], request)

    access = Access.to("127.0.0.1", "observer", staff=True)
    with closing(ObserverServer(respond, access, 0)) as server:
        visitor, operator = map(open_tab, addresses(lambda: access.greeting(server.port)))
        visitor.shows("#page", "I cannot show my route just now")
        operator.shows("#page", "No map has come yet")
        operator.shows(".pill", "Operator")
    assert "no map" not in str(visitor.messages)


def test_a_bag_without_the_page_is_refused(capsys):
    assert main(["demo", "--world", BAG]) == 1
    assert "a bag goes with --ui" in capsys.readouterr().err
