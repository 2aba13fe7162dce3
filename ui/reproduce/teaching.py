"""The quiz show's five scenarios. An error is a count of instances."""

from collections.abc import Iterator

from teachgym.families import powerset, subsets
from teachgym.measures import error_curve, least_exhausting_epsilon, lying_targets
from teachgym.play.match import Match
from teachgym.scenario import load_class, load_scenario
from teachgym.solver import incremental_order, optimal_teaching_sets, teaching_dimension
from teachgym.ui.reproduce.results import Result, always, counts, equal, set_texts

# The target, the default k, and the optimal error for k = 0, 1, ...
_PUBLISHED = {
    "millionaire": ("B", 1, [2, 0]),
    "millionaire-2": ("AB", 1, [4, 2, 0]),
    "millionaire-general": ("ABCD", 2, [4, 3, 2, 1, 0]),
    "subset-trap": ("ABC", 1, [2, 1, 0]),
    "white-lie": ("ABCDE", 1, [3, 1, 1, 0]),
}


def results() -> Iterator[Result]:
    for name, (target, _, expected) in _PUBLISHED.items():
        concepts = load_class(name)
        errors = counts(concepts, error_curve(concepts, target, len(expected) - 1))
        yield equal(f"{name}: error of {target} at k = 0, 1, ...", errors, expected)
    yield equal(
        "The optimal teacher's error in each of those games, at its own k",
        [_played(name, "optimal") for name in _PUBLISHED],
        [errors[k] for _, k, errors in _PUBLISHED.values()],
    )
    yield equal(
        "Teaching dimensions of those five targets",
        [teaching_dimension(load_class(name), target) for name, (target, _, _) in _PUBLISHED.items()],
        [1, 2, 4, 2, 3],
    )

    pairs = load_class("millionaire-2")
    yield equal("millionaire-2: 1-optimal sets", _optimal("millionaire-2", 1), ["{A+}", "{B+}", "{C-}", "{D-}"])
    yield equal("millionaire-2: 2-optimal sets", _optimal("millionaire-2", 2), ["{A+ B+}", "{C- D-}"])
    yield equal(
        "millionaire-2: error after A-", counts(pairs, [least_exhausting_epsilon(pairs, "AB", [(0, False)])]), [4]
    )
    yield equal("millionaire-2: optimally incrementally teachable", incremental_order(pairs, "AB") is not None, True)

    yield equal("subset-trap: smallest teaching sets", _optimal("subset-trap", 2), ["{A+ B+}"])
    yield equal("subset-trap: 1-optimal sets", _optimal("subset-trap", 1), ["{C+}"])
    yield equal("white-lie: 1-optimal sets", _optimal("white-lie", 1), ["{A-}"])
    yield equal("white-lie: the honest teacher's error at k = 1", _played("white-lie", "honest"), 3)

    classes = [*(subsets(n, size) for n in range(2, 7) for size in range(1, n)), *map(powerset, range(1, 6))]
    yield always(
        "No lie pays, for any target or k, among sets of one size (n <= 6) or all sets (n <= 5)",
        (not lying_targets(concepts, k) for concepts in classes for k in range(1, concepts.n_instances + 1)),
    )


def _optimal(name: str, k: int) -> list[str]:
    concepts = load_class(name)
    return set_texts(concepts, optimal_teaching_sets(concepts, _PUBLISHED[name][0], k))


def _played(name: str, teacher: str) -> int:
    scenario = load_scenario(name)
    return counts(scenario.concepts, [Match(scenario, teacher).play().error or 0.0])[0]
