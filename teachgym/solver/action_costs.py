"""The worst-case learner's least cost after every action, for many games at once, in one walk over all lessons.

Rows are ranked, costliest first, so a lesson's cost is that of the first row that it leaves. An example can lower the
cost only by ruling that row out, so the walk branches on those examples alone, and bars each from the branches after
its own. Any lesson then ends at the same row as one that the walk visits, plus examples that agree with that row. So
it is enough to note, for each row, the examples of the lessons that end there.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import (
    ALL,
    NONE,
    ONE,
    Bits,
    Word,
    bit,
    first_bits,
    has,
    lowest,
    opposites,
    transpose_rows,
    words_for,
)
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts.version_space import cost_of
from teachgym.rules.board import Tables, class_index

Numbers = NDArray[np.int64]

UNKNOWN = -1
_MOST_WORK_AT_ONCE = 2 * 10**7  # about a tenth of a second


class _Ranking(NamedTuple):
    """The members of one version space, costliest first."""

    places: Numbers  # (2, rows): their rows, and room for sorting them
    costs: Numbers  # (rows,): by row, not by rank
    by_concept: Bits
    by_example: Bits
    ending: Bits  # (rows, example words): the examples of the lessons that leave this row as the worst
    block: Bits  # scratch


class _LessonPath(NamedTuple):
    """Each array has a row for each number of examples chosen so far."""

    left: Bits  # the ranks that they leave
    chosen: Bits
    unbarred: Bits
    untried: Bits
    lies: Numbers  # how many more may be told


def action_costs(tables: Tables, games: Numbers, truths: Bits, alive: Bits, turns: Any, lies: Any, budget: int) -> Any:
    """(games, actions): the least cost after each, where a forfeit costs all the units.

    `games` are indices into the other arrays. One that takes more work than `budget` gets a row of UNKNOWN.
    """
    (_, rows, words), (_, examples, row_words) = tables.by_concept.shape, tables.by_example.shape
    depth = min(int(turns.max(initial=0)), rows, examples) + 1  # each branch uses an example, and rules out a row

    def sets(*shape: int) -> Bits:
        return np.empty(shape, np.uint64)

    numbers = np.empty((2, rows), np.int64), np.empty(rows, np.int64)
    ranking = _Ranking(*numbers, sets(rows, words), sets(examples, row_words), sets(rows, words), sets(64))
    path = _LessonPath(sets(depth, row_words), *sets(3, depth, words), np.empty(depth, np.int64))  # type: ignore[call-arg]
    limits = turns.astype(np.int64), lies.astype(np.int64), budget
    costs, done = np.empty((len(games), examples + 1), np.int64), 0
    while done < len(games):
        done += _fill(tables, games[done:], truths, alive, *limits, ranking, path, costs[done:])
    return costs


@subroutine
def _rank(table: Bits, subset_sums: Any, total_units: int, truth: Bits, alive: Bits, ranking: _Ranking) -> int:
    """Fill the ranking, by a radix sort of the costs, and return its length."""
    (rows, spare), count = (ranking.places[0], ranking.places[1]), 0
    for block in range(len(alive)):
        members = alive[block]
        while members:
            rows[count] = row = 64 * block + lowest(members)
            ranking.costs[row] = cost_of(table, subset_sums, row, truth)
            members, count = members & members - ONE, count + 1
    digit = 0
    while total_units >> digit:
        high = low = 0
        for place in range(count):
            spare[low] = rows[high] = row = rows[place]
            is_high = ranking.costs[row] >> digit & 1
            high, low = high + is_high, low + 1 - is_high
        for place in range(low):
            rows[high + place] = spare[place]
        digit += 1
    for place in range(count):
        for word in range(table.shape[1]):
            ranking.by_concept[place, word], ranking.ending[place, word] = table[rows[place], word], NONE
    transpose_rows(ranking.by_concept, 0, count, ranking.by_example, ranking.block)
    return count


@subroutine
def _try_last(ranking: _Ranking, left: Bits, agreeing: Bits, blocks: int, word: int, examples: Word) -> int:
    """Note where each of a word of last examples ends, among the ranks in both sets. Return the farthest, or -1."""
    farthest = -1
    for block in range(blocks):
        ranks = left[block] & agreeing[block]
        while ranks:
            rank = 64 * block + lowest(ranks)
            stopped = examples & ranking.by_concept[np.uint64(rank), word]
            ranking.ending[np.uint64(rank), word] |= stopped
            farthest = rank if stopped else farthest
            examples, ranks = examples ^ stopped, ranks & ranks - ONE
            if not examples:
                return farthest
    return farthest


@subroutine
def _try_last_two(ranking: _Ranking, path: _LessonPath, depth: Any, blocks: int, words: int, truth: Bits) -> int:
    """Try all the branches of a node with two turns left, which is most of the work, and count them."""
    left, unbarred, count = path.left[depth], path.unbarred[depth], 0
    for word in range(words):
        untried, path.untried[depth, word] = path.untried[depth, word], NONE
        while untried:
            example, own = np.uint64(64 * word + lowest(untried)), untried & ~(untried - ONE)
            may_lie, farthest = path.lies[depth] > (not truth[word] & own), -1
            for each in range(words):
                # The example itself is among these, and stands for leaving the last turn unused.
                last = unbarred[each] & (ALL if may_lie else truth[each])
                last = (last | own) & ~opposites(own) if each == word else last
                farthest = max(farthest, _try_last(ranking, left, ranking.by_example[example], blocks, each, last))
            for each in range(words if farthest >= 0 else 0):
                ranking.ending[np.uint64(farthest), each] |= path.chosen[depth, each] | (own if each == word else NONE)
            unbarred[word] ^= own
            untried, count = untried ^ own, count + 1
    return count


@subroutine
def _visit(ranking: _Ranking, path: _LessonPath, depth: Any, blocks: int, words: int, truth: Bits) -> bool:
    """Note the lessons that end at a node and list its branches, unless it has no row left."""
    left, block = path.left[depth], 0
    while block < blocks and not left[np.uint64(block)]:
        block += 1
    if block == blocks:
        return False
    worst = np.uint64(64 * block + lowest(left[np.uint64(block)]))
    for word in range(words):
        usable = path.unbarred[depth, word] & (ALL if path.lies[depth] else truth[word])
        ranking.ending[worst, word] |= path.chosen[depth, word] | usable & ranking.by_concept[worst, word]
        path.untried[depth, word] = usable & ~ranking.by_concept[worst, word]
    return True


@subroutine
def _descend(ranking: _Ranking, path: _LessonPath, depth: Any, blocks: int, words: int, truth: Bits) -> bool:
    """Set up the next untried branch of a node, if there is one."""
    below = depth + ONE
    for word in range(words):
        untried = path.untried[depth, word]
        if untried:
            example = np.uint64(64 * word + lowest(untried))
            path.untried[depth, word] ^= bit(example)
            path.unbarred[depth, word] ^= bit(example)
            for each in range(words):
                path.unbarred[below, each] = path.unbarred[depth, each]
                path.chosen[below, each] = path.chosen[depth, each]
            path.chosen[below, word] |= bit(example)
            path.unbarred[below, word] &= ~opposites(bit(example))
            path.lies[below] = path.lies[depth] - (not has(truth, example))
            for block in range(blocks):
                path.left[below, block] = path.left[depth, block] & ranking.by_example[example, block]
            return True
    return False


@subroutine
def _walk(
    ranking: _Ranking, path: _LessonPath, count: int, words: int, allowed: Bits, truth: Bits, turns: int, budget: int
) -> int:
    """Return the work done, which is above `budget` if the walk gave up."""
    blocks, depth, work = words_for(count), -1, 0
    for block in range(blocks):
        path.left[0, block] = first_bits(count - 64 * block)
    for word in range(words):
        # An example that no row agrees with would keep every look for a last example going to the last row.
        supported = NONE
        for rank in range(count):
            supported |= ranking.by_concept[rank, word]
        path.chosen[0, word], path.unbarred[0, word] = NONE, allowed[word] & supported
        if turns == 1:
            usable = path.unbarred[0, word] & (ALL if path.lies[0] else truth[word])
            _try_last(ranking, path.left[0], path.left[0], blocks, word, usable)
    while turns > 1 and work <= budget:
        nodes = 1
        if _visit(ranking, path, np.uint64(depth + 1), blocks, words, truth):
            depth += 1
            if depth + 2 == turns:
                nodes += _try_last_two(ranking, path, np.uint64(depth), blocks, words, truth)
        work += nodes * (words + (blocks >> 3))
        while depth >= 0 and not _descend(ranking, path, np.uint64(depth), blocks, words, truth):
            depth -= 1
        if depth < 0:
            break
    return work


@kernel
def _fill(
    tables: Tables,
    games: Numbers,
    truths: Bits,
    alive: Bits,
    turns: Numbers,
    lies: Numbers,
    budget: int,
    ranking: _Ranking,
    path: _LessonPath,
    costs: Numbers,
) -> int:
    """Fill the first rows of `costs`, and say how many."""
    words, total_work = truths.shape[1], 0
    for row, i in enumerate(games):
        at, work = class_index(tables, i), 0
        allowed, total_units = tables.allowed[at], tables.total_units[at]
        count = _rank(tables.by_concept[at], tables.subset_sums, total_units, truths[i], alive[i], ranking)
        path.lies[0] = lies[i]
        if turns[i] and words == 1:  # compiled apart, with its inner loops gone
            work = _walk(ranking, path, count, 1, allowed, truths[i], turns[i], budget)
        elif turns[i]:
            work = _walk(ranking, path, count, words, allowed, truths[i], turns[i], budget)
        for action in range(costs.shape[1]):
            costs[row, action] = UNKNOWN if work > budget else total_units
        for word in range(0 if work > budget else words):
            settled = NONE
            for rank in range(count - 1, -1, -1):
                examples, cost = ranking.ending[rank, word] & ~settled, ranking.costs[ranking.places[0, rank]]
                settled |= examples
                costs[row, -1] = cost
                while examples:
                    costs[row, 64 * word + lowest(examples)] = cost
                    examples &= examples - ONE
        total_work += work + count * words
        if total_work > _MOST_WORK_AT_ONCE:
            return row + 1
    return len(games)
