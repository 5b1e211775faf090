"""Answering a bystander, from what an observer knows now."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from xar_ros import checks
from xar_ros.aliases import Goal
from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue
from xar_ros.errors import XarError
from xar_ros.explanation import Explanation
from xar_ros.observation.causes import blocking
from xar_ros.observation.driving import STARTING_SECONDS, TURNING, not_stopped, pace
from xar_ros.observation.floor_model import ObservedBuilding
from xar_ros.observation.lines import distances
from xar_ros.observation.observer import Observer, stop_text
from xar_ros.observation.pointing import barrier_beside
from xar_ros.observation.scene import Scene
from xar_ros.observation.standstill import hindrance
from xar_ros.worlds.building.description import OPEN
from xar_ros.worlds.building.occupancy import FREE, UNKNOWN
from xar_ros.worlds.building.polylines import simplified
from xar_ros.worlds.wording import capitalised

_ON_ROUTE = 1.0
"""Metres within which a spot is on a route."""
_NO_GOAL = "Nobody has given me a goal."


def why_stopped(observer: Observer) -> Explanation:
    """Answer "why have you stopped?"."""
    said = _standing(observer) or not_stopped(observer.motion, _limit(observer))
    return replace(said, question="why_stopped")


def why_slow(observer: Observer) -> Explanation:
    """Answer "why so slow?"."""
    said = _standing(observer) or pace(observer.motion, _limit(observer))
    return replace(said, question="why_slow")


def why_turned(observer: Observer) -> Explanation:
    """Answer "why did you turn round?" with the last change of route on the latest trip."""
    scene, trip = observer.scene(), observer.last_trip
    if trip is None:
        return Explanation(f"I have had no route to change. {_NO_GOAL}", "fact", question="why")
    if (change := trip.changes.last) is None:
        text = "I have not changed my route since I was given my goal."
        if observer.trip and trip.behaviour.in_trouble:
            text += f" {why_stopped(observer)}"
        return Explanation(text, "fact", question="why")
    when = "I last changed it" if change.flips > 1 else "That was"
    text = f"{change.text(scene)} {when} {scene.ago(change.scene.time)}."
    return Explanation(text, "fact", question="why", extra=change.longer)


QUESTIONS: dict[str, Callable[[Observer], Explanation]] = {
    "stopped": why_stopped,
    "slow": why_slow,
    "turned": why_turned,
}


def why(observer: Observer, about: str) -> Explanation:
    """Say why the robot has stopped, is slow, or has turned round.

    Args:
        observer: What has followed the robot, such as the result of `Bag.replay`.
        about: "stopped", "slow" or "turned".

    Returns:
        The reason, or that the robot does not know one.

    Raises:
        XarError: `about` is none of these, or the observer has no map yet.
    """
    return QUESTIONS[checks.known_name(about, QUESTIONS, "question")](observer)


def why_not(observer: Observer, place: Goal) -> Explanation:
    """Say why the robot does not go by a place, from where it is now.

    Args:
        observer: What has followed the robot, such as the result of `Bag.replay`.
        place: An (x, y) in the map frame, or the name of a place or passage. A point just beside
            an obstacle, a keepout zone or a narrow gap asks about the way through that.

    Returns:
        What bars that way, or how it compares with the robot's route.

    Raises:
        XarError: The name is unknown, or the observer has no map yet.
    """
    place = checks.place(place)
    said, trip = _compared(observer, place), observer.last_trip
    if not (said.blockers or isinstance(place, str)):
        said = _through_barrier(observer, place) or said
    change = trip.changes.last if trip else None
    if change is None or said.blockers or said.kind == "agreed" or isinstance(place, str):
        return said
    before, after = (distances(np.array([place]), r)[0] for r in (change.before, change.after))
    if before > min(after, _ON_ROUTE):
        return said
    return replace(said, text=f"{said.text} I did mean to go that way. {why_turned(observer)}")


def _through_barrier(observer: Observer, spot: tuple[float, float]) -> Explanation | None:
    """Answer for the barrier that a spot is beside, if that bars a short cut."""
    scene = observer.scene()
    if scene.map.at(spot) != FREE or (barrier := barrier_beside(scene, spot)) is None:
        return None
    said = _compared(observer, barrier.point)
    if said.blockers or (barrier.kind == "narrow" and "too narrow" in said.text):
        return said
    return _plain(f"{capitalised(barrier.clause(scene))}.")


def _compared(observer: Observer, place: Goal) -> Explanation:
    """Set the way by a place beside the robot's route, from where the robot is now."""
    scene, trip = observer.scene(), observer.trip
    if isinstance(place, str) and not (scene.names.places or scene.names.passages):
        raise XarError(f"{checks.quoted(place)} is no point, and nothing on the map has a name")
    if trip is None:
        return _plain("I am not going anywhere: I have no goal just now.")
    if scene.route is None and trip.behaviour.no_path:
        return _plain(f"{capitalised(hindrance(scene, trip.behaviour)[0])}.")
    if scene.route is None:
        return _plain("I have no route yet, so I do not know how that way compares.")
    if not isinstance(place, str) and (seen := scene.map.at(place)) != FREE:
        if seen == UNKNOWN:
            return _plain("That spot is not on my map, so I do not know of a way there.")
        return _plain("My map shows a wall or a fixed object on that spot.")
    try:
        building = ObservedBuilding(scene)
    except XarError:
        return _plain("I do not know how that way compares: I cannot place myself on my map.")
    building.place(place)
    try:
        dialogue = dialogue_in(building, scene, has_path=not trip.behaviour.no_path)
    except XarError:
        if cause := blocking(scene, scene.route):
            return _plain(f"{capitalised(cause.clause(scene))}, and I have no new route yet.")
        if trip.behaviour.no_path:
            return _plain(f"{capitalised(hindrance(scene, trip.behaviour)[0])}.")
        return _plain(
            "I do not know how that way compares: my own route leads through a place that is "
            "unmapped or very tight."
        )
    return _answer(dialogue, building, place)


def _answer(dialogue: Dialogue, building: ObservedBuilding, place: Goal) -> Explanation:
    dialogue.query_via(place)
    said = dialogue.explain()
    if _repeats_an_obstacle(building, said):
        said = dialogue.fact()
    if said.kind == "better":
        return replace(said, text=f"{said.text} I do not know why my planner passed it over.")
    return said


def _repeats_an_obstacle(building: ObservedBuilding, said: Explanation) -> bool:
    """Say whether an answer's guess is about another part of an obstacle that its fact names."""

    def obstacles(names: Iterable[str]) -> set[int]:
        causes = (building.causes[name] for name in names if name in building.causes)
        return {cause.obstacle.number for cause in causes if cause.obstacle}

    guessed = {name for name, *_ in filter(None, [said.follow_up, *said.differences])}
    return bool(obstacles(guessed - set(said.blockers)) & obstacles(said.blockers))


def dialogue_in(building: ObservedBuilding, scene: Scene, *, has_path: bool) -> Dialogue:
    """Return a dialogue whose plan is Nav2's path, or else has no route, as Nav2 has none."""
    assert scene.route is not None
    atlas = Atlas.learn(building.with_goal(tuple(scene.route[-1].tolist())))
    dialogue = Dialogue(atlas, start=building.states[building.robot_cell])
    # Only what the map lacks is news, so the robot does not guess at mistakes about open doors.
    dialogue.said("", {name: OPEN for name in building.areas if name not in building.causes})
    if has_path:
        dialogue.follow(simplified(scene.route, building.cell_size / 5).tolist())
    elif dialogue.share().way.exists:
        raise XarError("Nav2 finds no path where the map shows one")
    return dialogue


def _plain(text: str) -> Explanation:
    return Explanation(text, "fact", question="why_not")


def _limit(observer: Observer) -> str | None:
    return observer.motion.pose and observer.speed_limits.at(observer.motion.pose.point)


def _standing(observer: Observer) -> Explanation | None:
    """Say why the robot is getting nowhere, or return None if it is driving to its goal."""
    scene, trip, motion = observer.scene(), observer.trip, observer.motion
    if trip is None:
        ending = observer.ending
        if ending is None:
            return Explanation(_NO_GOAL, "stopped")
        when = f"That was {scene.ago(ending.time)}, and nobody has given me a new goal."
        return Explanation(f"{ending.text} {when}", "stopped")
    if not motion.is_known(observer.time):
        return Explanation("I do not know: I cannot tell where I am just now.", "fact")
    behaviour = trip.behaviour
    if motion.is_driving and not (behaviour.no_path or behaviour.recovery):
        return None
    if motion.turning and not behaviour.in_trouble:
        return Explanation(TURNING, "fact")
    clause, causes = hindrance(scene, behaviour)
    if not clause and observer.time - trip.began < STARTING_SECONDS:
        return Explanation("I have only just been given my goal, and am setting out.", "fact")
    text = stop_text(clause)
    if causes and (obstacle := causes[0].obstacle):
        text += f" I first saw it {scene.ago(obstacle.first_seen)}."
    if behaviour.recovery:
        text += f" I am {behaviour.recovery}."
    return Explanation(text, "no_route" if behaviour.no_path else "stopped")
