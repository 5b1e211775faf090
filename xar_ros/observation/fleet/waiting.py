"""What a robot that stands is waiting for: a lift, a door, another robot, or a lane to open."""

from collections.abc import Mapping
from typing import NamedTuple

from xar_ros.errors import XarError
from xar_ros.observation.fleet.facilities import LiftCall, LiftState
from xar_ros.observation.fleet.live_lanes import LiveLanes
from xar_ros.observation.fleet.robot import Robot
from xar_ros.observation.fleet.site import Site
from xar_ros.observation.fleet.tracing import AT_VERTEX
from xar_ros.worlds.lanes.names import spoken_level
from xar_ros.worlds.wording import joined

_DOORS = {
    "closed": " to open",
    "moving": " to open",
    "offline": ", which is offline",
    "unknown": ", which does not know whether it is open",
    None: ", which does not report its state",
}
"""What follows "I am waiting for the door", for each state that the door reports."""


class Wait(NamedTuple):
    """Why a robot stands.

    Attributes:
        text: the sentences.
        blockers: the names of what it waits for.
        unusual: whether it will take more than the usual opening of a door or ride in a lift.
        kind: that of the `Explanation`.
    """

    text: str
    blockers: tuple[str, ...] = ()
    unusual: bool = True
    kind: str = "stopped"


def waiting_for(site: Site, robot: Robot) -> Wait | None:
    """Return what a standing robot waits for, or None if nothing that was heard accounts for it."""
    found = (each(site, robot) for each in (_lift, _door, _mutex_group, _traffic, _no_route))
    return next(filter(None, found), None)


def _lift(site: Site, robot: Robot) -> Wait | None:
    if (call := site.facilities.lift_calls.get(robot.full_name, site.time)) is None:
        return None
    lanes, state = site.fleets[robot.fleet], site.facilities.lifts.get(call.lift, site.time)
    lift, names = _spoken(lanes, call.lift), (call.lift,)
    near = lanes.tracer.near(robot.level, robot.point, 2 * AT_VERTEX)
    inside = any(lanes.graph.vertices[vertex].lift == call.lift for vertex in near)
    waiting = f"I am waiting {'in' if inside else 'for'} {lift}"
    if state is None:
        return Wait(f"{waiting}, which does not report its state.", names)
    if state.trouble:
        return Wait(f"{waiting}, which is {state.trouble}.", names)
    if state.user not in ("", robot.full_name):
        user = _other(site.robots, state.user)
        return Wait(f"{waiting}, which {user} is using.", (call.lift, user))
    text = _lift_on_its_way(lift, call, state, inside=inside)
    return Wait(text, names, unusual=False) if text else None


def _lift_on_its_way(lift: str, call: LiftCall, state: LiftState, *, inside: bool) -> str:
    """Say what a working lift has still to do for the robot, if anything."""
    there = spoken_level(call.level)
    if state.level != call.level or state.moving:
        if inside:
            return f"I am in {lift}, on my way to {there}."
        now = "on its way" if state.moving else f"on {spoken_level(state.level)}"
        return f"I am waiting for {lift} to come to {there}. It is {now}."
    if not state.is_open:
        return f"I am waiting for the doors of {lift} to open."
    return "" if state.user else f"I am waiting for {lift} to answer my call."


def _door(site: Site, robot: Robot) -> Wait | None:
    if (door := site.facilities.door_calls.get(robot.full_name, site.time)) is None:
        return None
    if (state := site.facilities.doors.get(door, site.time)) == "open":
        return None
    text = f"I am waiting for {_spoken(site.fleets[robot.fleet], door)}{_DOORS[state]}."
    return Wait(text, (door,), unusual=state not in ("closed", "moving"))


def _mutex_group(site: Site, robot: Robot) -> Wait | None:
    if (locked := site.traffic.locked_out(robot.full_name, site.time)) is None:
        return None
    group, holder = locked[0].replace("_", " "), _other(site.robots, locked[1])
    text = f"I am waiting for {holder} to leave '{group}', which takes one robot at a time."
    return Wait(text, (holder,))


def _traffic(site: Site, robot: Robot) -> Wait | None:
    others = site.traffic.given_way_to(robot.full_name, robot.level, robot.point)
    names = tuple(_other(site.robots, other) for other in others)
    return Wait(f"I am waiting for {joined(names)} to pass.", names) if names else None


def _no_route(site: Site, robot: Robot) -> Wait | None:
    lanes = site.fleets[robot.fleet]
    start, goal = robot.vertex(lanes), robot.goal(lanes)
    if start is None or goal is None:
        return None
    route = robot.trip.route if robot.trip else []
    if (route[-1:] == [goal] and not lanes.closed_on(route)) or lanes.routes.best(start, goal):
        return None
    said = lanes.routes.why_none(start, goal)
    return Wait(said.text, tuple(said.blockers), kind="no_route")


def _other(robots: Mapping[str, Robot], full_name: str) -> str:
    """Name another robot without its fleet. Anyone may hold a lift, under any name."""
    return robots[full_name].name if full_name in robots else full_name


def _spoken(lanes: LiveLanes, name: str) -> str:
    """Name a door or a lift. The fleet's graph need not hold one that a robot asks for."""
    try:
        return lanes.model.wording.place(name)
    except XarError:
        return name
