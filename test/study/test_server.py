"""`xar study FILE`: its links, and what it keeps when it is killed or the disk is full."""

import asyncio
import http.client
from dataclasses import replace

import pytest
from small_study import WHOLE, write_study
from study_crowd import Crowd, Server, with_full_disk, with_kills

from xar_ros.study.links import Links
from xar_ros.study.server import StudyServer
from xar_ros.ui.access import Access


def test_no_acknowledged_answer_is_lost_or_doubled_by_kills(tmp_path, small_atlas):
    with Server(write_study(tmp_path, WHOLE, participants=8)) as server:
        asyncio.run(with_kills(server, crowd := Crowd(server), kills=4, apart=10))
        assert crowd.mismatches() == []
        crowd.sent["P01"].append({"move": "accept"})
        assert crowd.mismatches() == ["P01"]


def test_nor_by_a_full_disk(tmp_path, small_atlas):
    with Server(write_study(tmp_path, WHOLE, participants=6)) as server:
        asyncio.run(with_full_disk(crowd := Crowd(server), server.take_room, server.give_room))
        assert crowd.unsaved
        assert crowd.mismatches() == []


@pytest.fixture
def get(launch):
    """Serve a study that recruits; the function requests a path, and has the `links`."""
    study = launch(WHOLE, id_parameter="PID")
    links = Links(study.study, "secret")
    access = Access.to("127.0.0.1", "", staff=False, names=["study.test"])
    server = StudyServer(study.flow, replace(access, staff_token=links.experimenter), 0, links)

    def get(path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
        connection.request("GET", path, headers=headers)
        return connection.getresponse()

    get.links = links
    yield get
    server.close()


def test_a_recruits_link_belongs_to_their_browser(get):
    entry = f"/{get.links.entry}/?PID=5f2a&STUDY_ID=9"
    first = get(entry)
    own, cookie = first.headers["Location"], first.headers["Set-Cookie"].partition(";")[0]
    assert get(own).status == get(f"{own}app.js").status == 200
    assert get(entry, Cookie=cookie).headers["Location"] == own
    assert get(entry).headers["Location"] != own


def test_without_a_whole_link_nothing_is_served(get):
    entry = get.links.entry
    ids = ("", "?PID=", "?PID=%7B%7B%25PID%25%7D%7D", "?PID==1", f"?PID={'a' * 81}")
    for path in ("/", "/socket", "/app.js", f"/x~{'0' * 24}~ann/", *(f"/{entry}/{i}" for i in ids)):
        assert get(path).status == 403, path


def test_behind_a_proxy_it_answers_to_the_public_name_alone(get):
    entry, proxied = f"/{get.links.entry}/?PID=5f2a", {"X-Forwarded-Proto": "https"}
    assert "Secure" in get(entry, Host="study.test", **proxied).headers["Set-Cookie"]
    assert get(entry, Host="study.test", Origin="https://study.test").status == 302
    assert get(entry, Host="other.test").status == 403
