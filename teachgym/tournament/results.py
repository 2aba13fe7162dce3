"""A finished tournament in summary. Reading it takes the same memory for any number of episodes."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from teachgym.errors import InputError
from teachgym.tournament.layout import Layout, Pairing, Side
from teachgym.tournament.outcomes import Fault, Sample, Status, worst_of
from teachgym.tournament.standings import Standing, proven_optima, standings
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
    #: Whether the teacher could not be exact against this learner, and played as if against the worst case.
    untold: bool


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
    if (played := store.n_played()) < layout.n_episodes:
        raise InputError(f"{folder} holds {played:,} of {layout.n_episodes:,} episodes: run the tournament again")
    teachers = [] if layout.game == "query" else standings(store, Side.TEACHER)
    pairings = {pairing: _summary(store, pairing) for pairing in layout.pairings()}
    return Results(folder, layout, teachers, standings(store, Side.LEARNER), pairings)


def _summary(store: Store, pairing: Pairing) -> PairingResult:
    worst: list[Sample] = []
    forfeits: dict[tuple[Status, Side], Forfeits] = {}
    # Whole numbers add up alike however the episodes were batched.
    scale, total, untold = 2**40, 0, False
    for _, start, outcomes, remarks, _ in store.batches(pairing):
        total += int(np.rint(outcomes["error"] * scale).astype(np.int64).sum())
        worst, untold = worst_of([*worst, *remarks.worst]), untold or bool(outcomes["untold"].any())
        for number, reason in remarks.reasons.items():
            row = outcomes[number - start]
            kind = Status(row["status"]), Side(row["culprit"])
            first = forfeits.get(kind) or Forfeits(
                0, Fault(*kind, reason), number, int(row["seed"]), int(row["target"])
            )
            forfeits[kind] = replace(first, count=first.count + 1)
    episodes, optima = store.layout.episodes, proven_optima(store, pairing)
    passes, rest = divmod(episodes, len(optima))
    optimum = float(passes * optima.sum() + optima[:rest].sum()) / episodes
    mean = round(total / scale / episodes, 11)
    return PairingResult(mean, None if np.isnan(optimum) else optimum, worst, list(forfeits.values()), untold)
