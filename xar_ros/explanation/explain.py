"""Choosing what to say."""

from xar_ros.atlas import Atlas
from xar_ros.checks import known_name
from xar_ros.explanation.comparison import Comparison
from xar_ros.explanation.corrections import Corrector, mixtures
from xar_ros.explanation.situation import Difference, Explanation, Situation
from xar_ros.policies import Route
from xar_ros.worlds.wording import Contrast

STYLES = ("contrast", "words")

_OPENINGS = ((0.8, "You seem to"), (0.5, "You may well"), (0.0, "I am not sure, but you may"))
"""The least confidence for each way to begin."""


def explain(atlas: Atlas, situation: Situation, style: str = "contrast") -> Explanation:
    """Put a situation into words.

    "contrast" names the fewest corrections that make the robot's plan optimal, and what the
    person's route would meet. "words" is the single phrase of Sakai and Nagai's Eq. 8. Where the
    worlds are goals, "switch" announces that the robot takes up the person's.
    """
    styles = (*STYLES, "switch") if atlas.family.worlds_are_goals else STYLES
    style = known_name(style, styles, "explanation style")
    named = situation.robot, situation.believed, *(rival.world for rival in situation.rivals)
    actual, *held = map(atlas.family.whole_world, named)
    mixed = [mixture for world in held for mixture in mixtures(atlas, world, actual)]
    atlas = atlas.toward(situation.goal).including(mixed)
    robot, believed, *rivals = map(atlas.worlds.find, (actual, *held))
    plan = (
        robot,
        atlas.family.state_number(situation.start),
        Route.of(atlas.family, situation.steps),
    )
    corrector, comparison = Corrector(atlas, *plan), Comparison(atlas, *plan)
    mistakes, confidence = corrector.mistakes(believed), situation.confidence

    if situation.fit == "few":
        text = "No world that I know of explains your objections."
        kind, verdict = _judged(comparison, situation)
        return Explanation(text if kind == "agreed" else f"{text} {verdict}", "unexplained")
    if not mistakes:
        kind, text = _judged(comparison, situation)
        return Explanation(text, kind, [], confidence)
    if style == "switch":
        belief = _worded(atlas, mistakes, believed, robot)[0].belief
        text = f"You seem to {belief}; I will switch."
        return Explanation(text, "difference", mistakes, confidence)
    if style == "words" and atlas.words.phrases:
        phrase = atlas.words.ranked(atlas.vectors[believed] - atlas.vectors[robot])[0]
        return Explanation(f"In your world, {phrase}.", "difference", mistakes, confidence)

    needed = corrector.corrections(believed)
    text = _contrasts(atlas, situation, needed or mistakes, believed, robot)
    text += (
        f"{comparison.consequence(believed)}." if needed else ", but my plan is best either way."
    )
    text += _alternatives(atlas, corrector, needed or mistakes, rivals, robot)
    if situation.fit == "most":
        text += " No world that I know of explains all your objections, so I set some aside."
    return Explanation(text, "difference" if needed else "harmless", needed, confidence)


def _judged(comparison: Comparison, situation: Situation) -> tuple[str, str]:
    if situation.suggestion is not None:
        return comparison.of_step(situation.suggestion)
    if situation.via is not None:
        return comparison.of_place(situation.via)
    return "agreed", "I see no difference between your world and mine."


def _contrasts(
    atlas: Atlas, situation: Situation, differences: list[Difference], believed: int, robot: int
) -> str:
    """Return a belief and its correction for each group, without the last full stop."""
    confidence = 1.0 if situation.confidence is None else situation.confidence
    opening = next((words for least, words in _OPENINGS if confidence >= least), _OPENINGS[-1][1])
    sentences = []
    for contrast in _worded(atlas, differences, believed, robot):
        sentences += [f"{opening} {contrast.belief}", contrast.truth]
        opening = "You also seem to" if confidence >= _OPENINGS[0][0] else "You may also"
    return ". ".join(sentences)


def _alternatives(
    atlas: Atlas, corrector: Corrector, said: list[Difference], rivals: list[int], robot: int
) -> str:
    """Return sentences that correct what the rival worlds have wrong, and has not been said."""
    text, covered = "", set(said)
    for rival in rivals:
        unsaid = [each for each in corrector.corrections(rival) if each not in covered]
        covered.update(unsaid)
        for contrast in _worded(atlas, unsaid, rival, robot):
            text += f" Or you may {contrast.belief}. {contrast.truth}."
    return text


def _worded(
    atlas: Atlas, differences: list[Difference], believed: int, robot: int
) -> list[Contrast]:
    """Have the family word the differences, one group at a time."""
    wrong = {name for name, _, _ in differences}
    return [
        atlas.family.wording.contrast(group, features, atlas.worlds[believed], atlas.worlds[robot])
        for group, names in atlas.family.groups.items()
        if (features := [name for name in names if name in wrong])
    ]
