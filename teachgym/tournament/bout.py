"""One pairing in a worker: its match, and what keeps each episode apart from the last."""

from functools import cached_property
from typing import Any

import numpy as np

from teachgym.concepts import ConceptClass
from teachgym.envs.predict import BY_WEIGHT
from teachgym.errors import NotExactError
from teachgym.play.match import Match
from teachgym.registry import WORST_CASE, AgentSpec
from teachgym.rules.episode import Episode, GameName
from teachgym.scenario import Scenario
from teachgym.seeds import global_generators, seed_global_generators
from teachgym.tournament.clock import LENT, Clock
from teachgym.tournament.layout import Side
from teachgym.tournament.seats import Contender, Seat, on_loan

_LARGEST_MATRIX = 2**26


def _part_of_the_rules(spec: AgentSpec, side: Side, game: GameName) -> bool:
    """Whether the environment plays this entrant itself."""
    return spec == AgentSpec(WORST_CASE) if side is Side.LEARNER else (game, spec) == ("predict", AgentSpec(BY_WEIGHT))


class Bout:
    def __init__(
        self, scenario: Scenario, game: GameName, contenders: dict[Side, Contender], clock: Clock, limit: float
    ) -> None:
        self._scenario, self._contenders, self._clock, self._limit = scenario, contenders, clock, limit
        #: Whether the teacher could not be exact against its learner, and played the last episode for the worst case.
        self.untold = False
        self._untold_targets: set[int | None] = set()
        self.seats: dict[Side, Seat] = {}
        # The learner comes first, so that a teacher never answers for one that cannot be built.
        for side in sorted(contenders, reverse=True):
            if not _part_of_the_rules(contenders[side].spec, side, game):
                self.seats[side] = self._seat(side, game)
        self._first_choice = self.seats.get(Side.TEACHER), self.untold
        self.match = Match(scenario, self._spec(Side.TEACHER), self._spec(Side.LEARNER), game)
        self.strangers = [seat for seat in self.seats.values() if not seat.contender.builtin]
        learner = self.seats.get(Side.LEARNER)
        self._draws_instances = {
            "teach": False,
            "query": hasattr(learner, "learn") and not hasattr(learner, "query"),
            "predict": Side.TEACHER not in self.seats,
        }[game]
        self.has_target = game != "predict" or self._draws_instances
        # The target is given, so the environment's seed serves only the agent that it seats, or draws in its stead.
        inside = self.seats.get(Side.LEARNER if game == "teach" else Side.TEACHER)
        self.match.seeds_environment = (
            (inside in self.strangers or inside.uses_chance()) if inside else game == "predict"
        )
        self._attributes = _seal(scenario.concepts)
        self.restore(thorough=True)

    def play(self, seed: int, target: int | None, watch: bool) -> tuple[Episode, bool]:
        """An episode and, if told to `watch`, whether chance had a part in it."""
        if target not in self._untold_targets:
            try:
                self._seat_teacher(*self._first_choice)
                return self._play(seed, target, watch)
            except NotExactError:
                if self._clock.dials[LENT] or not self._contenders[Side(self._clock.last_mover)].builtin:
                    raise
                self._clock.clear()
                self.restore(thorough=True)
                self._untold_targets.add(target)
        self._seat_teacher(self._untold_teacher, True)
        return self._play(seed, target, watch)

    @cached_property
    def _untold_teacher(self) -> Seat:
        return Seat(self._contenders[Side.TEACHER], Side.TEACHER, self._clock, self._limit, self._scenario.concepts)

    def _seat_teacher(self, seat: Seat | None, untold: bool) -> None:
        if seat is not None and seat is not self.seats[Side.TEACHER]:
            self.seats[Side.TEACHER] = self.match.player = seat
        self.untold = untold

    def _play(self, seed: int, target: int | None, watch: bool) -> tuple[Episode, bool]:
        for seat in self.seats.values():
            seat.seconds = 0.0
        if self.strangers:
            for seat in self.strangers:
                seat.renew()
            seed_global_generators(seed)
        before = global_generators() if watch and self.strangers else None
        episode = self.match.play(seed, target)
        return episode, watch and (
            self._draws_instances
            or any(seat.uses_chance() for seat in self.seats.values())
            or (before is not None and before != global_generators())
        )

    def restore(self, thorough: bool = False) -> None:
        """Undo what the user's agents have left behind."""
        for seat in self.strangers:
            seat.contender.variables.restore(thorough)
        if len(attributes := vars(self._scenario.concepts)) != len(self._attributes):
            for name in attributes.keys() - self._attributes:
                if not hasattr(ConceptClass, name):
                    del attributes[name]
            self._attributes = _seal(self._scenario.concepts)

    def _seat(self, side: Side, game: GameName) -> Seat:
        contender, learner = self._contenders[side], self._contenders[Side.LEARNER]
        common = contender, side, self._clock, self._limit, self._scenario.concepts
        told = contender.spec.against(learner.spec) if side is Side.TEACHER and game == "teach" else contender.spec
        if told is contender.spec:
            return Seat(*common)
        if not contender.builtin:
            return Seat(*common, learner=told.parameters["learner"])
        try:
            return Seat(
                *common,
                learner=told.parameters["learner"]
                if learner.builtin
                else on_loan(learner, self._clock, self._scenario.concepts),
            )
        except NotExactError:
            if self._clock.dials[LENT]:
                raise
            self.untold = True
            return self._untold_teacher

    def _spec(self, side: Side) -> Any:
        if side in self.seats:
            return lambda concepts, seed: self.seats[side]
        return self._contenders[side].spec if side in self._contenders else None


def _seal(concepts: ConceptClass) -> set[str]:
    """Make the class's arrays read-only beyond `setflags`, since every agent in the worker shares them."""
    for name, member in vars(ConceptClass).items():
        wanted = name != "matrix" or concepts.n_rows * concepts.n_instances <= _LARGEST_MATRIX
        if isinstance(member, cached_property) and wanted and not name.startswith("_"):
            getattr(concepts, name)
    for name, value in vars(concepts).items():
        if isinstance(value, np.ndarray) and not isinstance(value.base, memoryview):
            vars(concepts)[name] = np.asarray(value.data.toreadonly())
    return set(vars(concepts))
