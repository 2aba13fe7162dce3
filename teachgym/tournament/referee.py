"""Playing one block of a pairing's episodes in a worker, with each fault charged to whoever made it."""

from time import perf_counter

import numpy as np

from teachgym.agent import Proof
from teachgym.errors import InputError
from teachgym.play.breaches import Breach, Side
from teachgym.play.match import Match
from teachgym.seeds import derive_seed, global_generators, seed_global_generators
from teachgym.tournament import faults
from teachgym.tournament.clock import REPLAYING
from teachgym.tournament.layout import OPTIMUM
from teachgym.tournament.lineup import Lineup
from teachgym.tournament.outcomes import NO_TARGET, OUTCOME, Block, BlockResult, Fault, Outcome, Remarks, Sample, Status

# Built-in agents hand in part of a block after this many seconds. Where a run ends makes no difference to them.
_BATCH_SECONDS = 0.25
_SEEDED_AT_LEAST = 64


def play_block(lineup: Lineup, block: Block, lost: dict[int, Fault], always_seed: bool = False) -> BlockResult:
    """`lost` says how episodes of this block ended in workers that did not survive them. They are not replayed."""
    layout, pairing, referee = lineup.plan.layout, block.pairing, _Referee(lineup, block, lost)
    label = layout.events[pairing.scenario].label
    targets = lineup.targets(pairing.scenario) if layout.has_target(pairing) else [NO_TARGET]
    outcomes, began, unseeded = [], perf_counter(), None
    for number in range(block.start, block.stop):
        seed = derive_seed(layout.seed, label, number)
        outcomes.append(referee.play(number, seed, targets[number % len(targets)]))
        if pairing.teacher == OPTIMUM and not outcomes[-1].proven:
            break
        if not referee.user_agents and not lost and perf_counter() - began > _BATCH_SECONDS:
            break
        if number == block.start + _SEEDED_AT_LEAST and referee.match and not (always_seed or lost):
            # Seeding the global generators is a sixth of a short episode. Stop, if this one has left them alone.
            state = global_generators()
            seed_global_generators(seed)
            if state == global_generators():
                referee.match.seeds_global_generators, unseeded = False, state
    if unseeded and unseeded != global_generators():  # an agent drew on one after all
        return play_block(lineup, block, lost, always_seed=True)
    table, breaches = np.array(outcomes, OUTCOME), []
    if referee.match:
        breaches = referee.breaches(referee.match)
        table["chance"] |= bool(breaches) or not referee.match.deterministic
    worst = Sample.worst_of(referee.worst.values())
    return BlockResult(pairing, block.start, table, Remarks(referee.reasons, worst, breaches))


class _Referee:
    def __init__(self, lineup: Lineup, block: Block, lost: dict[int, Fault]) -> None:
        self._lineup, self._pairing, self._lost, agents = lineup, block.pairing, lost, lineup.specs(block.pairing)
        self.user_agents = [side for side, agent in agents.items() if not agent.is_builtin]
        for status, culprit, reason in lost.values():
            if status is Status.CRASHED and culprit not in self.user_agents:
                raise InputError(f"a worker {reason} in teachgym's own code, at {agents[culprit]}. Nobody was charged")
        self.match: Match | None = None
        self.reasons: dict[int, str] = {}  # by episode
        self.worst: dict[object, Sample] = {}  # by target

    def play(self, number: int, seed: int, target: int) -> Outcome:
        clock, fault = self._lineup.clock, self._lost.get(number)
        clock.dials.episode, clock.last_mover = number, Side.NOBODY
        if fault is None:
            try:
                self.match = self.match or self._lineup.begin_run(self._pairing, seed)
                return self._played(self.match, number, seed, target)
            except BaseException as error:
                fault = faults.raised(error, clock, self.user_agents, self._lineup.prefix)
        self.reasons[number] = fault.reason
        return Outcome(seed, target, error=1.0, chance=True, status=fault.status, culprit=fault.culprit)

    def breaches(self, match: Match) -> list[Breach]:
        """An agent that fails only when an episode is played again has not reproduced it."""
        clock, fault = self._lineup.clock, self._lost.get(REPLAYING)
        clock.dials.episode, match.seeds_global_generators = REPLAYING, True
        if fault is None:
            try:
                return match.breaches()
            except BaseException as error:
                fault = faults.raised(error, clock, self.user_agents, self._lineup.prefix)
        return [Breach(fault.culprit)] if fault.culprit in self.user_agents else []

    def _played(self, match: Match, number: int, seed: int, target: int) -> Outcome:
        status, culprit = Status.OK, Side.NOBODY
        seconds = self._lineup.clock.seconds = [0.0, 0.0, 0.0]
        episode = match.play(seed, None if target == NO_TARGET else target)
        error, proof = episode.error or 0.0, match.proof
        if episode.forfeit:
            status, culprit, self.reasons[number] = faults.broke_rules(match.scenario, episode)
        elif episode.target not in self.worst or error > (self.worst[episode.target].episode.error or 0.0):
            self.worst[episode.target] = Sample(number, seed, episode)
        return Outcome(
            seed=seed,
            target=episode.target if isinstance(episode.target, int) else NO_TARGET,
            error=error,
            lies=episode.lies,
            moves=len(episode.moves),
            teacher_seconds=seconds[Side.TEACHER],
            learner_seconds=seconds[Side.LEARNER],
            chance=proof is Proof.UNPROVEN,  # how far a search gets in its time is luck
            proof=proof,
            status=status,
            culprit=culprit,
        )
