"""The study file, and the counterbalanced trials that it gives each participant."""

import os
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from xar_ros.aliases import Progress, Row, silent
from xar_ros.atlas import Atlas
from xar_ros.checks import folded, known_name, quoted
from xar_ros.errors import XarError
from xar_ros.estimation import DEFAULT_METHOD, METHODS
from xar_ros.io.document import Document, beside, naming
from xar_ros.plugins import names_code
from xar_ros.study.questions import Question

MOST_PARTICIPANTS = 1000
MOST_SCENARIOS = 100
_MOST_QUESTIONS = 30
_MOST_UPDATES = 1000
_FOLDED = BeforeValidator(lambda name: folded(str(name)))


def _listed(value: Any) -> Any:
    return [part for part in value.split(",") if part.strip()] if isinstance(value, str) else value


def _pseudonyms(value: Any) -> Any:
    """Turn a count into P01, P02 and so on."""
    if not (isinstance(value, str) and value.strip().isdecimal()):
        return _listed(value)
    if len(value) > 9 or not 1 <= int(value) <= MOST_PARTICIPANTS:
        raise ValueError(f"should be 1 to {MOST_PARTICIPANTS}; got {quoted(value)}")
    return [f"P{number:02}" for number in range(1, int(value) + 1)]


def _method(name: str) -> str:
    try:
        return name if ":" in name else known_name(name, METHODS, "method")
    except XarError as error:
        raise ValueError(error) from error  # pydantic adds the field to these alone


def _distinct(names: Sequence[str]) -> None:
    spelt = [folded(name) for name in names]
    for name, spelling in zip(names, spelt, strict=True):
        if not spelling or len(name) > 80 or not name.isprintable():
            raise ValueError(f"{quoted(name)} is no name of 1 to 80 characters")
        if spelt.count(spelling) > 1:
            raise ValueError(f"{quoted(name)} is given twice")


class Scenario(Document):
    """Two worlds and a start. Each world may name only what differs from the one before."""

    robot_world: dict[str, str] = Field({})
    user_world: dict[str, str]
    start: dict[str, str] = Field({})
    route_start: dict[str, str] = Field({})
    seed: int = Field(0, ge=0, lt=2**31)


@dataclass(frozen=True)
class Setup:
    """A scenario with its worlds and its starts written out.

    Attributes:
        placed: whether the scenario names its start, rather than take the usual one.
        route_start: where the route begins that the participant is asked to draw.
    """

    robot_world: Row
    user_world: Row
    start: Row
    placed: bool
    route_start: Row
    seed: int


class Condition(Document):
    """How the robot behaves in a trial. What it leaves out is as the study file says."""

    method: Annotated[str, AfterValidator(_method)] = DEFAULT_METHOD
    explanation: Annotated[Literal["none", "fact", "guess", "words"], _FOLDED] = "guess"
    follow_ups: bool = False
    max_updates: int | None = Field(None, ge=0, le=_MOST_UPDATES)

    @model_validator(mode="after")
    def _follow_ups_belong_to_a_guess(self) -> Self:
        if self.follow_ups and self.explanation != "guess":
            raise ValueError("follow_ups are part of a guess, so they need `explanation: guess`")
        return self


@dataclass(frozen=True)
class Trial:
    """One dialogue that a participant is to have. Both fields are names in the study file."""

    condition: str
    scenario: str


class Study(Document):
    """All that a study file says. `docs/study.md` describes the keys."""

    title: str = ""
    world: str = ""
    policy: str = "planner"
    embedding: str = "graph2vec"

    participants: Annotated[list[str], BeforeValidator(_pseudonyms)] = Field(
        min_length=1, max_length=MOST_PARTICIPANTS
    )
    id_parameter: str = Field("", pattern=r"^[\w-]{0,80}$")
    idle_minutes: float = Field(30, gt=0)
    completion_code: str = ""
    completion_url: str = Field("", pattern=r"^(https?://\S+)?$")

    methods: Annotated[list[str], BeforeValidator(_listed)] = Field([DEFAULT_METHOD], min_length=1)
    show_explanation: bool = False
    conditions: dict[str, Condition] = Field({}, max_length=MOST_SCENARIOS)
    design: Annotated[Literal["within", "between"], _FOLDED] = "within"
    scenarios: dict[str, Scenario] = Field(min_length=1, max_length=MOST_SCENARIOS)
    max_updates: int = Field(20, ge=0, le=_MOST_UPDATES)
    stop: Annotated[Literal["settled", "accepted", "never"] | None, _FOLDED] = None

    consent: str = ""
    instructions: str = ""
    practice: Scenario | None = None
    check: dict[str, Question] = Field({}, max_length=_MOST_QUESTIONS)
    check_tries: int = Field(2, ge=1, le=100)
    draw_route: bool = False
    after_trial: dict[str, Question] = Field({}, max_length=_MOST_QUESTIONS)
    at_end: dict[str, Question] = Field({}, max_length=_MOST_QUESTIONS)

    @field_validator("methods")
    @classmethod
    def _methods_are_known(cls, methods: list[str]) -> list[str]:
        _distinct(methods)
        return [_method(name) for name in methods]

    @field_validator("participants", "conditions", "scenarios", "check", "after_trial", "at_end")
    @classmethod
    def _names_are_distinct(cls, names: Collection[str]) -> Collection[str]:
        _distinct(list(names))
        return names

    @model_validator(mode="after")
    def _keys_go_together(self) -> Self:
        if self.conditions and {"methods", "show_explanation"} & self.model_fields_set:
            raise XarError("conditions: take the place of `methods` and `show_explanation`")
        if self.design == "within" and len(self.scenarios) % len(self.compared):
            raise XarError(
                f"scenarios: {len(self.scenarios)} cannot be shared evenly among "
                f"{len(self.compared)} conditions; add some, or set `design: between`"
            )
        for name, question in self.check.items():
            if not question.answer:
                raise XarError(f"check: {name}: needs `choices`, and the right one as `answer`")
        if twice := self.after_trial.keys() & self.at_end.keys():
            raise XarError(f"at_end: {quoted(min(twice))} is also a name in after_trial")
        return self

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """Read and check a study file. The files and modules that it names may lie beside it."""
        study = super().read(path := Path(path))
        named = [study.world, study.embedding, *(each.method for each in study.compared.values())]
        if any(map(names_code, named)) and (folder := str(path.parent.resolve())) not in sys.path:
            sys.path.append(folder)
        world = beside(path.absolute(), study.world)
        is_path = (
            ".py:" in study.world if names_code(study.world) else world.suffix or world.is_dir()
        )
        return study.model_copy(update={"world": str(world)}) if study.world and is_path else study

    def atlas(self, progress: Progress = silent) -> Atlas:
        """Learn the study's world, or find it in the cache."""
        with naming("world"):
            return Atlas.cached(self.world or "doorkey", self.policy, self.embedding, 0, progress)

    @cached_property
    def compared(self) -> dict[str, Condition]:
        """The conditions, written out. Without `conditions`, each of the `methods` is one."""
        style = "guess" if self.show_explanation else "none"
        given = self.conditions or {
            name: Condition.checked({"method": name, "explanation": style}) for name in self.methods
        }
        capped = {"max_updates": self.max_updates}
        return {
            name: condition.model_copy(update=capped if condition.max_updates is None else {})
            for name, condition in given.items()
        }

    @property
    def explains(self) -> bool:
        """Whether any condition ends its trials with an explanation."""
        return any(condition.explanation != "none" for condition in self.compared.values())

    @property
    def cycle(self) -> int:
        """How many participants it takes until every order has met every other."""
        return len(self._condition_orders) * len(self._scenario_orders)

    def trials(self, place: int) -> list[Trial]:
        """Return the trials at a place in the counterbalancing, which counts from 0.

        They are every scenario once, with the conditions in blocks.
        """
        turn, row = divmod(place, len(self._condition_orders))
        conditions = self._condition_orders[row]
        scenarios = self._scenario_orders[turn % len(self._scenario_orders)]
        return [
            Trial(conditions[position * len(conditions) // len(scenarios)], scenario)
            for position, scenario in enumerate(scenarios)
        ]

    def condition(self, trial: Trial) -> Condition:
        """Return a trial's condition. The practice round is alike for all, and explains nothing."""
        if trial != PRACTICE:
            return self.compared[trial.condition]
        return Condition.checked({"explanation": "none", "max_updates": self.max_updates})

    def setups(self, atlas: Atlas) -> dict[str, Setup]:
        """Check every scenario against an atlas, so that none fails in front of a participant."""
        setups = {}
        for name, scenario in self.scenarios.items():
            with naming(f"scenarios: {name}"):
                setups[name] = _setup(scenario, atlas)
        if self.practice:
            with naming("practice"):
                setups[PRACTICE.scenario] = _setup(self.practice, atlas)
        return setups

    @cached_property
    def _condition_orders(self) -> list[list[str]]:
        if self.design == "between":
            return [[name] for name in self.compared]
        return balanced_orders(list(self.compared))

    @cached_property
    def _scenario_orders(self) -> list[list[str]]:
        return balanced_orders(list(self.scenarios))


PRACTICE = Trial("", "")
"""The practice round. No condition or scenario of a file can have these names."""


def balanced_orders(names: Sequence[str]) -> list[list[str]]:
    """Return a Williams design: each name is in each position, and after each other, as often."""
    count = len(names)
    first = [(i + 1) // 2 if i % 2 else -i // 2 for i in range(count)]
    orders = [[names[(i + shift) % count] for i in first] for shift in range(count)]
    return orders + [order[::-1] for order in orders if count % 2 and count > 1]


def _setup(scenario: Scenario, atlas: Atlas) -> Setup:
    model = atlas.model
    with naming("robot_world"):
        robot = model.whole_world(scenario.robot_world, model.default_world)
    with naming("start"):
        start = model.states[model.start_in(robot, scenario.start)]
        atlas.plan(robot, start)
    with naming("user_world"):
        user = model.whole_world(scenario.user_world, robot)
        atlas.plan(user, start)
    with naming("route_start"):
        route_start = model.states[model.start_in(robot, scenario.route_start or start)]
        for world in (robot, user):
            atlas.plan(world, route_start)
    return Setup(robot, user, start, bool(scenario.start), route_start, scenario.seed)
