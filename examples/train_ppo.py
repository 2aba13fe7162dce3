"""Train MaskablePPO on a task of the suite or your own table, save it, and compare it with the greedy teacher.

python examples/train_ppo.py plan-ahead --steps 500000 --save teacher.zip
python examples/train_ppo.py zoo.csv -k 2
"""

import argparse

import gymnasium as gym
import torch
from sb3_contrib import MaskablePPO

import teachgym as tg
from teachgym.rl.network import FeaturePolicy
from teachgym.storage import check_writable


def new_model(task, seed):
    """`task` is one of the suite, or the keywords of Teach-v0."""
    keywords = task.arguments() if isinstance(task, tg.Task) else task
    torch.set_num_threads(1)  # networks this small are fastest on one
    envs = tg.sb3_vec_env(128, **keywords)
    wide = {"net_arch": [128, 128], "activation_fn": torch.nn.ReLU}
    policy, options = (FeaturePolicy, {}) if "features" in keywords.get("views", ()) else ("MultiInputPolicy", wide)
    return MaskablePPO(
        policy,
        envs,
        policy_kwargs=options,
        n_steps=16,
        batch_size=512,
        n_epochs=4,
        learning_rate=2e-3,
        gamma=1.0,
        ent_coef=0.05,
        seed=seed,
        device="cpu",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("task", nargs="?", default="white-lie", help=f"a table, a scenario, or {', '.join(tg.suite())}")
    parser.add_argument("-k", type=int, help="the turns in an episode, for a table or a scenario")
    parser.add_argument("--steps", type=int, default=300_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--save", metavar="FILE.zip")
    given = parser.parse_args()
    try:
        if given.save:
            check_writable(given.save)
        if given.task in tg.suite() and given.k is None:
            task = test = tg.suite_task(given.task)
        else:
            task = {"scenario": tg.load_scenario(given.task), "k": given.k}
            test = gym.make("teachgym/Teach-v0", **task)
    except tg.InputError as error:
        parser.error(f"{error}\nAny options for a table go in a scenario file." if "(--" in str(error) else str(error))

    model = new_model(task, given.seed).learn(given.steps)
    if given.save:
        model.save(given.save)
    print("MaskablePPO:", tg.evaluate(model, test))
    print("greedy:     ", tg.evaluate("greedy", test))
