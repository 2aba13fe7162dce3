"""Rebuild the baselines' table in docs/suite.md, and the learning curves beside it. It needs the `train` extra."""

import argparse
import re
import runpy
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

import teachgym as tg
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


class Result(NamedTuple):
    teachers: dict[str, tg.Evaluation]
    steps: list[int]
    curves: list[list[tg.Evaluation]]  # for each seed, one at each of `steps`
    seconds: float  # of CPU for one training run


def run(task: tg.Task, seeds: int, rollouts: int, episodes: int) -> Result:
    new_model = runpy.run_path(str(ROOT / "examples" / "train_ppo.py"))["new_model"]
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


def table(results: dict[str, Result]) -> str:
    heads = ["Task", *TEACHERS, "MaskablePPO", "Its range", "Optimal", "Needless lie", "Missed lie", "Steps", "CPU"]
    rows = [heads, ["---", *["--:"] * (len(heads) - 1)]]
    for name, result in results.items():
        finals = [curve[-1] for curve in result.curves]
        regrets = [final.mean_regret for final in finals]
        shares = np.mean([(final.optimal_share, final.needless_lies, final.missed_lies) for final in finals], axis=0)
        rows.append(
            [
                f"`{name}`",
                *(f"{evaluation.mean_regret:.3f}" for evaluation in result.teachers.values()),
                f"**{np.mean(regrets):.3f}**",
                f"{min(regrets):.3f} to {max(regrets):.3f}",
                *(f"{share:.0%}" for share in shares),
                f"{result.steps[-1] / 1000:,.0f}k",
                f"{result.seconds:.0f} s",
            ]
        )
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def curves(results: dict[str, Result]) -> Figure:
    figure = Figure(figsize=(12, 2.6 * (len(results) // 4 + 1)), layout="constrained")
    panels = figure.subplots(len(results) // 4 + 1, 4, squeeze=False).ravel()
    for panel, (name, result) in zip(panels, results.items(), strict=False):
        # Each teacher has its own dashes, since several often lie on one line.
        for (teacher, colour), dashes in zip(TEACHERS.items(), ("-.", "--", (0, (1, 1)), "-"), strict=True):
            level, width = result.teachers[teacher].mean_regret, 0.6 if teacher == "optimal" else 1.6
            panel.axhline(level, color=colour, linestyle=dashes, linewidth=width, label=teacher)
        regrets = np.array([[evaluation.mean_regret for evaluation in curve] for curve in result.curves])
        panel.fill_between(result.steps, regrets.min(0), regrets.max(0), color=PPO_COLOUR, alpha=0.2, linewidth=0)
        label = f"MaskablePPO: mean and\nrange of {len(regrets)} seeds"
        panel.plot(result.steps, regrets.mean(0), color=PPO_COLOUR, marker=".", label=label)
        panel.set_title(name)
        panel.xaxis.set(major_formatter=EngFormatter(sep=""), major_locator=MaxNLocator(4))
        panel.spines[["top", "right"]].set_visible(False)
    for spare in panels[len(results) :]:
        spare.axis("off")
    panels[-1].legend(*panels[0].get_legend_handles_labels(), loc="center", frameon=False)
    figure.supxlabel("training steps")
    figure.supylabel("mean regret")
    return figure


def publish(results: dict[str, Result], docs: Path) -> None:
    page = docs / "suite.md"
    between = re.compile(r"(?<=<!-- baselines -->\n).*(?=<!-- /baselines -->)", re.DOTALL)
    with replacing(page) as scratch:
        scratch.write_text(between.sub(f"\n{table(results)}\n", page.read_text("utf-8")), "utf-8")
    with replacing(docs / "images" / "learning-curves.png") as scratch:
        curves(results).savefig(scratch, dpi=100)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3, choices=range(1, 101), metavar="N")
    seeds = parser.parse_args().seeds
    publish({name: run(task, seeds, BUDGETS[name], EPISODES) for name, task in tg.suite().items()}, ROOT / "docs")
