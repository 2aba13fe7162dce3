"""The one loop that plays episodes. `Match`, `teachgym run`, `evaluate` and tournaments all call it."""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

import gymnasium

from teachgym.agent import Proof
from teachgym.concepts import Target
from teachgym.envs.predict import PredictEnv
from teachgym.envs.teach import TeachEnv
from teachgym.errors import InputError
from teachgym.play.breaches import Breach, Side, who_differs
from teachgym.play.learner_policy import LearnerPolicy
from teachgym.registry import Seat
from teachgym.registry.users_code import users_frames
from teachgym.rules.episode import Episode
from teachgym.seeds import derive_seed, seed_global_generators

#: How many of a run's first episodes, and of its last, are played again.
REPLAYED = 4


class _Played(NamedTuple):
    seed: int
    target: Target | None
    episode: Episode


class Runner:
    """A run of episodes of one agent in a teachgym environment, which may be wrapped and may seat an opponent."""

    def __init__(self, env: gymnasium.Env[Any, Any], player: Seat) -> None:
        self.env, self._player = env, player
        game: Any = env.unwrapped
        self._game, teaching, opponent = game, isinstance(game, TeachEnv), getattr(game, "seat", None)
        sides = (Side.TEACHER, Side.LEARNER) if teaching else (Side.LEARNER, Side.TEACHER)
        self.seats = {side: seat for side, seat in zip(sides, (player, opponent), strict=True) if seat}
        #: The sides on which the user's own code plays.
        self.user_agents = [side for side, seat in self.seats.items() if not seat.builtin]
        #: Set this to seed `random`, NumPy and torch from each episode. A library call must leave them to its caller.
        self.seeds_global_generators = False
        self._learns = not teaching and hasattr(player.agent, "learn")
        asks_at_random = self._learns and game.game == "query" and not hasattr(player.agent, "query")
        draws = _draws(game)
        #: Whether the target decides the whole episode: the agents declare so, and the game itself draws nothing.
        self.deterministic = player.deterministic and not asks_at_random and not draws
        # Seeding the environment is much of a short episode's time, so it is skipped where it can change nothing.
        self._always_seeds = draws or env is not game or (opponent is not None and not opponent.builtin)
        #: The `info` of each step of the latest episode.
        self.infos: list[dict[str, Any]] = []
        self._first, self._last = list[_Played](), deque[_Played](maxlen=REPLAYED)

    @property
    def player(self) -> Any:
        return self._player.agent

    @property
    def proof(self) -> Proof:
        """What a searching teacher knows of the lesson that it has just played."""
        return getattr(self.player, "proof", Proof.PROVEN) if self._player.builtin else Proof.PROVEN

    def play(self, seed: int = 0, target: Target | None = None) -> Episode:
        """One episode. The seed alone decides the target and the draws, whoever the agents are."""
        episode = self._play(seed, target)
        if self.user_agents:
            (self._first if len(self._first) < REPLAYED else self._last).append(_Played(seed, target, episode))
        return episode

    def episodes(self, count: int, seed: int = 0) -> Iterator[Episode]:
        """Each has a seed of its own, hashed from `seed`, so that runs with neighbouring seeds share nothing."""
        return (self.play(derive_seed(seed, number)) for number in range(count))

    def begin_run(self, seed: int) -> None:
        """Start afresh, as if built with this seed."""
        self._first.clear()
        self._last.clear()
        if self.user_agents and self.seeds_global_generators:
            seed_global_generators(seed)
        for side in sorted(self.seats, reverse=True):
            self.seats[side].begin_run(self._game.concepts, build_seed(seed, side))

    def breaches(self) -> list[Breach]:
        """End the run, play a few of its episodes again with new agents, and say whose play came out otherwise."""
        played = [*self._first, *self._last]
        if played:
            self.begin_run(derive_seed(played[0].seed, "again"))
        found = {breach.side: breach for one in reversed(played) if (breach := self._breach_in(one))}
        return [found[side] for side in sorted(found)]

    def _play(self, seed: int, target: Target | None) -> Episode:
        if self.user_agents and self.seeds_global_generators:
            seed_global_generators(seed)
        draws = self._always_seeds or (target is None and self._game.scenario.target is None)
        observation, _ = self.env.reset(
            seed=derive_seed(seed, "environment") if draws else None,
            options=None if target is None else {"target": target},
        )
        concepts, players_seed = self._game.concepts, derive_seed(seed, "player")
        agent = self._player.begin_episode(concepts, players_seed)
        act = (LearnerPolicy(agent, concepts, players_seed) if self._learns else agent).act
        call, step, over, self.infos = self._player.guard.call, self.env.step, False, []
        while not over:
            observation, _, over, truncated, info = step(call(act, observation))
            self.infos.append(info)
            if truncated and not over:
                raise InputError("a wrapper cut an episode short, so it has no score")
        episode: Episode = self._game.episode
        return episode

    def _breach_in(self, played: _Played) -> Breach | None:
        """Agents that declare themselves deterministic must repeat an episode under another seed too."""
        seed, target, episode = played
        other = episode
        if self.deterministic:
            other = self._replay(derive_seed(seed, "another"), episode.target)
            if other == episode:
                return None
        again = self._replay(seed, target)
        if again == other == episode:
            return None
        # If the same seed repeats the episode, it was the other seed that did not, and only the declaration is false.
        side = who_differs(episode, other if again == episode else again)
        return Breach(side if side in self.user_agents else self.user_agents[0], reproducible=again == episode)

    def _replay(self, seed: int, target: Target | None) -> Episode:
        """As far as the episode gets. If an agent fails only the second time, it has not been reproduced."""
        try:
            return self._play(seed, target)
        except Exception as error:
            if not (users_frames(error) or isinstance(error, InputError)):
                raise  # our own failure
        return self._game.episode  # type: ignore[no-any-return]


def _draws(game: Any) -> bool:
    """Whether an environment, or the agent that it seats, has a use for a seed once the target is given."""
    if getattr(game, "tasks", None) is not None:
        return True
    if (seat := getattr(game, "seat", None)) is None:
        return isinstance(game, PredictEnv)
    scored_by_expectation = seat.builtin and hasattr(seat.agent, "probabilities") and "guesses" not in game.views
    return not (seat.deterministic or scored_by_expectation)


def build_seed(run_seed: int, side: Side) -> int:
    """The seed that an agent which lasts through a run is built with."""
    return derive_seed(run_seed, side.name)
