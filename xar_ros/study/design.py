"""The study file, and the counterbalanced trials that it gives each participant."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from xar_ros.aliases import Row
from xar_ros.atlas import Atlas
from xar_ros.checks import folded, known_name, quoted
from xar_ros.errors import XarError
from xar_ros.estimation import DEFAULT_METHOD, METHODS
from xar_ros.io.document import Document, naming

MOST_PARTICIPANTS = 1000
MOST_SCENARIOS = 100


def _listed(value: Any) -> Any:
    return [part for part in value.split(",") if part.strip()] if isinstance(value, str) else value


def _pseudonyms(value: Any) -> Any:
    """Turn a count into P01, P02 and so on."""
    if not (isinstance(value, str) and value.strip().isdecimal()):
        return _listed(value)
    if len(value) > 9 or not 1 <= int(value) <= MOST_PARTICIPANTS:
        raise ValueError(f"should be 1 to {MOST_PARTICIPANTS}; got {quoted(value)}")
    return [f"P{number:02}" for number in range(1, int(value) + 1)]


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
    seed: int = Field(0, ge=0, lt=2**31)


@dataclass(frozen=True)
class Setup:
    """A scenario with its worlds and its start written out."""

    robot_world: Row
    user_world: Row
    start: Row
    seed: int


@dataclass(frozen=True)
class Trial:
    """One dialogue that a participant is to have."""

    method: str
    scenario: str


class Study(Document):
    """All that a study file says."""

    title: str = ""
    instructions: str = ""
    participants: Annotated[list[str], BeforeValidator(_pseudonyms)] = Field(
        min_length=1, max_length=MOST_PARTICIPANTS
    )
    methods: Annotated[list[str], BeforeValidator(_listed)] = Field([DEFAULT_METHOD], min_length=1)
    design: Annotated[Literal["within", "between"], BeforeValidator(lambda d: folded(str(d)))] = (
        "within"
    )
    scenarios: dict[str, Scenario] = Field(min_length=1, max_length=MOST_SCENARIOS)
    max_updates: int = Field(20, ge=0, le=1000)
    show_explanation: bool = False

    @field_validator("methods")
    @classmethod
    def _methods_are_known(cls, methods: list[str]) -> list[str]:
        _distinct(methods)
        with naming("methods"):
            return [n if ":" in n else known_name(n, METHODS, "method") for n in methods]

    @field_validator("participants", "scenarios")
    @classmethod
    def _names_are_distinct(cls, names: Sequence[str] | Mapping[str, Scenario]) -> Any:
        _distinct(list(names))
        return names

    @model_validator(mode="after")
    def _methods_share_scenarios_evenly(self) -> Self:
        if self.design == "within" and len(self.scenarios) % len(self.methods):
            raise XarError(
                f"scenarios: {len(self.scenarios)} cannot be shared evenly among "
                f"{len(self.methods)} methods; add some, or set `design: between`"
            )
        return self

    @property
    def cycle(self) -> int:
        """How many participants it takes until every order has met every other."""
        return len(self._method_orders) * len(self._scenario_orders)

    def trials(self, participant: str) -> list[Trial]:
        """Return a participant's trials: every scenario once, and the methods in blocks."""
        number = self.participants.index(participant)
        turn, row = divmod(number, len(self._method_orders))
        methods = self._method_orders[row]
        scenarios = self._scenario_orders[turn % len(self._scenario_orders)]
        return [
            Trial(methods[position * len(methods) // len(scenarios)], scenario)
            for position, scenario in enumerate(scenarios)
        ]

    def setups(self, atlas: Atlas) -> dict[str, Setup]:
        """Check every scenario against an atlas, so that none fails in front of a participant."""
        setups = {}
        for name, scenario in self.scenarios.items():
            with naming(f"scenarios: {name}"):
                setups[name] = _setup(scenario, atlas)
        return setups

    @cached_property
    def _method_orders(self) -> list[list[str]]:
        if self.design == "between":
            return [[method] for method in self.methods]
        return balanced_orders(self.methods)

    @cached_property
    def _scenario_orders(self) -> list[list[str]]:
        return balanced_orders(list(self.scenarios))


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
    return Setup(robot, user, start, scenario.seed)
