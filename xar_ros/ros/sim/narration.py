"""A dialogue's messages as lines for a terminal."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from xar_ros.aliases import Row, Value
from xar_ros.dialogue import Objection
from xar_ros.msg import Estimate, Plan
from xar_ros.policies import Route
from xar_ros.ros.conversions import moves_from_ros, row_from_ros, row_to_ros
from xar_ros.worlds import WorldModel
from xar_ros.worlds.wording import joined

_WIDTH = 100


def speech(speaker: str, text: str) -> str:
    """Set a line of the dialogue under its speaker."""
    lead = f"{speaker + ':' if speaker else '':7}"
    return textwrap.fill(text, _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead))


def picture(model: WorldModel, title: str, world: Sequence[str], state: Sequence[str]) -> str:
    """Draw a world and the robot in it. A map's legend stands in for its list of passages."""
    drawing = model.render_text(row_from_ros(world), row_from_ros(state) or None)
    if model.wording.legend:
        drawing = "\n".join([*drawing.splitlines()[:-1], model.wording.legend])
    return f"{title}\n{textwrap.indent(drawing, '  ')}\n"


def meeting(model: WorldModel, robot: Row, user: Row, start: Sequence[str]) -> str:
    """Show both worlds; on a map, the robot's and what the user has wrong."""
    if model.place_names:
        floor = picture(model, "The robot's world:", row_to_ros(robot), start)
        unlike = _unlike(model, user, robot)
        belief = f"wrongly thinks that {unlike}" if unlike else "has nothing wrong"
        return f"{floor}\n{textwrap.fill(f'The simulated user {belief}.', _WIDTH)}\n"
    worlds = {"The robot's world": robot, "The simulated user's world": user}
    return "\n".join(
        picture(model, f"{title}: {model.wording.row(world)}", row_to_ros(world), start)
        for title, world in worlds.items()
    )


def sharing(model: WorldModel, plan: Plan, estimate: Estimate) -> str:
    """Let the robot share its own plan, or a check plan."""
    steps = _route(model, plan) if model.place_names else _runs(plan)
    if plan.kind == Plan.ROBOT:
        return speech("Robot", f"My plan: {steps}.")
    world = row_from_ros(plan.world)
    if model.place_names:
        unlike = _unlike(model, world, row_from_ros(estimate.situation.robot_world))
        supposing = f"Suppose {unlike}. Then" if unlike else "From there"
    else:
        supposing = f"In the world {model.wording.row(world)},"
    return speech("Robot", f"Check {estimate.updates}. {supposing} I would go: {steps}.")


def answer(model: WorldModel, plan: Plan, objection: Objection | None) -> str:
    """Let the user accept a plan or object to it."""
    if objection is None:
        return speech("User", "Yes, that is what I would do.")
    if objection.via:
        return speech("User", f"Why not by {model.wording.place(objection.via)}?")
    planned = plan.steps[objection.step].action
    where = f"At step {objection.step} ({model.wording.row(objection.state)})"
    return speech("User", f"{where}, why not {objection.action} instead of {planned}?")


def reply(asked: Value, believed: Value) -> str:
    """Let the user say whether they believed the value that a follow-up asks about."""
    return speech("User", "Yes, I did." if asked == believed else "No, I did not.")


def protest(model: WorldModel, feature: str, believed: Value) -> str:
    """Let the user say, unasked, what they believed."""
    thing, condition = model.wording.thing(feature), model.wording.condition(feature, believed)
    return speech("User", f"But I thought {thing} was {condition}.")


def estimation(model: WorldModel, estimate: Estimate) -> str:
    """Show the world that the robot now takes for the user's."""
    believed = estimate.situation.believed
    text = f"Estimate: {model.wording.row(row_from_ros(believed))}"
    for hypothesis in estimate.ranking:
        if hypothesis.world == believed:
            text += (
                f" ({'probability' if estimate.probabilities else 'score'} {hypothesis.score:.2f})"
            )
    return speech("", text)


def _runs(plan: Plan) -> str:
    runs = [(action, len(list(run))) for action, run in groupby(s.action for s in plan.steps)]
    return ", ".join(action if n == 1 else f"{action} x{n}" for action, n in runs) or "no steps"


def _route(model: WorldModel, plan: Plan) -> str:
    """Give a plan on a map by its length and its passages."""
    if not plan.steps:
        return "nowhere"
    wording, route = model.wording, Route.of(model, moves_from_ros(plan.steps))
    by = joined([wording.place(name) for name in model.landmarks_on(route.states, route.actions)])
    extent = wording.extent(plan.cost, plan.length)
    return f"{extent} to {wording.destination()}{', by ' * bool(by)}{by}"


def _unlike(model: WorldModel, world: Row, other: Row) -> str:
    """Say how a world differs from another, as in "the north door is open"; or nothing."""
    wording, names = model.wording, [name for name in world if world[name] != other[name]]
    return joined([f"{wording.thing(n)} is {wording.condition(n, world[n])}" for n in names])
