"""Several methods work on one question. They take turns by counted work, so the outcome is the same on any machine."""

import heapq
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

import numba

from teachgym.compiled.deadline import Deadline

WORK_A_NANOSECOND = 2  # roughly, on one core

#: A method at work. After each step it yields the work that it is charged.
Steps = Generator[int, None, None]

_Part = TypeVar("_Part")
_Result = TypeVar("_Result")


def take_turns(*methods: Steps) -> Steps:
    """Always step the method that has been charged least. Together they are charged as much as any one of them."""
    queue = [(0, index) for index in range(len(methods))]
    try:
        while queue:
            charged, index = heapq.heappop(queue)
            if (work := next(methods[index], None)) is not None:
                heapq.heappush(queue, (charged + work, index))
            yield queue[0][0] - charged if queue else 0
    finally:
        for method in methods:
            method.close()


def slowed(method: Steps, times: int, after: int = 0) -> Steps:
    """The method with a smaller share of the work, and none until the others have done `after`."""
    with closing(method):
        yield after
        for work in method:
            yield times * work


def until(done: Callable[[], bool], method: Steps) -> Steps:
    """The method's steps, for as long as it is not done."""
    with closing(method):
        while not done() and (work := next(method, None)) is not None:
            yield work


def while_improving(score: Callable[[], int], method: Steps, patience: int) -> Steps:
    """The method's first steps, until `patience` work has left the score as it was. The method can then go on."""
    last, idle = score(), 0
    while idle < patience and (work := next(method, None)) is not None:
        idle = idle + work if last == (last := score()) else 0
        yield work


def within(deadline: Deadline, method: Steps) -> Steps:
    """The method's first step, and those that start before the deadline."""
    with closing(method):
        for work in method:
            yield work
            if deadline.passed:
                return


def finish(method: Steps) -> None:
    with closing(method):
        for _ in method:
            pass


def on_threads(run: Callable[[_Part], _Result], parts: Sequence[_Part]) -> list[_Result]:
    threads = min(len(parts), numba.config.NUMBA_NUM_THREADS)
    if threads <= 1:
        return [run(part) for part in parts]
    # No thread outlives the call, so the process stays safe to fork.
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(run, parts))
