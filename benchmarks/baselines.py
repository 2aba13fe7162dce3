"""Rebuild the tables of docs/suite.md, or the weights of the teacher `learned`. It needs the `train` extra.

ppo        MaskablePPO on the basic tier, with its learning curves
imitation  examples/train_policy.py on the basic tasks where MaskablePPO stops short
hard       the hard tier
learned    the weights of `learned`
"""

import argparse
import re
import runpy
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

import teachgym as tg
from teachgym.agents.learned import WEIGHTS
from teachgym.storage import replacing

ROOT = Path(__file__).parents[1]
TEACHERS = {"random": "#8a8a8a", "greedy": "#d95f02", "honest": "#1b9e77", "optimal": "#000000"}
PPO_COLOUR = "#1f5fbf"
EPISODES, CHECKPOINTS, ROLLOUT = 400, 8, 2048

# Rollouts between two checkpoints.
BUDGETS = {
    "one-of-four": 1,
    "white-lie": 1,
    "stay-honest": 12,
    "one-lie": 4,
    "weights": 16,
    "plan-ahead": 20,
    "teach-halving": 12,
    "teach-winnow": 10,
    "new-classes": 12,
    "new-lies": 12,
    "haystack": 60,
}

IMITATED = "stay-honest", "weights", "plan-ahead", "teach-halving", "new-classes", "new-lies", "haystack"
HARD_TEACHERS = {"random": "random", "greedy": "greedy", "Solver": "optimal(budget=1000000000)"}
# A planted task's episodes take seconds each.
HARD_EPISODES, PLANTED_EPISODES = 200, 20

Row = dict[str, str]


class Result(NamedTuple):
    teachers: dict[str, tg.Evaluation]
    steps: list[int]
    curves: list[list[tg.Evaluation]]  # for each seed, one at each of `steps`
    seconds: float  # of CPU for one training run


def example(name: str) -> dict:
    return runpy.run_path(str(ROOT / "examples" / name))


def run(task: tg.Task, seeds: int, rollouts: int, episodes: int) -> Result:
    new_model = example("train_ppo.py")["new_model"]
    curves, seconds = [], 0.0
    for seed in range(seeds):
        model = new_model(task, seed)
        steps, curve = [0], [tg.evaluate(model, task, episodes)]
        for _ in range(CHECKPOINTS):
            start = time.process_time()
            model.learn(rollouts * ROLLOUT, reset_num_timesteps=False)
            seconds += time.process_time() - start
            steps.append(model.num_timesteps)
            curve.append(tg.evaluate(model, task, episodes))
        curves.append(curve)
        print(f"{task.name}, seed {seed}: {curve[-1]}", flush=True)
    return Result({name: tg.evaluate(name, task, episodes) for name in TEACHERS}, steps, curves, seconds / seeds)


def regrets(column: str, finals: list[tg.Evaluation]) -> Row:
    means = [final.mean_regret for final in finals]
    return {column: f"**{np.mean(means):.3f}**", "Its range": f"{min(means):.3f} to {max(means):.3f}"}


def shares(finals: list[tg.Evaluation]) -> Row:
    means = np.mean([(final.optimal_share, final.needless_lies, final.missed_lies) for final in finals], axis=0)
    return {head: f"{mean:.0%}" for head, mean in zip(("Optimal", "Needless lie", "Missed lie"), means, strict=True)}


def cost(steps: int, seconds: float) -> Row:
    return {"Steps": f"{steps / 1000:,.0f}k", "CPU": f"{seconds:.0f} s"}


def ppo_row(result: Result) -> Row:
    finals = [curve[-1] for curve in result.curves]
    teachers = {name: f"{evaluation.mean_regret:.3f}" for name, evaluation in result.teachers.items()}
    return teachers | regrets("MaskablePPO", finals) | shares(finals) | cost(result.steps[-1], result.seconds)


def policy_runs(name: str, seeds: int, episodes: int, **changes: object) -> tuple[list[tg.Evaluation], Row]:
    """The evaluations of train_policy.py's policies, and how they were trained."""
    trainer = example("train_policy.py")
    settings, task, finals, seconds = replace(trainer["TUNED"][name], **changes), tg.suite_task(name), [], 0.0
    next(trainer["train"](task.arguments(), settings))  # so that compiling is not timed
    for seed in range(seeds):
        start = time.process_time()
        *_, (steps, policy) = trainer["train"](task.arguments(), replace(settings, seed=seed))
        seconds += time.process_time() - start
        finals.append(tg.evaluate(policy, task, episodes))
        print(f"{name}, seed {seed}: {finals[-1]}", flush=True)
    method = {"ppo": "PPO", "imitate": "imitation"}[settings.method] + (", notes" if settings.notes else "")
    return finals, {"Method": method} | cost(steps, seconds / seeds)


def imitation_row(name: str, seeds: int, episodes: int = EPISODES, **changes: object) -> Row:
    finals, training = policy_runs(name, seeds, episodes, **changes)
    return regrets("TablePolicy", finals) | shares(finals) | training


def hard_row(name: str, seeds: int, episodes: int | None = None, **changes: object) -> Row:
    planted = isinstance(tg.suite_task(name).arguments("test")["tasks"], tg.PlantedTasks)
    episodes = episodes or (PLANTED_EPISODES if planted else HARD_EPISODES)
    finals, training = policy_runs(name, seeds, episodes, **changes)
    others = {column: tg.evaluate(teacher, name, episodes) for column, teacher in HARD_TEACHERS.items()}
    row = {column: f"{evaluation.mean_regret:.3f}" for column, evaluation in others.items()}
    return row | {"Solver optimal": f"{others['Solver'].optimal_share:.0%}"} | regrets("TablePolicy", finals) | training


def train_learned() -> None:
    """By imitation, on tables of several shapes that are small enough for exact values."""
    trainer = example("train_policy.py")
    tasks = [tg.RandomTasks(16, 10, 2), tg.LieTasks(16, 10, 2), tg.RandomTasks(12, 8, 1), tg.RandomTasks(48, 12, 3)]
    tasks += [tg.RandomTasks(32, 20, 3, density=0.2), tg.PlantedTasks(64, 24, 4, density=0.2)]
    tasks += [tg.PlantedTasks(64, 20, 5, density=0.15)]
    settings = trainer["Settings"](steps=300_000, epochs=1, learning_rate=5e-3)
    *_, (_, policy) = trainer["train"]({"tasks": tg.MixedTasks(tasks)}, settings)
    policy.save(WEIGHTS)


def curves(results: dict[str, Result]) -> Figure:
    figure = Figure(figsize=(12, 2.6 * (len(results) // 4 + 1)), layout="constrained")
    panels = figure.subplots(len(results) // 4 + 1, 4, squeeze=False).ravel()
    for panel, (name, result) in zip(panels, results.items(), strict=False):
        # Each teacher has its own dashes, since several often lie on one line.
        for (teacher, colour), dashes in zip(TEACHERS.items(), ("-.", "--", (0, (1, 1)), "-"), strict=True):
            level, width = result.teachers[teacher].mean_regret, 0.6 if teacher == "optimal" else 1.6
            panel.axhline(level, color=colour, linestyle=dashes, linewidth=width, label=teacher)
        means = np.array([[evaluation.mean_regret for evaluation in curve] for curve in result.curves])
        panel.fill_between(result.steps, means.min(0), means.max(0), color=PPO_COLOUR, alpha=0.2, linewidth=0)
        label = f"MaskablePPO: mean and\nrange of {len(means)} seeds"
        panel.plot(result.steps, means.mean(0), color=PPO_COLOUR, marker=".", label=label)
        panel.set_title(name)
        panel.xaxis.set(major_formatter=EngFormatter(sep=""), major_locator=MaxNLocator(4))
        panel.spines[["top", "right"]].set_visible(False)
    for spare in panels[len(results) :]:
        spare.axis("off")
    panels[-1].legend(*panels[0].get_legend_handles_labels(), loc="center", frameon=False)
    figure.supxlabel("training steps")
    figure.supylabel("mean regret")
    return figure


def publish(table: str, rows: Iterable[tuple[str, Row]], docs: Path) -> None:
    """Write each task's row into its table as soon as it is measured. Other tasks' rows stay."""
    page = docs / "suite.md"
    between = re.compile(rf"(?<=<!-- {table} -->\n).*(?=<!-- /{table} -->)", re.DOTALL)
    for name, row in rows:
        text = page.read_text("utf-8")
        lines = {match[1]: match[0] for match in re.finditer(r"\| `(.+?)` .*\n", between.findall(text)[0])}
        lines[name] = f"| `{name}` | {' | '.join(row.values())} |\n"
        body = "".join(lines[task] for task in tg.suite("all") if task in lines)
        head = f"| Task | {' | '.join(row)} |\n| --- |{' --: |' * len(row)}\n"
        with replacing(page) as scratch:
            scratch.write_text(between.sub(f"\n{head}{body}\n", text), "utf-8")


def publish_ppo(results: dict[str, Result], docs: Path) -> None:
    publish("ppo", ((name, ppo_row(result)) for name, result in results.items()), docs)
    with replacing(docs / "images" / "learning-curves.png") as scratch:
        curves(results).savefig(scratch, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=("ppo", "imitation", "hard", "learned"))
    parser.add_argument("tasks", nargs="*", help="for imitation and hard: only these")
    parser.add_argument("--seeds", type=int, default=3, choices=range(1, 101), metavar="N")
    given, docs = parser.parse_args(), ROOT / "docs"
    known = {"imitation": IMITATED, "hard": tg.suite("hard")}.get(given.part, ())
    if unknown := set(given.tasks) - set(known):
        parser.error(f"{given.part} does not take {', '.join(unknown)}")
    if given.part == "ppo":
        publish_ppo({name: run(task, given.seeds, BUDGETS[name], EPISODES) for name, task in tg.suite().items()}, docs)
    elif given.part == "learned":
        train_learned()
    else:
        row = hard_row if given.part == "hard" else imitation_row
        publish(given.part, ((name, row(name, given.seeds)) for name in given.tasks or known), docs)


if __name__ == "__main__":
    main()
