"""What runs in a worker process: it loads the entrants, and plays blocks of episodes."""

import inspect
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from teachgym.envs.predict import BY_WEIGHT
from teachgym.errors import InputError
from teachgym.play.breaches import Side
from teachgym.play.match import Match
from teachgym.registry import AgentSpec
from teachgym.registry.users_code import describe
from teachgym.seeds import derive_seed, seed_global_generators
from teachgym.tournament.block_play import BlockPlay
from teachgym.tournament.clock import Clock, TimedGuard
from teachgym.tournament.layout import OPTIMUM, Pairing
from teachgym.tournament.outcomes import NO_TARGET, Block, BlockResult, Fault, Status
from teachgym.tournament.plan import Plan

# Built-in agents hand in part of a block after this many seconds. Where a run ends makes no difference to them.
_BATCH_SECONDS = 0.25
_SEEDED_AT_LEAST = 64
_LOAD_SECONDS = 120.0


class Referee:
    def __init__(self, plan: Plan, clock: Clock, spare: Path) -> None:
        self._plan, self._layout, self._clock = plan, plan.layout, clock
        self._prefix = plan.sources.install(spare)
        self._spec = lru_cache(None)(self._load)
        self._targets = lru_cache(8)(self._shuffled_targets)
        self._latest: tuple[Pairing, Match] | None = None

    def check(self, side: Side, index: int) -> str:
        """Why an entrant could play no episode: it does not load, or is in the wrong seat. Empty if all is well."""
        try:
            spec = self._spec(side, index)
            if not isinstance(spec.source, str) or ":" in spec.source:
                factory = (spec.against(spec) if side is Side.TEACHER else spec).checked_factory()
                if not isinstance(factory, type) or inspect.isabstract(factory):
                    return ""
                # The methods are all that matter here. What its constructor does is for the episodes to find.
                spec = AgentSpec(type(factory.__name__, (factory,), {"__init__": lambda *_, **__: None}))
            plain_teacher = {"teach": "random", "query": None, "predict": BY_WEIGHT}[self._layout.game]
            seats: dict[str, Any] = {"teacher": plain_teacher, side.name.lower(): spec, "game": self._layout.game}
            for stage in self._plan.stages:
                self._clock.call(side, _LOAD_SECONDS, partial(Match, stage.scenario, **seats))
        except BaseException as error:
            if self._plan.entrants[side][index].builtin and not isinstance(error, InputError):
                raise
            return describe(error).replace(self._prefix, "")
        return ""

    def play(self, block: Block, lost: dict[int, Fault], always_seed: bool = False) -> BlockResult:
        """`lost` says how episodes of this block ended in workers that did not survive them."""
        pairing, start, stop = block
        specs = {side: self._spec(side, pairing.entrant(side)) for side, all_ in self._plan.entrants.items() if all_}
        user_agents = [side for side, spec in specs.items() if not spec.is_builtin]
        for status, culprit, reason in lost.values():
            if status is Status.CRASHED and culprit not in user_agents:
                raise InputError(f"a worker {reason} in teachgym's own code, at {specs[culprit]}. Nobody was charged")
        label = self._layout.events[pairing.scenario].label
        targets = self._targets(pairing.scenario) if self._layout.has_target(pairing) else [NO_TARGET]
        playing = BlockPlay(partial(self._begin_run, pairing, specs), user_agents, lost, self._clock, self._prefix)
        began = perf_counter()
        for number in range(start, stop):
            outcome = playing.play(
                number, derive_seed(self._layout.seed, label, number), targets[number % len(targets)]
            )
            if pairing.teacher == OPTIMUM and not outcome.proven:
                break
            if not user_agents and not lost and perf_counter() - began > _BATCH_SECONDS:
                break
            if number == start + _SEEDED_AT_LEAST and not (always_seed or lost):
                playing.stop_seeding_if_unused()
        if playing.drew_unseeded:
            return self.play(block, lost, always_seed=True)
        return BlockResult(pairing, start, playing.finish(), playing.remarks)

    def _begin_run(self, pairing: Pairing, specs: dict[Side, AgentSpec], seed: int) -> Match:
        if self._latest and self._latest[0] == pairing:  # so that built-in agents keep what they have worked out
            match = self._latest[1]
            match.seeds_global_generators = True
            match.begin_run(seed)
            return match
        scenario = replace(self._plan.stages[pairing.scenario].scenario, k=pairing.k)
        # A built-in teacher searches for half of its time, and then plays its best lesson so far.
        limit = 2 * self._plan.regret_time_limit if pairing.teacher == OPTIMUM else self._plan.time_limit
        limits = {Side.TEACHER: limit, Side.LEARNER: self._plan.time_limit}
        timed = {side: replace(spec, guard=TimedGuard(self._clock, side, limits[side])) for side, spec in specs.items()}
        if (teacher := timed.get(Side.TEACHER)) and teacher.is_builtin:
            teacher = teacher.offered(fallback=True, time_limit=limit / 2)
        seed_global_generators(seed)
        match = Match(scenario, teacher, timed[Side.LEARNER], self._layout.game, seed)
        match.seeds_global_generators, self._latest = True, (pairing, match)
        return match

    def _load(self, side: Side, index: int) -> AgentSpec:
        if index == OPTIMUM:
            return AgentSpec("optimal")
        spec: AgentSpec = self._clock.call(side, _LOAD_SECONDS, self._plan.entrants[side][index].spec, (self._prefix,))
        self._clock.call(side, _LOAD_SECONDS, spec.factory)
        return spec

    def _shuffled_targets(self, index: int) -> list[int]:
        """Drawing without replacement, and starting over, gives every target its share of the episodes."""
        stage = self._plan.stages[index]
        if stage.scenario.target is not None:
            return [stage.scenario.target if isinstance(stage.scenario.target, int) else NO_TARGET]
        rng = np.random.default_rng(derive_seed(self._layout.seed, stage.label, "targets"))
        return list(rng.permutation(stage.scenario.concepts.distinct)[: self._layout.episodes].tolist())
