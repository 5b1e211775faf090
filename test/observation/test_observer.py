"""Cases that the recordings lack, as plain data: a hall with a wall across it, and two doors."""

import gc
import weakref
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from scipy import ndimage

from xar_ros import XarError
from xar_ros.observation import Names, Observer, why_not, why_slow, why_stopped
from xar_ros.observation.feed import Feed
from xar_ros.observation.floor_model import ObservedBuilding
from xar_ros.observation.names import Pose
from xar_ros.observation.observer import ABORTED, ACTIVE
from xar_ros.worlds.building import annotation
from xar_ros.worlds.building.description import Passage
from xar_ros.worlds.building.occupancy import OccupancyMap

START, GOAL = (2.0, 1.0), (2.0, 7.0)
WEST, EAST = [START, GOAL], [START, (8.0, 3.0), (8.0, 5.0), GOAL]
WEST_DOOR, EAST_DOOR = (1.4, 3.9, 2.6, 4.1), (7.4, 3.9, 8.6, 4.1)
WALLS = [(0, 3.9, 1.4, 4.1), (2.6, 3.9, 7.4, 4.1), (8.6, 3.9, 10, 4.1)]


def grid(*boxes, radius=0.0):
    cells = np.zeros((160, 200), np.int8)
    for left, bottom, right, top in np.rint(np.array(boxes) / 0.05).astype(int):
        cells[bottom:top, left:right] = 100
    cells[(cells == 0) & (ndimage.distance_transform_edt(cells == 0) * 0.05 <= radius)] = 99
    return OccupancyMap(cells, 0.05, (0.0, 0.0, 0.0))


def wait(observer, seconds, *boxes):
    """Stand at the start while a costmap with some boxes comes each second."""
    for _ in range(seconds):
        observer.surroundings.see_costmap(observer.time, grid(*WALLS, *boxes, radius=0.31))
        for _ in range(2):
            observer.advance(observer.time + 0.5)
            observer.see_pose(*START, np.pi / 2)


def under_way(given):
    observer = Observer(given)
    observer.surroundings.see_map(grid(*WALLS))
    wait(observer, 1)
    observer.see_goals({"first": ACTIVE})
    observer.see_plan(WEST)
    return observer


@pytest.fixture
def observer():
    return under_way(Names())


def events(observer, kind):
    return [event for event in observer.events if event.kind == kind]


def test_the_radius_is_read_from_the_costmap(observer):
    assert observer.surroundings.radius == pytest.approx(0.3, abs=0.02)


def test_a_robot_that_has_yet_to_move_off_has_not_stopped(observer):
    assert "setting out" in why_stopped(observer).text
    wait(observer, 5)
    assert why_stopped(observer).text == "I have stopped, and I do not know why."


@pytest.mark.parametrize(("start", "known"), [(START, True), ((9.0, 1.0), False)])
def test_the_planners_warning_gives_the_goal_of_a_trip_that_has_had_no_plan(observer, start, known):
    wait(observer, 1, WEST_DOOR, EAST_DOOR)
    observer.see_goals({"first": ABORTED, "second": ACTIVE})
    warning = 'GridBased plugin failed to plan from ({:.2f}, {:.2f}) to (2.00, 7.00): "Failed"'
    take = Feed(observer, "/site/robot").handlers["rosout"]
    take(SimpleNamespace(name="site.other.planner_server", msg=warning.format(*START)))
    take(SimpleNamespace(name="site.robot.planner_server", msg=warning.format(*start)))
    observer.see_tree([("ComputePathToPose", "FAILURE")])
    assert ("not on my map blocks" in why_stopped(observer).text) == known


def test_a_passer_by_does_not_stay_and_a_box_keeps_its_number(observer):
    first = observer.time
    for step in range(6):
        wait(observer, 1, (5, 6, 5.4, 6.4), (3 + step, 2, 3.3 + step, 2.3))
    [box] = [each for each in observer.surroundings.obstacles.known if each.stays]
    assert box.first_seen == first
    assert box.points.mean(axis=0) == pytest.approx((5.2, 6.2))
    assert not any(event.cause or event.worth_saying for event in observer.events)
    wait(observer, 32)
    assert observer.surroundings.obstacles.known == []


def test_a_wall_seen_slightly_off_is_no_obstacle(observer):
    wait(observer, 1, (3, 3.8, 7, 3.9))
    assert observer.surroundings.obstacles.known == []


def test_a_cause_that_is_published_after_the_plan_is_waited_for(observer):
    observer.see_plan(EAST)
    planned = observer.time
    wait(observer, 2)
    wait(observer, 1, WEST_DOOR)
    [event] = events(observer, "rerouted")
    assert (event.time, event.cause.kind, event.worth_saying) == (planned, "obstacle", True)


def test_an_obstacle_that_was_already_beside_the_route_is_not_blamed(observer):
    beside = (2.6, 2, 3, 2.4)
    wait(observer, 2, beside)
    observer.see_plan(WEST)
    observer.see_plan([START, (8.0, 1.0), *EAST[2:]])
    wait(observer, 5, beside)
    [event] = events(observer, "rerouted")
    assert event.cause is None
    assert "I do not know why" in event.text


def test_a_wall_that_slam_adds_is_the_cause(observer):
    observer.surroundings.see_map(grid(*WALLS, WEST_DOOR))
    observer.see_plan(EAST)
    wait(observer, 1, WEST_DOOR)
    assert "my map has changed" in events(observer, "rerouted")[0].text


def test_a_wall_that_slam_adds_in_dots_is_the_cause_too(observer):
    dots = [(x, 3.9, x + 0.05, 3.95) for x in (1.85, 2.2)]
    observer.surroundings.see_map(grid(*WALLS, *dots))
    observer.surroundings.see_map(grid(*WALLS, *dots))
    observer.see_plan(EAST)
    wait(observer, 1, *dots)
    assert events(observer, "rerouted")[0].cause.kind == "wall"


@pytest.mark.parametrize("spot", [(2.0, 3.3), (2.0, 4.7)], ids=["before", "beyond"])
def test_a_click_beside_a_narrow_gap_asks_about_the_gap(observer, spot):
    assert "narrow" not in why_not(observer, spot).text
    observer.surroundings.see_map(grid(*WALLS, (1.4, 3.9, 1.8, 4.1), (2.2, 3.9, 2.6, 4.1)))
    observer.see_plan([START, (8.0, 2.0), (8.0, 6.0), GOAL])
    assert "too narrow for me. It is 0.4 m wide" in why_not(observer, spot).text


def test_a_gap_that_is_no_short_cut_is_not_blamed_for_a_click_beside_it(observer):
    observer.surroundings.see_map(grid(*WALLS, (7.4, 3.9, 8.2, 4.1)))
    assert "narrow" not in why_not(observer, (8.3, 3.3)).text


def test_a_click_between_a_zone_and_the_route_asks_about_the_nearer(observer):
    observer.surroundings.see_keepout("mask", grid(WEST_DOOR))
    observer.see_plan([START, (8.0, 2.0), (8.0, 5.2), (2.0, 5.2), GOAL])
    wait(observer, 1, WEST_DOOR)
    assert "keepout zone" in why_not(observer, (2.0, 4.4)).text
    assert why_not(observer, (2.0, 5.1)).kind == "agreed"


@pytest.mark.parametrize(
    ("goal", "words"),
    [(GOAL, "a keepout zone"), ((5.0, 4.0), "outside the free"), ((50.0, 4.0), "outside the free")],
)
def test_a_goal_that_cannot_be_stood_on_is_the_cause(observer, goal, words):
    observer.surroundings.see_keepout("mask", grid((1, 6, 3, 8)))
    observer.see_goals({"first": ABORTED, "second": ACTIVE})
    observer.see_no_plan(np.array(START), np.array(goal))
    observer.see_tree([("ComputePathToPose", "FAILURE")])
    wait(observer, 1, (1, 6, 3, 8))
    assert words in why_stopped(observer).text.partition("no way to my goal: it lies")[2]


def test_a_new_keepout_zone_is_the_cause_and_no_obstacle(observer):
    wait(observer, 1, WEST_DOOR)
    observer.surroundings.see_keepout("mask", grid(WEST_DOOR))
    observer.see_plan(EAST)
    wait(observer, 1, WEST_DOOR)
    assert events(observer, "rerouted")[0].cause.kind == "keepout"


def test_a_dropped_mask_hides_no_obstacle(observer):
    observer.surroundings.see_keepout("mask", grid(EAST_DOOR))
    observer.surroundings.drop_keepout("mask")
    wait(observer, 1, EAST_DOOR)
    assert why_not(observer, (8.0, 4.0)).blockers == ["obstacle 1"]


@pytest.mark.filterwarnings("error::RuntimeWarning")  # this floor has no name and no passage
def test_a_mask_that_the_costmap_ignores_is_no_zone(observer):
    observer.surroundings.see_keepout("mask", grid(EAST_DOOR))
    assert why_not(observer, (8.0, 4.0)).blockers == []


def test_a_bent_zone_does_not_close_what_its_bounding_box_covers(observer):
    bent = (4, 0.2, 9.8, 0.5), (9.5, 0.2, 9.8, 3.8)
    observer.surroundings.see_keepout("mask", grid(*bent))
    wait(observer, 1, *bent)
    said = why_not(observer, (8.0, 4.0))
    assert (said.kind, said.blockers) == ("worse", [])


def test_with_no_path_it_names_the_fewest_things_to_clear(observer):
    boxes = WEST_DOOR, EAST_DOOR, (5, 6, 5.4, 6.4)
    observer.see_tree([("ComputePathToPose", "FAILURE")])
    wait(observer, 5, *boxes)
    [stop] = events(observer, "stopped")
    assert stop.cause.point == pytest.approx((2, 4), abs=0.1)
    assert stop.text.count("blocks") == 1


def test_a_pose_that_wanders_during_recoveries_hides_no_stop(observer):
    observer.see_tree([("ComputePathToPose", "FAILURE"), ("Spin", "RUNNING")])
    for step in range(12):
        observer.advance(observer.time + 0.5)
        observer.see_pose(START[0] + 0.2 * (step % 2), START[1], step)
    assert len(events(observer, "stopped")) == 1


def test_a_name_too_long_to_take_in_is_not_used_as_a_landmark():
    door = Passage(area=[(0, 0), (1, 0.2)], open=True)
    given = Names(passages={"2nd north door of the 1st east room from the west": door})
    assert given.way(np.array([(0.5, 0.1)]), Pose(0.5, -3, np.pi / 2)) == "the path 3 m ahead of me"
    assert given.by(np.linspace((0.5, -3), (0.5, 3), 100)) == ""


def test_a_robot_that_is_off_its_map_does_not_compare_ways(observer):
    observer.see_pose(-5.0, 1.0, 0.0)
    assert "I cannot place myself on my map" in why_not(observer, (8.0, 4.0)).text


def test_a_gap_that_is_too_narrow_is_measured(observer):
    observer.surroundings.see_map(grid(*WALLS, (7.4, 3.9, 8.1, 4.1)))
    assert "It is 0.5 m wide, and I need 0.65 m." in why_not(observer, (8.35, 4.0)).text


def test_a_failure_with_nothing_in_the_way_has_no_cause(observer):
    observer.see_tree([("ComputePathToPose", "FAILURE")])
    wait(observer, 5, (5, 6, 5.4, 6.4))
    assert "I do not know why" in why_not(observer, (8.0, 4.0)).text
    observer.see_goals({"first": ABORTED})
    for event in observer.events[1:]:
        assert (event.cause, event.text.endswith("I do not know why.")) == (None, True)
    assert [event.kind for event in observer.events] == ["set_out", "stopped", "failed"]


def test_an_obstacle_in_front_explains_a_controller_that_gives_up(observer):
    observer.see_tree([("FollowPath", "FAILURE"), ("BackUp", "RUNNING")])
    wait(observer, 1, (1.8, 1.9, 2.2, 2.1))
    said = why_stopped(observer).text
    assert "cannot follow my route: something that is not on my map blocks the path 1 m ah" in said
    assert said.endswith("I am backing up.")


def test_a_new_goal_is_neither_a_failure_nor_a_change_of_route(observer):
    observer.see_goals({"first": ACTIVE, "second": ACTIVE})
    observer.see_goals({"first": ABORTED, "second": ACTIVE})
    observer.see_plan(EAST[:2])
    wait(observer, 1)
    assert [event.kind for event in observer.events] == ["set_out", "set_out"]


def test_a_path_that_someone_else_asked_for_is_ignored(observer):
    observer.see_plan([(8.0, 1.0), (8.0, 7.0)])
    assert observer.scene().route[-1] == pytest.approx(GOAL)


def test_a_goal_that_a_restarted_nav2_does_not_know_is_over(observer):
    observer.see_goals({})
    assert observer.trip is None
    assert "gone silent" in events(observer, "failed")[0].text


def test_the_announced_speed_limit_counts_above_the_mask(observer):
    observer.speed_limits.see_mask("mask", grid((0, 0, 10, 3)), 0.0, 0.002, percent=False)
    observer.advance(observer.time + 1)
    observer.see_pose(2.0, 1.2, np.pi / 2)
    assert "speed zone, where I may drive at only 0.2 m/s" in why_slow(observer).text
    observer.speed_limits.see_limit(0.0, percent=False)
    assert "no speed limit" in why_slow(observer).text


def test_a_slanted_passage_is_named_only_along_itself():
    gate = Passage(area=[(0, 0), (0.1, 0), (6.1, 6), (6, 6)], open=True)
    given = Names(passages={"gate": gate})
    assert given.passage_at(np.array([(3.0, 3.2)])) == "gate"
    assert given.passage_at(np.array([(5.0, 1.0)])) is None
    assert given.by(np.linspace((5, 1), (1, 5), 100)) == " by the gate"
    assert given.by(np.linspace((5, -3), (5, 3), 100)) == ""
    assert given.labels["gate"] == pytest.approx((3.05, 3))


@pytest.mark.parametrize(
    ("box", "blockers"), [(EAST_DOOR, ["gate"]), ((7.4, 3.9, 7.7, 4.1), [])], ids=["all", "part"]
)
def test_an_obstacle_closes_a_polygon_only_if_it_leaves_no_room(box, blockers):
    gate = Passage(area=[(7.35, 3.8), (8.65, 4.0), (8.65, 4.2), (7.35, 4.0)], open=True)
    observer = under_way(Names(passages={"gate": gate}))
    wait(observer, 1, box)
    assert why_not(observer, "gate").blockers == blockers


def test_a_map_is_searched_for_names_once_and_only_when_one_is_needed(monkeypatch):
    annotate = Mock(wraps=annotation.annotate)
    monkeypatch.setattr(annotation, "annotate", annotate)
    observer = under_way(None)
    wait(observer, 1, EAST_DOOR)
    [door] = why_not(observer, (8.0, 4.0)).blockers
    assert door.startswith("2nd ")
    observer.surroundings.see_map(grid(*WALLS, EAST_DOOR))
    assert len(observer.scene().names.passages) == 2  # the map is much as it just was
    observer.advance(60)
    observer.surroundings.see_map(grid(*WALLS, EAST_DOOR))
    scene = observer.scene()
    assert annotate.call_count == 1
    assert len(scene.names.passages) == 1
    assert annotate.call_count == 2


def test_far_from_any_found_name_things_are_placed_from_the_robot():
    scene = under_way(None).scene()
    name, spot = next(iter(scene.names.places.items()))
    assert name in scene.way(np.array([spot]))
    assert scene.way(np.array([(0.3, 0.3)])) == "the path 2 m to my left"


def test_a_map_with_no_room_for_the_robot_has_no_names():
    observer = Observer()
    observer.surroundings.see_map(grid((0, 0, 10, 8)))
    with pytest.raises(XarError, match="nothing on the map has a name"):
        why_not(observer, "north door")


def test_the_searches_of_an_outdated_scene_are_freed_at_once(observer):
    wait(observer, 1, EAST_DOOR)
    gc.disable()
    try:
        why_not(observer, (8.0, 4.0))
        closures = weakref.ref(ObservedBuilding(observer.scene()).site.closures)
        wait(observer, 1, (5, 6, 5.4, 6.4))
        why_not(observer, (8.0, 4.0))
        assert closures() is None
    finally:
        gc.enable()


def test_poses_do_not_pile_up_while_the_clock_stands_still(observer):
    for _ in range(3000):
        observer.see_pose(*START, 0.0)
    assert len(observer.motion._recent) <= 1000
