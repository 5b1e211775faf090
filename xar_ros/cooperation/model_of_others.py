"""An agent's model of its partner: its own policy, put in the partner's place."""

import numpy as np

from xar_ros.aliases import Floats
from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue


class ModelOfOthers:
    """Predicts a partner's goal and next move from their moves alone.

    Args:
        atlas: the agent's own, whose policy stands in for the partner's.
        method: the estimator's name.

    Attributes:
        dialogue: takes the partner's moves through `observe`, and holds the estimate.
    """

    def __init__(self, atlas: Atlas, method: str = "bayes") -> None:
        self._atlas = atlas
        self.dialogue = Dialogue(atlas, method=method, closeness=0)

    def see(self, state: int, action: int) -> None:
        """Note that the partner took an action in a state, both given by number."""
        family = self._atlas.family
        self.dialogue.observe(family.states[state], family.actions[action])

    def goals(self) -> Floats:
        """Return the probability of each goal; equal ones if the method has ruled all out."""
        scores = self.dialogue.estimate().scores
        return scores / scores.sum() if scores.any() else np.full(len(scores), 1 / len(scores))

    def next_move(self, state: int) -> Floats:
        """Return the probability of each action, if it were the partner's turn in `state`."""
        chances = self._atlas.policy.probabilities(self._atlas.family.all_worlds, state)
        return np.asarray(self.goals() @ chances)
