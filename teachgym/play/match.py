"""Episodes between two agents."""

from typing import Any, get_args

from teachgym.agent import Teacher
from teachgym.envs.base import GameEnv
from teachgym.envs.predict import BY_WEIGHT, PredictEnv
from teachgym.envs.query import QueryEnv
from teachgym.envs.teach import TeachEnv
from teachgym.errors import InputError
from teachgym.models.mixture import MIXTURE
from teachgym.play.breaches import Side
from teachgym.play.runner import Runner, build_seed
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec, Seat
from teachgym.rules.episode import GameName
from teachgym.scenario.setting import Source, setting

#: Each game's teacher and learner, where none is named. In Query the labels come from the target itself.
DEFAULT_AGENTS: dict[GameName, tuple[str | None, str]] = {
    "teach": ("optimal", WORST_CASE),
    "query": (None, "splitting"),
    "predict": (BY_WEIGHT, "halving"),
}


class Match(Runner):
    """A run of episodes between a teacher and a learner on one scenario.

    `overrides` are Teach-v0's `concepts`, `k`, `target` and so on. `seed` is for agents that last the run.
    """

    def __init__(
        self,
        scenario: Source | None = None,
        teacher: AgentLike | None = None,
        learner: AgentLike | None = None,
        game: GameName = "teach",
        seed: int = 0,
        **overrides: Any,
    ) -> None:
        if game not in DEFAULT_AGENTS:
            raise InputError(f"the game must be one of {', '.join(get_args(GameName))}, not {game!r}")
        if game == "query" and teacher is not None:
            raise InputError("Query has no teacher: the learner asks, and the target's labels answer")
        self.scenario, self.game, self._seed = setting(scenario, **overrides), game, seed
        default_teacher, default_learner = DEFAULT_AGENTS[game]
        teacher = teacher or default_teacher
        self.teacher = None if teacher is None else AgentSpec.of(teacher)
        self.learner = AgentSpec.of(learner or default_learner)
        env: GameEnv
        if self.teacher is None:
            player, env = self._playing_learner(), QueryEnv(self.scenario)
        elif game == "predict":
            player = self._playing_learner()
            env = PredictEnv(self.scenario, teacher=self._seat_unless(BY_WEIGHT, self.teacher, Side.TEACHER))
        else:
            seat = self._seat_unless(WORST_CASE, self.learner, Side.LEARNER)
            # Its guesses are all that a teacher can know of a hidden learner.
            views = ("guesses", "history") if self.learner.source == MIXTURE else ()
            env = TeachEnv(self.scenario, learner=seat, views=views)
            player = self._seat(self.teacher, Side.TEACHER, opponent=self.learner)
            player.require("the teacher in Teach", "act")
        super().__init__(env, player)

    @property
    def labels(self) -> tuple[str | None, str]:
        """The teacher and the learner, as a record names them."""
        return None if self.teacher is None else str(self.teacher), str(self.learner)

    def _seat(self, agent: AgentSpec, side: Side, opponent: AgentSpec | None = None) -> Seat:
        return Seat(agent, self.scenario.concepts, build_seed(self._seed, side), opponent)

    def _seat_unless(self, played_by_the_rules: str, agent: AgentSpec, side: Side) -> Seat | AgentSpec:
        return agent if agent == AgentSpec(played_by_the_rules) else self._seat(agent, side)

    def _playing_learner(self) -> Seat:
        if self.learner.source == WORST_CASE:
            raise InputError(f"{WORST_CASE} knows the target, so it plays Teach only")
        seat = self._seat(self.learner, Side.LEARNER)
        if isinstance(seat.agent, Teacher):
            raise InputError(f"{self.learner} is a teacher, and cannot be the learner")
        seat.require("a learner", "predict" if hasattr(seat.agent, "learn") else "act")
        return seat
