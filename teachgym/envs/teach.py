"""Teach-v0: the agent is the teacher."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from teachgym.agent import example_of
from teachgym.concepts import Target, frozen
from teachgym.envs.base import GameEnv, Info, Observation, Step
from teachgym.episode import Episode, Move
from teachgym.errors import InputError
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec, require_methods
from teachgym.rules.batch import RESTART, Batch
from teachgym.rules.draws import new_stream
from teachgym.rules.teach import Terms, charge_due
from teachgym.scenario import Scenario
from teachgym.setting import Source, setting, target_row, turns


def terms_of(scenario: Scenario, reward: str, needs_version_space: bool = True) -> Terms:
    if reward not in ("sparse", "dense"):
        raise InputError(f"reward must be 'sparse' or 'dense', not {reward!r}")
    k = turns(scenario)
    max_lies = k if scenario.max_lies is None else min(scenario.max_lies, k)
    return Terms(k, max_lies, scenario.concepts.total_units, reward == "dense", needs_version_space)


def observation_space(instances: int, k: int) -> spaces.Dict:
    return spaces.Dict(
        target=spaces.MultiBinary(instances),
        shown=spaces.MultiBinary(2 * instances),
        turns_left=spaces.Discrete(k + 1),
        lies_left=spaces.Discrete(k + 1),
        action_mask=spaces.MultiBinary(2 * instances + 1),
    )


def target_pool(scenario: Scenario, options: dict[str, Any] | None = None) -> NDArray[np.intp]:
    """The rows from which a reset with these options draws its target."""
    row = target_row(scenario, options.get("target") if options else None)
    return scenario.concepts.distinct if row is None else frozen(np.array([row], np.intp))


class TeachEnv(GameEnv):
    """Show up to k examples, true or false. The reward is minus the learner's error."""

    def __init__(
        self,
        scenario: Source | None = None,
        *,
        concepts: Any = None,
        k: int | None = None,
        target: Target | None = None,
        max_lies: int | None = None,
        learner: AgentLike = WORST_CASE,
        reward: str = "sparse",
        render_mode: str | None = None,
    ) -> None:
        chosen = setting(scenario, concepts, k, target, max_lies)
        super().__init__(chosen, 2 * chosen.concepts.n_instances + 1, render_mode)
        self.observation_space = observation_space(self.concepts.n_instances, self.k)
        self.learner_spec = AgentSpec.of(learner)
        #: The learner in the seat, or None for the rules' own worst case.
        self.learner: Any = None
        if self.learner_spec != AgentSpec(WORST_CASE):
            self.learner = self.learner_spec.build(self.concepts, 0)
            require_methods(self.learner, self.learner_spec, "a learner", "reset", "learn", "hypothesis")
        terms = terms_of(chosen, reward, bool(getattr(self.learner, "needs_version_space", True)))
        self._batch = Batch(self.concepts, terms, 1)
        self._targets = target_pool(chosen)
        self._command = np.empty(1, np.int64)
        self._stream_source: np.random.Generator | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        targets = target_pool(self.scenario, options) if options else self._targets
        if seed is not None:
            super().reset(seed=seed)
        if self._stream_source is not self.np_random:
            self._stream_source = self.np_random
            self._batch.games["stream"] = new_stream(self.np_random)
        if self.learner is not None:
            self.learner.reset(self.concepts, int(new_stream(self.np_random)))
            self._charged = 0
        self._actions: list[int] = []
        observation, _, _, _, info = self._advance(RESTART, targets)
        return observation, info

    def step(self, action: Any) -> Step:
        action = self._accept(action)
        if action != self._last_action:
            self._actions.append(action)
        return self._advance(action, self._targets)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions do not forfeit."""
        return np.frombuffer(bytearray(self._mask), bool)

    @property
    def target(self) -> int:
        """This episode's target row."""
        return int(self._batch.games["target"][0])

    @property
    def episode(self) -> Episode:
        moves = tuple(Move(*example_of(action)) for action in self._actions)
        answer = None if self.learner is None else tuple(self._answer.tolist())
        return Episode("teach", self.target, moves, self._over, *self._outcome, answer)

    def _advance(self, command: int, targets: NDArray[np.intp]) -> Step:
        self._command[0] = command
        cells, counts, scores, flags = self._batch.advance(self._command, targets)
        (turns_left,), (lies_left,), (lies,) = counts.tolist()
        reward, error, forfeit = scores.item(0), scores.item(1), flags.item(1)
        self._over = flags.item(0)
        if self.learner is not None:
            reward, error = self._ask_learner(command, forfeit)
        target, shown, mask = self._batch.planes
        observation = {
            "action_mask": cells[mask],
            "lies_left": lies_left,
            "shown": cells[shown],
            "target": cells[target],
            "turns_left": turns_left,
        }
        self._mask, self._outcome = observation["action_mask"].tobytes(), (error, lies, forfeit)
        if self.render_mode == "human":
            self.render()
        return observation, reward, self._over, False, {"error": error, "lies": lies, "forfeit": forfeit}

    def _ask_learner(self, command: int, forfeit: bool) -> tuple[float, float]:
        """The reward and the error, where a learner answers in place of the worst case."""
        terms = self._batch.terms
        if command not in (RESTART, self._last_action) and not forfeit:
            self.learner.learn(*example_of(command))
        self._answer = np.array(self.learner.hypothesis(), bool)
        cost = terms.total_units if forfeit else self.concepts.cost(self._answer, self.target)
        charged = self._charged
        if command != RESTART:
            self._charged = charge_due(terms.dense, self._over, cost)
        return (charged - self._charged) / terms.total_units, cost / terms.total_units
