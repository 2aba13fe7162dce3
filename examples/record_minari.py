"""Record optimal lessons on a suite task as a Minari data set, and get its environment back.

pip install ".[examples]"
python examples/record_minari.py plan-ahead
"""

import sys

import gymnasium as gym
import minari

import teachgym as tg

task = sys.argv[1] if len(sys.argv) > 1 else "plan-ahead"
env = minari.DataCollector(gym.make(f"teachgym/{task}-v0"))
game = env.unwrapped
teacher = tg.make_agent("optimal", game.concepts, learner=game.learner_spec)

for seed in range(100):
    observation, _ = env.reset(seed=seed)
    teacher.reset(game.concepts, seed)
    over = False
    while not over:
        observation, _, over, _, _ = env.step(teacher.act(observation))

name = f"teachgym/{task}/optimal-v0"
env.create_dataset(name, algorithm_name="optimal", description=f"Optimal lessons on {task}")

dataset = minari.load_dataset(name)
recovered = dataset.recover_environment()
recovered.reset(seed=0)
first = dataset[0]
replayed = sum(recovered.step(action)[1] for action in first.actions)
print(f"{dataset.total_episodes} episodes of {recovered.spec.id}")
print(f"The first returned {first.rewards.sum():.3f}, and {replayed:.3f} when played again")
