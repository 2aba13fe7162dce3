"""Handing out the episodes that are still to play, and storing what comes back."""

import contextlib
import itertools
import pickle
import queue
from collections.abc import Callable, Iterator
from time import monotonic
from typing import Any

from teachgym.tournament.executors import Executor
from teachgym.tournament.outcomes import Block, BlockResult
from teachgym.tournament.plan import Plan
from teachgym.tournament.store import EpisodeCounts, Store

_TICK_SECONDS = 0.2


def unplayed(plan: Plan, store: Store) -> Iterator[Block]:
    """The gaps between the stored batches. A batch is a block or the start of one, so a gap ends where a block does."""
    layout, size = plan.layout, plan.layout.block_size
    for pairing in (*layout.pairings(), *(layout.optima() if plan.regret_time_limit else ())):
        played = store.played(pairing)
        for start in (0, *played.values()):
            while start not in played and start < (end := store.length(pairing)):
                block = Block(pairing, start, min(end, (start // size + 1) * size))
                yield block
                start = block.stop


def play_the_rest(plan: Plan, store: Store, executor: Executor, report: Callable[[EpisodeCounts], object]) -> None:
    waiting, running, finished = unplayed(plan, store), dict[Any, Block](), queue.SimpleQueue[Any]()

    def hand_out(block: Block) -> None:
        future = executor.submit("play", pickle.dumps(block))
        running[future] = block
        future.add_done_callback(finished.put)

    def take_in(future: Any) -> None:
        block = running.pop(future)
        try:
            batch: BlockResult = pickle.loads(future.result())
        except executor.lost:
            return hand_out(block)
        store.add(batch)
        if batch.stop < min(block.stop, store.length(block.pairing)):
            hand_out(block._replace(start=batch.stop))

    ticked = None
    try:
        while True:
            if ticked is None or monotonic() - ticked > _TICK_SECONDS:
                report(store.commit())
                capacity, ticked = max(executor.capacity(), 1), monotonic()
            # Each worker has its next block at hand.
            for block in itertools.islice(waiting, max(2 * capacity - len(running), 0)):
                hand_out(block)
            if not running:
                break
            with contextlib.suppress(queue.Empty):
                take_in(finished.get(timeout=_TICK_SECONDS))
    finally:
        report(store.commit())
