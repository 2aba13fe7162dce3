"""Roll out legal random moves on a suite task in TorchRL, over the native vector environment.

pip install ".[examples]"
python examples/rollout_torchrl.py plan-ahead
"""

import sys

import gymnasium as gym
import torch
from tensordict.nn import TensorDictModule
from torchrl.envs import GymWrapper

task = sys.argv[1] if len(sys.argv) > 1 else "plan-ahead"
# TorchRL needs same-step autoreset. The prefix "teachgym:" makes Gymnasium import the package that has the id.
envs = gym.make_vec(f"teachgym:teachgym/{task}-v0", 64, autoreset_mode="SameStep")
env = GymWrapper(envs, categorical_action_encoding=True)
env.set_seed(0)
torch.manual_seed(0)


def any_legal_action(mask):
    return torch.distributions.Categorical(mask.float()).sample()


policy = TensorDictModule(any_legal_action, in_keys=["action_mask"], out_keys=["action"])
rollout = env.rollout(20, policy, break_when_any_done=False)
returns = rollout["next", "reward"][rollout["next", "done"]]
print(f"{len(returns)} episodes, with a mean return of {returns.mean():.3f}")
