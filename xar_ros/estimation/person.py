"""The model of a person: nearly rational, sometimes curious, and now and then careless."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from xar_ros.aliases import Floats
from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.io.document import Document, naming
from xar_ros.plugins import imported, name_of, names_code

Chance = Annotated[float, Field(ge=1e-12, lt=1)]
"""Never 0 or 1, so that no answer rules a world out for good."""

_MAZE_SPREAD = 0.08
"""With 22% detours, this fits the walks through mazes of Ho et al. (2022)."""
_UNNOTICED = 0.015
"""A way that is longer than the best by this share hardly looks longer."""


class Person(Document):
    """How `bayes` expects people to believe and to answer. Pass one to `Dialogue` as `person`.

    `Person(curiosity=0.4)` changes one parameter, and `Person.read(path)` reads a YAML file, such
    as the one that `xar fit` fits to a study's logs. A subclass may add parameters, and override
    `liking`, `manners` or `by_manner`. Chances lie strictly between 0 and 1. Only `detours` and
    `spread` rest on data from people; the other defaults were set on simulated users.

    Attributes:
        mistake: Without a map, the odds of one particular mistake about one thing, such as
            where a key lies.
        informed: On a map, the share of people who know how all its passages are.
        door_mistake: For the others, the odds of being wrong about a passage. A map with more
            than `familiar` passages shares the odds of that many among them all.
        familiar: How many of a map's passages and places a person has in mind at most.
        curiosity: The share of the questions "why not this way?" that claim nothing.
        detours: The share of people's ways that are longer than the best.
        spread: By what share of the best way those are longer, on average.
        horizon: How many steps ahead a person looks when they judge or take one step.
        slip: The chance of naming another action than the one meant.
        overlook: The chance of letting a bad step pass. It counts at most twice in a plan.
        taste: The chance of objecting to a good step, in favour of another that is as good.
        fuss: The chance of objecting to the only good step.
        aside: The chance of a step at random, for a person who acts themselves.
        misreport: The chance of misstating what one believed.
        silent: The chance of saying nothing of a start that one believes impossible.
        casual: The share of people who answer casually. The answers show whether this one does.
        casual_odds: How many times as high their odds of `overlook`, `taste` and `fuss` are.
    """

    mistake: Chance = 0.15
    informed: Chance = 0.5
    door_mistake: Chance = 0.25
    familiar: float = Field(default=60.0, ge=1e-6)
    curiosity: Chance = 0.2
    detours: Chance = 0.22
    spread: float = Field(default=_MAZE_SPREAD, ge=1e-6)
    horizon: float = Field(default=5.0, ge=1)
    slip: Chance = 0.05
    overlook: Chance = 0.01
    taste: Chance = 0.03
    fuss: Chance = 0.003
    aside: Chance = 0.15
    misreport: Chance = 0.02
    silent: Chance = 0.3
    casual: Chance = 0.08
    casual_odds: float = Field(default=20.0, ge=1, le=1e12)

    @property
    def manners(self) -> Floats:
        """The logarithms of the shares of careful and of casual people (2, 1)."""
        return np.log([[1 - self.casual], [self.casual]])

    def by_manner(self, chance: float) -> Floats:
        """Return a careful person's `chance`, and what it becomes for a casual one (2, 1)."""
        odds = chance / (1 - chance) * np.array([[1.0], [self.casual_odds]])
        return np.asarray(odds / (1 + odds))

    def liking(self, excess: Floats) -> Floats:
        """Return how readily a person takes ways that are longer than the best.

        Args:
            excess: By what share of the best each way is longer, in any shape. It may be infinite.

        Returns:
            Each way's chance relative to the best way's, from 0 to 1, in the same shape.
        """
        unnoticed, longer = np.exp(-excess / _UNNOTICED), np.exp(-excess / self.spread)
        # A wider spread thins the detours over more ways.
        share = self.detours * _MAZE_SPREAD / self.spread
        return np.asarray(((1 - self.detours) * unnoticed + share * longer).clip(max=1))


PersonSource = Person | type[Person] | Mapping[str, float] | str | os.PathLike[str]
"""A model of a person, its class, `module:Class`, some parameters, or a file from `xar fit`."""


def checked_person(person: PersonSource | None) -> Person:
    """Return the model of a person that a user gives; the default one for None."""
    if names_code(person) and not person.lower().endswith((".yaml", ".yml")):
        name, person = person, imported(person, "person")
        if not issubclass(person if isinstance(person, type) else type(person), Person):
            raise XarError(f"the person {quoted(name)} is not a subclass of xar_ros.Person")
    if isinstance(person, str | os.PathLike):
        return Person.read(Path(person))
    with naming("person"):
        if isinstance(person, type) and issubclass(person, Person):
            return person.checked({})
        return person if isinstance(person, Person) else Person.checked(person or {})


def stored_person(parameters: object, class_name: object = None) -> Person:
    """Return the model of a person that a log holds. A log never makes us import its class."""
    classes = [Person]
    for known in classes:
        classes += known.__subclasses__()
    found = [known for known in classes if name_of(known) == (class_name or name_of(Person))]
    if not found:
        raise XarError(
            f"the dialogue used the person {quoted(class_name)}; import that class yourself, or "
            "name it with --person"
        )
    with naming("person"):
        return found[-1].checked(parameters or {})
