"""Covers for OR-Tools CP-SAT, whose linear bounds win where the sets are small and many instances are needed."""

import math
import queue
from collections.abc import Generator
from itertools import pairwise
from threading import Thread

import numpy as np
from numpy.typing import NDArray

from teachgym.solver.reductions import lists_of
from teachgym.solver.turns import WORK_A_NANOSECOND

_WORK_A_SECOND = WORK_A_NANOSECOND * 10**9  # of CP-SAT's deterministic time, which counts work too
_POLL_SECONDS = 0.02

#: A smaller cover, a higher lower bound, or None while there is nothing new.
News = list[int] | int | None


def solve_linear(sets: NDArray[np.bool_], most: int, work: float) -> Generator[News, None, None]:
    """What about this much work finds out about covers of at most `most` instances, in the order of finding."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    shown = [model.new_bool_var("") for _ in range(sets.shape[1])]
    starts, members = (part.tolist() for part in lists_of(sets))
    for start, end in pairwise(starts):
        model.add_bool_or([shown[instance] for instance in members[start:end]])
    model.add(cp_model.LinearExpr.sum(shown) <= most)
    model.minimize(cp_model.LinearExpr.sum(shown))

    news: queue.SimpleQueue[News] = queue.SimpleQueue()

    class Listener(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            news.put([instance for instance, variable in enumerate(shown) if self.value(variable)])

    def solve() -> None:
        status = solver.solve(model, Listener())
        if status in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            news.put(round(solver.objective_value) if status == cp_model.OPTIMAL else most + 1)

    solver = cp_model.CpSolver()
    # A bound holds for the covers that the model admits, and any other has more than `most` instances.
    solver.best_bound_callback = lambda bound: news.put(math.ceil(min(bound, most + 1) - 1e-6))
    # One worker always gives the same answer, and with the full linear relaxation it is also the fastest here.
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2
    solver.parameters.add_lp_constraints_lazily = False
    # Of the cuts, only the zero-half ones repay their time on covers.
    solver.parameters.add_cg_cuts = solver.parameters.add_mir_cuts = False
    solver.parameters.add_clique_cuts = solver.parameters.add_rlt_cuts = False
    solver.parameters.cp_model_presolve = False
    solver.parameters.cp_model_probing_level = 0
    solver.parameters.max_deterministic_time = work / _WORK_A_SECOND
    # Its own Ctrl-C handler would replace Python's for good. In a thread, it leaves this one free to be interrupted.
    solver.parameters.catch_sigint_signal = False
    # A daemon, so that a second Ctrl-C, which would end the wait below, does not leave the process hanging.
    solving = Thread(target=solve, daemon=True)
    solving.start()
    try:
        while solving.is_alive() or not news.empty():
            try:
                yield news.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                yield None
    finally:
        while solving.is_alive():
            solver.stop_search()
            solving.join(0.001)
