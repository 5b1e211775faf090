"""PPO, the learner of Sakai and Nagai's experiments."""

from xar_ros.policies.ppo.policy import Ppo

__all__ = ["Ppo"]
