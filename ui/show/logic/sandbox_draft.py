"""The sandbox's class, which the player edits, and what the solver makes of it."""

import itertools
import json
from dataclasses import dataclass, replace
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple, Self

from teachgym.agent import TOLERANCE
from teachgym.concepts import ConceptClass
from teachgym.registry import WORST_CASE
from teachgym.scenario import Scenario
from teachgym.solver.against import solve_against
from teachgym.storage import replacing
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.snapshot import Snapshot

MOST_ROWS, MOST_INSTANCES, MOST_TURNS = 12, 8, 4

DOUBT = 0.05
#: The contestants on offer, by the keys of their names.
LEARNERS = {"unlucky": WORST_CASE, "random": "bayes", "doubter": f"bayes(noise={DOUBT})", "majority": "halving"}
CHALLENGES = ("lie", "doubter", "longer")


class Solved(NamedTuple):
    snapshot: Snapshot
    #: How many instances the learner gets wrong, on average.
    mistakes: float


class Verdict(NamedTuple):
    draft: "Draft"
    best: Solved
    honest: Solved

    @property
    def lie_pays(self) -> bool:
        return self.best.mistakes < self.honest.mistakes - TOLERANCE

    @property
    def challenges_met(self) -> set[str]:
        met = {"lie": True, "longer": self.draft.k > 1, "doubter": self.draft.learner == "doubter"}
        return {challenge for challenge in CHALLENGES if self.lie_pays and met[challenge]}


@dataclass(frozen=True)
class Draft:
    #: Each row is the letters of its yeses. One more row would make a lie pay here.
    rows: tuple[str, ...] = ("ABCD", "AB", "AC", "AD")
    n_instances: int = 4
    target: int = 0
    k: int = 1
    learner: str = "unlucky"

    @property
    def letters(self) -> str:
        return ascii_uppercase[: self.n_instances]

    def toggled(self, row: int, letter: str) -> Self:
        changed = "".join(sorted(set(self.rows[row]) ^ {letter}))
        return replace(self, rows=(*self.rows[:row], changed, *self.rows[row + 1 :]))

    def with_row(self) -> Self:
        """A copy of the target is a good start for a near miss."""
        return replace(self, rows=(*self.rows, self.rows[self.target]))

    def without_row(self, row: int) -> Self:
        return replace(self, rows=self.rows[:row] + self.rows[row + 1 :], target=self.target - (row < self.target))

    def with_instances(self, count: int) -> Self:
        kept = ascii_uppercase[:count]
        return replace(self, n_instances=count, rows=tuple("".join(x for x in row if x in kept) for row in self.rows))

    def solve(self) -> Verdict:
        matrix = [[letter in row for letter in self.letters] for row in self.rows]
        concepts = ConceptClass(matrix, instance_names=self.letters)
        scenario = Scenario("sandbox", "", "", concepts, self.k, self.target)

        def lesson(max_lies: int | None) -> Solved:
            found = solve_against(concepts, self.target, self.k, LEARNERS[self.learner], max_lies)
            snapshot = Snapshot.teaching(scenario, found.examples)
            snapshot.prepare()
            return Solved(snapshot, found.error * self.n_instances)

        return Verdict(self, lesson(None), lesson(0))

    def save(self, folder: Path) -> Path:
        """As a scenario file, under a name that is not in use."""
        number = next(n for n in itertools.count(1) if not (folder / f"sandbox-{n}.toml").exists())
        path = folder / f"sandbox-{number}.toml"
        fields = {"title": phrase("sandbox.file_title", number=number), "k": self.k, "target": self.target}
        concepts = {"instances": list(self.letters), "rows": self.rows}
        lines = [*map(_toml, fields.items()), "", "[concepts]", *map(_toml, concepts.items())]
        with replacing(path) as scratch:
            scratch.write_text("\n".join(lines) + "\n", "utf-8")
        return path


def _toml(field: tuple[str, object]) -> str:
    """Numbers, strings and lists are written as in JSON."""
    return f"{field[0]} = {json.dumps(field[1], ensure_ascii=False)}"
