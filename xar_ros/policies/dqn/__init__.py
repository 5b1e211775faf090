"""Double DQN, the learner of Nguyen, Hieida and Nagai's block task."""

from xar_ros.policies.dqn.policy import Dqn

__all__ = ["Dqn"]
