"""Sentences by service and by topic, over real DDS."""

from std_msgs.msg import String

from ros_fixtures import eventually, refused
from xar_ros.msg import Result
from xar_ros.resources import resource_path


def test_words_are_answered_change_nothing_and_are_remembered_by_id(ros, tmp_path):
    ros.start_all(world=str(resource_path("clinic.yaml")), memories=str(tmp_path / "kept"))
    client = ros.client()
    plan = client.plan()
    said = ros.listen(client, String, "xar/say")
    heard = client.node.create_publisher(String, "xar/heard", 10)
    eventually(lambda: heard.get_subscription_count() and client.node.count_publishers("xar/say"))

    def say(*sentences):
        before = len(said)
        for sentence in sentences:
            heard.publish(String(data=sentence))
        return eventually(lambda: said[before:])[0].data

    answer = say("why not the north door")
    assert answer.startswith("The north door is closed.")
    assert not client.wait("estimate", lambda e: e.answers == 1).objection_open
    assert say(answer, " ", "where are you going").startswith("I am going to the pharmacy.")
    assert say("why " * 200) == "I could not answer that."

    offer = client.ask("I opened the north door")
    assert (offer.question, list(offer.offered_world)) == ("belief", ["north door=open"])
    assert client.ask("go to the lab").offered_goal == "lab"
    assert "fire door" in client.ask("why not the door").choices

    twice = [client.call("ask", text="the fire one", request_id="a") for _ in range(2)]
    assert twice[0].explanation.text == twice[1].explanation.text
    assert twice[0].explanation.subject == "fire door"
    estimate = client.wait("estimate", lambda e: e.revision >= twice[1].revision)
    assert (estimate.answers, estimate.objection_open) == (2, True)
    for sentence in ("looks right, go", "yes", "thanks"):
        client.ask(sentence)
    assert client.latest["estimate"].objection_open
    assert client.latest["plan"].id == plan.id
    with refused(Result.INVALID, "at most 500 characters"):
        client.ask("why " * 200)

    assert not (tmp_path / "kept").exists()
    client.reset_dialogue({"north door": "open"}, memory_id="badge 7")
    client.reset_dialogue({"north door": "closed"})
    before = len(said)
    client.reset_dialogue(memory_id="badge 7")
    news = eventually(lambda: said[before:])
    assert [each.data for each in news] == ["The north door used to be open, and now it is closed."]
    assert not any("badge" in log.read_text() for log in ros.folder.rglob("*.jsonl"))
