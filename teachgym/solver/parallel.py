"""One search on all cores, with the same outcome on any number of them."""

from teachgym.solver.ranking import Actions, Ranking
from teachgym.solver.search import SLICE, Search
from teachgym.solver.turns import on_threads

# The tree is shared among a fixed number of searches, which move in rounds of fixed work. Threads only carry them.
SEARCHES = 8
SHORTEST_ROUND = 2**21
RESUMES_A_ROUND = 16  # a round is at least this many times the work of resuming


class ParallelSearch:
    """A `Search` that divides itself once it has proved to be a long one."""

    def __init__(self, ranking: Ranking, k: int, max_lies: int, ceiling: int) -> None:
        self._question = ranking, max_lies, ceiling
        self._searches = [Search(ranking, k, max_lies, ceiling)]
        self._divided = False
        self.work = 0

    @property
    def exhausted(self) -> bool:
        return not self._searches

    def lower_ceiling(self, ceiling: int) -> None:
        for search in self._searches:
            search.lower_ceiling(ceiling)

    def shorten(self, k: int) -> None:
        if self._divided:
            ranking, max_lies, ceiling = self._question
            self._searches, self._divided = [Search(ranking, k, max_lies, ceiling)], False
        else:
            self._searches[0].shorten(k)

    def run(self, work: int = SLICE) -> Actions | None:
        """A lesson, or None if there is none or after about this much work. Tighten the question before going on."""
        first = self._searches[0]
        shortest = max(SHORTEST_ROUND, RESUMES_A_ROUND * first.resuming_work)
        if not self._divided and (first.work < SEARCHES * shortest or not first.knows_symmetry):
            return self._round(min(work, SEARCHES * shortest))
        self._divided = True
        for _ in range(SEARCHES - len(self._searches)):
            widest = min(self._searches, key=lambda search: (search.base, -search.breadth))
            if (part := widest.divide()) is None:
                break
            self.work += part.work - widest.work
            self._searches += [] if part.exhausted else [part]
        return self._round(min(work // 2, max(shortest, self.work // (4 * SEARCHES))))

    def _round(self, work: int) -> Actions | None:
        searches = self._searches
        before = sum(search.work for search in searches)
        lessons = on_threads(lambda search: search.run(work), searches)
        self.work += sum(search.work for search in searches) - before
        self._searches = [search for search in searches if not search.exhausted]
        found = [lesson for lesson in lessons if lesson is not None]
        if len(found) > 1:
            found.sort(key=self._question[0].cost_of)
        return found[0] if found else None
