"""Teach-v0: the agent is the teacher."""

from itertools import zip_longest
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from teachgym.agent import example_of
from teachgym.compiled.binding import with_own_arrays
from teachgym.concepts import FixedTarget, Target
from teachgym.concepts.allowed import Allowed
from teachgym.envs.arguments import check_memory, new_batch, reset_starts, teach_setting
from teachgym.envs.base import GameEnv, Info, Observation, Step
from teachgym.envs.learners import AgentInSeat, is_hidden, model_in, seat_for
from teachgym.envs.views import Views, observation_space, view_names, view_of
from teachgym.errors import InputError
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec, Seat
from teachgym.rules.batch import RESTART
from teachgym.rules.episode import Episode, Move
from teachgym.rules.generated_batch import TaskGenerator
from teachgym.rules.model_batch import ModelBatch
from teachgym.scenario.setting import Source


class TeachEnv(GameEnv):
    """Show up to k examples, true or false. The reward is minus the learner's error.

    With `tasks`, each reset deals a new class, and `concepts` and `scenario` are the present episode's.
    """

    def __init__(
        self,
        scenario: Source | None = None,
        *,
        concepts: Any = None,
        k: int | None = None,
        target: Target | None = None,
        max_lies: int | None = None,
        allowed: Allowed = None,
        learner: AgentLike | Seat = WORST_CASE,
        reward: str = "sparse",
        tasks: TaskGenerator | None = None,
        views: Views = (),
        render_mode: str | None = None,
    ) -> None:
        chosen = teach_setting(scenario, concepts, k, target, max_lies, allowed, tasks)
        self.tasks, self.views = tasks, view_names(views)
        check_memory(chosen, 1, self.views, tasks is not None)
        super().__init__(chosen, 2 * chosen.concepts.n_instances + 1, render_mode)
        self.observation_space = observation_space(self.concepts, self.k, self.views)
        #: The learner's seat, or None for the rules' own worst case.
        self.seat = seat = seat_for(learner, chosen, self.views)
        self.learner_spec = AgentSpec(WORST_CASE) if seat is None else seat.spec
        self.batch = new_batch(chosen, tasks, 1, reward, self.views, seat)
        self._answering: ModelBatch | AgentInSeat | None = None
        if seat is not None:
            # A user's code runs under the seat's guard, even where it has a model.
            model = model_in(seat, tasks is not None) if seat.builtin else None
            self._answering = ModelBatch(model, self.batch) if model else AgentInSeat(seat, self.batch)
        self._hidden = is_hidden(seat)
        self._command, self._report = np.empty(1, np.int64), self.batch.new_report()
        self._tells_error = True
        self._stream_source: np.random.Generator | None = None
        self._bind()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        batch = self.batch
        starts = reset_starts(batch, options) if options else batch.starts
        if seed is not None:
            super().reset(seed=seed)
        if self._stream_source is not self._np_random or self._np_random is None:
            self._stream_source = self.np_random
            batch.seed(slice(1), self.np_random)
        self._command[0] = RESTART
        batch.advance(self._command, starts, self._report)
        if self.tasks is not None:
            self.scenario = batch.scenario_of(0)
            self.concepts = self.scenario.concepts
        self._started = True
        self._actions: list[int] = []
        observation, _, _, _, info = self._observe()
        return observation, info

    def step(self, action: Any) -> Step:
        self._command[0] = action = self._accept(action)
        self.batch.advance(self._command, self.batch.starts, self._report)
        if action != self._last_action:
            self._actions.append(action)
        return self._observe()

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions do not forfeit."""
        self._require_start()
        return self._report.cells[self.batch.planes[2]].astype(bool)

    @property
    def learner(self) -> Any:
        """The agent in the seat. One with a model stays untaught, as its model plays for it."""
        return self.seat and self.seat.agent

    @property
    def target(self) -> FixedTarget:
        """This episode's target row, or its labels if no row has them."""
        self._require_start()
        return self.batch.target(0)

    @property
    def turns_left(self) -> int:
        return int(self._status("turns_left"))

    @property
    def lies_left(self) -> int:
        return int(self._status("lies_left"))

    @property
    def episode(self) -> Episode:
        target, lies, forfeit = self.target, self._report.counts.item(2), self._report.flags.item(1)
        guesses = self.batch.games.guesses[0, : len(self._actions) - forfeit].tolist()
        moves = tuple(Move(*example_of(action), guess) for action, guess in zip_longest(self._actions, guesses))
        error = self._report.scores.item(1) if self._tells_error else None
        if self._answering is None:
            return Episode("teach", target, moves, self._over, error, lies, forfeit)
        answer = None if error is None else _as_answer(self._answering.answer(0))
        member = self.learner.member_for(int(self._status("seed"))) if self._hidden and self._over else None
        return Episode("teach", target, moves, self._over, error, lies, forfeit, answer, member)

    def _status(self, field: str) -> Any:
        self._require_start()
        return self.batch.games.status[field][0]

    def _bind(self) -> None:
        """Python reads a number from a memoryview in a third of the time that it takes from an array."""
        self._numbers: tuple[Any, ...] = tuple(array.ravel().data for array in self._report[1:])

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_numbers"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(with_own_arrays(state))
        self._bind()

    def _observe(self) -> Step:
        counts, scores, flags = self._numbers
        self._over = over = flags[0]
        if self._answering is not None:
            self._tells_error = self._answering.follow(self._command, self._report) and (over or not self._hidden)
        info = {"error": scores[1], "lies": counts[2], "forfeit": flags[1]}
        if not self._tells_error:
            del info["error"]
        cells = self._report.cells.copy()
        target, shown, mask = self.batch.planes
        observation = {
            "action_mask": cells[mask],
            "lies_left": counts[1],
            "shown": cells[shown],
            "target": cells[target],
            "turns_left": counts[0],
        }
        for name in self.views:
            observation[name] = view_of(name, self.batch.tables, self.batch.games)[0]
        if self.render_mode == "human":
            self.render()
        return observation, scores[0], over, False, info


def _as_answer(chances: NDArray[Any] | None) -> tuple[Any, ...] | None:
    """Labels where the learner is sure of every answer, and otherwise its chances."""
    if chances is None:
        return None
    labels = chances.astype(bool)
    return tuple((labels if (labels == chances).all() else chances.clip(0, 1)).tolist())


def teach_env(env: gymnasium.Env[Any, Any]) -> TeachEnv:
    """The Teach-v0 environment inside any wrappers."""
    inner = getattr(env, "unwrapped", None)
    if not isinstance(inner, TeachEnv):
        raise InputError(f"this needs a single teachgym/Teach-v0 environment, not {env}")
    return inner
