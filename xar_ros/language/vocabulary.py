"""What can be spoken of in one world: its names, their values and its actions."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from itertools import islice

from xar_ros.aliases import Value
from xar_ros.language.lexicon import SENSES, outline
from xar_ros.language.names import name_index
from xar_ros.language.words import is_number, stem, words_of_name
from xar_ros.worlds import WorldModel

Conditions = Mapping[str, Mapping[Value, str]]
"""For each feature of one thing, the phrase for each value, as in "closed" or "in row 2"."""

_SAMPLED = 200
"""The words for values are taken from so many things. On a large map, the rest repeat them."""
_OPENNESS = {"open": True, "opened": True, "closed": False, "close": False}


class Vocabulary:
    """The words of one world.

    Args:
        places: the names of all that a way can lead by.
        things: the names of all that can be one way or another, such as a door.
        conditions: gives the phrases for one of those things.
        aliases: other names, each with the name that it stands for.
        actions: the names of the steps that one can ask for.

    Attributes:
        names: finds places and things by their words.
        other_words: those of its actions and values, which are no slips.
    """

    def __init__(
        self,
        places: Iterable[str],
        things: Collection[str],
        conditions: Callable[[str], Conditions],
        aliases: Mapping[str, str],
        actions: Iterable[str] = (),
    ) -> None:
        self.places, self.things = dict.fromkeys(places), dict.fromkeys(things)
        self.conditions = conditions
        self._all: dict[bool, dict[str, Value]] = {}
        own = [(name, name) for name in self.places | self.things]
        self.names = name_index((*own, *aliases.items()))
        self.actions = tuple(actions)
        some = (conditions(thing).values() for thing in islice(self.things, _SAMPLED))
        phrases = {phrase for features in some for each in features for phrase in each.values()}
        self.other_words = {
            word for text in (*self.actions, *phrases) for word in words_of_name(text)
        }

    @classmethod
    def of(cls, model: WorldModel) -> Vocabulary:
        """Return the words of a world model. Where it has places, people ask about no actions."""
        wording, values = model.wording, model.features.values
        things: dict[str, list[str]] = {}
        for group, features in model.groups.items():
            thing = model.subject_of(group) if group in values else group
            things.setdefault(thing, []).extend(features)

        def conditions(thing: str) -> Conditions:
            return {
                feature: {value: wording.condition(feature, value) for value in values[feature]}
                for feature in things[thing]
            }

        actions = () if model.place_names else model.actions
        return cls(model.place_names, things, conditions, model.aliases, actions)

    def all_as_open(self, is_open: bool) -> dict[str, Value]:
        """Return the values with which everything that can be is open, or closed."""
        if is_open not in self._all:
            each = (self.as_open(thing, is_open) for thing in self.things)
            self._all[is_open] = {name: v for values in each for name, v in values.items()}
        return self._all[is_open]

    def main_features(self, thing: str) -> list[str]:
        """Return the features that say how a thing is: whether it is open, or else all."""
        return list(self.as_open(thing, True) or self.conditions(thing))

    def thing_of(self, feature: str) -> str:
        """Return the thing that has a feature."""
        if feature in self.things:
            return feature
        return next(thing for thing in self.things if feature in self.conditions(thing))

    def as_open(self, thing: str, is_open: bool) -> dict[str, Value]:
        """Return the value that makes a thing open, or closed; nothing if it has no such value."""
        for feature, phrases in self.conditions(thing).items():
            states = {value: _openness(str(value)) for value in phrases}
            if len(states) == 2:  # if "blocked" is one, then the other is open, whatever its name
                first, second = states
                if states[first] is None and states[second] is not None:
                    states[first] = not states[second]
                elif states[second] is None and states[first] is not None:
                    states[second] = not states[first]
            for value, state in states.items():
                if state is is_open:
                    return {feature: value}
        return {}

    def opposite(self, thing: str, feature: str, value: Value) -> dict[str, Value]:
        """Return a feature's other value; nothing if it has more than two."""
        others = [other for other in self.conditions(thing)[feature] if other != value]
        return {feature: others[0]} if len(others) == 1 else {}

    def values_in(self, thing: str, words: list[str]) -> tuple[dict[str, Value], set[int]]:
        """Find values other than open and closed, as in "in row 2" or "at (1, 2)".

        Returns:
            The features that the words give a value, and where those words stand.
        """
        stems, conditions = [stem(word) for word in words], self.conditions(thing)
        values: dict[str, Value] = {}
        used: set[int] = set()
        for feature, phrases in conditions.items():
            for value, phrase in sorted(phrases.items(), key=lambda each: -len(each[1])):
                wanted = [stem(word) for word in words_of_name(phrase)]
                wanted = wanted[1:] if len(wanted) > 1 and wanted[0] in SENSES else wanted
                starts = (i for i in range(len(stems)) if stems[i : i + len(wanted)] == wanted)
                if (
                    _openness(str(value)) is None
                    and wanted
                    and (at := next(starts, None)) is not None
                ):
                    values[feature] = value
                    used |= set(range(at, at + len(wanted)))
                    break
        numbers = {i: word for i, word in enumerate(stems) if is_number(word)}
        if values or len(numbers) != len(conditions):
            return values, used
        for (feature, phrases), number in zip(conditions.items(), numbers.values(), strict=True):
            if number in (spelt := {str(value): value for value in phrases}):
                values[feature] = spelt[number]
        return (values, set(numbers)) if len(values) == len(numbers) else ({}, set())


@lru_cache(maxsize=1024)
def _openness(value: str) -> bool | None:
    """Say whether a value means open, as "in service" does, or closed; None if neither."""
    *before, last = outline(words_of_name(value)).split() or [""]
    if last not in _OPENNESS or before not in ([], ["not"]):
        return None
    return _OPENNESS[last] != bool(before)
