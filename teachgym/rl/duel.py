"""Teach with a trainable learner too, as a PettingZoo AEC environment."""

from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from teachgym.compiled.bits import unpack
from teachgym.concepts import Target
from teachgym.concepts.allowed import Allowed
from teachgym.concepts.version_space import VersionSpace
from teachgym.envs.base import Observation, Rendering, checked_action
from teachgym.envs.teach import TeachEnv
from teachgym.rules.episode import Episode
from teachgym.scenario.setting import Source

TEACHER, LEARNER = "teacher_0", "learner_0"


class DuelEnv(AECEnv):  # type: ignore[misc]
    """The teacher shows up to k examples. Then the learner picks a row, and the teacher's reward is minus its error.

    By default the learner sees the target and is paid the error. With `cooperative` it does not see the target, and
    shares the teacher's reward. A learner that picks an inconsistent row forfeits, and gets the least that it can.
    """

    metadata = TeachEnv.metadata | {"name": "teachgym_duel_v0", "is_parallelizable": False}

    def __init__(
        self,
        scenario: Source | None = None,
        *,
        concepts: Any = None,
        k: int | None = None,
        target: Target | None = None,
        max_lies: int | None = None,
        allowed: Allowed = None,
        cooperative: bool = False,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self._teach = TeachEnv(scenario, concepts=concepts, k=k, target=target, max_lies=max_lies, allowed=allowed)
        self.scenario, self.concepts = self._teach.scenario, self._teach.concepts
        self.cooperative, self.render_mode, self._rendering = cooperative, render_mode, Rendering(render_mode)
        self.possible_agents = [TEACHER, LEARNER]
        self.agents: list[str] = []
        n = self.concepts.n_instances
        self._actions = {TEACHER: 2 * n + 1, LEARNER: self.concepts.n_rows}
        highest = np.array([1] * 3 * n + [max(self._teach.k, 1)] * 2, np.float32)
        self.action_spaces = {agent: spaces.Discrete(count) for agent, count in self._actions.items()}
        self.observation_spaces = {
            agent: spaces.Dict(observation=spaces.Box(0, highest), action_mask=spaces.MultiBinary(count))
            for agent, count in self._actions.items()
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._seen, _ = self._teach.reset(seed=seed, options=options)
        self._outcome: Episode | None = None
        self.agents, self.agent_selection = list(self.possible_agents), TEACHER
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        """`observation` is the target's labels, the examples shown, the turns left and the lies left, in one vector."""
        seen = self._seen
        # The lies left would give away which examples were false.
        sighted = agent == TEACHER or not self.cooperative
        parts = seen["target"] * sighted, seen["shown"], [seen["turns_left"], seen["lies_left"] * sighted]
        mask = seen["action_mask"] if agent == TEACHER else unpack(self._version_space().bits, self.concepts.n_rows)
        return {"observation": np.concatenate(parts).astype(np.float32), "action_mask": mask.astype(np.int8)}

    def teach_observation(self) -> Observation:
        """What Teach-v0 would show the teacher, so that any of its teachers can act here."""
        return {key: value.copy() if isinstance(value, np.ndarray) else value for key, value in self._seen.items()}

    def step(self, action: Any) -> None:
        if not self.agents:
            raise ResetNeeded("no episode is under way: call reset()")
        if self._outcome is not None:
            self._was_dead_step(action)
            return
        if self.agent_selection == TEACHER:
            self._show(action)
        else:
            self._pick(checked_action(action, self.concepts.n_rows - 1))
        if self.render_mode == "human":
            self.render()

    @property
    def episode(self) -> Episode:
        return self._outcome or replace(self._teach.episode, over=False)

    def render(self) -> Any:
        return self._rendering.draw(self.scenario, self.episode)

    def close(self) -> None:
        self._rendering.close()

    def _version_space(self) -> VersionSpace:
        return VersionSpace(self.concepts, self._teach.episode.examples)

    def _show(self, action: Any) -> None:
        self._seen, _, over, _, info = self._teach.step(action)
        if over:
            self.agent_selection = LEARNER
        if info["forfeit"]:
            self._finish(self._teach.episode, TEACHER)

    def _pick(self, row: int) -> None:
        answer, consistent = self.concepts.labels(row), row in self._version_space()
        forfeit_error = 1.0 if self.cooperative else 0.0  # whichever pays the learner least
        error = self.concepts.error(answer, self._teach.target) if consistent else forfeit_error
        outcome = replace(self._teach.episode, error=error, answer=tuple(answer.tolist()))
        self.agent_selection = TEACHER
        self._finish(outcome, None if consistent else LEARNER)

    def _finish(self, outcome: Episode, forfeiter: str | None) -> None:
        self._outcome, error = outcome, float(outcome.error or 0)
        self.rewards = {TEACHER: 0.0 - error, LEARNER: 0.0 - error if self.cooperative else error}
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, True)
        self.infos = {
            agent: {"error": error, "lies": outcome.lies, "target": outcome.target, "forfeit": agent == forfeiter}
            for agent in self.agents
        }
