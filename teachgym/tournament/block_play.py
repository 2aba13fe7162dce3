"""Playing one block of a pairing's episodes in a worker, with each fault charged to whoever made it."""

from collections.abc import Callable, Container, Mapping
from typing import Any

import numpy as np

from teachgym.agent import Proof
from teachgym.play.breaches import Breach, Side
from teachgym.play.match import Match
from teachgym.rules.episode import Episode
from teachgym.seeds import global_generators, seed_global_generators
from teachgym.tournament import faults
from teachgym.tournament.clock import REPLAYING, Clock
from teachgym.tournament.outcomes import NO_TARGET, OUTCOME, Fault, Outcome, Outcomes, Remarks, Status, keep_if_worst


class BlockPlay:
    """`begin_run` gives the match, from a seed. `lost` has the episodes that ended a worker, and are not replayed."""

    def __init__(
        self,
        begin_run: Callable[[int], Match],
        user_agents: Container[Side],
        lost: Mapping[int, Fault],
        clock: Clock,
        prefix: str,
    ) -> None:
        self._begin_run, self._user_agents, self._lost = begin_run, user_agents, lost
        self._clock, self._prefix = clock, prefix
        self._match: Match | None = None
        self._outcomes: list[Outcome] = []
        self._unseeded_state: Any = None
        self.remarks = Remarks()

    def play(self, number: int, seed: int, target: int) -> Outcome:
        clock, fault = self._clock, self._lost.get(number)
        clock.dials.episode, clock.last_mover = number, Side.NOBODY
        if fault is None:
            try:
                match = self._match = self._match or self._begin_run(seed)
                clock.seconds[Side.TEACHER] = clock.seconds[Side.LEARNER] = 0.0
                outcome = self._outcome(match, number, seed, match.play(seed, None if target == NO_TARGET else target))
            except BaseException as error:
                fault = self._fault(error)
        if fault is not None:
            self.remarks.reasons[number] = fault.reason
            outcome = Outcome(seed, target, error=1.0, chance=True, status=fault.status, culprit=fault.culprit)
        self._outcomes.append(outcome)
        return outcome

    def stop_seeding_if_unused(self) -> None:
        """Seeding the global generators is a sixth of a short episode. Stop, if the last one left them alone."""
        state = global_generators()
        seed_global_generators(self._outcomes[-1].seed)
        if self._match is not None and state == global_generators():
            self._match.seeds_global_generators, self._unseeded_state = False, state

    @property
    def drew_unseeded(self) -> bool:
        """Whether an agent drew on a global generator after all, so that these episodes do not count."""
        return self._unseeded_state is not None and self._unseeded_state != global_generators()

    def finish(self) -> Outcomes:
        outcomes = np.array(self._outcomes, OUTCOME)
        if self._match is not None:
            self._match.seeds_global_generators = True
            self.remarks.breaches.extend(self._breaches(self._match))
            outcomes["chance"] |= bool(self.remarks.breaches) or not self._match.deterministic
        return outcomes

    def _outcome(self, match: Match, number: int, seed: int, episode: Episode) -> Outcome:
        status, culprit, proof, seconds = Status.OK, Side.NOBODY, match.proof, self._clock.seconds
        if episode.forfeit:
            status, culprit, self.remarks.reasons[number] = faults.broke_rules(match.scenario, episode)
        else:
            keep_if_worst(self.remarks.worst, number, seed, episode)
        return Outcome(
            seed=seed,
            target=episode.target if isinstance(episode.target, int) else NO_TARGET,
            error=episode.error or 0.0,
            lies=episode.lies,
            moves=len(episode.moves),
            teacher_seconds=seconds[Side.TEACHER],
            learner_seconds=seconds[Side.LEARNER],
            chance=proof is Proof.UNPROVEN,  # how far a search gets in its time is luck
            proof=proof,
            status=status,
            culprit=culprit,
        )

    def _breaches(self, match: Match) -> list[Breach]:
        """An agent that fails only when an episode is played again has not reproduced it."""
        self._clock.dials.episode, fault = REPLAYING, self._lost.get(REPLAYING)
        if fault is None:
            try:
                return match.breaches()
            except BaseException as error:
                fault = self._fault(error)
        return [Breach(fault.culprit)] if fault.culprit in self._user_agents else []

    def _fault(self, error: BaseException) -> Fault:
        """Whose fault an exception is. One of teachgym's own goes on up, and stops the tournament."""
        if (fault := faults.raised(error, self._clock, self._user_agents, self._prefix)) is None:
            raise error
        self._clock.clear()
        return fault
