import math

from building_files import write_building, write_map
from diagnostic_msgs.msg import DiagnosticArray
from nav2_stand_in import StandIn

from ros_fixtures import eventually, refused
from xar_ros.msg import Result


def test_the_bridge_never_drives_on_a_map_that_nav2_would_not_turn(ros):
    places = {"dock": [2.5, 5.5], "desk": [2.5, 7.5]}
    world = write_building(ros.folder, "##### #<.># #####", places=places)
    write_map(ros.folder, None, origin=[4, 4, math.pi / 2])
    client = ros.client()
    nav2, heard = StandIn(ros, client), ros.listen(client, DiagnosticArray, "/diagnostics")
    nodes = "world_model", "policy_executor", "user_model", "robot_bridge"
    ros.start_all(nodes, world=str(world), embedding="spectral")

    eventually(lambda: any("origin has a yaw" in a.status[0].message for a in list(heard)))
    with refused(Result.NOT_READY):
        client.execute(30)
    nav2.order()
    assert nav2["goals"] == []
