"""Which episodes a tournament has. Everything is sorted by label, so the order of a file's entries never matters."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from teachgym.play.breaches import Side
from teachgym.rules.episode import GameName

#: In a pairing's teacher's place: `optimal`, which is no entrant, plays each target once so that regret is known.
OPTIMUM = -1


class Pairing(NamedTuple):
    """The scenario, the teacher and the learner are indices into the layout."""

    scenario: int
    k: int
    teacher: int
    learner: int

    def entrant(self, side: Side) -> int:
        return self.teacher if side is Side.TEACHER else self.learner


@dataclass(frozen=True)
class Event:
    """A scenario as the tournament plays it. Episode i has the (i mod `targets`)th of its shuffled targets."""

    label: str
    ks: tuple[int, ...]
    targets: int


@dataclass(frozen=True)
class Layout:
    game: GameName
    seed: int
    episodes: int
    events: tuple[Event, ...]
    teachers: tuple[str, ...]  # in Query, one empty label
    learners: tuple[str, ...]
    #: The teachers in Predict that have no fixed target.
    adversaries: tuple[str, ...] = ()
    #: The teacher whose errors are the proven optima, so that nobody need solve for them again.
    optimal: int | None = None

    def pairings(self) -> Iterator[Pairing]:
        for scenario, event in enumerate(self.events):
            for teacher, learner, k in product(range(len(self.teachers)), range(len(self.learners)), event.ks):
                yield Pairing(scenario, k, teacher, learner)

    def optima(self) -> Iterator[Pairing]:
        if self.game == "teach" and self.optimal is None:
            yield from (pairing._replace(teacher=OPTIMUM) for pairing in self.pairings() if pairing.teacher == 0)

    def n_targets(self, scenario: int) -> int:
        """How many of them are played."""
        return min(self.episodes, self.events[scenario].targets)

    def has_target(self, pairing: Pairing) -> bool:
        return pairing.teacher == OPTIMUM or self.teachers[pairing.teacher] not in self.adversaries

    def labels(self, side: Side) -> tuple[str, ...]:
        return self.teachers if side is Side.TEACHER else self.learners

    @property
    def block_size(self) -> int:
        """The episodes in one run of the agents. It depends on nothing else, so that any workers play alike."""
        return min(max(self.episodes // 16, 64), 4096)

    @property
    def n_pairings(self) -> int:
        return sum(len(event.ks) for event in self.events) * len(self.teachers) * len(self.learners)

    @property
    def n_episodes(self) -> int:
        return self.n_pairings * self.episodes
