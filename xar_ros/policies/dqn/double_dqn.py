"""Double DQN on stable-baselines3, for tasks with few enough observations to number them."""

from typing import Any

import torch
from stable_baselines3 import DQN
from typing_extensions import override

from xar_ros.policies.dqn.network import REWARD_SCALE


def huber(values: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Return DQN's loss, which counts an error beyond one point of reward only linearly."""
    return torch.nn.functional.smooth_l1_loss(values, targets, beta=1 / REWARD_SCALE)


class DoubleDqn(DQN):
    """DQN whose online network picks the next action, and whose target network values it.

    See van Hasselt, Guez and Silver (2015). An observation is one number, from which the features
    extractor makes the network's input. So each distinct observation of a batch passes through
    the network once, and through the target network once between its updates. That changes the
    cost alone, not the loss.
    """

    @override
    def _setup_model(self) -> None:
        super()._setup_model()
        spaces: Any = self.observation_space, self.action_space
        count = int(spaces[0].high[0]) + 1
        self._targets = torch.zeros(count, int(spaces[1].n), device=self.device)
        """The target network's values of each observation, for those in `_valued`."""
        self._valued = torch.zeros(count, dtype=torch.bool, device=self.device)

    @override
    def _on_step(self) -> None:
        super()._on_step()
        if self._n_calls % max(self.target_update_interval // self.n_envs, 1) == 0:
            self._valued[:] = False

    @override
    def train(self, gradient_steps: int, batch_size: int = 100) -> None:
        """Take some gradient steps on batches from the replay buffer."""
        assert self.replay_buffer is not None
        self._update_learning_rate(self.policy.optimizer)
        for _ in range(gradient_steps):
            self.policy.optimizer.zero_grad()
            torch.autograd.backward(self.loss(self.replay_buffer.sample(batch_size)))
            self.policy.optimizer.step()
        self._n_updates += gradient_steps

    def loss(self, batch: Any) -> torch.Tensor:
        """Return the Huber loss of the double Q-learning target on a replay batch."""
        before, after = batch.observations[:, 0].long(), batch.next_observations[:, 0].long()
        seen, places = before.unique(return_inverse=True)
        values = self.q_net(seen[:, None])
        with torch.no_grad():
            choices = torch.full_like(self._valued, -1, dtype=torch.long)
            choices[seen] = values.argmax(dim=1)
            if len(new := after[choices[after] < 0].unique()):
                choices[new] = self.q_net(new[:, None]).argmax(dim=1)
            if len(new := after[~self._valued[after]].unique()):
                self._targets[new], self._valued[new] = self.q_net_target(new[:, None]), True
            ahead = (1 - batch.dones[:, 0]) * self._targets[after, choices[after]]
            targets = batch.rewards[:, 0] + self.gamma * ahead
        return huber(values[places, batch.actions[:, 0]], targets)
