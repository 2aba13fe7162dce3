"""Train a teacher for any table size and any k, by masked PPO or by imitating exact action values.

python examples/train_policy.py new-lies --save teacher.npz
python examples/train_policy.py scale-up --method ppo --save teacher.npz
python examples/train_policy.py zoo.csv -k 3 --learner "bayes(noise=0.1)"

As in CleanRL, the whole algorithm is in this file, to be copied and changed. It needs torch and no other RL library.
"""

import argparse
from dataclasses import dataclass, fields, replace

import gymnasium as gym
import torch

import teachgym as tg
from teachgym.registry import AgentSpec
from teachgym.rl.policy_inputs import POLICY_VIEWS, Inputs, policy_inputs
from teachgym.rl.policy_network import logits_and_values
from teachgym.rl.table_policy import TablePolicy, check_policy_path


@dataclass(frozen=True)
class Settings:
    method: str = "imitate"  # or "ppo"
    seed: int = 0
    steps: int = 60_000  # of all environments together
    envs: int = 128
    rollout: int = 4  # the steps of each environment between two updates
    epochs: int = 2
    minibatch: int = 128
    learning_rate: float = 8e-3  # it falls to 0 in a straight line
    width: int = 32
    heads: int = 8
    rounds: int = 3
    notes: bool = False  # also learn a logit for each target and action, of use on this one table only
    temperature: float = 0.01  # imitation: an action that loses this much error earns 1 / e of the credit
    time_limit: float = 10  # imitation: the seconds that one exact value may take
    gae_lambda: float = 0.8  # PPO, as are the next three
    clip: float = 0.2
    entropy: float = 0.01
    value_weight: float = 0.25

    def __post_init__(self):
        if self.method not in ("imitate", "ppo"):
            raise tg.InputError(f"method must be imitate or ppo, not {self.method!r}")
        for name in ("steps", "envs", "rollout", "epochs", "minibatch", "learning_rate", "temperature"):
            if not getattr(self, name) > 0:
                raise tg.InputError(f"{name} must be above 0, not {getattr(self, name)}")


# The settings behind the tables of docs/suite.md. PPO serves where exact values are slow to find, or out of reach.
PPO = Settings(method="ppo", epochs=1, width=16, heads=4, rounds=1)
HIDDEN = replace(PPO, steps=150_000, envs=256, rollout=3, epochs=2, minibatch=192, width=32)
TUNED = {
    **dict.fromkeys(["stay-honest", "weights", "plan-ahead", "teach-halving"], Settings(steps=16_000)),
    **dict.fromkeys(["new-classes", "new-lies"], Settings(steps=50_000)),
    "haystack": replace(PPO, method="imitate", notes=True, steps=24_000, envs=64, minibatch=64),
    "planted-12": replace(PPO, steps=2400, envs=8, rollout=12, minibatch=16),
    "planted-20": replace(PPO, steps=4000, envs=8, rollout=10, minibatch=20, learning_rate=4e-3),
    "scale-up": replace(PPO, steps=40_000, envs=64, rollout=8, minibatch=64),
    **dict.fromkeys(["trusting", "doubting"], Settings(steps=8000, rollout=3, minibatch=96, rounds=1)),
    **dict.fromkeys(["hidden-taste", "hidden-kind"], HIDDEN),
}


def train(task, settings):
    """Yield the steps so far and the policy, after each update. `task` has the keywords of Teach-v0."""
    s, imitating = settings, settings.method == "imitate"
    torch.set_num_threads(1)  # networks this small are fastest on one
    torch.set_flush_denormal(True)  # sharp attention is full of tiny numbers, which are slow
    rng = torch.Generator().manual_seed(s.seed)
    views = {*POLICY_VIEWS, *task.get("views", ())}
    envs = gym.make_vec("teachgym/Teach-v0", s.envs, **task | {"views": views, "autoreset_mode": "SameStep"})
    if s.notes and "tasks" in task:
        raise tg.InputError("notes are about one table, and this task has a new one in each episode")
    table = envs.get_attr("concepts")[0].matrix if s.notes else None
    start = TablePolicy.untrained(s.seed, s.width, s.heads, s.rounds, table)
    weights = {name: torch.tensor(values, requires_grad=True) for name, values in start.weights.items()}
    optimizer = torch.optim.Adam(weights.values(), s.learning_rate, betas=(0.9, 0.99), fused=True)

    def look(observations):
        return Inputs(*map(torch.from_numpy, policy_inputs(observations)))

    def forward(inputs):
        logits, values = logits_and_values(weights, inputs, torch)
        return logits.log_softmax(1), values

    inputs = look(envs.reset(seed=s.seed * 2**32)[0])
    batch = s.envs * s.rollout
    updates = -(-s.steps // batch)
    centre, scale = 0.0, 1.0  # of the returns, which the value head predicts in standard deviations
    for update in range(updates):
        # Play. The policy visits the states that it will be asked about, when it imitates too (DAgger).
        seen, played, exact = [], [], []
        with torch.no_grad():
            for _ in range(s.rollout):
                log_probs, values = forward(inputs)
                actions = torch.multinomial(log_probs.exp(), 1, generator=rng)
                seen.append(inputs)
                if imitating:
                    exact.append(torch.tensor(tg.ExactValues(envs, s.time_limit).action_values, dtype=torch.float32))
                observations, rewards, over, _, _ = envs.step(actions[:, 0].numpy())
                outcome = torch.tensor(rewards, dtype=torch.float32), torch.tensor(over)
                played.append((actions, log_probs.gather(1, actions)[:, 0], centre + scale * values, *outcome))
                inputs = look(observations)
            seen = Inputs(*map(torch.cat, zip(*seen, strict=True)))
            actions, old_log_probs, values, rewards, over = map(torch.stack, zip(*played, strict=True))

            # Judge each action: by the exact values, or by its advantage (GAE, with no discount).
            if imitating:
                exact = torch.cat(exact)
                losses = exact.amax(1, keepdim=True) - exact
            else:
                advantages, advantage, ahead = torch.empty_like(values), 0.0, centre + scale * forward(inputs)[1]
                for t in reversed(range(s.rollout)):
                    advantage = rewards[t] + ~over[t] * (ahead + s.gae_lambda * advantage) - values[t]
                    advantages[t], ahead = advantage, values[t]
                returns, rate = (advantages + values).ravel(), max(1 / (update + 1), 0.1)
                centre += rate * (returns.mean() - centre)
                scale += rate * (returns.std(correction=0) - scale)
                returns = (returns - centre) / (scale + 1e-6)
                advantages = ((advantages - advantages.mean()) / (advantages.std(correction=0) + 1e-8)).ravel()
                actions, old_log_probs = actions.flatten(0, 1), old_log_probs.ravel()

        # Learn.
        optimizer.param_groups[0]["lr"] = s.learning_rate * (1 - update / updates)
        for _ in range(s.epochs):
            for some in torch.randperm(batch, generator=rng).split(s.minibatch):
                log_probs, values = forward(Inputs(*(array[some] for array in seen)))
                if imitating:
                    # Any one of the best actions will do, so it is their total chance that is raised.
                    loss = -(log_probs - losses[some] / s.temperature).logsumexp(1).mean()
                else:
                    ratio = (log_probs.gather(1, actions[some])[:, 0] - old_log_probs[some]).exp()
                    gain = torch.min(ratio * advantages[some], ratio.clamp(1 - s.clip, 1 + s.clip) * advantages[some])
                    entropy = -(log_probs.exp() * log_probs).sum(1)
                    loss = (s.value_weight * (values - returns[some]) ** 2 - gain - s.entropy * entropy).mean()
                optimizer.zero_grad()
                loss.backward()
                torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
                optimizer.step()
        yield (update + 1) * batch, TablePolicy({name: w.detach().numpy() for name, w in weights.items()}, table)


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("task", help=f"a table, a scenario, or {', '.join(tg.suite('all'))}")
    parser.add_argument("-k", type=int, help="the turns in an episode, for a table or a scenario")
    parser.add_argument("--learner", help="who answers, for a table or a scenario")
    parser.add_argument("--save", metavar="FILE.npz")
    parser.add_argument("--episodes", type=int, default=100, help="of the final evaluation")
    for field in fields(Settings):
        kind = {"action": argparse.BooleanOptionalAction} if field.type is bool else {"type": field.type}
        parser.add_argument(f"--{field.name.replace('_', '-')}", help=f"default: {field.default}", **kind)
    return parser, parser.parse_args()


def main():
    parser, given = parse_arguments()
    chosen = {field.name: value for field in fields(Settings) if (value := getattr(given, field.name)) is not None}
    try:
        if given.save:
            check_policy_path(given.save)
        suite_task, own_terms = tg.suite("all").get(given.task), given.k is not None or given.learner
        if suite_task and own_terms and suite_task.generated:
            raise tg.InputError(f"{given.task} has its own k and learner: leave them out")
        if suite_task and not own_terms:
            task, test = suite_task.arguments(), suite_task
            settings = replace(TUNED.get(given.task, Settings()), **chosen)
        else:
            learner = AgentSpec.of(given.learner or "worst-case")
            views = ["guesses"] if learner.source == "mixture" else []
            task = {"scenario": tg.load_scenario(given.task), "k": given.k, "learner": learner, "views": views}
            test, settings = gym.make("teachgym/Teach-v0", **task), Settings(**chosen)
        print(settings)
        for steps, policy in train(task, settings):  # noqa: B007  (the last policy is used below)
            print(f"{steps:,} steps", end="\r", flush=True)
        if given.save:
            policy.save(given.save)
        print("\npolicy:", tg.evaluate(policy, test, given.episodes))
        print("greedy:", tg.evaluate("greedy", test, given.episodes))
    except tg.TimeLimitError:
        parser.error("exact action values are out of reach here: use --method ppo, or raise --time-limit")
    except tg.InputError as error:
        parser.error(f"{error}\nAny options for a table go in a scenario file." if "(--" in str(error) else str(error))


if __name__ == "__main__":
    main()
