"""Wrappers that set each episode beside the optimum."""

import contextlib
from typing import Any, SupportsFloat

import gymnasium
import numpy as np
from gymnasium.utils import RecordConstructorArgs
from gymnasium.vector import VectorEnv, VectorWrapper
from numpy.typing import NDArray

from teachgym.agent import TOLERANCE
from teachgym.compiled.binding import with_own_arrays
from teachgym.envs.base import Info
from teachgym.envs.teach import TeachEnv, teach_env
from teachgym.envs.vector import TeachVectorEnv
from teachgym.errors import BrokenProofError, NotExactError
from teachgym.rl.optima import Floats, Indices, Optima
from teachgym.rl.values import batches_in
from teachgym.solver.adaptive import Position
from teachgym.solver.against import scored_by_a_draw

_MOST_VERDICTS = 2**12


class RecordRegret(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Adds to the info of an episode's last step, in a single or a vector environment:

    - `optimal_error`, the least error that the task allows, and `regret`, the episode's error above it. Both are NaN
      if the optimum was not proven within the search's budget or `time_limit`, or the learner cannot be searched;
    - `regret_low` and `regret_high`, proven bounds on the regret, which are equal unless it is NaN;
    - `needless_lie`, whether the teacher lied although honesty is proven to reach the optimum;
    - `missed_lie`, whether it told no lie although it is proven that only a lie could.

    Against a mixture the error depends on luck, so `regret` adds up the expected error that each move gave away.
    """

    def __new__(cls, env: Any = None, time_limit: float | None = None) -> Any:
        return RecordVectorRegret(env, time_limit) if isinstance(env, VectorEnv) else super().__new__(cls)

    def __init__(self, env: Any, time_limit: float | None = None) -> None:
        RecordConstructorArgs.__init__(self, time_limit=time_limit)
        super().__init__(env)
        self._judge = _Judge(teach_env(env), time_limit)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        outcome = self.env.reset(seed=seed, options=options)
        self._judge.note_start()
        return outcome

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, Info]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        if terminated:
            info = info | self._judge.single_verdict(info["error"], info["lies"])
        return observation, reward, terminated, truncated, info


class RecordVectorRegret(VectorWrapper):
    """What `RecordRegret` makes of a vector environment. Its keys go wherever the last `error` goes."""

    def __init__(self, env: VectorEnv[Any, Any, Any], time_limit: float | None = None) -> None:
        super().__init__(env)
        self._judges = [_Judge(games, time_limit) for games in batches_in(env)]

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        outcome = self.env.reset(seed=seed, options=options)
        for judge in self._judges:
            judge.note_starts()
        return outcome

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        # A game that restarts in this very step will have forgotten how many moves it had.
        moves = np.concatenate([judge.status["moves"] for judge in self._judges])
        observation, rewards, terminated, truncated, info = self.env.step(actions)
        moves += np.asarray(actions) < 2 * self._judges[0].env.concepts.n_instances
        last, size = info.get("final_info", info), self.num_envs // len(self._judges)
        for first, judge in zip(range(0, self.num_envs, size), self._judges, strict=True):
            if len(games := np.flatnonzero(terminated[first : first + size])):
                ended = first + games
                for key, values in judge.verdict(
                    games, last["error"][ended], last["lies"][ended], moves[ended]
                ).items():
                    last.setdefault(key, np.zeros(self.num_envs, values.dtype))[ended] = values
                    last[f"_{key}"] = terminated.copy()
            judge.note_starts()
        return observation, rewards, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        return np.vstack([judge.env.action_masks() for judge in self._judges])


class _Judge:
    """Keeps the optimum of each game of one batch, from its start to its end."""

    def __init__(self, env: TeachEnv | TeachVectorEnv, time_limit: float | None) -> None:
        self.env, self._time_limit = env, time_limit
        #: Whether the optimum is a mean over the learner's draws, which one episode may beat.
        self._by_luck = scored_by_a_draw(env.learner_spec, env.concepts)
        self._bounds = np.empty((env.batch.size, 4))  # the optimum's range, and the honest optimum's
        self._positions = np.full(env.batch.size, None, object)  # against a mixture: each start, if it is solved
        # A search that was cut short would be cut short again, and take its whole time limit once more.
        self._by_target: dict[Any, tuple[Floats, Position | None]] = {}
        self._verdicts: dict[Any, Info] = {}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(with_own_arrays(state))

    @property
    def status(self) -> NDArray[Any]:
        return self.env.batch.games.status  # type: ignore[no-any-return]

    def note_start(self) -> None:
        """`note_starts` for a batch of one, without its array work where the target has been met before."""
        known = self._by_target.get(self.env.batch.target(0))
        if known is None:
            self.note_starts()
        else:
            self._bounds[0], self._positions[0] = known

    def single_verdict(self, error: float, lies: int) -> Info:
        key = self._bounds.tobytes(), error, lies
        if self._by_luck or key not in self._verdicts:
            if len(self._verdicts) >= _MOST_VERDICTS:
                self._verdicts.clear()
            verdict = self.verdict(np.zeros(1, np.intp), np.array([error]), np.array([lies]), self.status["moves"])
            self._verdicts[key] = {name: values.item() for name, values in verdict.items()}
        return self._verdicts[key]

    def note_starts(self) -> None:
        games = np.flatnonzero((self.status["moves"] == 0) & ~self.status["over"])
        if not len(games):
            return
        if self.env.tasks is not None:
            self._bounds[games], self._positions[games] = self._search(games)
            return
        _, firsts, copies = np.unique(self.status["target"][games], return_index=True, return_inverse=True)
        targets = [self.env.batch.target(game) for game in games[firsts].tolist()]
        if new := [place for place, target in enumerate(targets) if target not in self._by_target]:
            for place, bounds, position in zip(new, *self._search(games[firsts[new]]), strict=True):
                self._by_target[targets[place]] = bounds, position
        self._bounds[games] = np.array([self._by_target[target][0] for target in targets])[copies]
        self._positions[games] = np.fromiter((self._by_target[target][1] for target in targets), object)[copies]

    def verdict(self, games: Indices, errors: Floats, lies: NDArray[Any], moves: NDArray[Any]) -> dict[str, Any]:
        lower, upper, honest_lower, honest_upper = self._bounds[games].T
        proven = lower == upper
        if self._by_luck:
            low, high = self._expected_regrets(games, errors - np.minimum(upper, honest_upper), errors - lower, moves)
        else:
            for row in np.flatnonzero(errors < lower - TOLERANCE)[:1]:
                raise BrokenProofError(
                    f"an episode against {self.env.learner_spec} ended with error {errors[row]:.6g}, below the proven "
                    f"{lower[row]:.6g}. A learner's answer must depend only on the class and the examples "
                    "that it is shown"
                )
            low, high = _excess(errors, np.minimum(upper, honest_upper)), _excess(errors, lower)
        return {
            "optimal_error": np.where(proven, upper, np.nan),
            "regret": np.where(proven, high, np.nan),
            "regret_low": low,
            "regret_high": high,
            "needless_lie": (lies > 0) & (honest_upper <= lower + TOLERANCE),
            "missed_lie": (lies == 0) & (honest_lower > upper + TOLERANCE) & (low > 0),
        }

    def _search(self, games: Indices) -> tuple[Floats, NDArray[Any]]:
        optima, positions = Optima(self.env, self._time_limit), np.full(len(games), None, object)
        for row, game in enumerate(games.tolist() if optima.against_mixture else ()):
            with contextlib.suppress(NotExactError):
                positions[row] = optima.search(game).position(optima.situation(game), self._time_limit)
        try:
            return np.hstack([optima.ranges(games), optima.ranges(games, honest=True)]), positions
        except NotExactError:  # a learner that no search can follow, such as a user's random one
            return np.tile([0.0, 1.0], (len(games), 2)), positions

    def _expected_regrets(
        self, games: Indices, low: Floats, high: Floats, moves: NDArray[Any]
    ) -> tuple[Floats, Floats]:
        """`low` and `high` stay unless a mixture's start is solved. They then bound the regret in the mean."""
        logs = self.env.batch.games
        for row, (game, count) in enumerate(zip(games.tolist(), moves.tolist(), strict=True)):
            if position := self._positions[game]:
                lesson, guesses = logs.history[game, :count].tolist(), logs.guesses[game, :count].tolist()
                low[row] = high[row] = position.regret(tuple(lesson), tuple(guesses))
        return low, high


def _excess(errors: Floats, others: Floats) -> Floats:
    return np.where(errors > others + TOLERANCE, errors - others, 0.0)
