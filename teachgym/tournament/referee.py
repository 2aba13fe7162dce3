"""What runs in a worker process: it loads the entrants, and plays blocks of episodes."""

import inspect
import math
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
from teachgym.solver.against import scored_by_a_draw, solve_against
from teachgym.tournament.block_play import BlockPlay
from teachgym.tournament.clock import EPISODE, REFEREE, Clock, Overtime, TimedGuard
from teachgym.tournament.layout import OPTIMUM, Pairing
from teachgym.tournament.outcomes import NO_TARGET, OUTCOME, Block, BlockResult, Fault, Remarks, Status
from teachgym.tournament.plan import Plan

#: Built-in agents hand in part of a block after this many seconds. Where a run ends makes no difference to them.
BATCH_SECONDS = 0.25
_SEEDED_AT_LEAST = 64
_LOAD_SECONDS = 120.0


class Referee:
    def __init__(self, plan: Plan, clock: Clock, spare: Path) -> None:
        self._plan, self._layout, self._clock = plan, plan.layout, clock
        self._prefix = plan.sources.install(spare)
        self._spec = lru_cache(None)(self._load)
        self._targets = lru_cache(8)(self._shuffled_targets)
        self._latest: tuple[Pairing, Match] | None = None

    def check(self, side: Side, index: int) -> None:
        """Refuse an entrant that could play no episode: one that does not load, or is in the wrong seat."""
        spec, game = self._spec(side, index), self._layout.game
        if not (isinstance(spec.source, str) and ":" not in spec.source):
            factory = (spec.against(spec) if side is Side.TEACHER else spec).checked_factory()
            if not isinstance(factory, type) or inspect.isabstract(factory):
                return

            # The methods are all that matter here. What its constructor does is for the episodes to find.
            def unbuilt(concepts: Any, seed: int) -> Any:
                return object.__new__(factory)

            unbuilt.__name__ = factory.__name__
            spec = AgentSpec(unbuilt)
        plain: dict[str, Any] = {"teacher": {"teach": "random", "query": None, "predict": BY_WEIGHT}[game]}
        for stage in self._plan.stages:
            seats: dict[str, Any] = plain | {side.name.lower(): spec}
            self._clock.call(REFEREE, _LOAD_SECONDS, partial(Match, stage.scenario, game=game, **seats))

    def play(self, block: Block, lost: dict[int, Fault], always_seed: bool = False) -> BlockResult:
        """`lost` says how episodes of this block ended in workers that did not survive them."""
        pairing, start, stop = block
        if pairing.teacher == OPTIMUM:
            return self._optima(block, lost)
        specs = self._specs(pairing)
        user_agents = [side for side, spec in specs.items() if not spec.is_builtin]
        for fault in lost.values():
            _refuse_own_crash(fault, specs[fault.culprit])
        label = self._layout.events[pairing.scenario].label
        targets = self._targets(pairing.scenario) if self._layout.has_target(pairing) else [NO_TARGET]
        playing = BlockPlay(partial(self._begin_run, pairing, specs), user_agents, lost, self._clock, self._prefix)
        began = perf_counter()
        for number in range(start, stop):
            playing.play(number, derive_seed(self._layout.seed, label, number), targets[number % len(targets)])
            if not user_agents and not lost and perf_counter() - began > BATCH_SECONDS:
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
        scenario, limit = replace(self._plan.stages[pairing.scenario].scenario, k=pairing.k), self._plan.time_limit
        timed = {side: replace(spec, guard=TimedGuard(self._clock, side, limit)) for side, spec in specs.items()}
        if (teacher := timed.get(Side.TEACHER)) and teacher.is_builtin:
            teacher = teacher.offered(fallback=True, time_limit=limit / 2)
        seed_global_generators(seed)
        match = Match(scenario, teacher, timed[Side.LEARNER], self._layout.game, seed)
        match.seeds_global_generators, self._latest = True, (pairing, match)
        return match

    def _optima(self, block: Block, lost: dict[int, Fault]) -> BlockResult:
        """The optimum for each of a block's targets, up to the first that is not proven."""
        pairing, start, stop = block
        learner, targets = self._spec(Side.LEARNER, pairing.learner), self._targets(pairing.scenario)
        for fault in lost.values():
            _refuse_own_crash(fault, learner)
        began, outcomes = perf_counter(), np.zeros(stop - start, OUTCOME)
        for number, outcome in enumerate(outcomes, start):
            self._clock.dials[EPISODE], outcome["target"] = number, targets[number]
            outcome["error"] = math.nan if number in lost else self._optimum(pairing, learner, targets[number])
            if math.isnan(outcome["error"]) or (not lost and perf_counter() - began > BATCH_SECONDS):
                break
        return BlockResult(pairing, start, outcomes[: number + 1 - start], Remarks())

    def _optimum(self, pairing: Pairing, learner: AgentSpec, target: int) -> float:
        scenario, limit = self._plan.stages[pairing.scenario].scenario, self._plan.regret_time_limit
        concepts, truth = scenario.concepts, scenario.target if target == NO_TARGET else target
        assert truth is not None

        def least_error() -> float:
            if scored_by_a_draw(learner, concepts):
                return math.nan  # its optimum is a mean, which a lucky episode beats
            lesson = solve_against(
                concepts, truth, pairing.k, learner, scenario.max_lies, time_limit=limit, allowed=scenario.allowed
            )
            return lesson.error if lesson.optimal else math.nan

        try:
            return float(self._clock.call(REFEREE, 2 * limit + 1, least_error))
        except BaseException as error:
            if learner.is_builtin and not isinstance(error, InputError | Overtime):
                raise
            self._clock.clear()
            return math.nan  # a random learner, or one that failed

    def _specs(self, pairing: Pairing) -> dict[Side, AgentSpec]:
        return {side: self._spec(side, pairing.entrant(side)) for side, all_ in self._plan.entrants.items() if all_}

    def _load(self, side: Side, index: int) -> AgentSpec:
        entrant = self._plan.entrants[side][index]
        try:
            spec: AgentSpec = self._clock.call(REFEREE, _LOAD_SECONDS, entrant.spec, (self._prefix,))
            self._clock.call(REFEREE, _LOAD_SECONDS, spec.factory)
        except BaseException as error:
            if entrant.builtin:
                raise
            raise InputError(describe(error).replace(self._prefix, "")) from None
        return spec

    def _shuffled_targets(self, index: int) -> list[int]:
        """Drawing without replacement, and starting over, gives every target its share of the episodes."""
        stage = self._plan.stages[index]
        if stage.scenario.target is not None:
            return [stage.scenario.target if isinstance(stage.scenario.target, int) else NO_TARGET]
        rng = np.random.default_rng(derive_seed(self._layout.seed, stage.label, "targets"))
        return list(rng.permutation(stage.scenario.concepts.distinct)[: self._layout.episodes].tolist())


def _refuse_own_crash(fault: Fault, agent: AgentSpec) -> None:
    if fault.status is Status.CRASHED and agent.is_builtin:
        raise InputError(f"a worker {fault.reason} in teachgym's own code, at {agent}. No entrant was charged")
