"""What the drawing of any kind of world provides."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from xar_ros.aliases import Ints, Row
from xar_ros.errors import XarError
from xar_ros.policies import Way
from xar_ros.ui.rviz_layout import RvizLayout
from xar_ros.worlds import WorldModel

if TYPE_CHECKING:  # Matplotlib is slow to load, so only `figure` methods import it
    from matplotlib.figure import Figure

Scene = dict[str, Any]


class Drawing:
    """Shows the worlds of one world model. This base class shows them as lists, on the page only.

    Attributes:
        is_map: whether the page shows a map, on which a person can click places, draw a route and
            choose a destination.
    """

    is_map: ClassVar[bool] = False

    def __init__(self, model: WorldModel) -> None:
        self.model = model

    def scene(self) -> Scene:
        """Return, as JSON data, all that the page draws alike in every world of the model.

        It is safe to send to a study's participant, since it does not tell which world is the
        robot's.
        """
        groups = self.model.groups
        return self.layout() | {
            "name": self.model.name,
            "actions": self.model.actions,
            "groups": list(groups.items()),
            "features": [self._feature(name) for names in groups.values() for name in names],
        }

    def layout(self) -> Scene:
        """Return this kind's own part of the scene. Its `kind` names the script that draws it."""
        return {"kind": "list"}

    def frame(self, world: Row, state: Row) -> bytes | None:
        """Return the model's own PNG of a state in a world, or None if it has none.

        Args:
            world: a world as a page names it.
            state: a state; if empty, the world's start.

        Raises:
            XarError: if there is no such world or state.
        """
        return None

    def cells(self, states: Ints) -> list[tuple[float, float]]:
        """Return the column and row of some numbered states (states,) if the page shows a grid."""
        return []

    def game_phase(self, state: Row, worlds: Iterable[Row]) -> str | None:
        """Return the phase of a game in which the person and the robot take turns, else None.

        Args:
            state: the board.
            worlds: the whole worlds, any of whose goals ends the game.

        Returns:
            "built" if the game is over, and "turns" if it goes on.
        """
        return None

    def joint_chances(
        self, features: Sequence[str], scores: Sequence[float]
    ) -> Iterable[tuple[Row, float]]:
        """Return each combination of some features' values, with its probability.

        Args:
            features: those of one thing, such as a key's column and row.
            scores: the probability of each world, where the model lists its worlds.
        """
        return ()

    def figure(self, world: Row, start: int, way: Way) -> Figure:
        """Return a Matplotlib figure of a whole world, with a way from a numbered state.

        Raises:
            XarError: if this kind of world has no figure.
        """
        raise XarError(
            f"{self.model.name} has no picture; only buildings, lanes and DoorKey have one"
        )

    def rviz_layout(self) -> RvizLayout | None:
        """Return where things lie in the map frame, or None if the states are no places."""
        return None

    def _feature(self, name: str) -> dict[str, Any]:
        """Return a feature's values, and the words for it and for each of them."""
        wording, values = self.model.wording, self.model.features.values[name]
        # Sorted, because the first value to appear is that of the robot's default world.
        values = sorted(values, key=lambda value: (isinstance(value, str), value))
        return {
            "name": name,
            "values": values,
            "thing": wording.thing(name),
            "conditions": [wording.condition(name, value) for value in values],
        }
