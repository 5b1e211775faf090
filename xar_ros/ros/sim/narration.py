"""A dialogue's messages as lines for a terminal."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from xar_ros.dialogue import Objection
from xar_ros.msg import Estimate, Plan
from xar_ros.ros.conversions import row_from_ros
from xar_ros.worlds import Family

_WIDTH = 100


def speech(speaker: str, text: str) -> str:
    """Set a line of the dialogue under its speaker."""
    lead = f"{speaker + ':' if speaker else '':7}"
    return textwrap.fill(text, _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead))


def picture(family: Family, title: str, world: Sequence[str], state: Sequence[str]) -> str:
    """Draw a world and the robot in it."""
    drawing = family.render_text(row_from_ros(world), row_from_ros(state) or None)
    return f"{title}\n{textwrap.indent(drawing, '  ')}\n"


def sharing(family: Family, plan: Plan, update: int) -> str:
    """Let the robot share its own plan, or a check plan."""
    runs = [(action, len(list(run))) for action, run in groupby(s.action for s in plan.steps)]
    steps = ", ".join(action if n == 1 else f"{action} x{n}" for action, n in runs) or "no steps"
    if plan.kind == Plan.ROBOT:
        return speech("Robot", f"My plan: {steps}.")
    world = family.wording.row(row_from_ros(plan.world))
    return speech("Robot", f"Check {update}. In the world {world}, I would go: {steps}.")


def answer(family: Family, plan: Plan, objection: Objection | None, by_place: bool) -> str:
    """Let the user accept a plan or object to it."""
    if objection is None:
        return speech("User", "Yes, that is what I would do.")
    if by_place and objection.via:
        return speech("User", f"Why not by {family.wording.place(objection.via)}?")
    planned = plan.steps[objection.step].action
    where = f"At step {objection.step} ({family.wording.row(objection.state)})"
    return speech("User", f"{where}, why not {objection.action} instead of {planned}?")


def estimation(family: Family, estimate: Estimate) -> str:
    """Show the world that the robot now takes for the user's."""
    believed = estimate.situation.believed
    text = f"Estimate: {family.wording.row(row_from_ros(believed))}"
    for hypothesis in estimate.ranking:
        if hypothesis.world == believed:
            text += (
                f" ({'probability' if estimate.probabilities else 'score'} {hypothesis.score:.2f})"
            )
    return speech("", text)
