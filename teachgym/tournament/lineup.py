"""The entrants in a worker: loading them, and seating a pairing of them on the clock."""

import inspect
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from teachgym.envs.predict import BY_WEIGHT
from teachgym.errors import InputError
from teachgym.play.breaches import Side
from teachgym.play.match import Match
from teachgym.registry import AgentSpec
from teachgym.registry.guard import Guard
from teachgym.registry.users_code import describe
from teachgym.seeds import derive_seed, seed_global_generators
from teachgym.tournament.clock import Clock
from teachgym.tournament.layout import OPTIMUM, Pairing
from teachgym.tournament.outcomes import NO_TARGET
from teachgym.tournament.plan import Plan

# Loading an agent's file, and building the agent, may take this long even where a move may not.
_LOAD_SECONDS, _BUILD_SECONDS = 120.0, 10.0


class Lineup:
    def __init__(self, plan: Plan, clock: Clock, spare: Path) -> None:
        self.plan, self.clock, self.prefix = plan, clock, plan.sources.install(spare)
        self._spec, self.targets = lru_cache(None)(self._load), lru_cache(8)(self._shuffled_targets)
        self._latest: tuple[Pairing, Match] | None = None

    def check(self, side: Side, index: int) -> str:
        """Why an entrant could play no episode: it does not load, or is in the wrong seat. Empty if all is well."""
        game = self.plan.layout.game
        try:
            spec = self._spec(side, index)
            if not isinstance(spec.source, str) or ":" in spec.source:
                factory = (spec.against(spec) if side is Side.TEACHER else spec).builder().func
                if not isinstance(factory, type) or inspect.isabstract(factory):
                    return ""
                # The methods are all that matter here. What its constructor does is for the episodes to find.
                spec = AgentSpec(lambda concepts, seed: object.__new__(factory))
                spec.factory().__name__ = factory.__name__  # for the message
            seats: dict[str, Any] = {"teacher": {"teach": "random", "query": None, "predict": BY_WEIGHT}[game]}
            seats[side.name.lower()] = spec
            for stage in self.plan.stages:
                self.clock.call(side, _LOAD_SECONDS, partial(Match, stage.scenario, game=game, **seats))
        except BaseException as error:
            if self.plan.entrants[side][index].builtin and not isinstance(error, InputError):
                raise
            return describe(error).replace(self.prefix, "")
        return ""

    def specs(self, pairing: Pairing) -> dict[Side, AgentSpec]:
        return {side: self._spec(side, pairing.entrant(side)) for side, listed in self.plan.entrants.items() if listed}

    def begin_run(self, pairing: Pairing, seed: int) -> Match:
        seed_global_generators(seed)
        if self._latest and self._latest[0] == pairing:  # so that built-in agents keep what they have worked out
            self._latest[1].begin_run(seed)
        else:
            self._latest = pairing, self._match(pairing, seed)
        self._latest[1].seeds_global_generators = True
        return self._latest[1]

    def _match(self, pairing: Pairing, seed: int) -> Match:
        plan, agents = self.plan, self.specs(pairing)
        for side, agent in agents.items():
            # A built-in teacher searches for half of its time limit, and then plays its best lesson so far.
            limit = 2 * plan.regret_time_limit if pairing.entrant(side) == OPTIMUM else plan.time_limit
            if side is Side.TEACHER and agent.is_builtin:
                agent = agent.offered(fallback=True, time_limit=limit / 2)
            build, call = (partial(self.clock.call, side, seconds) for seconds in (max(limit, _BUILD_SECONDS), limit))
            agents[side] = replace(agent, guard=Guard(build, call))
        scenario = replace(plan.stages[pairing.scenario].scenario, k=pairing.k)
        return Match(scenario, agents.get(Side.TEACHER), agents[Side.LEARNER], plan.layout.game, seed)

    def _load(self, side: Side, index: int) -> AgentSpec:
        if index == OPTIMUM:
            return AgentSpec("optimal")
        spec: AgentSpec = self.clock.call(side, _LOAD_SECONDS, self.plan.entrants[side][index].spec, self.prefix)
        self.clock.call(side, _LOAD_SECONDS, spec.factory)
        return spec

    def _shuffled_targets(self, index: int) -> list[int]:
        """Drawing without replacement, and starting over, gives every target its share of the episodes."""
        (label, scenario, *_), layout = self.plan.stages[index], self.plan.layout
        if scenario.target is not None:
            return [scenario.target if isinstance(scenario.target, int) else NO_TARGET]
        rng = np.random.default_rng(derive_seed(layout.seed, label, "targets"))
        return list(rng.permutation(scenario.concepts.distinct)[: layout.episodes].tolist())
