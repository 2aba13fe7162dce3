"""One question of the ladder, with what the lifelines make of it."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import VersionSpace
from teachgym.messages import counted
from teachgym.play.match import Match
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.lessons import lessons_for
from teachgym.ui.show.logic.questions import Question
from teachgym.ui.show.logic.snapshot import Snapshot
from teachgym.ui.show.logic.wording import error_of

AUDIENCE, SAMPLE = 100, 2  # how many learners there are, and how many examples each has seen


class Rung:
    def __init__(self, question: Question, rng: np.random.Generator) -> None:
        self.question, self._rng = question, rng
        #: The question as it was asked, and as it stands after 50:50.
        self.asked = self.scenario = question.scenario(rng)
        self.lessons = lessons_for(self.scenario)
        assert self.asked.target is not None
        self.truth = self.asked.concepts.labels(self.asked.target)
        self.chosen: set[int] = set()
        self.phoned = False
        self.removed: list[int] | None = None
        #: (answers,): the share of the audience that takes each to be right.
        self.poll: NDArray[np.float64] | None = None
        #: How many answers were marked wrongly, once the answer is final.
        self.slips: int | None = None

    @property
    def labels(self) -> list[bool]:
        return [answer in self.chosen for answer in range(len(self.truth))]

    @property
    def answerable(self) -> bool:
        """Whether the chosen answers are a set that the question allows."""
        return self.labels in self.asked.concepts.matrix.tolist()

    def toggle(self, answer: int) -> None:
        self.chosen = {answer} if self.question.kind == "one" else self.chosen ^ {answer}

    def choose_set(self, row: int) -> None:
        self.chosen = set(self.asked.concepts.matrix[row].nonzero()[0].tolist())

    def lock(self) -> int:
        assert self.asked.target is not None
        self.slips = self.asked.concepts.cost(self.labels, self.asked.target)
        return self.slips

    def phone(self) -> None:
        self.phoned = True

    def halve(self) -> None:
        """Remove two wrong answers, or as many as there are. Later lifelines know what that leaves."""
        wrong = self._rng.permutation((~self.truth).nonzero()[0]).tolist()
        self.removed = sorted(wrong[:2])
        self.chosen = self.chosen - set(self.removed)
        told = self.removed if len(wrong) >= 2 else range(len(self.truth))
        concepts = self.asked.concepts
        rows = VersionSpace(concepts, [(answer, bool(self.truth[answer])) for answer in told]).rows()
        names = [concepts.names[row] for row in rows.tolist()]
        left = ConceptClass(concepts.matrix[rows], names=names, instance_names=concepts.instance_names)
        self.scenario = replace(self.asked, concepts=left, target=left.find(self.truth))
        if not self.phoned:
            self.lessons = lessons_for(self.scenario)

    def ask_audience(self) -> None:
        match = Match(self.scenario, "pac", "random-consistent", k=SAMPLE)
        answers = [match.play(seed).answer for seed in self._rng.integers(2**62, size=AUDIENCE).tolist()]
        self.poll = np.array(answers).mean(axis=0)

    def is_possible(self, row: int) -> bool:
        """Whether 50:50 has left one of the question's sets standing."""
        return self.asked.concepts.names[row] in self.scenario.concepts.names

    def fits_the_call(self, row: int) -> bool:
        said = self.lessons.best.moves if self.phoned else ()
        return all(self.asked.concepts.label(row, move.instance) == move.label for move in said)

    def debrief(self) -> tuple[str, str]:
        """Whether the friend lied, or would have, and why."""
        best, honest = self.lessons.best, self.lessons.honest
        said = wording.quoted(best.scenario, best.moves)
        if best.lies:
            return "Your friend lied!" if self.phoned else "Your friend would have lied!", (
                f"{said} is a lie, but whoever believes it is off by at most {_off_by(best)}. "
                f"After the best true statement, a guess could still be off by {_off_by(honest)}."
            )
        headline = "Your friend told the truth" if self.phoned else "Your friend would have told the truth"
        if not best.moves:
            return "Your friend had nothing to add", f"No statement could lower the worst error, {error_of(best)}."
        outcome = f"leaves a guess off by at most {_off_by(best)}" if best.error else "leaves only the right answer"
        return headline, f"{said} {outcome}. No lie would have done better."


def _off_by(snapshot: Snapshot) -> str:
    return counted(round((snapshot.error or 0) * snapshot.concepts.n_instances), "answer")
