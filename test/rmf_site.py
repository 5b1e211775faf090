"""Simulated robots, doors and lifts under RMF's own fleet adapter, as a program.

    python rmf_site.py CONFIG NAV_GRAPH

Each robot starts at its charger. A message on `faults` names the robots, doors and lifts that are
stuck from then on, between commas. Stuck doors and lifts report that they are offline.
"""

import math
import os
import sys
import time
from pathlib import Path

import rclpy
import rmf_adapter
import yaml
from rclpy.qos import DurabilityPolicy, QoSProfile
from rmf_adapter import easy_full_control as easy
from rmf_door_msgs.msg import DoorMode, DoorRequest, DoorState
from rmf_fleet_msgs.msg import LaneRequest, SpeedLimitRequest
from rmf_lift_msgs.msg import LiftRequest, LiftState
from std_msgs.msg import String

TICK, DOOR_SECONDS, LIFT_SECONDS = 0.25, 3.0, 4.0


class Robot:
    def __init__(self, fleet, config, name, speed, level, point):
        self.level, self.pose, self.command = level, [*point, 0.0], None
        self.speed = speed
        callbacks = easy.RobotCallbacks(self.go, self.stop, lambda *_: None)
        callbacks.localize = self.change_level
        own = config.get_known_robot_configuration(name)
        self.handle = fleet.add_robot(name, self.state(), own, callbacks)

    def state(self):
        return easy.RobotState(self.level, self.pose, 1.0)

    def go(self, destination, execution):
        self.command = destination, execution

    def stop(self, _):
        self.command = None

    def change_level(self, destination, execution):
        self.level = destination.map
        execution.finished()

    def tick(self, seconds, stuck):
        command, share = self.command, 0.0
        if command and not stuck:
            (x, y, _), (to_x, to_y, _) = self.pose, command[0].position
            step = seconds * min(self.speed, command[0].speed_limit or math.inf)
            share = step / max(step, math.hypot(to_x - x, to_y - y))
            self.pose = [x + share * (to_x - x), y + share * (to_y - y), command[0].yaw]
        self.handle.update(self.state(), command and command[1].identifier)
        if share == 1.0 and self.command is command:
            self.command = None
            command[1].finished()


class Door:
    def __init__(self, name):
        self.name, self.wanted, self.left = name, DoorMode.MODE_CLOSED, 0.0

    def ask(self, request):
        if request.requested_mode.value != self.wanted:
            self.wanted, self.left = request.requested_mode.value, DOOR_SECONDS

    def tick(self, seconds, stuck):
        self.left -= 0.0 if stuck else seconds
        mode = DoorMode.MODE_MOVING if self.left > 0 else self.wanted
        mode = DoorMode.MODE_OFFLINE if stuck else mode
        return DoorState(door_name=self.name, current_mode=DoorMode(value=mode))


class Lift:
    def __init__(self, name, levels):
        self.levels, self.left = levels, 0.0
        self.state = LiftState(lift_name=name, available_floors=levels)
        self.state.current_floor = self.state.destination_floor = levels[-1]

    def ask(self, request):
        state, ending = self.state, request.request_type == LiftRequest.REQUEST_END_SESSION
        state.session_id = "" if ending else request.session_id
        if not ending and request.destination_floor != state.destination_floor:
            state.destination_floor, self.left = request.destination_floor, LIFT_SECONDS

    def tick(self, seconds, stuck):
        state = self.state
        self.left -= 0.0 if stuck else seconds
        state.current_mode = state.MODE_OFFLINE if stuck else state.MODE_AGV
        state.motion_state, state.door_state = state.MOTION_STOPPED, state.DOOR_CLOSED
        if self.left > 0 and not stuck:
            here, there = map(self.levels.index, (state.current_floor, state.destination_floor))
            state.motion_state = state.MOTION_UP if there > here else state.MOTION_DOWN
        elif not stuck:
            state.current_floor = state.destination_floor
            state.door_state = state.DOOR_OPEN if state.session_id else state.DOOR_CLOSED
        return state


def obey_operators(node, fleet):
    def close(request):
        fleet.open_lanes(request.open_lanes)
        fleet.close_lanes(request.close_lanes)

    def limit(request):
        each = rmf_adapter.fleet_update_handle.SpeedLimitRequest
        fleet.limit_lane_speeds([each(x.lane_index, x.speed_limit) for x in request.speed_limits])
        fleet.remove_speed_limits(request.remove_limits)

    node.create_subscription(LaneRequest, "lane_closure_requests", close, 10)
    node.create_subscription(SpeedLimitRequest, "speed_limit_requests", limit, 10)


def main(config_file, graph_file):
    rclpy.init()
    rmf_adapter.init_rclcpp()
    graph = yaml.safe_load(Path(graph_file).read_text())
    levels = graph["levels"]
    speed = yaml.safe_load(Path(config_file).read_text())["rmf_fleet"]["limits"]["linear"][0]
    places = {p.get("name"): (n, (x, y)) for n in levels for x, y, p in levels[n]["vertices"]}
    config = easy.FleetConfiguration.from_config_files(config_file, graph_file)
    adapter = rmf_adapter.Adapter.make("fleet_adapter")
    adapter.start()
    fleet = adapter.add_easy_fleet(config)
    robots = {
        name: Robot(fleet, config, name, speed, *places[own.compatible_chargers[0]])
        for name, own in config.known_robot_configurations.items()
    }
    doors = {name: Door(name) for name in graph["doors"]}
    lifts = {name: Lift(name, [*levels]) for name in graph["lifts"]}

    node, faults, last = rclpy.create_node("site"), [], time.monotonic()
    door_states = node.create_publisher(DoorState, "door_states", 100)
    lift_states = node.create_publisher(LiftState, "lift_states", 100)
    kept = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    node.create_subscription(DoorRequest, "door_requests", lambda r: doors[r.door_name].ask(r), 100)
    node.create_subscription(
        LiftRequest, "lift_requests", lambda r: lifts[r.lift_name].ask(r), kept
    )
    node.create_subscription(String, "faults", faults.append, 10)
    obey_operators(node, fleet.more())

    def tick():
        nonlocal last
        seconds, last = time.monotonic() - last, time.monotonic()
        stuck = faults[-1].data.split(",") if faults else []
        for name, robot in robots.items():
            robot.tick(seconds, name in stuck)
        for things, publisher in ((doors, door_states), (lifts, lift_states)):
            for name, thing in things.items():
                publisher.publish(thing.tick(seconds, name in stuck))

    node.create_timer(TICK, tick)
    while rclpy.ok():
        rclpy.spin_once(node)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except rclpy.executors.ExternalShutdownException:
        os._exit(0)
