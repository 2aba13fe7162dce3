"""Large teaching sets, as set covers for OR-Tools CP-SAT, whose linear bounds win where many examples are needed."""

import math
import time
from threading import Thread

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import action_of
from teachgym.compiled.bits import unpack
from teachgym.compiled.deadline import Deadline
from teachgym.solver.ranking import Actions, Ranking
from teachgym.solver.reductions import reduced

_FIRST_ROWS = 4096


def smallest_cover(ranking: Ranking, deadline: Deadline) -> tuple[Actions | None, int]:
    """The smallest teaching set found by the deadline, if any, and a proven lower bound on the size.

    The model starts with the rows nearest to the target, and takes in others when its answer leaves them.
    """
    concepts, first_bad = ranking.concepts, ranking.count_within(0)
    truth, rows = concepts.truth(ranking.target), ranking.rows[first_bad : first_bad + _FIRST_ROWS]
    usable = unpack(ranking.truth & ranking.allowed, 2 * len(truth)).reshape(-1, 2).any(axis=1)
    while True:
        sets, instances, forced = reduced((concepts.labels(rows) != truth) & usable)
        picked, bound = _solve_cover(sets, deadline) if len(sets) else ([], 0)
        if picked is None:
            return None, len(forced) + bound
        actions = tuple(action_of(instance, truth[instance]) for instance in [*forced, *instances[picked]])
        missed = ranking.survivors(actions, _FIRST_ROWS, first_bad)
        if not len(missed) or deadline.passed:
            return None if len(missed) else actions, len(forced) + bound
        rows = np.concatenate([rows, ranking.rows[missed]])


def _solve_cover(sets: NDArray[np.bool_], deadline: Deadline) -> tuple[list[int] | None, int]:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    shown = [model.new_bool_var("") for _ in range(sets.shape[1])]
    for members in sets:
        model.add_bool_or([shown[instance] for instance in np.flatnonzero(members)])
    model.minimize(cp_model.LinearExpr.sum(shown))

    solver = cp_model.CpSolver()
    # One worker always gives the same answer, and with the full linear relaxation it is also the fastest here.
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2
    solver.parameters.add_lp_constraints_lazily = False
    # Of the cuts, only the zero-half ones repay their time on covers.
    solver.parameters.add_cg_cuts = solver.parameters.add_mir_cuts = False
    solver.parameters.add_clique_cuts = solver.parameters.add_rlt_cuts = False
    solver.parameters.cp_model_presolve = False
    solver.parameters.cp_model_probing_level = 0
    solver.parameters.max_time_in_seconds = deadline.remaining
    # Its own Ctrl-C handler would replace Python's for good. In a thread, it leaves this one free to be interrupted.
    solver.parameters.catch_sigint_signal = False
    statuses = []
    # A daemon, so that a second Ctrl-C, which would end the wait below, does not leave the process hanging.
    solving = Thread(target=lambda: statuses.append(solver.solve(model)), daemon=True)
    solving.start()
    try:
        while solving.is_alive():
            time.sleep(0.001)
    finally:
        while solving.is_alive():
            solver.stop_search()
            time.sleep(0.001)
    if statuses[0] not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None, 0
    picked = [instance for instance, variable in enumerate(shown) if solver.value(variable)]
    return picked, math.ceil(solver.best_objective_bound - 1e-6)
