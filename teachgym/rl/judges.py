"""Working out an episode's regret, for each game of one batch.

A judge is told when a game starts and when it ends. It keeps all that it needs from the start, because in same-step
mode a game that has ended already holds its next task.
"""

import math
from typing import NamedTuple

import numpy as np

from teachgym.agent import TOLERANCE
from teachgym.concepts import ConceptClass, FixedTarget
from teachgym.envs.base import Info
from teachgym.envs.learners import is_hidden
from teachgym.envs.teach import TeachEnv
from teachgym.envs.vector import TeachVectorEnv
from teachgym.errors import BrokenProofError, NotExactError, TimeLimitError
from teachgym.models import Model
from teachgym.rl.optima import Optima, mixture_range
from teachgym.rules.model_batch import error_after
from teachgym.solver.adaptive import AdaptiveSearch, Situation
from teachgym.solver.tailored.simulators import mean_model


class OptimumBounds(NamedTuple):
    """What is proven of a task's least error, and of the least with no lie."""

    lower: float
    upper: float
    honest_lower: float
    honest_upper: float


#: For a learner that no search can follow, such as a user's random one.
_NOTHING_PROVEN = OptimumBounds(0.0, 1.0, 0.0, 1.0)


class Judge:
    """Sets an episode's error beside the optimum."""

    def __init__(self, env: TeachEnv | TeachVectorEnv, time_limit: float | None) -> None:
        self.env, self._time_limit = env, time_limit
        # The bounds are kept by target or, where each episode has its own class, by game. A search that was cut short
        # is kept too: it would be cut short again, and take its whole time limit once more.
        self._bounds: dict[FixedTarget, OptimumBounds] = {}
        self._keys: dict[int, FixedTarget] = {}

    def note_starts(self, games: list[int]) -> None:
        generated, unsearched = self.env.tasks is not None, {}
        for game in games:
            key = self._keys[game] = game if generated else self.env.batch.target(game)
            if generated or key not in self._bounds:
                unsearched[key] = game
        if unsearched:
            self._bounds.update(zip(unsearched, self._search(list(unsearched.values())), strict=True))

    def verdict(self, game: int, error: float, lies: int, forfeit: bool) -> Info:
        bounds = self._bounds[self._keys[game]]
        if error < bounds.lower - TOLERANCE:
            raise BrokenProofError(
                f"an episode against {self.env.learner_spec} ended with error {error:.6g}, below the proven "
                f"{bounds.lower:.6g}. A learner's answer must depend only on the class and the examples "
                "that it is shown"
            )
        low, high = error - min(bounds.upper, bounds.honest_upper), error - bounds.lower
        return _verdict(bounds, low if low > TOLERANCE else 0.0, high if high > TOLERANCE else 0.0, lies)

    def _search(self, games: list[int]) -> list[OptimumBounds]:
        optima, indices = Optima(self.env, self._time_limit), np.array(games)
        try:
            ranges = np.hstack([optima.ranges(indices), optima.ranges(indices, honest=True)])
        except NotExactError:
            return [_NOTHING_PROVEN] * len(games)
        return list(map(OptimumBounds._make, ranges.tolist()))


class DrawJudge(Judge):
    """For a learner that is scored by a draw, and so may beat the optimum by luck. It judges the expected error."""

    def __init__(self, env: TeachEnv | TeachVectorEnv, time_limit: float | None, mean: Model) -> None:
        super().__init__(env, time_limit)
        self._mean = mean
        self._tasks: dict[int, tuple[ConceptClass, FixedTarget]] = {}

    def note_starts(self, games: list[int]) -> None:
        super().note_starts(games)
        for game in games:
            self._tasks[game] = self.env.batch.scenario_of(game).concepts, self.env.batch.target(game)

    def verdict(self, game: int, error: float, lies: int, forfeit: bool) -> Info:
        if not forfeit:
            concepts, target = self._tasks[game]
            fits = self._mean.any_table or self.env.tasks is None
            mean = self._mean if fits else mean_model(self.env.learner_spec, concepts)
            assert mean is not None
            error = error_after(mean, concepts, target, self.env.batch.last_lesson(game))
        return super().verdict(game, error, lies, forfeit)


class MixtureJudge:
    """Adds up the expected error that each move gave away.

    That takes the whole search, which can fill megabytes. So it is asked for only at the end, and never held here.
    """

    def __init__(self, env: TeachEnv | TeachVectorEnv, time_limit: float | None) -> None:
        self.env, self._time_limit = env, time_limit
        self._starts: dict[int, tuple[AdaptiveSearch, Situation]] = {}
        self._unsolved: dict[FixedTarget, OptimumBounds] = {}

    def note_starts(self, games: list[int]) -> None:
        optima = Optima(self.env, self._time_limit)
        for game in games:
            self._starts[game] = optima.search(game), optima.situation(game)

    def verdict(self, game: int, error: float, lies: int, forfeit: bool) -> Info:
        search, start = self._starts[game]
        if (bounds := self._unsolved.get(start.target)) is None:
            try:
                position = search.position(start, self._time_limit)
            except (NotExactError, TimeLimitError):
                bounds = self._bound(search, start)
            else:
                lesson = self.env.batch.last_lesson(game)
                guesses = self.env.batch.games.guesses[game, : len(lesson)].tolist()
                regret = position.regret(tuple(lesson), tuple(guesses))
                least, honest = position.least_error(), position.least_error(honest=True)
                return _verdict(OptimumBounds(least, least, honest, honest), regret, regret, lies)
        # The drawn learner's error is all that there is to go by, so these bound the regret only in the mean.
        return _verdict(bounds, error - min(bounds.upper, bounds.honest_upper), error - bounds.lower, lies)

    def _bound(self, search: AdaptiveSearch, start: Situation) -> OptimumBounds:
        try:
            unrestricted = mixture_range(search, start, self._time_limit)
            bounds = OptimumBounds(*unrestricted, *mixture_range(search, start._replace(lies=0), self._time_limit))
        except NotExactError:
            bounds = _NOTHING_PROVEN
        if self.env.tasks is None:
            self._unsolved[start.target] = bounds
        return bounds


def judge_for(env: TeachEnv | TeachVectorEnv, time_limit: float | None) -> Judge | MixtureJudge:
    if is_hidden(env.seat):
        return MixtureJudge(env, time_limit)
    if env.seat and (mean := mean_model(env.learner_spec, env.concepts)):
        return DrawJudge(env, time_limit, mean)
    return Judge(env, time_limit)


def _verdict(bounds: OptimumBounds, low: float, high: float, lies: int) -> Info:
    lower, upper, honest_lower, honest_upper = bounds
    return {
        "optimal_error": upper if lower == upper else math.nan,
        "regret": high if lower == upper else math.nan,
        "regret_low": low,
        "regret_high": high,
        "needless_lie": lies > 0 and honest_upper <= lower + TOLERANCE,
        "missed_lie": lies == 0 and honest_lower > upper + TOLERANCE and low > 0,
    }
