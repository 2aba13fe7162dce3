"""The VC dimension: the size of the largest set of instances that the class labels in every way.

To find a shattered set of d instances, the search adds one at a time. With j chosen, the concepts fall into 2^j cells
by their labels, and each cell must still show all labellings of the other d - j. So an instance stays a candidate
only while it leaves 2^(d - j - 1) concepts on both sides of every cell.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NO_LABELS, NONE, ONE, Bits, bit, first_bits, has, lowest, popcount, transposed
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts import ConceptClass, check_class
from teachgym.measures.bounds import SLICE, Bounds, Decision, close_in, floor_log2, settle

Rows = NDArray[np.uint32]  # (concepts,): permuted so that each cell is a run
Cells = NDArray[np.uint32]  # (2^d, 2): where runs start and stop. Those after j choices are 2^j to 2^(j + 1) - 1.

_EXHAUSTED = -1


def vc_dimension(concepts: ConceptClass, time_limit: float | None = None) -> int:
    """The size of the largest shattered set of instances."""
    return settle("the VC dimension", vc_search(concepts), time_limit)


def vc_search(concepts: ConceptClass) -> Iterator[Bounds]:
    """Ever closer bounds on the VC dimension."""
    check_class(concepts)
    most = floor_log2(concepts.n_concepts)
    bounds = Bounds(min(most, 1), most)
    yield bounds
    if not bounds.exact:
        yield from close_in(bounds, partial(_shatters, *_distinct_splits(concepts)), downwards=False)


def _distinct_splits(concepts: ConceptClass) -> tuple[Bits, NDArray[np.int64]]:
    """`by_concept` with each concept and each way to split them once, most even first; and the smaller sides' sizes."""
    sides = concepts.by_example.reshape(concepts.n_instances, 2, -1)
    instances = np.arange(concepts.n_instances)
    with_first_concept = sides[instances, concepts.labels(0).astype(np.intp)]
    _, kept = np.unique(with_first_concept.view(f"V{with_first_concept[0].nbytes}"), return_index=True)
    sizes = np.bitwise_count(with_first_concept).sum(axis=1, dtype=np.int64)
    balance = np.minimum(sizes, concepts.n_concepts - sizes)
    kept = kept[np.lexsort((kept, -balance[kept]))]
    table = transposed(sides[kept].reshape(2 * len(kept), -1), concepts.n_rows)
    return table[concepts.distinct], balance[kept]


def _shatters(table: Bits, balance: NDArray[np.int64], size: int) -> Decision:
    rows, cells = np.arange(len(table), dtype=np.uint32), np.empty((2**size, 2), np.uint32)
    cells[1] = 0, len(rows)
    # Candidates are held as their "no" examples. `untried` and `tried` have a row for each number of choices made.
    untried, tried = np.zeros((2, size + 1, table.shape[1]), np.uint64)
    even_enough = int(np.count_nonzero(balance >= 2 ** (size - 1)))
    untried[0] = [NO_LABELS & first_bits(2 * even_enough - 64 * word) for word in range(table.shape[1])]
    chosen, counter = 0, np.empty(size, np.uint64)
    while True:
        chosen = _advance(table, rows, cells, untried, tried, counter, chosen, SLICE)
        yield True if chosen == size else False if chosen == _EXHAUSTED else None


@subroutine
def _split(table: Bits, rows: Rows, start: int, stop: int, example: int) -> int:
    """Move the rows that agree with an example to the front of their run, and return where they end."""
    middle = np.int64(start)
    for place in range(start, stop):
        row = rows[np.uint32(place)]
        rows[np.uint32(place)], rows[np.uint32(middle)] = rows[np.uint32(middle)], row
        middle += has(table[row], np.uint32(example))
    return int(middle)


@subroutine
def _keep_even(table: Bits, cell: Rows, candidates: Bits, counter: Bits) -> tuple[int, int]:
    """Keep the candidates with 2^len(counter) rows of the cell on each side. Returns how many, and the work done."""
    left = work = 0
    for word in range(len(candidates)):
        short = candidates[word] | candidates[word] << ONE
        if not short:
            continue
        # 64 binary counters side by side, a digit a word. An example has enough rows once its counter overflows.
        for digit in range(len(counter)):
            counter[digit] = NONE
        for row in cell:
            carry = table[row, word]
            for digit in range(len(counter)):
                counter[digit], carry = counter[digit] ^ carry, counter[digit] & carry
            short &= ~carry
            work += 1 + len(counter)
            if not short:
                break
        candidates[word] &= ~(short | short >> ONE)
        left += popcount(candidates[word])
    return left, work + len(candidates)


@subroutine
def _choose(
    table: Bits, rows: Rows, cells: Cells, chosen: int, example: int, candidates: Bits, counter: Bits
) -> tuple[bool, int]:
    """Split every cell by one more instance. Returns whether enough candidates are left, and the work done."""
    count, needed, work = 1 << chosen, len(counter) + 1, 0
    # Most choices fail, and on a small cell. So the smaller halves come first, each split only when its turn comes.
    for half in range(2 * count):
        parent = count + (half & (count - 1))
        if half < count:
            start, stop = cells[parent]
            middle = _split(table, rows, start, stop, example)
            work += stop - start
            front, back = 2 * count + half, 3 * count + half
            if middle - start > stop - middle:
                front, back = back, front
            cells[front, 0], cells[front, 1], cells[back, 0], cells[back, 1] = start, middle, middle, stop
        cell = rows[cells[2 * count + half, 0] : cells[2 * count + half, 1]]
        left, spent = _keep_even(table, cell, candidates, counter)
        work += spent + 10
        if left < needed:
            # The cell that stopped this choice is likely to stop the next.
            for end in range(2):
                cells[count, end], cells[parent, end] = cells[parent, end], cells[count, end]
            return False, work
    return True, work


@subroutine
def _take_lowest(examples: Bits) -> int:
    for word in range(len(examples)):
        if examples[word]:
            example = 64 * word + lowest(examples[word])
            examples[word] ^= bit(example)
            return int(example)
    return -1


@kernel
def _advance(
    table: Bits, rows: Rows, cells: Cells, untried: Bits, tried: Bits, counter: Bits, chosen: int, allowance: int
) -> int:
    """Search on. Returns the number of instances chosen so far, which is `len(counter)` once they are shattered."""
    size, work = len(counter), 0
    while chosen != _EXHAUSTED and work < allowance:
        example = _take_lowest(untried[chosen])
        if example < 0:
            chosen -= 1
            continue
        # A set is met once, through its last member: what may join a choice is what was tried before it.
        candidates, available, needed = untried[chosen + 1], 0, size - chosen - 1
        for word in range(len(candidates)):
            candidates[word], tried[chosen + 1, word] = tried[chosen, word], NONE
            available += popcount(candidates[word])
        tried[chosen, example >> 6] |= bit(example)
        work += 2 * len(candidates)
        if available >= needed:
            enough, spent = _choose(table, rows, cells, chosen, example, candidates, counter[: needed - 1])
            if enough and needed == 1:
                return size
            chosen, work = chosen + enough, work + spent
    return chosen
