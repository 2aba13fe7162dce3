"""Episodes between two agents."""

from typing import Any, get_args

from teachgym.agent import Teacher
from teachgym.concepts import Target
from teachgym.envs.base import GameEnv
from teachgym.envs.predict import BY_WEIGHT, PredictEnv
from teachgym.envs.query import QueryEnv
from teachgym.envs.teach import TeachEnv
from teachgym.errors import InputError
from teachgym.play.learner_policy import LearnerPolicy
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec, require_methods
from teachgym.registry.renewal import Renewal
from teachgym.rules.episode import Episode, GameName
from teachgym.scenario.setting import Source, setting
from teachgym.seeds import derive_seed

#: Each game's teacher and learner, where none is named. In Query the labels come from the target itself.
DEFAULT_AGENTS: dict[GameName, tuple[str | None, str]] = {
    "teach": ("optimal", WORST_CASE),
    "query": (None, "splitting"),
    "predict": (BY_WEIGHT, "halving"),
}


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
        playing = self.learner
        if self.teacher is None:
            self.env, self.player = QueryEnv(self.scenario), self._playing_learner()
        elif game == "predict":
            self.env, self.player = PredictEnv(self.scenario, teacher=self.teacher), self._playing_learner()
        else:
            self.env = TeachEnv(self.scenario, learner=self.learner)
            playing = self.teacher.against(self.learner)
            self.player = playing.build(self.scenario.concepts, 0)
            require_methods(self.player, self.teacher, "the teacher in Teach", "reset", "act")
        self._renewal = Renewal(playing.builder())

    def play(self, seed: int = 0, target: Target | None = None) -> Episode:
        """One episode. The seed alone decides the target and the draws, whoever the agents are."""
        options = None if target is None else {"target": target}
        environment_seed = derive_seed(seed, "environment") if self.seeds_environment else None
        observation, _ = self.env.reset(seed=environment_seed, options=options)
        episode = self.scenario.concepts, derive_seed(seed, "player")
        if isinstance(self.player, LearnerPolicy):
            self.player.learner = self._renewal.if_needed(self.player.learner, *episode)
        else:
            self.player = self._renewal.if_needed(self.player, *episode)
        self.player.reset(*episode)
        over = False
        while not over:
            observation, _, over, _, _ = self.env.step(self.player.act(observation))
        return self.env.episode

    @property
    def labels(self) -> tuple[str | None, str]:
        """The teacher and the learner, as a record names them."""
        return None if self.teacher is None else str(self.teacher), str(self.learner)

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
