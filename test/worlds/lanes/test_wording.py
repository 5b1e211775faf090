from xar_ros import Atlas, Dialogue
from xar_ros.worlds.lanes import Lane, LaneGraph, Lanes, Vertex

VERTICES = [Vertex(0, 0, name="desk"), Vertex(4, 0, name="store"), Vertex(2, 2), Vertex(3, 2)]
LANES = [
    *(Lane(*ends, door="clinic_a") for ends in ((0, 1), (1, 0))),
    Lane(2, 3, id=7, other_graph=1),
    Lane(3, 2, id=4, other_graph=1),
]


def test_a_door_is_found_by_the_name_that_the_robot_gives_it():
    model = Lanes(LaneGraph("ward", VERTICES, LANES))
    spoken = model.wording.place("clinic_a")
    assert spoken == "the clinic a door"
    assert model.place(spoken) == "clinic_a"
    assert Dialogue(Atlas.learn(model)).ask(f"why not {spoken}?").subject == "clinic_a"


def test_lanes_of_another_graph_in_one_place_are_named_together():
    vertices = [VERTICES[0], VERTICES[1]._replace(name=""), *VERTICES[2:]]
    wording = Lanes(LaneGraph("ward", vertices, LANES)).wording
    reserved = dict.fromkeys(["lane 7 of graph 1", "lane 4 of graph 1"], "reserved")
    text = "lanes 4 and 7 of graph 1 (near the desk) are kept for other fleets"
    assert wording.statements(reserved) == text


def test_a_node_without_a_name_comes_with_where_it_is():
    assert Lanes(LaneGraph("ward", VERTICES, LANES)).wording.place("node 3") == (
        "node 3 (near the store)"
    )
