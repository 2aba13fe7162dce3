"""Teach-v0: the agent is the teacher."""

from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from teachgym.agent import Chances, chances_of, example_of, expected_cost
from teachgym.compiled.bits import unpack
from teachgym.compiled.draws import new_stream
from teachgym.concepts import ConceptClass, Target
from teachgym.envs.arguments import check_memory, new_batch, target_pool, teach_setting
from teachgym.envs.base import GameEnv, Info, Observation, Step
from teachgym.envs.views import Viewer, Views, observation_space, view_names
from teachgym.errors import InputError
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec, Seat
from teachgym.rules.batch import RESTART
from teachgym.rules.episode import Episode, Move
from teachgym.rules.generated_batch import TaskGenerator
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
        learner: AgentLike | Seat = WORST_CASE,
        reward: str = "sparse",
        tasks: TaskGenerator | None = None,
        views: Views = (),
        render_mode: str | None = None,
    ) -> None:
        chosen = teach_setting(scenario, concepts, k, target, max_lies, tasks)
        self.tasks, self.views = tasks, view_names(views)
        check_memory(chosen, 1, self.views, tasks is not None)
        super().__init__(chosen, 2 * chosen.concepts.n_instances + 1, render_mode)
        self.observation_space = observation_space(self.concepts, self.k, self.views)
        self.learner_spec = learner.spec if isinstance(learner, Seat) else AgentSpec.of(learner)
        #: The learner's seat, or None for the rules' own worst case.
        self.seat: Seat | None = None
        if self.learner_spec != AgentSpec(WORST_CASE):
            self.seat = learner if isinstance(learner, Seat) else Seat(self.learner_spec, self.concepts)
            self.seat.require("a learner", "learn", "hypothesis")
        self._batch = new_batch(chosen, tasks, 1, reward, self.learner)
        self._viewer = Viewer(self._batch, self.views)
        self._targets = target_pool(chosen)
        self._command, self._report = np.empty(1, np.int64), self._batch.new_report()
        self._stream_source: np.random.Generator | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        targets = target_pool(self.scenario, options, self.tasks is not None) if options else self._targets
        if seed is not None:
            super().reset(seed=seed)
        if self._stream_source is not self.np_random:
            self._stream_source = self.np_random
            self._batch.games["stream"] = new_stream(self.np_random)
        self._command[0] = RESTART
        self._batch.advance(self._command, targets, self._report)
        if self.tasks is not None:
            self.concepts = ConceptClass(unpack(self._batch.tables[0], self._last_action)[:, 1::2])
            self.scenario = replace(self.scenario, concepts=self.concepts)
        if self.seat is not None:
            self._learner_seed, self._charged = int(new_stream(self.np_random)), 0.0
            self._taught: int | None = None  # how many examples the learner has heard, once its episode has begun
            self._answer: Chances | None = None
        self._started = True
        self._actions: list[int] = []
        observation, _, _, _, info = self._observe(RESTART)
        return observation, info

    def step(self, action: Any) -> Step:
        self._command[0] = action = self._accept(action)
        self._batch.advance(self._command, self._targets, self._report)
        if action != self._last_action:
            self._actions.append(action)
        return self._observe(action)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions do not forfeit."""
        self._require_start()
        return self._report.cells[self._batch.planes[2]].astype(bool)

    @property
    def learner(self) -> Any:
        return self.seat and self.seat.agent

    @property
    def target(self) -> int:
        """This episode's target row."""
        return int(self._game("target"))

    @property
    def turns_left(self) -> int:
        return int(self._game("turns_left"))

    @property
    def lies_left(self) -> int:
        return int(self._game("lies_left"))

    @property
    def episode(self) -> Episode:
        target = self.target
        moves = tuple(Move(*example_of(action)) for action in self._actions)
        answer = None if self.seat is None or self._answer is None else tuple((self._answer > 0.5).tolist())
        return Episode("teach", target, moves, self._over, *self._outcome, answer)

    def _game(self, field: str) -> Any:
        self._require_start()
        return self._batch.games[field][0]

    def _observe(self, command: int) -> Step:
        cells, counts, scores, flags = self._report
        (turns_left,), (lies_left,), (lies,) = counts.tolist()
        reward, error, forfeit = scores.item(0), scores.item(1), flags.item(1)
        self._over = flags.item(0)
        info = {"error": error, "lies": lies, "forfeit": forfeit}
        self._outcome: tuple[float | None, int, bool] = None, lies, forfeit
        if self.seat is not None:
            # Answering may change a user's learner, so it is asked only when the reward needs it.
            if self.seat.builtin or self._over or (self._batch.terms.dense and command != RESTART):
                reward, info["error"] = self._ask_learner(self.seat, command, forfeit)
            else:
                reward = 0.0
                del info["error"]
        self._outcome = info.get("error"), lies, forfeit
        cells = cells.copy()
        target, shown, mask = self._batch.planes
        observation = {
            "action_mask": cells[mask],
            "lies_left": lies_left,
            "shown": cells[shown],
            "target": cells[target],
            "turns_left": turns_left,
        }
        if self.views:
            observation |= {name: view[0] for name, view in self._viewer.look().items()}
        if self.render_mode == "human":
            self.render()
        return observation, reward, self._over, False, info

    def _ask_learner(self, seat: Seat, command: int, forfeit: bool) -> tuple[float, float]:
        """The reward and the error, where a learner answers in place of the worst case.

        The learner's episode begins only now. A teacher's search may have run other learners of its class since the
        reset, and they may share its module's variables.
        """
        terms, truth = self._batch.terms, self.concepts.truth(self.target)
        if self._taught is None:
            seat.begin_episode(self.concepts, self._learner_seed)
        for action in self._actions[self._taught : len(self._actions) - forfeit]:
            seat.guard.call(seat.agent.learn, *example_of(action))
        self._taught = len(self._actions)
        self._answer = answer = seat.guard.call(chances_of, seat.agent, truth)
        cost = terms.total_units if forfeit else expected_cost(self.concepts, answer, truth)
        charged = self._charged
        if command != RESTART and (terms.dense or self._over):
            self._charged = cost
        return (charged - self._charged) / terms.total_units, cost / terms.total_units


def teach_env(env: gymnasium.Env[Any, Any]) -> TeachEnv:
    """The Teach-v0 environment inside any wrappers."""
    inner = getattr(env, "unwrapped", None)
    if not isinstance(inner, TeachEnv):
        raise InputError(f"this needs a single teachgym/Teach-v0 environment, not {env}")
    return inner
