"""The kernel that tries every lesson on a Bayesian learner who samples its answer.

Its cost is a ratio: the sum of weight times cost, over the sum of weights. That is below a trial value exactly where
the *balance*, the sum of weight times (cost - trial), is negative. Rows that cost less than the trial are *good* and
the others *bad*. Examples only ever lower a weight, which gives the bounds:

- further examples cannot raise the good rows' part;
- together they take no more from the bad rows' part than the sum of what each would take now, its *gain*;
- each leaves at least q of that part.

The last two turns are tried for a block of examples at once. The good rows are summed first, and the sum is dropped as
soon as the bad rows, heaviest first, have outweighed them in every lane.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NONE, ONE, Bits, first_bits, lowest
from teachgym.compiled.jit import kernel, subroutine
from teachgym.compiled.lanes import WIDTH, below, load, plus, spread, store
from teachgym.models.bayes import Floats
from teachgym.solver.tailored.factors import Factors, Rows, after_each, block_work, factor, sum_after_each
from teachgym.solver.tailored.problem import beats

Numbers = NDArray[np.int64]

# The columns of a level of the path: the next example to try, the lies so far, and how many rows have any weight.
EXAMPLE, LIES, COUNT = range(3)
# What is known of each example at a level. BOUND is on the balance of every longer lesson that goes on with it.
BALANCE, GAIN, BOUND = range(3)

_ROUNDING = 1e-11  # a gain is a difference, and so may be too low by this share of the whole
_ROWS_A_CHECK = 16


class WeightSettings(NamedTuple):
    costs: Floats  # (rows,), ascending
    is_lie: NDArray[np.bool_]  # (examples,)
    truths: Bits  # (blocks,): a mask of the true examples
    turns: int
    max_lies: int
    repeats: bool  # whether an example can do more a second time
    floor: float
    tolerance: float


class WeightCursor(NamedTuple):
    """One walker's arrays. It takes the lessons whose first examples' numbers add up to `share`, modulo `shares`."""

    share: int
    shares: int
    level: Numbers  # (1,): where it is, or -2 before it has begun
    path: Numbers  # (levels, 3)
    rows: Rows  # (levels, rows)
    weights: Floats  # (levels, rows)
    known: Floats  # (levels, 3, examples)
    terms: Floats  # (rows,): the latest level's terms of the balance, in the order of its rows
    sorted_rows: Rows  # (rows,): that level's good rows, then its heavy bad ones, then the rest
    sorted_terms: Floats
    best: Floats  # the rank to beat
    found: Numbers  # the examples that last beat it


@subroutine
def _open(factors: Factors, settings: WeightSettings, cursor: WeightCursor, level: int) -> int:
    """Work out what is known of each example at a level, and return the work."""
    first, count, turns = cursor.path[level, EXAMPLE], cursor.path[level, COUNT], settings.turns - level
    rows, weights, terms, known = cursor.rows[level, :count], cursor.weights[level], cursor.terms, cursor.known[level]
    trial, good, bad_part = cursor.best[0] + settings.tolerance, 0, 0.0
    for i in range(np.uint64(count)):
        terms[i] = weights[i] * (settings.costs[rows[i]] - trial)
        good += terms[i] < 0
        bad_part += max(terms[i], 0.0)
    for block in range(first // WIDTH, len(settings.truths)):
        store(known[BALANCE], WIDTH * block, sum_after_each(factors, block, rows[:good], terms))
        store(known[GAIN], WIDTH * block, sum_after_each(factors, block, rows[good:], terms[good:]))
    most_gain, least_left, promising = 0.0, factors.q ** np.float64(turns - 1), False
    for example in range(len(settings.is_lie) - 1, first - 1, -1):
        good_left, bad_left = known[BALANCE, example], known[GAIN, example]
        known[BALANCE, example] = good_left + bad_left
        known[GAIN, example] = bad_part * (1 + _ROUNDING) - bad_left
        if cursor.path[level, LIES] + settings.is_lie[example] <= settings.max_lies:
            most_gain = max(most_gain, known[GAIN, example])
        known[BOUND, example] = good_left + max(bad_left - (turns - 1) * most_gain, bad_left * least_left)
        promising |= known[BOUND, example] < 0
    if promising and turns == 2:
        _sort(cursor, rows, good, bad_part / max(1, count - good))
    blocks = len(settings.truths) - first // WIDTH
    return int(100 + count * (4 + blocks * block_work(factors)) + 4 * (len(settings.is_lie) - first))


@subroutine
def _sort(cursor: WeightCursor, rows: Rows, good: int, mean: float) -> None:
    front, back = good, len(rows) - 1
    for i in range(np.uint64(good)):
        cursor.sorted_rows[i], cursor.sorted_terms[i] = rows[i], cursor.terms[i]
    for i in range(len(rows) - 1, good - 1, -1):
        row, term = rows[np.uint64(i)], cursor.terms[np.uint64(i)]
        # Both ends are written, and one is kept, which spares a branch that cannot be foreseen.
        cursor.sorted_rows[np.uint64(front)] = cursor.sorted_rows[np.uint64(back)] = row
        cursor.sorted_terms[np.uint64(front)] = cursor.sorted_terms[np.uint64(back)] = term
        front, back = front + (term >= mean), back - (term < mean)


@subroutine
def _try(factors: Factors, settings: WeightSettings, cursor: WeightCursor, level: int, last: int, lies: int) -> int:
    """Score the lesson on the path, followed by `last` unless that is -1. Return the work."""
    example, count, weighted, mass = cursor.path[level, EXAMPLE] - 1, cursor.path[level, COUNT], 0.0, 0.0
    for i in range(np.uint64(count)):
        row = cursor.rows[level, i]
        weight = cursor.weights[level, i] * factor(factors, example, row)
        weight *= factor(factors, last, row) if last >= 0 else 1.0
        weighted, mass = weighted + weight * settings.costs[row], mass + weight
    length = level + 1 + (last >= 0)
    if mass and beats(cursor.best, settings.tolerance, weighted / mass, lies, length):
        cursor.best[0], cursor.best[1], cursor.best[2] = weighted / mass, lies, length
        for step in range(level + 1):
            cursor.found[step] = cursor.path[step, EXAMPLE] - 1
        cursor.found[level + 1] = last
    return int(2 * count)


@subroutine
def _winning_pairs(
    factors: Factors, cursor: WeightCursor, count: int, example: int, block: int, live: Any
) -> tuple[Any, int]:
    """Those of a block's `live` examples that leave a negative balance after `example`, and how many rows that took."""
    sums, start = spread(0.0), 0
    while live and start < count:
        end = min(start + _ROWS_A_CHECK, count)
        for i in range(np.uint64(start), np.uint64(end)):
            row = cursor.sorted_rows[i]
            sums = plus(sums, after_each(factors, block, row, cursor.sorted_terms[i] * factor(factors, example, row)))
        if end == count or cursor.sorted_terms[end] >= 0:
            live &= below(sums, spread(0.0))
        start = end
    return live, start


@subroutine
def _last_turn(
    factors: Factors, settings: WeightSettings, cursor: WeightCursor, level: int, example: int, lies: int
) -> int:
    """Try each example after `example`, and return the work."""
    known, first, work = cursor.known[level], example + (not settings.repeats), 0
    may_lie = lies < settings.max_lies and beats(cursor.best, settings.tolerance, settings.floor, lies + 1, level + 2)
    for block in range(first // WIDTH, len(settings.truths)):
        at = WIDTH * block
        live = (
            first_bits(len(settings.is_lie) - at)
            & ~first_bits(first - at)
            & (~NONE if may_lie else settings.truths[block])
        )
        # Each of the two must gain more than the balance that the other leaves.
        live &= below(spread(known[BALANCE, example]), load(known[GAIN], at))
        live &= below(load(known[BALANCE], at), spread(known[GAIN, example]))
        live, rows = _winning_pairs(factors, cursor, cursor.path[level, COUNT], example, block, live)
        work += 10 + rows * block_work(factors) * 3 // 2
        while live:
            last = at + lowest(live)
            work += _try(factors, settings, cursor, level, last, lies + settings.is_lie[last])
            live &= live - ONE
    return work


@subroutine
def _descend(
    factors: Factors, settings: WeightSettings, cursor: WeightCursor, level: int, example: int, lies: int
) -> bool:
    """Fill the next level with the rows that an example leaves any weight. Say whether it changed anything."""
    kept, count = np.uint64(0), cursor.path[level, COUNT]
    for i in range(np.uint64(count)):
        row = cursor.rows[level, i]
        weight = cursor.weights[level, i] * factor(factors, example, row)
        cursor.rows[level + 1, kept], cursor.weights[level + 1, kept] = row, weight
        kept += np.uint64(weight > 0)
    step = cursor.path[level + 1]
    step[EXAMPLE], step[LIES], step[COUNT] = example + (not settings.repeats), lies, kept
    return bool(settings.repeats or step[COUNT] < count)


@kernel
def walk(given: Any, terms: Any, where: Any, work: int) -> int:
    """Go on until the lessons or the work run out, and return the work."""
    factors, settings, cursor = Factors(*given), WeightSettings(*terms), WeightCursor(*where)
    path, level, spent, opening = cursor.path, max(cursor.level[0], 0), 0, cursor.level[0] == -2
    shared_level = 1 if settings.turns > 3 else 0
    while level >= 0 and (spent < work or opening):
        if opening:
            spent, opening = spent + _open(factors, settings, cursor, level), False
        example = path[level, EXAMPLE]
        if example == len(settings.is_lie):
            level -= 1
            continue
        path[level, EXAMPLE] += 1
        lies, spent = path[level, LIES] + settings.is_lie[example], spent + 4
        if lies > settings.max_lies or not beats(cursor.best, settings.tolerance, settings.floor, lies, level + 1):
            continue
        if level == shared_level and (example + level * path[0, EXAMPLE]) % cursor.shares != cursor.share:
            continue
        if cursor.known[level, BALANCE, example] < 0:
            spent += _try(factors, settings, cursor, level, -1, lies)
        if level + 1 == settings.turns or cursor.known[level, BOUND, example] >= 0:
            continue
        if not beats(cursor.best, settings.tolerance, settings.floor, lies, level + 2):
            continue
        if level + 2 == settings.turns:
            spent += _last_turn(factors, settings, cursor, level, example, lies)
        else:
            spent += 2 * path[level, COUNT]
            opening = _descend(factors, settings, cursor, level, example, lies)
            level += opening
    cursor.level[0] = level
    return spent
