"""Episodes between two agents."""

import hashlib
import pickle
import random
import sys
from typing import Any, get_args

import numpy as np

from teachgym.agent import Teacher, cannot_forget
from teachgym.concepts import Target
from teachgym.envs.base import GameEnv
from teachgym.envs.predict import BY_WEIGHT, PredictEnv
from teachgym.envs.query import QueryEnv
from teachgym.envs.teach import TeachEnv
from teachgym.episode import Episode, GameName
from teachgym.errors import InputError
from teachgym.learner_policy import LearnerPolicy
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec, require_methods
from teachgym.setting import Source, setting

#: Each game's teacher and learner, where none is named. In Query the labels come from the target itself.
DEFAULT_AGENTS: dict[GameName, tuple[str | None, str]] = {
    "teach": ("optimal", WORST_CASE),
    "query": (None, "splitting"),
    "predict": (BY_WEIGHT, "halving"),
}


def derive_seed(*parts: int | str) -> int:
    """A 63-bit seed that depends on `parts` alone, so that neighbouring runs and episodes share no stream."""
    return int.from_bytes(hashlib.blake2b(" ".join(map(str, parts)).encode(), digest_size=8).digest()) >> 1


def seed_global_generators(seed: int) -> None:
    """For agents that ignore their seed. A match leaves this to whoever owns the process, as a tournament does."""
    random.seed(seed)
    np.random.seed(seed & 0xFFFFFFFF)  # noqa: NPY002
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)


def global_generators() -> Any:
    """Their state, to compare."""
    numpys = pickle.dumps(np.random.get_state(legacy=False))  # noqa: NPY002
    torch = sys.modules.get("torch")
    return random.getstate(), numpys, torch and torch.get_rng_state().numpy().tobytes()


class Match:
    """A teacher and a learner on one scenario. `overrides` are `concepts`, `k`, `target` and `max_lies`."""

    def __init__(
        self,
        scenario: Source | None = None,
        teacher: AgentLike | None = None,
        learner: AgentLike | None = None,
        game: GameName = "teach",
        **overrides: Any,
    ) -> None:
        if game not in DEFAULT_AGENTS:
            raise InputError(f"the game must be one of {', '.join(get_args(GameName))}, not {game!r}")
        if game == "query" and teacher is not None:
            raise InputError("Query has no teacher: the learner asks, and the target's labels answer")
        self.scenario, self.game = setting(scenario, **overrides), game
        default_teacher, default_learner = DEFAULT_AGENTS[game]
        teacher = teacher or default_teacher
        self.teacher = None if teacher is None else AgentSpec.of(teacher)
        self.learner = AgentSpec.of(learner or default_learner)
        #: Seeding the environment is much of a short episode's cost. Who knows that it draws nothing may turn this off.
        self.seeds_environment = True
        self.env: GameEnv
        if self.teacher is None:
            self.env = QueryEnv(self.scenario)
        elif game == "predict":
            self.env = PredictEnv(self.scenario, teacher=self.teacher)
        else:
            self.env = TeachEnv(self.scenario, learner=self.learner)
        self.player = self._new_player()

    def play(self, seed: int = 0, target: Target | None = None) -> Episode:
        """One episode. The seed alone decides the target and the draws, whoever the agents are."""
        options = None if target is None else {"target": target}
        environment_seed = derive_seed(seed, "environment") if self.seeds_environment else None
        observation, _ = self.env.reset(seed=environment_seed, options=options)
        if cannot_forget(self.player.learner if isinstance(self.player, LearnerPolicy) else self.player):
            self.player = self._new_player()
        self.player.reset(self.scenario.concepts, derive_seed(seed, "player"))
        over = False
        while not over:
            observation, _, over, _, _ = self.env.step(self.player.act(observation))
        return self.env.episode

    @property
    def labels(self) -> tuple[str | None, str]:
        """The teacher and the learner, as a record names them."""
        return None if self.teacher is None else str(self.teacher), str(self.learner)

    def _new_player(self) -> Any:
        if self.teacher is None or self.game != "teach":
            return self._playing_learner()
        teacher = self.teacher.against(self.learner).build(self.scenario.concepts, 0)
        require_methods(teacher, self.teacher, "the teacher in Teach", "reset", "act")
        return teacher

    def _playing_learner(self) -> Any:
        if self.learner.source == WORST_CASE:
            raise InputError(f"{WORST_CASE} knows the target, so it plays Teach only")
        learner = self.learner.build(self.scenario.concepts, 0)
        if hasattr(learner, "learn"):
            require_methods(learner, self.learner, "a learner", "reset", "predict")
            return LearnerPolicy(learner, self.scenario.concepts)
        if isinstance(learner, Teacher):
            raise InputError(f"{self.learner} is a teacher, and cannot be the learner")
        require_methods(learner, self.learner, "a learner", "reset", "act")
        return learner
