"""All the optimal lessons, and orders of examples that are optimal at every step."""

from collections.abc import Iterator

from teachgym.agent import action_of, example_of
from teachgym.compiled.bits import members
from teachgym.concepts import ConceptClass, Example, Target
from teachgym.concepts.allowed import Allowed
from teachgym.solver.dimension import teaching_dimension, unweighted
from teachgym.solver.lessons import Lesson, checked_limits, lessons_by_k, ranking_for, solve
from teachgym.solver.ranking import Actions, Ranking
from teachgym.solver.search import Search


def optimal_teaching_sets(
    concepts: ConceptClass, target: Target, k: int, max_lies: int | None = None, *, allowed: Allowed = None
) -> Iterator[tuple[Example, ...]]:
    """Lazily, every optimal set of at most `k` examples that has none to spare. Sets that lie are among them."""
    k, max_lies = checked_limits(k, max_lies)
    return _optimal_sets(ranking_for(concepts, target, allowed=allowed), k, max_lies, allowed)


def _optimal_sets(ranking: Ranking, k: int, max_lies: int, allowed: Allowed) -> Iterator[tuple[Example, ...]]:
    cost = _cost(ranking, solve(ranking.concepts, ranking.target, k, max_lies, allowed=allowed))
    search = Search(ranking, k, max_lies, cost, use_symmetry=False)
    while not search.exhausted:
        found = search.run()
        if found is not None and len(ranking.without_spares(found, cost)) == len(found):
            yield tuple(map(example_of, sorted(found)))


def incremental_order(concepts: ConceptClass, target: Target, *, allowed: Allowed = None) -> tuple[Example, ...] | None:
    """A smallest teaching set in an order whose every prefix is an optimal lesson, or None if there is none."""
    ranking = ranking_for(concepts, target, allowed=allowed)
    size = teaching_dimension(concepts, target, allowed=allowed)
    optimal = [_cost(ranking, lesson) for lesson in lessons_by_k(concepts, target, size, allowed=allowed)]
    plain, truths = unweighted(concepts), members(ranking.truth & ranking.allowed).tolist()
    # Each goal is a class, a length and the cost to reach by then. The last sees the instances of weight 0 too.
    goals = [(concepts, k, optimal[k]) for k in range(1, size + 1) if optimal[k] < optimal[k - 1]] + [(plain, size, 0)]

    def promising(prefix: Actions) -> bool:
        return ranking.cost_of(prefix) == optimal[len(prefix)] and all(
            _reachable(Ranking(table, target, prefix, allowed), k - len(prefix), cost)
            for table, k, cost in goals
            if k >= len(prefix)
        )

    stack: list[Actions] = [()]
    tried: set[frozenset[int]] = set()
    while stack:
        prefix = stack.pop()
        if frozenset(prefix) not in tried and promising(prefix):
            if len(prefix) == size:
                return tuple(map(example_of, prefix))
            stack += [(*prefix, action) for action in reversed(truths) if action not in prefix]
        tried.add(frozenset(prefix))
    return None


def _cost(ranking: Ranking, lesson: Lesson) -> int:
    return ranking.cost_of([action_of(*example) for example in lesson.examples])


def _reachable(ranking: Ranking, k: int, cost: int) -> bool:
    search = Search(ranking, k, 0, cost)
    while not search.exhausted:
        if search.run() is not None:
            return True
    return False
