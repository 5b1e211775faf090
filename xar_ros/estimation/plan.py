"""A plan that a person has been shown."""

from dataclasses import dataclass, field

from xar_ros.aliases import Step, Value
from xar_ros.policies import PathPlanner, Route, Way
from xar_ros.worlds import WorldModel


@dataclass(frozen=True, eq=False)
class Plan:
    """Steps that the robot has shown to the person. `Dialogue.share` returns one.

    If the goal cannot be reached, there are no steps and the cost is infinite.

    Attributes:
        id: The name by which an answer can say which plan it is about.
        kind: "robot" for the robot's own plan, or "check" for a plan of another world, which tests
            what the person believes.
        world: The world that it was planned in, as a mapping of feature to value.
        start: The state in which it begins, as a mapping of variable to value.
        way: The steps with their cost and length, as the planner gave them.
        planner: The planner of the goal that it leads to.
        number: Its position among all plans of the dialogue, from 1.
    """

    id: str
    kind: str
    world: dict[str, Value]
    start: dict[str, Value]
    way: Way = field(repr=False)
    planner: PathPlanner = field(repr=False)
    number: int = field(default=0, repr=False)

    @property
    def model(self) -> WorldModel:
        """The world model that it was made in, with its goal."""
        return self.planner.model

    @property
    def route(self) -> Route:
        """The steps, as arrays of state numbers and action numbers."""
        return self.way.route

    @property
    def steps(self) -> list[Step]:
        """The steps, as pairs of a state and the name of the action taken there."""
        return self.route.steps(self.model)

    @property
    def cost(self) -> float:
        """What the planner minimises; infinite if the plan does not reach the goal."""
        return self.way.cost

    @property
    def length(self) -> float:
        """On a map, the metres as they are walked, without the zigzag of the grid; else `cost`."""
        return self.way.length

    @property
    def path(self) -> list[tuple[float, float]] | None:
        """On a map, the points (x, y) in metres from the start to the goal; else None."""
        return self.planner.path(self.world, self.model.state_number(self.start), self.route)
