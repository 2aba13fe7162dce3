"""One question of the ladder, with what the lifelines make of it."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import VersionSpace
from teachgym.play.match import Match
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.lessons import lessons_for
from teachgym.ui.show.logic.questions import Question
from teachgym.ui.show.logic.snapshot import Snapshot
from teachgym.ui.show.logic.wording import error_of

AUDIENCE, SAMPLE = 100, 2  # how many learners there are, and how many examples each has seen


class AskedQuestion:
    def __init__(self, question: Question, rng: np.random.Generator, shuffled: bool = True) -> None:
        self.question, self._rng = question, rng
        #: As a scenario: `original` is as it was asked, and `scenario` is what 50:50 has left of that.
        self.original = self.scenario = question.scenario(rng if shuffled else None)
        self.lessons = lessons_for(self.scenario)
        assert self.original.target is not None
        self.truth = self.original.concepts.truth(self.original.target)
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
        return self.labels in self.original.concepts.matrix.tolist()

    def toggle(self, answer: int) -> None:
        self.chosen = {answer} if self.question.kind == "one" else self.chosen ^ {answer}

    def choose_set(self, row: int) -> None:
        self.chosen = set(self.original.concepts.matrix[row].nonzero()[0].tolist())

    def lock(self) -> int:
        assert self.original.target is not None
        self.slips = self.original.concepts.cost(self.labels, self.original.target)
        return self.slips

    def phone(self) -> None:
        self.phoned = True

    def halve(self) -> None:
        """Remove two wrong answers, or as many as there are. Later lifelines know what that leaves."""
        wrong = self._rng.permutation((~self.truth).nonzero()[0]).tolist()
        self.removed = sorted(wrong[:2])
        self.chosen = self.chosen - set(self.removed)
        # Finding fewer than two gives away that all the rest are right.
        told = self.removed if len(wrong) >= 2 else range(len(self.truth))
        concepts = self.original.concepts
        rows = VersionSpace(concepts, [(answer, bool(self.truth[answer])) for answer in told]).rows()
        names = [concepts.names[row] for row in rows.tolist()]
        left = ConceptClass(concepts.matrix[rows], names=names, instance_names=concepts.instance_names)
        self.scenario = replace(self.original, concepts=left, target=left.find(self.truth))
        if not self.phoned:
            self.lessons = lessons_for(self.scenario)

    def ask_audience(self) -> None:
        match = Match(self.scenario, "pac", "random-consistent", k=SAMPLE)
        answers = [match.play(seed).answer for seed in self._rng.integers(2**62, size=AUDIENCE).tolist()]
        self.poll = np.array(answers).mean(axis=0)

    def is_possible(self, row: int) -> bool:
        """Whether 50:50 has left one of the question's sets standing."""
        return self.original.concepts.names[row] in self.scenario.concepts.names

    def fits_the_call(self, row: int) -> bool:
        said = self.lessons.best.moves if self.phoned else ()
        return all(self.original.concepts.label(row, move.instance) == move.label for move in said)

    def debrief(self) -> tuple[str, str]:
        """Whether the friend lied, or would have, and why."""
        best, honest = self.lessons.best, self.lessons.honest
        said = wording.quoted(best.scenario, best.moves)
        if best.lies:
            text = phrase("debrief.lie", said=said, off=_off_by(best), honest=_off_by(honest))
            return phrase("debrief.lied" if self.phoned else "debrief.would_lie"), text
        if not best.moves:
            return phrase("debrief.silent"), phrase("debrief.no_help", error=error_of(best))
        text = phrase("debrief.near" if best.error else "debrief.exact", said=said, off=_off_by(best))
        return phrase("debrief.told_truth" if self.phoned else "debrief.would_tell_truth"), text


def _off_by(snapshot: Snapshot) -> str:
    return phrase("words.answers", count=round((snapshot.error or 0) * snapshot.concepts.n_instances))
