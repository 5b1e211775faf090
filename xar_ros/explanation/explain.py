"""Putting an answer together, in one of the styles."""

from collections.abc import Collection
from dataclasses import replace

from xar_ros.aliases import Row
from xar_ros.atlas import Atlas
from xar_ros.checks import known_name
from xar_ros.estimation.belief import Belief
from xar_ros.explanation.explanation import Explanation
from xar_ros.explanation.guesses import contrasts, mistakes, with_guess

STYLES = ("contrast", "words")


def explain(
    fact: Explanation, belief: Belief, known: Collection[str], *, follow_ups: bool
) -> Explanation:
    """Return the whole answer in the style "contrast": the fact, and then the guess if any."""
    said = with_guess(fact, belief, known, follow_ups=follow_ups)
    leads_nowhere = said.kind == "worse" and said.extra is None and said.follow_up is None
    return replace(said, kind="unexplained") if leads_nowhere and belief.fit() == "few" else said


def restyled(said: Explanation, style: str, atlas: Atlas, robot: Row, believed: Row) -> Explanation:
    """Put an answer in the style "contrast" into another, given the two worlds behind it.

    "words" is the single phrase of Sakai and Nagai's Eq. 8. Where the worlds are goals, "switch"
    announces that the robot takes up the person's. While the worlds are the same, each style gives
    the fact.
    """
    model = atlas.model
    styles = (*STYLES, "switch") if model.worlds_are_goals else STYLES
    style = known_name(style, styles, "explanation style")
    if style == "contrast" or said.kind in ("unexplained", "no_route"):
        return said
    if not (wrong := mistakes(model, believed, robot)):
        return said
    if style == "switch":
        text = (
            f"You seem to {next(contrasts(model, wrong, believed, robot)).belief}; I will switch."
        )
    elif atlas.words.phrases:
        shift = atlas.vector(believed) - atlas.vector(robot)
        text = f"In your world, {atlas.words.ranked(shift)[0]}."
    else:
        return said
    confidence = said.confidence if said.differences == wrong else None
    plain = replace(said, text=text, kind="difference", follow_up=None, told={})
    return replace(plain, differences=wrong, confidence=confidence)
