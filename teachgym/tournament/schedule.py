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
from teachgym.tournament.executors import Venue
from teachgym.tournament.layout import OPTIMUM, Pairing
from teachgym.tournament.outcomes import Batch, Stretch
from teachgym.tournament.plan import Plan
from teachgym.tournament.referee import BATCH_SECONDS
from teachgym.tournament.store import Store

_FIRST_STRETCH = 256
_TICK_SECONDS = 0.1
# After Ctrl-C, batches under way get this long to come in.
_GRACE_SECONDS = 2 * BATCH_SECONDS


class Progress(NamedTuple):
    """Episodes, counting those of earlier runs."""

    done: int
    total: int
    forfeits: int


def check_entrants(plan: Plan, venue: Venue) -> None:
    entrants = [(side, index, one) for side, all_ in plan.entrants.items() for index, one in enumerate(all_)]
    futures = [venue.submit("check", int(side), index) for side, index, _ in entrants]
    complaints = [
        f"the {side.name.lower()} {entrant.label}: {complaint}"
        for (side, _, entrant), future in zip(entrants, futures, strict=True)
        if (complaint := future.result())
    ]
    refuse_entrants(complaints)


def unplayed(plan: Plan, store: Store) -> deque[Stretch]:
    layout, stretches = plan.layout, deque[Stretch]()
    for pairing in (*layout.pairings(), *(layout.optima() if plan.regret_time_limit else ())):
        end, start = layout.length(pairing), 0
        if pairing.teacher == OPTIMUM:
            end = min(end, store.first_unproven(pairing))
        for played_start, played_stop in (*store.played(pairing), (end, end)):
            if start < min(played_start, end):
                stretches.append(Stretch(pairing, start, min(played_start, end)))
            start = played_stop
    return stretches


class Schedule:
    def __init__(self, waiting: deque[Stretch], store: Store, venue: Venue) -> None:
        self._waiting, self._store, self._venue = waiting, store, venue
        self._running: dict[Any, Stretch] = {}
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._sizes: dict[Pairing, int] = {}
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
                    capacity, ticked = self._venue.capacity(), monotonic()
                # Each worker has its next stretch at hand.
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
        end = min(stop, start + self._sizes.get(pairing, _FIRST_STRETCH))
        if end < stop:
            self._waiting.appendleft(Stretch(pairing, end, stop))
        if start < end:
            stretch = Stretch(pairing, start, end)
            future = self._venue.submit("play", pickle.dumps(stretch))
            self._running[future] = stretch
            future.add_done_callback(self._finished.put)

    def _collect(self) -> None:
        with contextlib.suppress(queue.Empty):
            future = self._finished.get(timeout=_TICK_SECONDS)
            stretch = self._running.pop(future)
            try:
                batch: Batch = pickle.loads(future.result())
            except self._venue.lost:
                self._waiting.appendleft(stretch)
                return
            self._store.add(batch)
            self._account_for(batch)
            if batch.stop < stretch.stop:
                self._waiting.appendleft(stretch._replace(start=batch.stop))

    def _account_for(self, batch: Batch) -> None:
        pairing, count = batch.pairing, len(batch.outcomes)
        self._sizes[pairing] = max(1, int(0.8 * BATCH_SECONDS * count / max(batch.seconds, 1e-5 * count)))
        if pairing.teacher != OPTIMUM:
            done, total, forfeits = self._progress
            self._progress = Progress(done + count, total, forfeits + len(batch.remarks.reasons))
        elif np.isnan(batch.outcomes["error"][-1]):
            self._unproven_from[pairing] = min(batch.stop, self._unproven_from.get(pairing, batch.stop))
