"""The one loop that plays episodes. `Match`, `teachgym run`, `evaluate` and tournaments all call it."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import gymnasium

from teachgym.agent import Proof
from teachgym.concepts import Target
from teachgym.envs.teach import TeachEnv
from teachgym.errors import InputError
from teachgym.play.breaches import Breach, Side, who_differs
from teachgym.play.learner_policy import LearnerPolicy
from teachgym.registry import Seat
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
        self._game: Any = env.unwrapped
        self._teaching = isinstance(self._game, TeachEnv)
        self._opponent: Seat | None = getattr(self._game, "seat", None)
        sides = (Side.TEACHER, Side.LEARNER) if self._teaching else (Side.LEARNER, Side.TEACHER)
        self.seats = {side: seat for side, seat in zip(sides, (player, self._opponent), strict=True) if seat}
        #: The sides on which the user's own code plays.
        self.user_agents = [side for side, seat in self.seats.items() if not seat.builtin]
        #: Set this to seed `random`, NumPy and torch from each episode. A library call must leave them to its caller.
        self.seeds_global_generators = False
        self._first: list[_Played] = []
        self._last: deque[_Played] = deque(maxlen=REPLAYED)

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

    @cached_property
    def deterministic(self) -> bool:
        """Whether the target decides the whole episode: the agents declare so, and the game itself draws nothing."""
        asks_at_random = not self._teaching and self._game.game == "query" and not hasattr(self.player, "query")
        return self._player.deterministic and not (self._learns and asks_at_random) and not self._game_draws

    @cached_property
    def _game_draws(self) -> bool:
        """Whether the environment, or the agent that it seats, has a use for a seed once the target is given."""
        if getattr(self._game, "tasks", None) is not None:
            return True
        if self._opponent is None:
            return not self._teaching and self._game.game == "predict"
        scored_by_expectation = self._opponent.builtin and hasattr(self._opponent.agent, "probabilities")
        return not (self._opponent.deterministic or (scored_by_expectation and "guesses" not in self._game.views))

    @cached_property
    def _always_seeds(self) -> bool:
        """Seeding the environment is much of a short episode's time, so it is skipped where it can change nothing."""
        return self._game_draws or self.env is not self._game or not (self._opponent is None or self._opponent.builtin)

    @cached_property
    def _learns(self) -> bool:
        return not self._teaching and hasattr(self.player, "learn")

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
        call, step, over = self._player.guard.call, self.env.step, False
        while not over:
            observation, _, over, truncated, _ = step(call(act, observation))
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
        """As far as the episode gets. One that fails only the second time has not been reproduced."""
        with suppress(Exception):
            return self._play(seed, target)
        episode: Episode = self._game.episode
        return episode


def build_seed(run_seed: int, side: Side) -> int:
    """The seed that an agent which lasts through a run is built with."""
    return derive_seed(run_seed, side.name)
