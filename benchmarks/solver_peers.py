"""What one would write without teachgym: a CP-SAT model, or a plain bitset search. Errors are counts of instances."""

import time

import numba
import numpy as np
from ortools.sat.python import cp_model

from teachgym.compiled.bits import ONE, bit, lowest, pack, popcount

PATIENCE = 30  # seconds, after which CP-SAT gives up and counts as having taken that long


def _solved(model, workers, seconds):
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = workers, max(seconds, 0.0)
    return solver.solve(model), solver


def cpsat_error(matrix, target, k, honest):
    """Bisects on the error. Each step asks for k examples that hit the rows above it and agree with one below."""
    end = time.monotonic() + PATIENCE
    differs = matrix != matrix[target]
    errors = differs.sum(axis=1)
    refuted, reached = -1, int(errors.max())
    while reached - refuted > 1:
        aim = (reached + refuted) // 2
        model = cp_model.CpModel()
        truths, lies = (np.array([model.new_bool_var("") for _ in matrix.T]) for _ in range(2))
        model.add(truths.sum() + lies.sum() <= k)
        for row in differs[errors > aim]:
            model.add_bool_or(list(truths[row] if honest else np.where(row, truths, lies)))
        if not honest:
            good = differs[errors <= aim]
            witnesses = np.array([model.new_bool_var("") for _ in good])
            model.add_exactly_one(list(witnesses))
            for truth, lie, column in zip(truths, lies, good.T, strict=True):
                model.add_bool_or(list(witnesses[~column])).only_enforce_if(truth)
                model.add_bool_or(list(witnesses[column])).only_enforce_if(lie)
        status, solver = _solved(model, 2, end - time.monotonic())
        if status == cp_model.UNKNOWN:
            return None
        if status == cp_model.INFEASIBLE:
            refuted = int(errors[errors > aim].min()) - 1
        else:
            told, lied = (np.array([solver.boolean_value(shown) for shown in kind]) for kind in (truths, lies))
            left = ~differs[:, told].any(axis=1) & (honest | differs[:, lied].all(axis=1))
            reached = int(errors[left].max())
    return reached


def cpsat_dimension(matrix, target):
    model = cp_model.CpModel()
    shown = np.array([model.new_bool_var("") for _ in matrix.T])
    for row in filter(np.any, matrix != matrix[target]):
        model.add_bool_or(list(shown[row]))
    model.minimize(shown.sum())
    status, solver = _solved(model, 8, PATIENCE)  # it takes eight workers to switch on the linear relaxation
    return round(solver.objective_value) if status == cp_model.OPTIMAL else None


@numba.njit(_nrt=False)
def _shared(sets, row, others, other):
    count = 0
    for word in range(sets.shape[1]):
        count += popcount(sets[row, word] & others[other, word])
    return count


@numba.njit(_nrt=False)
def _last_example(against, spares_good, bad, good, allowed, turns):
    for word in range(allowed.shape[1]):
        options = allowed[turns, word]
        for block in range(bad.shape[1]):
            rest = bad[turns, block]
            while rest and options:
                options &= against[64 * block + lowest(rest), word]
                rest &= rest - ONE
            if not options:
                break
        while options:
            if _meets(good, turns, spares_good, 64 * word + lowest(options)):
                return 64 * word + lowest(options)
            options &= options - ONE
    return -1


@numba.njit(_nrt=False)
def _meets(sets, row, others, other):
    for word in range(sets.shape[1]):  # noqa: SIM110
        if sets[row, word] & others[other, word]:
            return True
    return False


@numba.njit(_nrt=False)
def _least_gain(spares_bad, spares_good, bad, good, allowed, gains, turns, size):
    """Count what each example rules out. Return the least that a branch must, given the best that the others can."""
    for example in range(gains.shape[1]):
        gains[turns, example] = 0
        if allowed[turns, example >> 6] & bit(example):
            if _meets(good, turns, spares_good, example):
                gains[turns, example] = size - _shared(bad, turns, spares_bad, example)
            if not gains[turns, example]:
                allowed[turns, example >> 6] ^= bit(example)
    others, above = 0, 1 << 62
    for _ in range(turns - 1):
        best = 0
        for example in range(gains.shape[1]):
            key = gains[turns, example] << 24 | example
            best = key if best < key < above else best
        others, above = others + (best >> 24), best
    return max(size - others, 1)


@numba.njit(_nrt=False)
def _complete(against, spares_bad, spares_good, bad, good, allowed, gains, lesson, turns):
    """Row `turns` of each stack is the state with that many turns left."""
    size = _shared(bad, turns, bad, turns)
    if size == 0 or turns == 0:
        return size == 0
    if turns == 1:
        lesson[0] = _last_example(against, spares_good, bad, good, allowed, turns)
        return lesson[0] >= 0
    least = _least_gain(spares_bad, spares_good, bad, good, allowed, gains, turns, size)
    pivot, fewest, apart = 0, 1 << 62, 0
    for word in range(allowed.shape[1]):
        allowed[0, word] = 0  # no state needs row 0, so it holds the examples of the rows counted as apart
    for block in range(bad.shape[1]):
        rest = bad[turns, block]
        while rest:
            row = 64 * block + lowest(rest)
            rest &= rest - ONE
            count = _shared(against, row, allowed, turns)
            pivot, fewest = (row, count) if count < fewest else (pivot, fewest)
            if not _meets(against, row, allowed, 0):
                apart += 1
                for word in range(allowed.shape[1]):
                    allowed[0, word] |= against[row, word] & allowed[turns, word]
    while apart <= turns:
        branch, most = -1, least - 1
        for word in range(allowed.shape[1]):
            rest = against[pivot, word] & allowed[turns, word]
            while rest:
                example = 64 * word + lowest(rest)
                rest &= rest - ONE
                branch, most = (example, gains[turns, example]) if gains[turns, example] > most else (branch, most)
        if branch < 0:
            break
        allowed[turns, branch >> 6] ^= bit(branch)
        for word in range(allowed.shape[1]):
            allowed[turns - 1, word] = allowed[turns, word]
        for word in range(bad.shape[1]):
            bad[turns - 1, word] = bad[turns, word] & spares_bad[branch, word]
        for word in range(good.shape[1]):
            good[turns - 1, word] = good[turns, word] & spares_good[branch, word]
        if _complete(against, spares_bad, spares_good, bad, good, allowed, gains, lesson, turns - 1):
            lesson[turns - 1] = branch
            return True
    return False


def plain_error(matrix, target, k, honest):
    """One thread, no symmetry: branch on the hardest row, with a bound on gains and one on disjoint rows."""
    errors = (matrix != matrix[target]).sum(axis=1)
    order = np.argsort(errors)
    errors, agrees = errors[order], np.repeat(matrix[order], 2, axis=1)
    agrees[:, ::2] ^= True
    against, spares, reached = pack(~agrees), np.ascontiguousarray(agrees.T), int(errors[-1])
    while reached:
        goods = int(errors.searchsorted(reached))
        columns = spares[:, goods:], spares[:, : 1 if honest else goods]
        stacks = [pack(np.ones((k + 1, count), bool)) for count in (*(part.shape[1] for part in columns), len(spares))]
        gains, lesson = np.empty((k + 1, len(spares)), np.int64), np.full(k, -1)
        if not _complete(against[goods:], *map(pack, columns), *stacks, gains, lesson, k):
            break
        reached = int(errors[spares[lesson[lesson >= 0]].all(axis=0)].max())
    return reached
