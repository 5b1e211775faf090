"""The page in a browser, against nodes that each run in a process of their own."""

import http.client
import json
import signal
import socket

import pytest
from yarl import URL

from page_fixtures import addresses
from ros_fixtures import eventually
from xar_ros.ros.conversions import row_from_ros
from xar_ros.study.sources import Sources

NODE = "user_interface"
STUDY = """
title: <i>Keys</i>
participants: [ann, bob]
methods: [bayes, cav]
scenarios:
  first:
    robot_world: {key_x: 1, key_y: 4, door_x: 3, door_y: 1}
    user_world: {key_y: 2}
    start: {x: 1, y: 1, dir: 1, has_key: 0, door_open: 0}
  second:
    robot_world: {key_x: 2, key_y: 3, door_x: 3, door_y: 2}
    user_world: {door_y: 3}
    seed: 7
"""


@pytest.fixture(scope="module")
def serve(module_ros, module_client):
    """Run the node with these parameters, unless it runs so already; return its addresses."""
    running = {}

    def serve(host="127.0.0.1", **parameters):
        wanted = repr((host, parameters))
        if wanted not in running:
            if running:
                assert module_ros.kill(NODE, signal.SIGINT) == 0
            with socket.create_server((host, 0)) as probe:  # a port to keep across restarts
                port = probe.getsockname()[1]
            module_ros.start(NODE, host=host, port=port, **parameters)
            running.clear()
            running[wanted] = addresses(lambda: module_ros.output(NODE), f":{port}/")
        return running[wanted]

    return serve


@pytest.fixture
def address(serve):
    return serve()[0]


@pytest.fixture
def tab(address, client, open_tab):
    client.reset_dialogue(start=row_from_ros(client.plan().start), method="bayes")
    tab = open_tab(address)
    tab.reach("plan")
    return tab


def test_a_whole_dialogue(tab, client, address, open_tab):
    tab.page.locator("[data-cell='1,2']").click()
    tab.shows(".choices", "Step 2 of")
    assert tab.press("Turn right") in ("check", "explained")
    assert tab.press("Undo") == "plan"
    client.wait("estimate", lambda estimate: estimate.answers == 0)

    assert tab.object(1, "Pick up the key") == "check"
    tab.shows(".stage.check h2", "A check plan")
    second = open_tab(address)
    second.reach("check")
    assert second.page.inner_text("main") == tab.page.inner_text("main")
    tab.press("What I think you believe")
    tab.shows(".ranking li >> nth=0", "Key in column 1, row 2")
    assert tab.page.locator(".worlds .heat").count()

    assert tab.serious_findings() == []
    tab.agree()
    tab.page.reload()
    for each in (tab, second):
        each.reach("explained")
        each.shows(".explanation", "key is in column 1, row 2. It is in column 1, row 4")
        assert each.page.get_attribute(".canvas .mistake", "transform") == "translate(1,2)"

    assert "did not understand" not in tab.ask(tab.page.get_attribute(".ask input", "placeholder"))
    tab.button("I see, go").click()
    tab.reach("arrived")
    client.wait("state", lambda robot: {"x=4", "y=4"} <= set(robot.state))
    assert tab.press("Start again") == "plan"
    client.wait("estimate", lambda estimate: estimate.answers == 0)


def test_by_keyboard_the_person_objects_and_corrects_the_robot(tab, client, module_ros):
    keyboard = tab.page.keyboard

    def enter(name):
        for _ in range(30):
            keyboard.press("Tab")
            if tab.button(name).evaluate("button => button === document.activeElement"):
                keyboard.press("Enter")
                return tab.phase
        raise AssertionError(f"Tab never reaches {name}")

    tab.page.set_viewport_size({"width": 768, "height": 1024})
    keyboard.press("ArrowRight")
    tab.shows(".choices", "Step 2 of")
    enter("Pick up the key")
    while tab.phase == "check":
        enter("Yes, I would do this")
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 768
    enter("No, you are wrong")
    assert enter("Change the robot\N{RIGHT SINGLE QUOTATION MARK}s map") == "plan"
    client.wait("plan", lambda plan: row_from_ros(plan.world)["key_y"] == 3)

    module_ros.restart(NODE)
    tab.shows(".notices", "no connection")
    tab.page.locator(".notices p").wait_for(state="detached")
    tab.shows(".corrections", "The key is now in row 3. It was in row 4.")
    assert "key_" not in tab.page.inner_text("body")
    answers = client.latest["estimate"].answers
    enter("Undo")
    client.wait("plan", lambda plan: row_from_ros(plan.world)["key_y"] == 4)
    assert client.latest["estimate"].answers == answers


def test_it_stops_a_drive_that_another_client_began(tab, client):
    client.query(0, "left")  # the robot waits for this objection, so it cannot arrive too soon
    drive = client.send("execute")
    tab.page.locator(".stop.danger").click()
    assert eventually(lambda: drive.outcome).result.code == drive.outcome.result.CANCELED
    tab.page.locator(".stop.danger").wait_for(state="detached")


def test_a_click_on_an_outdated_view_and_bad_commands_change_nothing(client, serve, open_tab):
    client.reset_dialogue(start=row_from_ros(client.plan().start), method="bayes")
    tab = open_tab(serve()[1])
    tab.reach("plan")
    seen = tab.page.get_attribute("#page", "data-turn")
    tab.object(1, "Pick up the key")
    assert "moved on" in tab.command(move="undo", turn=seen)
    assert "unknown move" in tab.command(move="dance")
    assert "bad command: step" in tab.command(move="object", step=2**40)
    assert "unknown action" in tab.command(move="object", action="fly")
    assert "no world has key_x" in tab.command(move="correct", world={"key_x": 99})
    assert client.wait("estimate", lambda estimate: estimate.answers).answers == 1


def status(address, path="", **headers):
    url = URL(address)
    connection = http.client.HTTPConnection(url.host, url.port, timeout=30)
    connection.request("GET", path or url.path, headers=headers)
    return connection.getresponse().status


def test_it_refuses_other_sites_and_serves_only_its_own_files(address):
    assert status(address) == status(address, Host="localhost:9000") == 200
    assert status(address, Host="example.org") == 403
    assert status(address, "/socket", Origin="http://example.org") == 403
    assert status(address, "/../server.py") == status(address, "/%2e%2e/server.py") == 404


def test_another_address_needs_the_token_and_the_operator_may_forbid_corrections(
    client, serve, open_tab
):
    address, _ = serve(host="127.0.0.2", allow_set_world=False)
    for path in ("/", "/app.js", "/socket", "/wrong/"):
        assert status(address, path) == 403
    tab = open_tab(address)
    tab.reach("plan")
    assert not tab.button("Correct my map").count()
    assert "unknown move" in tab.command(move="correct", world={"key_y": 2})


def test_a_study_withholds_what_it_must_and_survives_a_restart(
    client, serve, module_ros, open_tab, tmp_path
):
    (tmp_path / "study.yaml").write_text(STUDY)
    participant, experimenter = map(open_tab, serve(study=str(tmp_path / "study.yaml")))
    participant.shows("h1", "<i>Keys</i>")
    assert participant.press("Begin round 1 of 2") == "plan"
    assert participant.object(1, "Pick up the key") == "check"
    experimenter.shows(".ranking li >> nth=0", "Key in column 1, row 2")
    experimenter.shows("tr[aria-current]", "bayes")
    for move in ("go", "correct", "restart", "skip", "choose", "next"):
        assert "unknown move" in participant.command(move=move)
    assert participant.command(move="object", step=99, action="left").startswith("That did not")
    experimenter.shows(".study .error", "step 99 is outside the plan")
    participant.agree()
    assert participant.press("Next round") == "plan"

    module_ros.restart(NODE)
    participant.shows(".notices", "no connection")
    participant.page.locator(".notices p").wait_for(state="detached")
    participant.reach("plan")
    participant.shows("header", "ann · Round 2 of 2")
    assert participant.press("Yes, I would do this") == "over"
    assert participant.press("Finish") == "done"
    experimenter.page.get_by_label("Participant").press("ArrowDown")
    assert participant.phase == "done"
    experimenter.press("Switch")
    participant.reach("ready")
    participant.shows("header", "bob · Round 1 of 2")

    sent = json.dumps(participant.messages)
    assert not [word for word in ("bayes", "cav", "first", "second", "seem") if word in sent]
    [(tables, attempts)] = Sources.among([module_ros.folder]).studies
    columns = "participant", "condition", "outcome", "true_world_rank"
    first, second = ([row[name] for name in columns] for row in tables.summaries(attempts))
    assert first == ["ann", "bayes/first", "settled", 1]
    assert second[:3] == ["ann", "cav/second", "accepted"]


def test_it_names_a_missing_node_and_carries_on_when_that_is_back(tab, serve, open_tab, module_ros):
    """This comes last: for a while, the shared client may still address the killed node."""
    tab.object(1, "Pick up the key")
    operator = open_tab(serve()[1])
    module_ros.kill("user_model")
    operator.shows(".notices", "Not running: user_model")
    tab.shows(".notices", "Part of me is not working")
    assert "user_model" not in json.dumps(tab.messages)
    module_ros.restart("user_model")
    tab.page.locator(".notices p").wait_for(state="detached")
    tab.agree()
    tab.shows(".explanation", "the key is in column 1, row 2")
