"""What can be spoken of in one world: its names, their values and its actions."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from operator import attrgetter

from xar_ros.aliases import Value
from xar_ros.caching import cached_by
from xar_ros.language.lexicon import SENSES, outline
from xar_ros.language.names import name_index
from xar_ros.language.words import is_number, stem, words_of_name
from xar_ros.worlds import WorldModel

_SAMPLED = 200
"""The words for values are taken from so many things. On a large map, the rest repeat them."""
_OPENNESS = {"open": True, "opened": True, "closed": False, "close": False}
_NOT_A_CLOSURE = "reserved"
"""What is kept for others is not open to the robot, but nobody would list it as closed."""


class Vocabulary:
    """The words of one world.

    Args:
        places: The names of all that a way can lead by.
        things: The features of each thing that can be one way or another, such as a door.
        values: The values of each feature.
        aliases: Other names, each with the name that it stands for.
        actions: The names of the steps that one can ask for.

    Attributes:
        names: Finds places and things by their words.
        phrase: Words a feature's value, as in "closed" or "in row 2". By default it is the value.
    """

    def __init__(
        self,
        places: Iterable[str],
        things: Mapping[str, Sequence[str]],
        values: Mapping[str, Sequence[Value]],
        aliases: Mapping[str, str],
        actions: Iterable[str] = (),
    ) -> None:
        self.places, self.things, self._values = dict.fromkeys(places), things, values
        self.actions = tuple(actions)
        own = [(name, name) for name in self.places | dict.fromkeys(things)]
        self.names = name_index((*own, *aliases.items()))
        self.phrase: Callable[[str, Value], str] = lambda _, value: str(value)
        self._all: dict[bool, dict[str, Value]] = {}

    @classmethod
    def of(cls, model: WorldModel) -> Vocabulary:
        """Return the words of a world model. Its names are indexed only the first time."""
        vocabulary = copy.copy(_without_wording(model))
        vocabulary.phrase = model.wording.condition
        return vocabulary

    @cached_property
    def other_words(self) -> set[str]:
        """The words of its actions and values, which must not be taken for typing slips."""
        phrases = {p for thing in islice(self.things, _SAMPLED) for p in self.phrases(thing)}
        return {word for text in (*self.actions, *phrases) for word in words_of_name(text)}

    def phrases(self, thing: str) -> list[str]:
        """Return every way that a thing can be, as in "open" and "closed"."""
        return [self.phrase(name, v) for name in self.things[thing] for v in self._values[name]]

    def last_phrase(self, thing: str) -> str:
        """Return the phrase for the last value of a thing's first feature, such as "closed"."""
        feature = self.things[thing][0]
        return self.phrase(feature, self._values[feature][-1])

    def as_open(self, thing: str, is_open: bool) -> dict[str, Value]:
        """Return the feature and value that make a thing open, or closed; empty if it has none."""
        for feature in self.things[thing]:
            if (value := _open_or_closed(*self._values[feature]).get(is_open)) is not None:
                return {feature: value}
        return {}

    def all_as_open(self, is_open: bool) -> dict[str, Value]:
        """Return the values with which everything that can be is open, or closed."""
        if is_open not in self._all:
            self._all[is_open] = {
                feature: value
                for thing in self.things
                for feature, value in self.as_open(thing, is_open).items()
                if value != _NOT_A_CLOSURE
            }
        return self._all[is_open]

    def asked_to_list(self, is_open: bool, among: Sequence[str]) -> dict[str, Value]:
        """Return the values that "which doors are open?" or "what is closed?" asks about.

        What is open is listed only `among` the kind of thing that was named, if one was. What is
        closed is always listed in full, since a door need not have "door" in its name.
        """
        of_kind = (self.as_open(name, True) for name in among if is_open and name in self.things)
        return {f: v for each in of_kind for f, v in each.items()} or self.all_as_open(is_open)

    def main_features(self, thing: str) -> list[str]:
        """Return the features that say how a thing is: whether it is open, or else all."""
        return list(self.as_open(thing, True) or self.things[thing])

    def thing_of(self, feature: str) -> str:
        """Return the thing that has a feature."""
        if feature in self.things:
            return feature
        return next(thing for thing, features in self.things.items() if feature in features)

    def opposite(self, feature: str, value: Value) -> dict[str, Value]:
        """Return a feature with its other value; empty if it has more than two."""
        others = [other for other in self._values[feature] if other != value]
        return {feature: others[0]} if len(others) == 1 else {}

    def values_in(self, thing: str, words: list[str]) -> tuple[dict[str, Value], set[int]]:
        """Find a thing's values other than open and closed, as in "in row 2" or "at (1, 2)".

        Returns:
            The features that the words give a value, and the positions of those words.
        """
        stems, features = [stem(word) for word in words], self.things[thing]
        values: dict[str, Value] = {}
        used: set[int] = set()
        for feature in features:
            if found := self._value_in(feature, stems):
                values[feature] = found[0]
                used.update(found[1])
        numbers = {i: word for i, word in enumerate(stems) if is_number(word)}
        if values or len(numbers) != len(features):
            return values, used
        for feature, number in zip(features, numbers.values(), strict=True):
            if number in (spelt := {str(value): value for value in self._values[feature]}):
                values[feature] = spelt[number]
        return (values, set(numbers)) if len(values) == len(numbers) else ({}, set())

    def _value_in(self, feature: str, stems: list[str]) -> tuple[Value, range] | None:
        """Return the value with the longest phrase among some stems, and where that stands."""
        others = (value for value in self._values[feature] if _openness(str(value)) is None)
        phrases = {value: self.phrase(feature, value) for value in others}
        for value in sorted(phrases, key=lambda value: -len(phrases[value])):
            wanted = [stem(word) for word in words_of_name(phrases[value])]
            if len(wanted) > 1 and wanted[0] in SENSES:  # "in row 2" is also "on row 2"
                del wanted[0]
            for at in range(len(stems)) if wanted else ():
                if stems[at : at + len(wanted)] == wanted:
                    return value, range(at, at + len(wanted))
        return None


@cached_by(attrgetter("features"))
def _without_wording(model: WorldModel) -> Vocabulary:
    """Return the part of a model's vocabulary that all its goals share."""
    things: dict[str, list[str]] = {}
    values = model.features.values
    for group, features in model.groups.items():
        thing = model.subject_of(group) if group in values else group
        things.setdefault(thing, []).extend(features)
    actions = () if model.place_names else model.actions  # people ask about the places instead
    return Vocabulary(model.place_names, things, values, model.aliases, actions)


@lru_cache(maxsize=1024, typed=True)
def _open_or_closed(*values: Value) -> dict[bool, Value]:
    """Return a feature's first value that means open, under True, and closed, under False."""
    meanings = ((_openness(str(value)), value) for value in reversed(values))
    found = {is_open: value for is_open, value in meanings if is_open is not None}
    if len(values) == 2 and len(found) == 1:  # the opposite of "blocked" is open, by any name
        (is_open,) = found
        other = values[1 - values.index(found[is_open])]
        if _openness(str(other)) is None:
            found[not is_open] = other
    return found


@lru_cache(maxsize=1024)
def _openness(value: str) -> bool | None:
    """Say whether a value means open, as "in service" does, or closed; None if neither."""
    *before, last = outline(words_of_name(value)).split() or [""]
    if last not in _OPENNESS or before not in ([], ["not"]):
        return None
    return _OPENNESS[last] != bool(before)
