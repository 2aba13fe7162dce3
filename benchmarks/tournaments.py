"""Tournaments from the command line, start-up and report included, against a script that only plays the episodes.

It needs two idle cores and about three minutes. Each run is long, and made once: in short ones, start-up would decide.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from timing import Row, duration, show

SCENARIOS, KS, LEARNERS = ["white-lie", "millionaire-2"], [1, 2], ["worst-case", "halving"]
TIMED_EPISODES = 500_000
OWN_AGENT = """
import teachgym
class First(teachgym.Teacher):
    def act(self, observation):
        return int(observation["action_mask"].argmax())
"""
BARE_LOOP = """
import itertools, teachgym
from teachgym.seeds import derive_seed
for scenario, k, teacher, learner in itertools.product({scenarios}, {ks}, {teachers}, {learners}):
    match = teachgym.Match(scenario, teacher, learner, k=k, target="random")
    for episode in range({episodes}):
        match.play(derive_seed(0, scenario, episode))
"""


class Cost(NamedTuple):
    wall: float
    cpu: float  # with that of its children
    memory: float  # the largest process's peak, in the system's unit


def cost(folder: Path, *arguments: str) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)


def play(teachers: list[str], total: int, workers: int | None, learners: list[str] = LEARNERS) -> Cost:
    """With no workers, the bare loop."""
    episodes = total // (len(SCENARIOS) * len(KS) * len(teachers) * len(learners))
    fields = {"scenarios": SCENARIOS, "teachers": teachers, "learners": learners, "episodes": episodes}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "own.py").write_text(OWN_AGENT)
        if workers is None:
            return cost(folder, "-c", BARE_LOOP.format(ks=KS, **fields))
        (folder / "t.toml").write_text("".join(f"{key} = {value}\n" for key, value in (fields | {"k": KS}).items()))
        return cost(folder, "-m", "teachgym", "tournament", "t.toml", "--out", "out", "--workers", str(workers))


def measure() -> Iterator[Row]:
    builtin = ["optimal", "random"]
    play(builtin, 16, 1)  # compiles
    for case, teachers in (("built-in teachers", builtin), ("a user's teacher", ["own.py:First"])):
        bare, one, two = (play(teachers, TIMED_EPISODES, workers) for workers in (None, 1, 2))
        case = f"{TIMED_EPISODES:,} episodes, {case}"
        yield Row(f"{case}, one worker", duration(one.wall), "a bare loop", duration(bare.wall), bare.wall / one.wall)
        yield Row(f"{case}, CPU time", duration(one.cpu), "a bare loop", duration(bare.cpu), bare.cpu / one.cpu)
        yield Row(f"{case}, two workers", duration(two.wall), "one worker", duration(one.wall), one.wall / two.wall)
    # The quickest episodes fill the largest batches, so they are also the hardest on memory.
    million, fewer = (play(["optimal"], total, 2, ["worst-case"]).memory for total in (1_000_000, 100_000))
    unit = 2**20 if sys.platform == "darwin" else 2**10
    peaks = (f"{peak / unit:.0f} MiB" for peak in (million, fewer))
    yield Row("Peak memory, a million episodes", next(peaks), "100,000 episodes", next(peaks), fewer / million)


if __name__ == "__main__":
    show(measure())
