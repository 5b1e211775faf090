"""What many people get wrong: where a sign would help, and what to expect of a stranger."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from xar_ros.aliases import Value
from xar_ros.checks import quoted
from xar_ros.dialogue.dialogue import Dialogue
from xar_ros.dialogue.memories import write_memory
from xar_ros.errors import XarError
from xar_ros.estimation import make_belief
from xar_ros.estimation.bayes import Bayes
from xar_ros.estimation.memory import Memory, Mistake, likeliest_mistakes

_PROBABLY = 0.5
"""From this probability, a person counts as having had a thing wrong."""
_FEWEST_PEOPLE = 3
"""So many must share a mistake before it is expected of strangers."""
_UNSEEN = 4
"""A share is taken as if so many more people had been right, so that a few count for little."""
_USUAL = 0.1
"""A share up to this is no more than the robot expects of anyone."""


@dataclass(frozen=True)
class Finding:
    """What one dialogue shows.

    Attributes:
        world: the name of its world model.
        wrong: the values that the person probably came with, where they were wrong.
        at_stake: the features that they had wrong, or that bore on the plan.
    """

    world: str
    wrong: dict[str, Value]
    at_stake: frozenset[str]


@dataclass(frozen=True)
class CommonMistake:
    """A mistake that several people may share.

    Attributes:
        world: The name of the world model.
        feature: What they had wrong.
        believed: The value that they took it to have.
        people: How many did.
        at_stake: For how many people the feature was at stake.
    """

    world: str
    feature: str
    believed: Value
    people: int
    at_stake: int


def finding_of(dialogue: Dialogue) -> Finding | None:
    """Return what a person's own answers show, under `bayes` and without any memory.

    Otherwise a mistake that is expected of strangers would confirm itself. There is no finding if
    the person said nothing, or if a study told them what to believe.
    """
    if not dialogue.answers or dialogue.about.get("user_world"):
        return None
    setting = replace(dialogue.belief.setting, expected={})
    belief = make_belief(Bayes, setting, dialogue.belief.history, dialogue.belief.route)
    mistakes = likeliest_mistakes(belief).items()
    wrong = {name: value for name, (value, chance) in mistakes if chance >= _PROBABLY}
    mattering = {name for suspect in belief.suspects(()) for name, _, _ in suspect.differences}
    model = setting.atlas.model
    at_stake = mattering | wrong.keys() if model.is_factored else model.features.names
    return Finding(model.name, wrong, frozenset(at_stake))


def common_mistakes(findings: Iterable[Finding | None]) -> list[CommonMistake]:
    """Count the mistakes of many dialogues, and return them with the commonest first."""
    people: Counter[tuple[str, str, Value]] = Counter()
    at_stake: Counter[tuple[str, str]] = Counter()
    for finding in filter(None, findings):
        people.update((finding.world, *mistake) for mistake in finding.wrong.items())
        at_stake.update((finding.world, feature) for feature in finding.at_stake)
    return [CommonMistake(*key, count, at_stake[key[:2]]) for key, count in people.most_common()]


def stranger_memory(mistakes: list[CommonMistake]) -> dict[str, Any]:
    """Return the memory to start from with someone new, given one world's `common_mistakes`."""
    worlds = sorted({each.world for each in mistakes})
    if len(worlds) > 1:
        raise XarError(f"the logs are of several worlds, {quoted(worlds)}; give those of one")
    expected = {
        each.feature: Mistake(value=each.believed, chance=round(share, 3))
        for each in reversed(mistakes)  # a feature keeps its commonest
        if each.people >= _FEWEST_PEOPLE
        and (share := each.people / (each.at_stake + _UNSEEN)) > _USUAL
    }
    return Memory(world="".join(worlds), mistakes=expected).model_dump()


def mistake_table(
    findings: Iterable[Finding | None], strangers: Path | None
) -> tuple[tuple[str, ...], list[dict[str, Any]]]:
    """Return the columns and rows of the `common_mistakes`; write any file for `strangers`."""
    mistakes = common_mistakes(findings)
    if strangers:
        if strangers.suffix.lower() != ".json":
            raise XarError(f"the memory for strangers goes in a .json file; got {strangers}")
        write_memory(strangers, stranger_memory(mistakes))
    return tuple(field.name for field in fields(CommonMistake)), list(map(asdict, mistakes))
