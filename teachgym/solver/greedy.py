"""A quick good lesson, so that the search spends its time on the last proof."""

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NONE, Bits, bit, lowest, members, popcount
from teachgym.compiled.jit import kernel, subroutine
from teachgym.solver.ranking import Actions, Ranking, agrees

_MOST_WORK = 2**27


@subroutine
def _next_survivor(by_concept: Bits, rows: NDArray[np.intp], chosen: Bits, position: int, step: int) -> int:
    while 0 <= position < len(rows) and not agrees(by_concept, rows[position], chosen):
        position += step
    return position


@subroutine
def _best_truth(by_concept: Bits, rows: NDArray[np.intp], truth: Bits, chosen: Bits, options: Bits) -> tuple[int, int]:
    """The true example that spares the nearest survivor and rules out the worst, then the next worst, and so on.

    Also the position of the worst row that it leaves. The example is -1 if none rules out anything.
    """
    nearest = _next_survivor(by_concept, rows, chosen, 0, 1)
    for word in range(len(truth)):
        options[word] = truth[word] & by_concept[rows[nearest], word]
    position, worst, example, count = len(rows), -1, -1, 2
    while position > nearest and (worst < 0 or count > 1):
        position = _next_survivor(by_concept, rows, chosen, position - 1, -1)
        against = NONE
        for word in range(len(truth)):
            against |= options[word] & ~by_concept[rows[position], word]
        if against:
            count = 0
            for word in range(len(truth)):
                options[word] &= ~by_concept[rows[position], word]
                count += popcount(options[word])
                example = 64 * word + lowest(options[word]) if options[word] else example
        elif worst < 0:
            worst = position
    return example, worst


@kernel
def _improve(
    by_concept: Bits, rows: NDArray[np.intp], truth: Bits, actions: NDArray[np.intp], chosen: Bits, options: Bits
) -> None:
    """Go round the turns, giving each the best true example beside the others, until a round gains nothing."""
    worst = _next_survivor(by_concept, rows, chosen, len(rows) - 1, -1)
    turn, idle, work = len(actions), 0, 0
    while idle < len(actions) and worst > 0 and work < _MOST_WORK:
        turn = (turn - 1) % len(actions)
        old = actions[turn]
        if old >= 0:
            chosen[old >> 6] ^= bit(old)
        new, left = _best_truth(by_concept, rows, truth, chosen, options)
        if new < 0 and old < 0:
            return
        idle += 1
        if new >= 0 and (left < worst or old < 0):
            actions[turn], worst, idle = new, left, 1
        if actions[turn] >= 0:
            chosen[actions[turn] >> 6] |= bit(actions[turn])
        work += (len(rows) - left + 64) * (len(truth) + 4)


def improved(ranking: Ranking, actions: Actions, k: int) -> Actions:
    """At most `k` examples that do no worse than `actions`, and tell no lie that those do not."""
    turns = np.full(k, -1, np.intp)
    turns[: len(actions)] = actions
    truth = ranking.truth & ranking.allowed
    _improve(ranking.concepts.by_concept, ranking.rows, truth, turns, ranking.as_set(actions), ranking.as_set(()))
    return tuple(turns[turns >= 0].tolist())


@kernel
def _complete(by_concept: Bits, rows: NDArray[np.intp], truth: Bits, chosen: Bits) -> None:
    for row in rows:
        if agrees(by_concept, row, chosen):
            for word in range(len(truth)):
                against = truth[word] & ~by_concept[row, word]
                if against:
                    chosen[word] |= bit(lowest(against))
                    break


def completed(ranking: Ranking, actions: Actions) -> Actions:
    """The examples, and one true one for each row that those so far leave. It takes a single pass."""
    chosen = ranking.as_set(actions)
    _complete(ranking.concepts.by_concept, ranking.rows, ranking.truth & ranking.allowed, chosen)
    return tuple(members(chosen).tolist())
