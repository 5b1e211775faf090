"""Staging one cause after another for real Nav2, and putting questions to a live observer."""

import json
import math
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import shapely
from building_files import write_map
from live_nav2 import LiveNav2
from nav2_observed import Observed
from nav2_recorder import Recorder
from nav2_setup import Setup
from nav_msgs.msg import Path as Plan

from benchmarks.quality._staging import Stage, Stages
from ros_fixtures import Graph, eventually
from xar_ros.worlds.building.occupancy import FREE, OCCUPIED

DEAD_ENDS = ("obstacle", "keepout", "narrow", "boxed in", "goal kept out")
PATIENCE_SECONDS = 45.0
SETTLING_SECONDS, WATCHING_SECONDS = 2.5, 2.5
"""How long the costmap gets to take in a stage, and how long a visitor watches before asking."""


class NotStagedError(Exception):
    """Nav2 has not done what a run waits for, so there is nothing to ask about."""


def _until(has_happened: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not has_happened():
        if time.monotonic() > deadline:
            raise NotStagedError
        time.sleep(0.05)


class Runs:
    """One Nav2 and one observer on a map. `KINDS` in `staged.py` names the methods that stage."""

    def __init__(self, ros: Graph, map_file: Path, setup: Setup, seed: object) -> None:
        self._ros, self._map_file, client = ros, map_file, ros.client()
        self._random = np.random.default_rng(seed)
        self._recorder, self._observer = Recorder(client.node), Observed(ros, client)
        self._plans = ros.listen(client, Plan, "plan")
        self._observer.start(use_sim_time=setup.sim_time)
        self._nav2 = LiveNav2(ros, client, map_file, (1.0, 1.0), setup)
        self._stages = Stages(self._nav2.map, self._nav2.plan, self._random)
        self._has_dead_ends, self._map_changed = True, False
        self._run: dict = {}

    def run(self, kind: str, bag: Path) -> bool:
        """Stage a run, and say whether that worked.

        Its bag then holds the truth and what was said, as run.json.
        """
        nav2 = self._nav2
        self._clear()
        self._run = {"kind": kind, "variant": "", "cause": "", "shape": None, "asked": []}
        try:
            getattr(self, kind.replace(" ", "_"))()
            self._run["events"] = self._observer.events[self._events_before :]
            time.sleep(0.2)
            self._recorder.save(bag)
            (bag / "run.json").write_text(json.dumps(self._run))
        except NotStagedError:
            self._recorder.save(bag.with_name(f"unstaged-{bag.name}-{time.monotonic():.0f}"))
        nav2.cancel()
        eventually(lambda: nav2.idle and not nav2.speed)
        return bag.exists()

    def blocked_corridor(self) -> None:
        stage = self._stages.draw(way_round=True)
        self._set_out(stage)
        self._put("obstacle", stage.bar(self._random.uniform(0.2, 0.8)))
        self._ask_after_detour(stage)

    def keepout_zone(self) -> None:
        stage = self._stages.draw(way_round=True)
        zone = stage.line.buffer(self._random.uniform(0.2, 0.8), cap_style="square")
        if sudden := self._random.random() < 0.5:
            self._run["variant"] = "drawn on the way"
            self._set_out(stage)
        self._put("keepout", zone)
        if not sudden:
            self._set_out(stage)
        self._ask_after_detour(stage, turned=sudden)

    def narrow_door(self) -> None:
        stage = self._stages.draw(way_round=True)
        self._put("narrow", stage.bar(0.2))
        self._set_out(stage)
        self._ask_after_detour(stage, turned=False)

    def speed_zone(self) -> None:
        stage, nav2 = self._stages.draw(way_round=True), self._nav2
        zone = stage.line.centroid.buffer(1.5, cap_style="square")
        self._put("speed", zone)
        self._set_out(stage)
        _until(lambda: nav2.speed > 0.1)
        self._ask("slow", allowed=False)
        _until(lambda: shapely.contains_xy(zone, *nav2.position))
        time.sleep(WATCHING_SECONDS)
        self._ask("slow", "speed")
        self._ask_the_rest(stage)

    def no_path(self) -> None:
        variant = self._random.choice(DEAD_ENDS)
        stage = None
        if variant in DEAD_ENDS[:3] and self._has_dead_ends:
            self._has_dead_ends = bool(stage := self._stages.draw(way_round=False))
        if stage is None:
            stage, variant = self._stages.draw(way_round=True), self._random.choice(DEAD_ENDS[3:])
        self._run["variant"] = str(variant)
        if variant == "goal kept out":
            self._put("keepout", shapely.Point(stage.goal).buffer(1.0, cap_style="square"))
        elif variant in ("keepout", "narrow"):
            self._put(str(variant), stage.bar(0.3))
        self._set_out(stage, planned=variant in ("obstacle", "boxed in"))
        if variant == "obstacle":
            self._put("obstacle", stage.bar(0.4))
        elif variant == "boxed in":
            self._put(
                "obstacle", shapely.Point(self._nav2.position).buffer(1.8).boundary.buffer(0.1)
            )
        _until(lambda: self._has_stood(2 * WATCHING_SECONDS))
        self._ask("stopped", self._run["cause"], "no path")
        self._ask_the_rest(stage)

    def nothing_wrong(self) -> None:
        stage = self._stages.draw(way_round=True)
        self._set_out(stage)
        time.sleep(WATCHING_SECONDS)
        self._ask(stage.click)
        self._ask_the_rest(stage)
        _until(lambda: self._nav2.idle)
        self._ask("stopped", "arrived")

    def _clear(self) -> None:
        nav2 = self._nav2
        nav2.obstruct()
        for kind in nav2.setup.filters:
            nav2.set_mask(kind, 0)
        if self._map_changed:
            nav2.load_map(self._map_file)
            self._map_changed = False
        time.sleep(0.5)
        nav2.clear_costmaps()

    def _put(self, cause: str, shape: shapely.Geometry) -> None:
        nav2, pixels = self._nav2, self._stages.under(shape)
        self._run |= {"cause": cause, "shape": shape.wkt}
        if cause == "obstacle":
            nav2.obstruct(pixels)
        elif cause == "narrow":
            pixels &= ~self._stages.under(shape.centroid.buffer(self._random.uniform(0.17, 0.19)))
            grid = np.where(pixels, OCCUPIED, nav2.map.grid)
            greys = np.select([grid == FREE, grid == OCCUPIED], [254, 0], 128)[::-1]
            fields = {"resolution": nav2.map.resolution, "origin": list(nav2.map.origin)}
            nav2.load_map(write_map(self._ros.folder, greys, **fields))
            nav2.obstruct(pixels)
            self._map_changed = True
        else:
            value = OCCUPIED if cause == "keepout" else self._random.integers(40, 71)
            nav2.set_mask(cause, pixels * value)

    def _set_out(self, stage: Stage, *, planned: bool = True) -> None:
        nav2 = self._nav2
        nav2.place(*stage.start)
        time.sleep(0.3)
        nav2.clear_costmaps()
        time.sleep(SETTLING_SECONDS)
        self._recorder.begin()
        self._events_before = len(self._observer.events)
        self._plans.clear()
        time.sleep(0.3)
        nav2.navigate(*stage.goal, stage.start[2])
        self._begun = time.monotonic()
        _until(lambda: self._plans or not planned)

    def _has_stood(self, seconds: float) -> bool:
        since = time.monotonic() - seconds
        trail = [(x, y) for at, x, y, _ in self._nav2.trail if at >= since]
        return since > self._begun and all(math.dist(at, trail[-1]) < 0.05 for at in trail)

    def _ask_after_detour(self, stage: Stage, *, turned: bool = True) -> None:
        """Ask once Nav2's plans have kept out of the gap for a while."""
        through_at = time.monotonic()

        def has_given_up() -> bool:
            nonlocal through_at
            points = [(p.pose.position.x, p.pose.position.y) for p in self._plans[-1].poses]
            if len(points) < 2 or shapely.LineString(points).intersects(stage.line):
                through_at = time.monotonic()
            return time.monotonic() - through_at > WATCHING_SECONDS

        _until(has_given_up)
        if turned:
            self._ask("turned", self._run["cause"])
        self._ask(stage.click, self._run["cause"])
        self._ask_the_rest(stage)

    def _ask_the_rest(self, stage: Stage) -> None:
        asked = [each["question"] for each in self._run["asked"]]
        for question in ("stopped", "slow", "turned", stage.elsewhere):
            if question not in asked:
                self._ask(question)

    def _ask(self, question: object, *needed: str, allowed: bool = True) -> None:
        """Ask now. `needed` must be named, and the staged cause may be if that is `allowed`."""
        asked = {"time": self._recorder.seconds, "question": question, "needed": needed}
        answer = self._observer.why(question)
        self._run["asked"].append(asked | {"allowed": allowed, "answer": answer})
