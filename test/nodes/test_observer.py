"""The observer beside real Nav2 in its loopback simulator. Skipped where that is not installed."""

import shutil
import signal
import time
from pathlib import Path

import pytest
import yaml
from PIL import Image

from ros_fixtures import eventually
from xar_ros.resources import resource_path

pytest.importorskip("nav2_loopback_sim")

from ament_index_python import get_package_prefix, get_package_share_directory
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from std_msgs.msg import String

from xar_ros.msg import Place, Result
from xar_ros.ros.geometry import pose_to_ros
from xar_ros.srv import Why

SERVERS = {
    "map_server": "nav2_map_server",
    "planner_server": "nav2_planner",
    "controller_server": "nav2_controller",
    "behavior_server": "nav2_behaviors",
    "bt_navigator": "nav2_bt_navigator",
}
NORTH_DOOR = (74, 146, 106, 154)  # in the map's pixels


class Nav2:
    """Nav2 in a namespace and on simulated time. Only its scan shows that a door is blocked."""

    def __init__(self, ros, node):
        self._ros, self._node = ros, node
        clinic = resource_path("clinic_map.yaml")
        world = shutil.copy(clinic, ros.folder)
        image = Image.open(resource_path("clinic_map.png")).convert("L")
        image.paste(0, NORTH_DOOR)
        image.save(ros.folder / "clinic_map.png")
        self._parameters = ros.folder / "nav2.yaml"
        self._parameters.write_text(yaml.safe_dump(self._settings(clinic, world)))
        self._initial_pose = node.create_publisher(PoseWithCovarianceStamped, "initialpose", 1)
        self._goal = node.create_publisher(PoseStamped, "goal_pose", 1)

    def _settings(self, clinic, world):
        ns, share = self._ros.namespace, Path(get_package_share_directory("nav2_bringup"))
        tree = yaml.safe_load((share / "params/nav2_params.yaml").read_text())
        own = {name: part.get(name, part)["ros__parameters"] for name, part in tree.items()}
        own["map_server"] = {"yaml_filename": str(clinic)}
        own["bt_navigator"] |= {"default_server_timeout": 1000, "wait_for_service_timeout": 10000}
        own["controller_server"]["FollowPath"] = {
            "plugin": "nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController"
        }
        own["global_costmap"]["static_layer"]["map_topic"] = f"{ns}/map"
        own["global_costmap"]["obstacle_layer"]["scan"] |= {
            "topic": f"{ns}/scan",
            "obstacle_max_range": 3.5,
        }
        own["local_costmap"]["plugins"] = ["inflation_layer"]
        own["lifecycle_manager"] = {
            "autostart": True,
            "node_names": [*SERVERS],
            "bond_timeout": 0.0,
        }
        for values in own.values():
            values["use_sim_time"] = True
        frames = {"base_frame_id": "base_link", "scan_frame_id": "base_link"}
        own["loopback_simulator"] = frames | {"update_duration": 0.04, "scan_publish_dur": 0.3}
        named = {f"{ns}/{n}/{n}" if "costmap" in n else f"{ns}/{n}": v for n, v in own.items()}
        named["/map_server"] = {"yaml_filename": str(world)}
        named["/lifecycle_manager"] = own["lifecycle_manager"] | {"node_names": ["map_server"]}
        return {name: {"ros__parameters": values} for name, values in named.items()}

    def _run(self, package, executable, namespace):
        program = Path(get_package_prefix(package), "lib", package, executable)
        options = ["-r", f"__ns:={namespace}", "-r", "/tf:=tf", "-r", "/tf_static:=tf_static"]
        name = executable if namespace != "/" else f"world_{executable}"
        (self._ros.folder / f"{name}.out").unlink(missing_ok=True)
        self._ros.spawn(name, [program, "--ros-args", "--params-file", self._parameters, *options])
        return name

    def _activate(self, namespace):
        name = self._run("nav2_lifecycle_manager", "lifecycle_manager", namespace)
        eventually(lambda: "Managed nodes are active" in self._ros.output(name))

    def start_simulator(self, pose):
        self._run("nav2_map_server", "map_server", "/")
        self._activate("/")
        self._run("nav2_loopback_sim", "loopback_simulator", self._ros.namespace)
        message = PoseWithCovarianceStamped()
        message.pose.pose = pose_to_ros(*pose)
        self._send(self._initial_pose, message, "loopback_simulator", "Received initial pose")

    def start(self):
        for executable, package in SERVERS.items():
            self._run(package, executable, self._ros.namespace)
        self._activate(self._ros.namespace)

    def stop(self):
        for name in ("lifecycle_manager", *reversed(SERVERS)):
            self._ros.kill(name, signal.SIGKILL)

    def go_to(self, x, y):
        message = PoseStamped(pose=pose_to_ros(x, y, 0.0))
        message.header.frame_id = "map"
        self._send(self._goal, message, "bt_navigator", "Begin navigating")

    def _send(self, publisher, message, receiver, receipt):
        def received():
            publisher.publish(message)
            time.sleep(1)
            return receipt in self._ros.output(receiver)

        eventually(received)


def test_it_explains_a_detour_cannot_command_and_outlives_nav2(ros):
    client = ros.client()
    node, said = client.node, ros.listen(client, String, "xar/say")
    service = node.create_client(Why, "xar/why")

    def ask(**question):
        assert service.wait_for_service(60), "timed out"
        reply = service.call_async(Why.Request(**question))
        eventually(reply.done)
        return reply.result()

    def answer(**question):
        return ask(**question).explanation.text

    arguments = f"namespace:={ros.namespace}", f"building:={resource_path('clinic.yaml')}"
    launch = ["ros2", "launch", "xar_ros", "observe.launch.py", "use_sim_time:=true", *arguments]
    ros.spawn("observe", launch)
    try:
        assert ask(about=Why.Request.STOPPED).result.code == Result.NOT_READY
        nav2 = Nav2(ros, node)
        nav2.start_simulator((3.0, 4.0, 1.3))
        nav2.start()
        eventually(lambda: answer(about=Why.Request.STOPPED) == "Nobody has given me a goal.")
        assert ask(about="sad").result.code == ask().result.code == Result.INVALID

        nav2.go_to(7.0, 10.5)
        assert "not on my map blocks the north door" in eventually(lambda: said)[0].data
        assert ask(not_by=Place(name="north door")).explanation.blockers == ["north door"]
        assert "blocks the north door" in answer(about=Why.Request.TURNED)

        observer = "observer", ros.namespace
        assert node.get_client_names_and_types_by_node(*observer) == []
        topics = {topic for topic, _ in node.get_publisher_names_and_types_by_node(*observer)}
        assert topics <= {
            f"{ros.namespace}/xar/say",
            f"{ros.namespace}/xar/fault",  # as every node has; it never uses it
            "/diagnostics",
            "/rosout",
            "/parameter_events",
        }

        nav2.stop()
        eventually(lambda: "gone silent" in answer(about=Why.Request.STOPPED))
        nav2.start()
        nav2.go_to(4.0, 4.0)
        eventually(lambda: "I have arrived" in answer(about=Why.Request.STOPPED))
    finally:
        ros.kill("observe", signal.SIGINT)  # on SIGTERM, `ros2 launch` leaves its nodes behind
        if "loopback_simulator" in ros.processes:
            ros.kill("loopback_simulator")  # it ends with a traceback on any gentler signal
