"""The transitions that a robot has experienced (Sakai and Nagai, section 2.1)."""

from functools import cached_property

import numpy as np

from xar_ros.aliases import Index, Ints, Progress, Row, silent
from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.worlds.candidates import listed
from xar_ros.worlds.family import Family
from xar_ros.worlds.model import WorldModel
from xar_ros.worlds.tables import UNTRIED


class Experience:
    """A growing record of where actions led, world by world.

    Where all steps are known beforehand, transitions are checked but not kept. That is so on a map,
    and after `explore` in a large family whose steps can all be reached.

    Args:
        model: the worlds. The record begins with the experience that they already have.
    """

    def __init__(self, model: WorldModel) -> None:
        self.model = model.with_experience(None)
        self._complete = not model.needs_exploring
        if isinstance(model, Family) and model.experience is not None:
            self._table = model.experience.copy()

    @cached_property
    def _table(self) -> Ints:
        """Where each step led, or UNTRIED: (worlds, states, actions)."""
        shape = self.family.table_shape
        return np.full(shape, UNTRIED, np.int16 if shape[1] < 2**15 else np.int32)

    @cached_property
    def family(self) -> Family:
        """The worlds as they really are, as a list that a policy can train on."""
        return listed(self.model)

    def __len__(self) -> int:
        """Count the distinct transitions kept."""
        return 0 if self._complete else int(np.count_nonzero(self._table >= 0))

    def record(self, worlds: Index, states: Index, actions: Index, reached: Index) -> None:
        """Keep numbered transitions without checking them. The four arguments broadcast."""
        if not self._complete:
            self._table[worlds, states, actions] = reached

    def add(self, world: Row, state: Row, action: str, next_state: Row) -> bool:
        """Check and keep one reported transition.

        Returns:
            Whether it was new.

        Raises:
            XarError: if the world has no such step, or the step is known to lead elsewhere.
        """
        model = self.model
        real = model.world(model.whole_world(world))
        here, reached = model.state_number(state), model.state_number(next_state)
        taken = model.action_number(action)
        known = UNTRIED if self._complete else int(self._table[real.number, here, taken])
        expected = known if known >= 0 else int(real.successors(here)[taken])
        possible = expected == reached or real.tables.may_lead(real.number, here, taken, reached)
        if not possible and (expected >= 0 or self._complete):
            outcome = quoted(model.states[expected]) if expected >= 0 else "nowhere"
            raise XarError(
                f"in world {quoted(world)}, {action} from {quoted(state)} leads to {outcome}, "
                f"not to {quoted(next_state)}"
            )
        if real.is_goal(here) or not real.has(here):
            raise XarError(f"no step begins at {quoted(state)} in world {quoted(world)}")
        self.record(real.number, here, taken, reached)
        return not self._complete and known < 0

    def explore(self, progress: Progress = silent) -> None:
        """Try every action in every state that can be reached from a start."""
        if self._complete:
            return
        family = self.family
        if family.all_reachable and family.is_large:
            self._complete = True
            return
        for batch in family.batches():
            progress("exploring", batch[0] / len(family.worlds))
            worlds = batch[:, None]
            outcomes = family.successors(worlds, family.all_states)
            visited = family.is_start(worlds, family.all_states).copy()
            rows, states = np.nonzero(visited)
            while len(rows):
                reached = outcomes[rows, states]
                fresh = np.zeros_like(visited)
                fresh[rows[np.nonzero(reached >= 0)[0]], reached[reached >= 0]] = True
                rows, states = np.nonzero(fresh & ~visited)
                visited |= fresh
            known = self._table[batch]
            self._table[batch] = np.where(visited[..., None] & (known < 0), outcomes, known)
        progress("exploring", 1.0)

    def coverage(self) -> float:
        """Return the share of the family's transitions that have been experienced."""
        if self._complete:
            return 1.0
        family = self.family
        tried = possible = 0
        for batch in family.batches():
            real = family.successors(batch[:, None], family.all_states) >= 0
            possible += int(np.count_nonzero(real))
            tried += int(np.count_nonzero(real & (self._table[batch] >= 0)))
        return tried / possible if possible else 1.0

    def known(self) -> WorldModel:
        """Return a world model whose steps are those recorded so far."""
        return self.model if self._complete else self.model.with_experience(self._table.copy())
