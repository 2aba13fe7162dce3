"""Making, scoring and grading tasks for language models."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import Row, best_times, duration, show

from teachgym.text import grade, make_tasks, score
from teachgym.text.jsonl import write_lines

COUNT = 10_000
THOUGHT = "Row 3 has A: yes and B: no, so that example would leave it standing.\n"


def command(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "teachgym", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def measure() -> Iterator[Row]:
    tasks = make_tasks(COUNT)
    replies = [f"This leaves only near rows.\n{task['solution']}" for task in tasks]
    making, training, scoring, grading = best_times(
        lambda: make_tasks(COUNT),
        lambda: make_tasks(COUNT, split="train"),
        lambda: list(map(score, replies, tasks)),
        lambda: grade(replies, tasks),
        rounds=3,
    )
    yield Row("make_tasks, 10,000 test tasks", duration(making))
    yield Row("make_tasks, 10,000 training tasks", duration(training))
    yield Row("score, short replies", f"{COUNT / scoring:,.0f} a second")
    yield Row("grade, 10,000 short replies", duration(grading))
    for megabytes in (1, 10):
        long = THOUGHT * (megabytes * 10**6 // len(THOUGHT)) + replies[0]
        (taken,) = best_times(lambda long=long: score(long, tasks[0]), rounds=3)
        yield Row(f"score, one reply of {megabytes} MB", duration(taken))
    with tempfile.TemporaryDirectory() as folder:
        asked, answered = Path(folder, "tasks.jsonl"), Path(folder, "replies.jsonl")
        write_lines(answered, ({"id": task["id"], "reply": reply} for task, reply in zip(tasks, replies, strict=True)))
        writing, reading = best_times(
            lambda: command("prompts", "--out", asked, "-n", COUNT), lambda: command("grade", asked, answered), rounds=2
        )
    yield Row("teachgym prompts -n 10000", duration(writing))
    yield Row("teachgym grade, on those", duration(reading))


if __name__ == "__main__":
    show(measure())
