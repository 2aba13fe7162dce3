"""What the benchmarks share. Each one defines `measure()`, which yields rows, and can be run by itself."""

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Row(NamedTuple):
    """One comparison, ready for a table. `ratio` is how many times better teachgym is than the peer."""

    case: str
    ours: str
    peer: str = ""
    theirs: str = ""
    ratio: float | None = None

    def cells(self) -> tuple[str, ...]:
        ratio = "" if self.ratio is None else f"{self.ratio:,.0f}x" if self.ratio >= 10 else f"{self.ratio:#.3g}x"
        return self.case, self.ours, self.peer, self.theirs, ratio


def best_times(*jobs: Callable[[], object], rounds: int = 7, budget: float = 5.0) -> list[float]:
    """Each job's least wall time, in seconds. The jobs take turns, so that noise meets them all alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            if sum(taken) < budget:
                start = time.perf_counter()
                job()
                taken.append(time.perf_counter() - start)
    return [min(taken) for taken in times]


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 0.9995 else (1e3, "ms") if seconds >= 0.9995e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def race(case: str, ours: Callable[[], object], peer: str, theirs: Callable[[], object], rounds: int = 7) -> Row:
    """Time the same work both ways, after one run of ours that compiles whatever it needs."""
    ours()
    our_time, their_time = best_times(ours, theirs, rounds=rounds)
    return Row(case, duration(our_time), peer, duration(their_time), their_time / our_time)


def show(rows: Iterable[Row]) -> None:
    for row in rows:
        print("{:58}{:>14}  {:22}{:>14}{:>10}".format(*row.cells()), flush=True)
