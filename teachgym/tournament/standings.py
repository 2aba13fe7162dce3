"""Ranking the entrants of one side."""

import itertools
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from teachgym.play.breaches import Side
from teachgym.play.statistics import ROUNDING, Estimate, Evidence, Flags, Floats, Intervals, combined, intervals
from teachgym.tournament.layout import OPTIMUM, Pairing
from teachgym.tournament.outcomes import Outcomes
from teachgym.tournament.store import Store

_CHUNK = 2**14


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class Standing:
    """Means are over `episodes`, which leaves out, for all entrants alike, those that an opponent forfeited."""

    label: str
    #: The best and the worst place that the evidence allows.
    rank: int
    last_rank: int
    tied_with: tuple[str, ...]
    episodes: int
    forfeits: int
    #: The plain mean of those episodes.
    mean_error: float | None
    #: What is ranked and shown, with a 95% interval. Every target weighs the same, however often it came up.
    expected_error: Interval | None
    #: Its expected error less the first entrant's, paired.
    behind: Interval | None
    #: Its error less the optimum for the learner, over the `regret_episodes` whose optimum is proven.
    regret: float | None
    regret_episodes: int
    #: Lies for each example shown.
    lie_rate: float | None
    seconds_per_move: float | None
    #: The mean error, by scenario and k.
    by_k: dict[str, dict[int, float]]
    #: What playing episodes again showed: "not reproducible" or "not deterministic".
    breaches: tuple[str, ...] = ()


def standings(store: Store, side: Side, optima: Callable[[Pairing], Floats]) -> list[Standing]:
    """Best first. `optima` gives the optimum for each of a pairing's targets."""
    tally, labels = _Tally(store, side, optima), store.layout.labels(side)
    estimates = [estimate for scenario in range(len(store.layout.events)) if (estimate := tally.add(scenario))]
    bounds = intervals(combined(*zip(*estimates, strict=True))) if estimates else None
    order = list(range(len(labels)))
    if bounds:
        order.sort(key=lambda entrant: round(float(bounds.expected[entrant]), 12))
    return [tally.standing(entrant, order, bounds) for entrant in order]


class _Tally:
    def __init__(self, store: Store, side: Side, optima: Callable[[Pairing], Floats]) -> None:
        self._store, self._layout, self._side, self._optima = store, store.layout, side, optima
        self._labels = store.layout.labels(side)
        self._opponent = Side.LEARNER if side is Side.TEACHER else Side.TEACHER
        self._totals: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(len(self._labels)))
        self._by_k: defaultdict[tuple[str, int], Floats] = defaultdict(lambda: np.zeros(len(self._labels) + 1))

    def add(self, scenario: int) -> tuple[Estimate, int] | None:
        """Count a scenario's episodes. Returns its estimate and its weight, unless none of them counts."""
        layout, event = self._layout, self._layout.events[scenario]
        evidence = Evidence(len(self._labels), event.targets, layout.episodes)
        opponents = range(len(layout.labels(self._opponent)))
        optima = {
            (learner, k): self._optima(Pairing(scenario, k, OPTIMUM, learner))
            for learner, k in itertools.product(range(len(layout.learners)), event.ks)
        }
        weight = 0
        for start in range(0, layout.episodes, _CHUNK):
            episodes = np.arange(start, min(start + _CHUNK, layout.episodes))
            errors, counted = np.zeros((len(self._labels), len(episodes))), np.zeros(len(episodes), int)
            for opponent, k in itertools.product(opponents, event.ks):
                pairings = [self._pairing(scenario, k, entrant, opponent) for entrant in range(len(self._labels))]
                outcomes = np.stack([self._store.outcomes(each, start, start + _CHUNK) for each in pairings])
                fair = (outcomes["culprit"] != self._opponent).all(axis=0)
                best = np.stack([optima[each.learner, k][episodes % event.targets] for each in pairings])
                self._count(outcomes, fair, best)
                errors += outcomes["error"] * fair
                counted += fair
                self._by_k[event.label, k] += [*(outcomes["error"] @ fair), fair.sum()]
                evidence.chance[:-1] |= (outcomes["chance"] & fair).any(axis=1)
            some = counted > 0
            evidence.add(episodes[some], (errors[:, some] / counted[some]).T)
            weight += int(counted.sum())
        drawn = np.array([label not in layout.adversaries for label in layout.teachers])
        evidence.targeted[:-1] = drawn if self._side is Side.TEACHER else drawn.any()
        return (evidence.estimate(), weight) if weight else None

    def standing(self, entrant: int, order: list[int], bounds: Intervals | None) -> Standing:
        total = {name: float(sums[entrant]) for name, sums in self._totals.items()}
        better, worse, expected, behind = [], [], None, None
        if bounds:
            better = [other for other in order if bounds.gap_low[entrant, other] > ROUNDING]
            worse = [other for other in order if bounds.gap_high[entrant, other] < -ROUNDING]
            expected = Interval(*(float(part[entrant]) for part in (bounds.expected, bounds.low, bounds.high)))
            if entrant != (first := order[0]):
                gap = bounds.expected[entrant] - bounds.expected[first]
                behind = Interval(*map(float, (gap, bounds.gap_low[entrant, first], bounds.gap_high[entrant, first])))
        by_k: dict[str, dict[int, float]] = {}
        for (scenario, k), sums in self._by_k.items():
            if sums[-1]:
                by_k.setdefault(scenario, {})[k] = float(sums[entrant] / sums[-1])
        return Standing(
            label=self._labels[entrant],
            rank=1 + len(better),
            last_rank=len(order) - len(worse),
            tied_with=tuple(self._labels[other] for other in order if other not in {entrant, *better, *worse}),
            episodes=int(total["episodes"]),
            forfeits=int(total["forfeits"]),
            mean_error=_ratio(total["error"], total["episodes"]),
            expected_error=expected,
            behind=behind,
            regret=_ratio(total["regret"], total["proven"]),
            regret_episodes=int(total["proven"]),
            lie_rate=_ratio(total["lies"], total["moves"]) if self._layout.game == "teach" else None,
            seconds_per_move=_ratio(total["seconds"], total["timed moves"]),
            by_k=by_k,
        )

    def _count(self, outcomes: Outcomes, fair: Flags, best: Floats) -> None:
        seconds = outcomes[f"{self._side.name.lower()}_seconds"].astype(float)
        timed, proven = seconds > 0, fair & ~np.isnan(best)
        for name, values in {
            "episodes": np.broadcast_to(fair, outcomes.shape),
            "forfeits": outcomes["culprit"] == self._side,
            "error": outcomes["error"] * fair,
            "proven": proven,
            "regret": np.where(proven, np.maximum(outcomes["error"] - best, 0), 0),
            "lies": outcomes["lies"] * fair,
            "moves": outcomes["moves"] * fair,
            "seconds": np.where(timed, seconds, 0),
            "timed moves": timed * np.maximum(outcomes["moves"], 1),
        }.items():
            self._totals[name] += values.sum(axis=1)

    def _pairing(self, scenario: int, k: int, entrant: int, opponent: int) -> Pairing:
        return Pairing(scenario, k, *((entrant, opponent) if self._side is Side.TEACHER else (opponent, entrant)))


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
