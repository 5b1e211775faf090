"""Families whose features do nothing but take steps away."""

from typing import Protocol, runtime_checkable

from xar_ros.aliases import Ints, Row


@runtime_checkable
class Barriers(Protocol):
    """A `derived` family in which each feature is a barrier that is either up or down.

    Raising a barrier never makes a route shorter, which lets a search find its way among worlds.
    """

    def world_with(self, raised: frozenset[str]) -> Row:
        """Return the world in which just these barriers are up."""

    def raised_in(self, world: Row) -> frozenset[str]:
        """Return the barriers that are up in a world."""

    def barring(self, states: Ints, actions: Ints) -> list[str]:
        """Return the barriers that would stop any of these steps, in the order of the steps."""

    def exposed_to(self, barrier: str) -> Ints:
        """Return the states that raising a barrier can take away, or take a step from."""
