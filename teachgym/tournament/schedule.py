"""Handing out the episodes that are still to play, and storing what comes back."""

import contextlib
import math
import pickle
import queue
from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from teachgym.tournament.entrants import refuse_entrants
from teachgym.tournament.executors import Executor
from teachgym.tournament.layout import OPTIMUM, Pairing
from teachgym.tournament.outcomes import Block, BlockResult
from teachgym.tournament.plan import Plan
from teachgym.tournament.referee import BATCH_SECONDS
from teachgym.tournament.store import Store

_TICK_SECONDS = 0.1
# After Ctrl-C, batches under way get this long to come in.
_GRACE_SECONDS = 2 * BATCH_SECONDS


class Progress(NamedTuple):
    """Episodes, counting those of earlier runs."""

    done: int
    total: int
    forfeits: int


def check_entrants(plan: Plan, executor: Executor) -> None:
    entrants = [(side, index, one) for side, all_ in plan.entrants.items() for index, one in enumerate(all_)]
    futures = [executor.submit("check", int(side), index) for side, index, _ in entrants]
    complaints = [
        f"the {side.name.lower()} {entrant.label}: {complaint}"
        for (side, _, entrant), future in zip(entrants, futures, strict=True)
        if (complaint := future.result())
    ]
    refuse_entrants(complaints)


def unplayed(plan: Plan, store: Store) -> deque[Block]:
    layout, blocks = plan.layout, deque[Block]()
    for pairing in (*layout.pairings(), *(layout.optima() if plan.regret_time_limit else ())):
        end, start = layout.length(pairing), 0
        if pairing.teacher == OPTIMUM:
            end = min(end, store.first_unproven(pairing))
        for played_start, played_stop in (*store.played(pairing), (end, end)):
            if start < min(played_start, end):
                blocks.append(Block(pairing, start, min(played_start, end)))
            start = played_stop
    return blocks


class Schedule:
    def __init__(self, waiting: deque[Block], store: Store, executor: Executor) -> None:
        self._waiting, self._store, self._executor = waiting, store, executor
        self._running: dict[Any, Block] = {}
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        # Once one target's optimum is out of reach, the later ones are not tried.
        self._unproven_from: dict[Pairing, int] = {}
        self._progress = Progress(store.n_played(), store.layout.n_episodes, store.n_forfeits())

    def run(self, report: Callable[[Progress], object]) -> None:
        capacity, ticked = 0, -math.inf
        try:
            while self._waiting or self._running:
                if monotonic() - ticked > 2 * _TICK_SECONDS:
                    self._store.commit()
                    report(self._progress)
                    capacity, ticked = self._executor.capacity(), monotonic()
                # Each worker has its next block at hand.
                while self._waiting and len(self._running) < 2 * max(capacity, 1):
                    self._hand_out()
                self._collect()
            report(self._progress)
        except KeyboardInterrupt:
            end = monotonic() + _GRACE_SECONDS
            while self._running and monotonic() < end:
                self._collect()
            report(self._progress)
            raise
        finally:
            self._store.commit()

    def _hand_out(self) -> None:
        pairing, start, stop = self._waiting.popleft()
        stop = min(stop, self._unproven_from.get(pairing, stop))
        size = self._store.layout.block_size
        end = min(stop, start - start % size + size)
        if end < stop:
            self._waiting.appendleft(Block(pairing, end, stop))
        if start < end:
            block = Block(pairing, start, end)
            future = self._executor.submit("play", pickle.dumps(block))
            self._running[future] = block
            future.add_done_callback(self._finished.put)

    def _collect(self) -> None:
        with contextlib.suppress(queue.Empty):
            future = self._finished.get(timeout=_TICK_SECONDS)
            block = self._running.pop(future)
            try:
                batch: BlockResult = pickle.loads(future.result())
            except self._executor.lost:
                self._waiting.appendleft(block)
                return
            self._store.add(batch)
            self._account_for(batch)
            if batch.stop < block.stop:
                self._waiting.appendleft(block._replace(start=batch.stop))

    def _account_for(self, batch: BlockResult) -> None:
        pairing, count = batch.pairing, len(batch.outcomes)
        if pairing.teacher != OPTIMUM:
            done, total, forfeits = self._progress
            self._progress = Progress(done + count, total, forfeits + len(batch.remarks.reasons))
        elif np.isnan(batch.outcomes["error"][-1]):
            self._unproven_from[pairing] = min(batch.stop, self._unproven_from.get(pairing, batch.stop))
