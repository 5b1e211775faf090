"""Whether Nav2 is installed, and which of its programs run with which parameters."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from xar_ros.resources import resource_path


def _find(path):
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    return next((Path(prefix, path) for prefix in prefixes if Path(prefix, path).exists()), None)


def share(package):
    return _find(f"share/{package}")


def executable(package, name):
    return _find(f"lib/{package}/{name}")


INSTALLED = bool(share("nav2_bringup") and executable("nav2_loopback_sim", "loopback_simulator"))
ABSENT = "nav2_bringup and nav2_loopback_sim are not on the ament path"
HAS_SLAM = bool(executable("slam_toolbox", "async_slam_toolbox_node"))


def require_nav2():
    """End a benchmark if Nav2 is absent, and else keep its processes to this machine."""
    if not INSTALLED:
        print(f"skipped: {ABSENT}")
        raise SystemExit
    os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST")


PROGRAMS = {
    "map_server": ("nav2_map_server", "map_server"),
    "amcl": ("nav2_amcl", "amcl"),
    "slam_toolbox": ("slam_toolbox", "async_slam_toolbox_node"),
    "planner_server": ("nav2_planner", "planner_server"),
    "controller_server": ("nav2_controller", "controller_server"),
    "behavior_server": ("nav2_behaviors", "behavior_server"),
    "velocity_smoother": ("nav2_velocity_smoother", "velocity_smoother"),
    "bt_navigator": ("nav2_bt_navigator", "bt_navigator"),
    "map_manager": ("nav2_lifecycle_manager", "lifecycle_manager"),
    "manager": ("nav2_lifecycle_manager", "lifecycle_manager"),
}
"""The package and executable of each node."""
LOCALIZERS = {"exact": ["map_server"], "amcl": ["map_server", "amcl"], "slam": ["slam_toolbox"]}
SERVERS = [
    "planner_server",
    "controller_server",
    "behavior_server",
    "velocity_smoother",
    "bt_navigator",
]
RPP = {"plugin": "nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController"}


@dataclass(frozen=True)
class Setup:
    """One way to run Nav2, on upstream's parameters.

    Attributes:
        controller: "rpp" or "mppi".
        localization: "exact", "amcl" or "slam".
        sim_time: whether all runs on `/clock`.
        filters: the info topic of the "keepout" and of the "speed" filter, for those that it has.
        changes: further parameters, by their dotted paths from the node's name.
    """

    controller: str = "rpp"
    localization: str = "exact"
    sim_time: bool = False
    filters: dict = field(default_factory=dict)
    changes: dict = field(default_factory=dict)

    def parameters(self, namespace, map_file, start):
        """Return the content of a parameter file, with time-outs that suit a busy machine."""
        nodes = _read(share("nav2_bringup") / "params/nav2_params.yaml")
        if self.localization == "slam":
            nodes |= _read(share("slam_toolbox") / "config/mapper_params_online_async.yaml")
        if self.controller == "rpp":
            nodes["controller_server"]["FollowPath"] = dict(RPP)
        self._add_filters(nodes, namespace)
        for path, value in (self._usual(namespace, map_file, start) | self.changes).items():
            *branches, leaf = path.split(".")
            tree = nodes
            for branch in branches:
                tree = tree.setdefault(branch, {})
            tree[leaf] = value
        common = {"bond_heartbeat_period": 0.0, "use_sim_time": self.sim_time}
        for name, managed in (("map_manager", LOCALIZERS[self.localization]), ("manager", SERVERS)):
            nodes[name] = {"autostart": True, "bond_timeout": 0.0, "node_names": managed}
        return {
            f"{namespace}/{name}" + f"/{name}" * name.endswith("_costmap"): {
                "ros__parameters": values | common
            }
            for name, values in nodes.items()
        }

    def _usual(self, namespace, map_file, start):
        simulator = {
            "start": list(start),
            "base_frame_id": "base_link",
            "scan_frame_id": "base_link",
            "publish_clock": False,
            "publish_map_odom_tf": self.localization == "exact",
            "update_duration": 0.04,
            "scan_publish_dur": 0.2,
            "scan_range_max": 4.0 if self.localization == "exact" else 10.0,
            "scan_noise": 0.01,
        }
        return {f"loopback_simulator.{name}": value for name, value in simulator.items()} | {
            "map_server.yaml_filename": str(map_file),
            "amcl.base_frame_id": "base_link",
            "amcl.set_initial_pose": True,
            "amcl.initial_pose": dict(zip(("x", "y", "yaw"), start, strict=True)),
            "slam_toolbox.base_frame": "base_link",
            "slam_toolbox.scan_topic": f"{namespace}/scan",
            "slam_toolbox.map_name": f"{namespace}/map",
            "slam_toolbox.max_laser_range": 9.9,
            "bt_navigator.default_server_timeout": 1000,
            "bt_navigator.wait_for_service_timeout": 20000,
            "controller_server.FollowPath.visualize": False,
            "global_costmap.static_layer.map_topic": f"{namespace}/map",
            "global_costmap.obstacle_layer.scan.topic": f"{namespace}/scan",
            "local_costmap.voxel_layer.scan.topic": f"{namespace}/scan",
            "global_costmap.initial_transform_timeout": 1000.0,  # the first /clock is a leap
            "local_costmap.initial_transform_timeout": 1000.0,
        }

    def _add_filters(self, nodes, namespace):
        if topic := self.filters.get("keepout"):
            for name, values in _read(resource_path("nav2_keepout.yaml")).items():
                nodes[name] |= values
                nodes[name]["keepout_filter"]["filter_info_topic"] = f"{namespace}/{topic}"
        if topic := self.filters.get("speed"):
            nodes["global_costmap"].setdefault("filters", []).append("speed_filter")
            nodes["global_costmap"]["speed_filter"] = {
                "plugin": "nav2_costmap_2d::SpeedFilter",
                "filter_info_topic": f"{namespace}/{topic}",
                "speed_limit_topic": f"{namespace}/speed_limit",
            }


def _read(path):
    trees = yaml.safe_load(path.read_text())
    return {name: tree.get(name, tree)["ros__parameters"] for name, tree in trees.items()}
