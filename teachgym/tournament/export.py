"""The results as CSV files, in which users' text stays text."""

import csv
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from teachgym.messages import printable
from teachgym.play.breaches import Side
from teachgym.storage import replacing
from teachgym.tournament.layout import Pairing
from teachgym.tournament.outcomes import NO_TARGET, Status
from teachgym.tournament.plan import Plan
from teachgym.tournament.results import Results
from teachgym.tournament.standings import Standing
from teachgym.tournament.store import Store

EPISODES, STANDINGS = "episodes.csv", "standings.csv"

_PLAYED, _TIMES = ("target", "error", "lies", "moves", "status", "culprit"), ("teacher_seconds", "learner_seconds")
_COLUMNS = "scenario,teacher,learner,k,episode,target,target_name,error,lies,moves,status,charged_to,reason,seed"


def as_text(text: str) -> str:
    """`text` with control characters spelt out, and behind an apostrophe if a spreadsheet would run it."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def write_episodes(store: Store, plan: Plan, folder: Path) -> None:
    with replacing(folder / EPISODES) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join([_COLUMNS, *_TIMES]) + "\n")
        for pairing in store.layout.pairings():
            file.writelines(_lines(store, plan, pairing))


def write_standings(results: Results) -> None:
    rows = [_row(side, standing) for side in (Side.TEACHER, Side.LEARNER) for standing in results.standings(side)]
    with replacing(results.folder / STANDINGS) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def _lines(store: Store, plan: Plan, pairing: Pairing) -> Iterator[str]:
    """A batch's lines at a time. No worker can help with this step, so it formats whatever repeats only once."""
    layout, names = plan.layout, plan.stages[pairing.scenario].scenario.concepts.names
    labels = layout.events[pairing.scenario].label, layout.teachers[pairing.teacher], layout.learners[pairing.learner]
    lead = ",".join([*map(_cell, labels), str(pairing.k)])

    @lru_cache(2**14)
    def play(target: int, error: float, lies: int, moves: int, status: int, culprit: int) -> str:
        named = "," if target == NO_TARGET else f"{target},{_cell(names[target])}"
        charged = Side(culprit).name.lower() if culprit else ""
        return f"{named},{error},{lies},{moves},{Status(status).name.lower()},{charged}"

    @lru_cache(2**14)
    def seconds(ticks: int) -> str:
        return f"{ticks / 1e7:.7f}" if ticks else ""

    for _, start, outcomes, remarks in store.batches(pairing):
        plays = map(play, *(outcomes[name].tolist() for name in _PLAYED))
        times = (np.nan_to_num(outcomes[name] * 1e7).astype(int).tolist() for name in _TIMES)
        reasons = {number: _cell(reason) for number, reason in remarks.reasons.items()}
        rows = zip(plays, outcomes["seed"].tolist(), *(map(seconds, ticks) for ticks in times), strict=True)
        yield "".join(
            f"{lead},{number},{played},{reasons.get(number, '')},{seed},{teacher},{learner}\n"
            for number, (played, seed, teacher, learner) in enumerate(rows, start)
        )


def _cell(text: str) -> str:
    # Where the semicolon is the separator, a spreadsheet would otherwise start a new cell at one.
    text = as_text(text)
    return '"{}"'.format(text.replace('"', '""')) if any(mark in text for mark in ',;"') else text


def _row(side: Side, standing: Standing) -> dict[str, Any]:
    row: dict[str, Any] = {"side": side.name.lower()}
    for name, value in vars(standing).items():
        if name in ("expected_error", "behind"):
            row |= zip((name, f"{name}_low", f"{name}_high"), value or (None,) * 3, strict=True)
        elif name in ("label", "tied_with", "breaches"):
            row[name] = as_text(value if name == "label" else " | ".join(value))
        elif name != "by_k":
            row[name] = value
    return row
