"""The choices that hold for a whole dialogue."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xar_ros.aliases import Floats, Row
from xar_ros.atlas import Atlas
from xar_ros.checks import known_name, number, whole_number
from xar_ros.errors import XarError
from xar_ros.estimation import Estimator, Method, Person, estimator_class, method_name
from xar_ros.estimation.person import checked_person
from xar_ros.explanation import STYLES
from xar_ros.plugins import name_of
from xar_ros.worlds import Space

Prior = Sequence[float] | Floats | Callable[[Row], float]

STOPPING_RULES = ("settled", "accepted", "never")
LARGEST_FACTOR = 1e6
"""The most that a weight or `closeness` may be."""


@dataclass(frozen=True, eq=False)
class Options:
    """A dialogue's checked options; `Dialogue` describes them."""

    method: type[Estimator]
    seed: int
    closeness: float
    probe: bool
    follow_ups: bool
    stop: str
    max_updates: int | None
    style: str
    person: Person
    prior: Floats | None
    _prior_worlds: Space | None
    _prior_function: Callable[[Row], float] | None

    @classmethod
    def checked(cls, atlas: Atlas, method: Method, prior: Prior | None, **given: Any) -> Options:
        """Check a user's options."""
        cap = given["max_updates"]
        return cls(
            estimator_class(method),
            whole_number(given["seed"], "seed"),
            number(given["closeness"], "closeness", high=LARGEST_FACTOR),
            bool(given["probe"]),
            bool(given["follow_ups"]),
            known_name(given["stop"], STOPPING_RULES, "stopping rule"),
            None if cap is None else whole_number(cap, "max_updates"),
            known_name(given["style"], STYLES, "explanation style"),
            checked_person(given["person"]),
            None if prior is None else checked_prior(prior, atlas.worlds),
            None if prior is None else atlas.worlds,
            prior if callable(prior) else None,
        )

    def prior_over(self, atlas: Atlas) -> Floats | None:
        """Return the prior for an atlas's worlds.

        A function is asked about each. Numbers give their least to a world that they never named.
        """
        if self.prior is None or self._prior_worlds is None or atlas.worlds is self._prior_worlds:
            return self.prior
        if self._prior_function is not None:
            return checked_prior(self._prior_function, atlas.worlds)
        known = self._prior_worlds.numbers_of(atlas.worlds.codes)
        return checked_prior(
            np.append(self.prior, self.prior[self.prior > 0].min())[known], atlas.worlds
        )

    def stored(self) -> dict[str, Any]:
        """Return the options as JSON data."""
        plain = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        prior = None if self.prior is None else self.prior.tolist()
        return plain | {
            "method": method_name(self.method),
            "prior": prior,
            "person": self.person.model_dump(mode="json"),
            **({} if type(self.person) is Person else {"person_class": name_of(self.person)}),
        }


def checked_prior(prior: Prior, worlds: Space) -> Floats:
    """Return a user's prior as a probability for each world."""
    given = [prior(world) for world in worlds] if callable(prior) else prior
    try:
        values = np.array(given, float)
    except (TypeError, ValueError, OverflowError):
        values = np.empty(0)
    if values.shape != (len(worlds),):
        raise XarError(
            f"the prior must be a function of a world, or {len(worlds)} numbers: one per world"
        )
    if not (np.isfinite(values).all() and (values >= 0).all() and values.any()):
        raise XarError("the prior's numbers must be finite, at least 0, and not all 0")
    values /= values.max()
    return np.asarray(values / values.sum())
