"""The transitions that a robot has experienced (Sakai and Nagai, section 2.1)."""

import numpy as np

from xar_ros.aliases import Index, Progress, Row, silent
from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.worlds.family import UNAVAILABLE, UNTRIED, Family
from xar_ros.worlds.placement import placement


class Experience:
    """A growing record of where actions led, world by world.

    It begins with what `family` already knows from experience. A `derived` family knows all its
    steps from its map, so its transitions are checked but not kept.
    """

    def __init__(self, family: Family) -> None:
        self.family = family.with_experience(None)
        if family.experience is not None:
            self._table = family.experience.copy()
        else:
            worlds = 0 if family.derived else len(family.worlds)
            dtype = np.int16 if len(family.states) < 2**15 else np.int32
            self._table = np.full((worlds, len(family.states), len(family.actions)), UNTRIED, dtype)

    def __len__(self) -> int:
        """Count the distinct transitions kept."""
        return int(np.count_nonzero(self._table >= 0))

    def record(self, worlds: Index, states: Index, actions: Index, reached: Index) -> None:
        """Keep a batch of numbered transitions that came from the family's own tables."""
        if not self.family.derived:
            self._table[worlds, states, actions] = reached

    def add(self, world: Row, state: Row, action: str, next_state: Row) -> bool:
        """Check and keep one reported transition, and say whether it was new."""
        family, w = placement(self.family, world)
        s, reached = family.state_number(state), family.state_number(next_state)
        a = family.action_number(action)
        known = UNTRIED if family.derived else int(self._table[w, s, a])
        expected = known if known >= 0 else int(family.successors(w, s)[a])
        if expected not in (reached, UNAVAILABLE) or (family.derived and expected < 0):
            outcome = quoted(family.states[expected]) if expected >= 0 else "nowhere"
            raise XarError(
                f"in world {quoted(world)}, {action} from {quoted(state)} leads to {outcome}, "
                f"not to {quoted(next_state)}"
            )
        if family.is_goal(w, s) or not family.has(w, s):
            raise XarError(f"no step begins at {quoted(state)} in world {quoted(world)}")
        self.record(w, s, a, reached)
        return not family.derived and known < 0

    def explore(self, progress: Progress = silent) -> None:
        """Try every action in every state that can be reached from a start."""
        family = self.family
        if family.derived:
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
        family = self.family
        if family.derived:
            return 1.0
        tried = possible = 0
        for batch in family.batches():
            real = family.successors(batch[:, None], family.all_states) >= 0
            possible += int(np.count_nonzero(real))
            tried += int(np.count_nonzero(real & (self._table[batch] >= 0)))
        return tried / possible if possible else 1.0

    def known(self) -> Family:
        """Return the family as this experience knows it now."""
        if self.family.derived:
            return self.family
        return self.family.with_experience(self._table.copy())
