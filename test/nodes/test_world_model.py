import numpy as np
import pytest

from ros_fixtures import eventually, refused
from xar_ros import Atlas, XarError
from xar_ros.msg import Plan, Result, Step, Transitions
from xar_ros.ros import qos
from xar_ros.ros.conversions import plan_to_ros


def test_graphs_grow_from_the_transitions_topic(ros):
    ros.start("world_model", world="doorkey-5", explore=False)
    client, full = ros.client(), Atlas.cached("doorkey-5")
    client.wait("atlas", lambda info: info.source)
    with refused(Result.INVALID, "no transitions"):
        client.learn(from_transitions=True)

    publisher = client.node.create_publisher(Transitions, "xar/transitions", qos.BATCHES)
    total = 0
    for world in full.worlds:
        start = full.model.start_in(world)
        way = full.way(world, start)
        plan = plan_to_ros(Plan.ROBOT, "", full.model, world, full.model.states[start], way)
        nonsense = Step(state=plan.start, action="fly", next_state=plan.start)
        publisher.publish(Transitions(world=plan.world, steps=[nonsense, *plan.steps]))
        total += len(plan.steps)
        client.wait("atlas", lambda info, total=total: info.steps_known == total)
        learned = client.learn(from_transitions=True)

        stored = Atlas.load(ros.folder)
        assert stored.hash == learned != full.hash
        assert stored.graph(world).number_of_edges() == len(plan.steps)
        assert np.count_nonzero(stored.family.experience >= 0) == total


def test_learning_reports_progress_and_can_be_cancelled(client):
    before, feedback = client.wait("atlas", lambda info: info.hash).hash, []
    learning = client.send("learn", feedback.append, source="doorkey-10")
    eventually(lambda: any(report.progress > 0 and report.stage for report in feedback))
    client.query(0, "pickup")
    client.cancel(learning)
    with refused(Result.CANCELED):
        client.result(learning)
    assert client.wait("atlas", lambda info: not info.learning).hash == before


@pytest.mark.parametrize("field", ["source", "policy", "embedding"])
def test_a_failure_to_learn_keeps_the_atlas(client, field):
    with refused(Result.INVALID, "atlantis"):
        client.learn(**{field: "atlantis"})
    assert client.query(0, "pickup").differences


def test_a_damaged_atlas_is_named_and_can_be_replaced(ros):
    folder = ros.folder / "damaged"
    Atlas.cached("doorkey-5").save(folder)
    for file in folder.iterdir():
        file.write_bytes(file.read_bytes()[:100])
    ros.start_all(world=str(folder), step_seconds=0.0)
    client = ros.client()
    client.wait("atlas", lambda info: info.result.code)

    def names_the_cause():
        with refused(Result.NOT_READY) as caught:
            client.query(0, "left")
        return "is damaged" in str(caught.value)

    def drives():  # the simulator may take up the atlas last, and its reset ends a drive
        try:
            return client.execute().steps_done
        except XarError as error:
            if error.code not in (Result.ABORTED, Result.NOT_READY):
                raise

    eventually(names_the_cause)
    for source in ("doorkey-5", "doorkey-6"):
        learned = client.learn(source=source)
        client.wait("estimate", lambda estimate, learned=learned: estimate.atlas == learned)
        eventually(drives)
    ros.restart("world_model")
    latest = client.latest["atlas"]
    assert client.wait("atlas", lambda info: info is not latest and info.hash).hash == learned
