"""Answering a bystander about one robot on lanes, from what an observer knows now."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from xar_ros import checks
from xar_ros.aliases import Goal
from xar_ros.dialogue import Dialogue
from xar_ros.explanation import Explanation
from xar_ros.observation.driving import STARTING_SECONDS, TURNING, not_stopped, pace
from xar_ros.observation.fleet.live_lanes import LiveLanes
from xar_ros.observation.fleet.observer import UNKNOWN_STOP, FleetObserver
from xar_ros.observation.fleet.robot import Robot
from xar_ros.observation.fleet.site import Site
from xar_ros.observation.fleet.waiting import waiting_for
from xar_ros.observation.scene import ago
from xar_ros.worlds.wording import capitalised

_NO_ROUTE = "I have heard of no route"
_NO_TASK = "Nobody has given me a task."


class UnknownRouteError(Exception):
    """The robot's whole route is not known. The message says why, as a clause of an answer."""


def why(observer: FleetObserver, about: str, robot: str = "") -> Explanation:
    """Answer "why have you stopped?", "why so slow?" or "why did you turn round?".

    Args:
        observer: what has been heard.
        about: "stopped", "slow" or "turned".
        robot: its name, if there are several.

    Returns:
        The answer. For a robot that waits, `blockers` names the door, lift, robots or lanes.
    """
    answer, question = _QUESTIONS[checks.known_name(about, _QUESTIONS, "question")]
    return replace(answer(observer.site, observer.robot(robot)), question=question)


def why_not(observer: FleetObserver, place: Goal, robot: str = "") -> Explanation:
    """Set the way by something beside a robot's route, from where the robot is now.

    Args:
        observer: what has been heard.
        place: the name of a lane, a door, a lift or a place; or a point on the robot's level.
        robot: its name, if there are several.

    Returns:
        The fact alone, with no guess at what the person has wrong.

    Raises:
        XarError: The robot or the place is unknown.
    """
    site, asked = observer.site, observer.robot(robot)
    lanes = site.fleets[asked.fleet]
    if isinstance(place := checks.place(place), str):
        subject = lanes.model.place(place)
    else:
        subject = lanes.name(lanes.model.places.nearest(place, asked.level))
    said = replace(_compared(lanes, asked, subject), question="why_not", subject=subject)
    if trouble := site.trouble(subject):
        thing = lanes.model.wording.place(subject)
        text = said.text.replace(f" is {trouble}, but ", f" is {trouble}, and ")  # both are bad
        text += f" My planner does not take into account that {thing} is {trouble}."
        said = replace(said, text=text)
    return said


def dialogue_on_route(lanes: LiveLanes, robot: Robot) -> Dialogue:
    """Return a dialogue whose plan is what is left of the robot's route.

    What RMF has not published yet, beyond a lift or a mutex group, is taken to be the best way.
    If the goal is out of reach, the dialogue has no route either.

    Raises:
        UnknownRouteError: Too little has been heard of the robot's route or goal.
    """
    if robot.trip is None:
        raise UnknownRouteError("I have no task just now")
    route, start, goal = robot.trip.route, robot.vertex(lanes), robot.goal(lanes)
    if start is None or goal is None:
        raise UnknownRouteError("my route is published only in part" if route else _NO_ROUTE)
    dialogue = lanes.routes.dialogue(start, goal)
    if not lanes.routes.best(start, goal):
        dialogue.share()
        return dialogue
    if not route:
        raise UnknownRouteError(_NO_ROUTE)
    if lanes.closed_on(route) or not (rest := lanes.routes.best(route[-1], goal)):
        raise UnknownRouteError("a lane on my route has been closed, and I have no new route yet")
    whole = route + rest[1:]
    dialogue.adopt(lanes.model.steps_through(whole[: whole.index(goal) + 1]))
    return dialogue


def _compared(lanes: LiveLanes, robot: Robot, subject: str) -> Explanation:
    try:
        dialogue = dialogue_on_route(lanes, robot)
    except UnknownRouteError as reason:
        return _uncompared(lanes, robot, subject, str(reason))
    dialogue.query_via(subject)
    said = dialogue.fact()
    if said.kind == "better":
        text = f"{said.text} I do not know why my planner passed it over. {lanes.blind_spots}"
        return replace(said, text=text)
    return said


def _uncompared(lanes: LiveLanes, robot: Robot, subject: str, reason: str) -> Explanation:
    """Say what can be said of a way without a whole route to set it beside."""
    if subject in (world := lanes.world):
        closed = lanes.model.wording.statements({subject: world[subject]})
        return Explanation(f"{capitalised(closed)}.", "fact", blockers=[subject])
    if robot.trip and subject in lanes.names_along(robot.trip.route):
        return Explanation("I am going that way.", "agreed")
    return Explanation(f"I do not know how that way compares: {reason}.", "fact")


def _why_stopped(site: Site, robot: Robot) -> Explanation:
    return _standing(site, robot) or not_stopped(robot.motion, _limit(site, robot))


def _why_slow(site: Site, robot: Robot) -> Explanation:
    return _standing(site, robot) or pace(robot.motion, _limit(site, robot))


def _why_turned(site: Site, robot: Robot) -> Explanation:
    if robot.trip is None:
        return Explanation("I have no route to change, as I have no task just now.", "fact")
    if robot.trip.change is None:
        return Explanation("I know of no change to my route since I set out.", "fact")
    time, text = robot.trip.change
    return Explanation(f"{text} That was {ago(site.time - time)}.", "fact")


_QUESTIONS: dict[str, tuple[Callable[[Site, Robot], Explanation], str]] = {
    "stopped": (_why_stopped, "why_stopped"),
    "slow": (_why_slow, "why_slow"),
    "turned": (_why_turned, "why"),
}


def _standing(site: Site, robot: Robot) -> Explanation | None:
    """Say why the robot is getting nowhere, or return None if it is driving."""
    trip, motion = robot.trip, robot.motion
    if not robot.is_heard(site.time):
        text = f"I do not know: my position was last published {ago(site.time - robot.heard)}."
        return Explanation(text, "fact")
    if motion.is_driving:
        return None
    if trip is None:
        if robot.ending is None:
            return Explanation(_NO_TASK, "stopped")
        time, text = robot.ending
        when = f"That was {ago(site.time - time)}, and nobody has given me a new task."
        return Explanation(f"{text} {when}", "stopped")
    if wait := waiting_for(site, robot):
        return Explanation(wait.text, wait.kind, blockers=list(wait.blockers))
    if motion.turning:
        return Explanation(TURNING, "fact")
    if site.time - trip.began < STARTING_SECONDS:
        return Explanation("I have only just been given my task, and am setting out.", "fact")
    if site.time - trip.waited < STARTING_SECONDS:
        return Explanation("I have been waiting, and my wait has only just ended.", "fact")
    if trip.visited is not None and not trip.route:
        place = site.fleets[robot.fleet].spoken(trip.visited)
        text = f"I have arrived at {place}. My task is not over, and I do not know what it needs."
        return Explanation(text, "stopped")
    return Explanation(UNKNOWN_STOP, "stopped")


def _limit(site: Site, robot: Robot) -> str:
    """Say what limits the speed on the lane that the robot drives on, if anything does."""
    lanes, trip = site.fleets[robot.fleet], robot.trip
    if trip is None or not trip.route:
        return ""
    model = lanes.model
    lane = lanes.lanes_along(lanes.tracer.lane_at(trip.route, robot.point))
    slow = model.layout.limits_on(np.array(lane, int))
    return f"{capitalised(model.wording.statements(slow))}." if slow else ""
