"""What runs in a worker process: it loads the entrants, and plays stretches of episodes."""

import contextlib
import inspect
import math
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.envs.predict import BY_WEIGHT
from teachgym.errors import InputError
from teachgym.play.match import Match
from teachgym.registry import AgentSpec
from teachgym.registry.users_code import describe
from teachgym.registry.variables import Known
from teachgym.seeds import derive_seed, seed_global_generators
from teachgym.solver.against import solve_against
from teachgym.tournament import faults
from teachgym.tournament.bout import Bout
from teachgym.tournament.clock import EPISODE, REFEREE, Clock
from teachgym.tournament.layout import OPTIMUM, Pairing, Side
from teachgym.tournament.outcomes import (
    NO_TARGET,
    OUTCOME,
    WORST_KEPT,
    Batch,
    Fault,
    Remarks,
    Sample,
    Status,
    Stretch,
    worst_of,
)
from teachgym.tournament.plan import Plan
from teachgym.tournament.seats import Contender

#: A batch ends after this many seconds, which bounds what a crash makes a worker play again.
BATCH_SECONDS = 0.25
_LOAD_SECONDS = 120.0
# The first episodes of each pairing are watched for the use of chance.
_WATCHED = 16

# The fields of an `OUTCOME`, and the last of them where there is nothing to say.
Row = tuple[Any, ...]
_NO_MOVES, _NO_FAULT = (0, 0, 0.0, 0.0, False, False), (Status.OK, Side.NOBODY)


class Referee:
    def __init__(self, plan: Plan, clock: Clock, spare: Path) -> None:
        self._plan, self._layout, self._clock = plan, plan.layout, clock
        self._prefix = plan.sources.install(spare)
        self._unpickled: list[Contender] = []
        self._known: Known = {}
        self._contender = lru_cache(None)(self._load)
        self._bout = lru_cache(8)(self._new_bout)
        self._targets = lru_cache(8)(self._shuffled_targets)

    def check(self, side: Side, index: int) -> None:
        """Refuse an entrant that could play no episode: one that does not load, or is in the wrong seat."""
        contender = self._contender(side, index)
        spec, game = contender.spec, self._layout.game
        if not contender.builtin:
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
            seats = plain | {side.name.lower(): spec}
            self._clock.call(REFEREE, _LOAD_SECONDS, lambda s=stage, a=seats: Match(s.scenario, game=game, **a))

    def play(self, stretch: Stretch, last: Fault | None = None) -> Batch:
        """Play for a moment. `last` is how the stretch's last episode ended in a worker that did not survive it."""
        pairing, start, stop = stretch
        began, rows, closely_watched = perf_counter(), list[Row](), self._closely_watched(pairing)
        reasons: dict[int, str] = {}
        worst: list[Sample] = []
        label, targets = self._layout.events[pairing.scenario].label, self._targets(pairing.scenario)
        for number in range(start, stop):
            self._clock.dials[EPISODE] = number
            seed, target = derive_seed(self._layout.seed, label, number), targets.item(number % len(targets))
            fault = last if number == stop - 1 else None
            if pairing.teacher == OPTIMUM:
                error = math.nan if fault else self._optimum(pairing, target)
                rows.append((0, target, error, *_NO_MOVES, *_NO_FAULT))
                if math.isnan(error):
                    break
            else:
                played, fault = (None, fault) if fault else self._episode(pairing, number, seed, target, worst)
                if played is None:
                    played = seed, target if self._layout.has_target(pairing) else NO_TARGET, 1.0, *_NO_MOVES
                if fault:
                    reasons[number] = fault.reason
                rows.append((*played, fault.status, fault.culprit) if fault else (*played, *_NO_FAULT))
            if last is None and perf_counter() - began > BATCH_SECONDS:
                break
        self._restore(pairing)
        if self._closely_watched(pairing) > closely_watched and len(rows) > 1:
            # A large variable changed unseen. From now on it is restored after each episode.
            return self.play(stretch, last)
        return Batch(pairing, start, np.array(rows, OUTCOME), Remarks(reasons, worst), perf_counter() - began)

    def _episode(
        self, pairing: Pairing, number: int, seed: int, target: int, worst: list[Sample]
    ) -> tuple[Row | None, Fault | None]:
        """Play one episode, and add it to `worst` if it is among them. It has a row if it reaches its end."""
        self._clock.last_mover = Side.NOBODY
        try:
            bout = self._bout(pairing)
            episode, chance = bout.play(seed, target if bout.has_target else None, number < _WATCHED)
        except BaseException as error:
            if self._clock.last_mover in (Side.NOBODY, REFEREE):
                raise
            fault = faults.raised(error, self._clock, self._prefix)
            self._clock.clear()
            self._restore(pairing)
            return None, fault
        if bout.strangers:
            bout.restore()
        teacher, learner = bout.seats.get(Side.TEACHER), bout.seats.get(Side.LEARNER)
        times = (teacher.seconds if teacher else math.nan, learner.seconds if learner else math.nan)
        played = (seed, episode.target, episode.error, episode.lies, len(episode.moves), *times, chance, bout.untold)
        if episode.forfeit:
            return played, faults.broke_rules(bout.match.scenario, episode)
        error_now = episode.error or 0.0
        for rank, kept in enumerate(worst, 1):
            if (kept.episode.target == episode.target or rank == WORST_KEPT) and error_now <= (kept.episode.error or 0):
                break
        else:
            worst[:] = worst_of([*worst, Sample(number, seed, episode, bout.untold)])
        return played, None

    def _optimum(self, pairing: Pairing, target: int) -> float:
        scenario, limit = self._plan.stages[pairing.scenario].scenario, self._plan.regret_time_limit
        learner = self._contender(Side.LEARNER, pairing.learner)
        problem = scenario.concepts, target, pairing.k, learner.spec, scenario.max_lies, (), limit
        error, pauses = math.nan, -1
        # The solver's own clock does not stop for compilation, so a search that was held up gets another try.
        for _ in range(3):
            if not math.isnan(error) or pauses == self._clock.pauses:
                break
            pauses = self._clock.pauses
            if not learner.builtin:
                seed_global_generators(0)
            with contextlib.suppress(BaseException):  # a random learner, too large a search, or the learner's fault
                lesson, _ = self._clock.call(REFEREE, 2 * limit + 1, solve_against, *problem)
                error = lesson.error if lesson.optimal else math.nan
            self._clock.clear()
            learner.variables.restore()
        return error

    def _restore(self, pairing: Pairing) -> None:
        for contender in self._contenders(pairing).values():
            contender.variables.restore(thorough=True)

    def _closely_watched(self, pairing: Pairing) -> int:
        return sum(contender.variables.closely_watched for contender in self._contenders(pairing).values())

    def _contenders(self, pairing: Pairing) -> dict[Side, Contender]:
        seated = (side for side, entrants in self._plan.entrants.items() if entrants)
        return {side: self._contender(side, index) for side in seated if (index := pairing.entrant(side)) != OPTIMUM}

    def _load(self, side: Side, index: int) -> Contender:
        entrant = self._plan.entrants[side][index]
        seed_global_generators(0)
        try:
            contender: Contender = self._clock.call(
                REFEREE, _LOAD_SECONDS, lambda: Contender(entrant.spec(self._prefix), entrant.builtin, self._known)
            )[0]
        except BaseException as error:
            raise InputError(describe(error).replace(self._prefix, "")) from None
        if entrant.text is None:
            # Unpickling a class anew gives it new methods and variables, also for other entrants that share it.
            for other in self._unpickled:
                other.note_variables()
            self._unpickled.append(contender)
        return contender

    def _new_bout(self, pairing: Pairing) -> Bout:
        scenario = replace(self._plan.stages[pairing.scenario].scenario, k=pairing.k)
        return Bout(scenario, self._layout.game, self._contenders(pairing), self._clock, self._plan.time_limit)

    def _shuffled_targets(self, index: int) -> NDArray[np.intp]:
        """Drawing without replacement, and starting over, gives every target its share of the episodes."""
        stage = self._plan.stages[index]
        if stage.scenario.target is not None:
            return np.array([stage.scenario.target])
        rng = np.random.default_rng(derive_seed(self._layout.seed, stage.label, "targets"))
        return rng.permutation(stage.scenario.concepts.distinct)
