"""A finished tournament in summary. Reading it takes the same memory for any number of episodes."""

import os
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from teachgym.agent import TOLERANCE, Proof
from teachgym.errors import InputError
from teachgym.play.breaches import Breach, Side
from teachgym.play.statistics import Floats
from teachgym.tournament.layout import OPTIMUM, Layout, Pairing
from teachgym.tournament.outcomes import Fault, Outcome, Sample, Status
from teachgym.tournament.standings import Standing, standings
from teachgym.tournament.store import Store, open_store


@dataclass(frozen=True)
class Forfeits:
    """A pairing's episodes that one side lost in one way, with the first of them."""

    count: int
    fault: Fault
    number: int
    seed: int
    target: int


@dataclass(frozen=True)
class PairingResult:
    mean_error: float
    #: The mean of the optima for the same targets, if all are proven.
    optimum: float | None
    worst: list[Sample]
    forfeits: list[Forfeits]
    #: Whether the teacher could not search this learner, and taught as if to the worst case.
    used_worst_case_fallback: bool
    #: In how many episodes the teacher's search was cut short, so that it played the best lesson found.
    unproven: int
    breaches: list[Breach]
    #: Whether an episode ended below the optimum, which therefore counts for nothing.
    beat_optimum: bool


@dataclass(frozen=True)
class Results:
    folder: Path
    layout: Layout
    #: The standings, best first. Query has no teachers.
    teachers: list[Standing]
    learners: list[Standing]
    pairings: dict[Pairing, PairingResult]

    def standings(self, side: Side) -> list[Standing]:
        return self.teachers if side is Side.TEACHER else self.learners

    def __repr__(self) -> str:
        return f"<Results of {self.layout.n_episodes:,} episodes in {self.folder}>"


def load_results(folder: str | os.PathLike[str]) -> Results:
    """The results that a tournament left in `folder`. No agent's code is run."""
    with open_store(Path(folder)) as store:
        return results_of(store, Path(folder))


def results_of(store: Store, folder: Path) -> Results:
    layout = store.layout
    if store.done < layout.n_episodes:
        raise InputError(f"{folder} holds {store.done:,} of {layout.n_episodes:,} episodes: run the tournament again")
    pairings = {pairing: _summary(store, pairing) for pairing in layout.pairings()}
    # A search assumes that a learner's answer depends on its examples alone. Regret is left blank where that failed.
    erratic = {
        pairing.learner
        for pairing, result in pairings.items()
        if result.beat_optimum
        or any(breach.side is Side.LEARNER and not breach.reproducible for breach in result.breaches)
    }
    for pairing in pairings:
        if pairing.learner in erratic:
            pairings[pairing] = replace(pairings[pairing], optimum=None)

    def optima(pairing: Pairing) -> Floats:
        return _proven_optima(store, pairing) + (np.nan if pairing.learner in erratic else 0)

    def ranked(side: Side) -> list[Standing]:
        labels, breaches = layout.labels(side), defaultdict[str, set[str]](set)
        for pairing, result in pairings.items():
            breaches[labels[pairing.entrant(side)]] |= {one.verdict for one in result.breaches if one.side is side}
        return [replace(one, breaches=tuple(sorted(breaches[one.label]))) for one in standings(store, side, optima)]

    teachers = [] if layout.game == "query" else ranked(Side.TEACHER)
    return Results(folder, layout, teachers, ranked(Side.LEARNER), pairings)


def _summary(store: Store, pairing: Pairing) -> PairingResult:
    worst: list[Sample] = []
    forfeits: dict[tuple[Status, Side], Forfeits] = {}
    # Whole numbers add up alike however the episodes were batched.
    scale, total, proofs = 2**40, 0, np.zeros(len(Proof), int)
    breaches, optima, beat_optimum = set[Breach](), _proven_optima(store, pairing), False
    for _, start, outcomes, remarks in store.batches(pairing):
        total += int(np.rint(outcomes["error"] * scale).astype(np.int64).sum())
        worst = Sample.worst_of([*worst, *remarks.worst])
        proofs += np.bincount(outcomes["proof"], minlength=len(Proof))
        breaches.update(remarks.breaches)
        optimum_of_each = optima.take(np.arange(start, start + len(outcomes)), mode="wrap")
        beat_optimum |= bool((outcomes["error"] < optimum_of_each - TOLERANCE).any())
        for number, reason in remarks.reasons.items():
            row = Outcome(*outcomes[number - start].item())
            fault = Fault(Status(row.status), Side(row.culprit), reason)
            first = forfeits.get(fault[:2]) or Forfeits(0, fault, number, row.seed, row.target)
            forfeits[fault[:2]] = replace(first, count=first.count + 1)
    episodes = store.layout.episodes
    passes, rest = divmod(episodes, len(optima))
    optimum = float(passes * optima.sum() + optima[:rest].sum()) / episodes
    return PairingResult(
        mean_error=round(total / scale / episodes, 11),
        optimum=None if np.isnan(optimum) else optimum,
        worst=worst,
        forfeits=list(forfeits.values()),
        used_worst_case_fallback=bool(proofs[Proof.WORST_CASE_FALLBACK]),
        unproven=int(proofs[Proof.UNPROVEN]),
        breaches=sorted(breaches),
        beat_optimum=beat_optimum,
    )


def _proven_optima(store: Store, pairing: Pairing) -> Floats:
    """The optimum for each target in the order drawn, against the pairing's learner. NaN where none is proven."""
    optima = np.full(store.layout.n_targets(pairing.scenario), np.nan)
    pairing = pairing._replace(teacher=OPTIMUM if store.layout.optimal is None else store.layout.optimal)
    played = store.outcomes(pairing, 0, min(len(optima), store.length(pairing)))
    proven = (played["proof"] == Proof.PROVEN) & (played["status"] == Status.OK)
    optima[: len(played)] = np.where(proven, played["error"], np.nan)
    return optima
