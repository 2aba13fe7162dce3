"""Be the contestant: up to fifteen questions, a stock of lives and three lifelines."""

import copy
from collections.abc import Sequence
from typing import Literal

import numpy as np

from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.asked_question import AskedQuestion
from teachgym.ui.show.logic.questions import TIERS, Question, load_questions
from teachgym.ui.show.logic.wording import sentences

PRIZES = (10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 25_000, 50_000, 100_000, 250_000, 1_000_000)
SAFE_EVERY = 5
#: Each answer that is marked wrongly costs a life. Near misses must be cheap, or no lie could help.
LIVES = 10

Lifeline = Literal["phone", "halve", "audience"]


def deal(rng: np.random.Generator) -> list[AskedQuestion]:
    """From each tier, a question of each plain kind and two with listed sets, of which the solver lies on one."""
    questions = []
    for tier in TIERS:
        pool = load_questions(tier)
        hand: dict[tuple[str, bool], AskedQuestion] = {}
        for index in rng.permutation(len(pool)):
            asked = AskedQuestion(pool[index], rng)
            hand.setdefault((asked.question.kind, asked.lessons.lie_pays), asked)
        # The hand's own order would favour the commoner kinds.
        dealt = list(hand.values())
        questions += [dealt[index] for index in rng.permutation(len(dealt))]
    # The game opens with the familiar kind.
    questions.insert(0, questions.pop(next(i for i, asked in enumerate(questions) if asked.question.kind == "one")))
    return questions


def deal_own(questions: Sequence[Question], rng: np.random.Generator) -> list[AskedQuestion]:
    """A lecturer's questions keep their order, and that of their answers, which may refer to one another."""
    chosen = sorted(rng.permutation(len(questions))[: len(PRIZES)].tolist())
    return [AskedQuestion(questions[index], rng, shuffled=False) for index in chosen]


class Ladder:
    def __init__(self, seed: int | None = None, own: Sequence[Question] = ()) -> None:
        rng = np.random.default_rng(seed)
        self.questions = deal_own(own, rng) if own else deal(rng)
        #: Only the built-in questions count towards the best prize.
        self.built_in = not own
        self.prizes = PRIZES[-len(self.questions) :]
        self.level = 0
        self.lives = LIVES
        self.lifelines: dict[Lifeline, int] = {"phone": 6, "halve": 2, "audience": 2}
        self.ending: Literal["won", "walked", "lost"] | None = None

    @property
    def current(self) -> AskedQuestion:
        return self.questions[self.level]

    @property
    def cleared(self) -> int:
        return self.level + (self.current.slips is not None and self.lives > 0)

    @property
    def prize(self) -> int:
        """What the contestant leaves with, if the game ends now."""
        kept = self.cleared if self.lives else self.cleared // SAFE_EVERY * SAFE_EVERY
        return self.prizes[kept - 1] if kept else 0

    def may_use(self, lifeline: Lifeline) -> bool:
        asked = self.current
        used = {"phone": asked.phoned, "halve": asked.removed is not None, "audience": asked.poll is not None}
        return self.lifelines[lifeline] > 0 and not used[lifeline] and asked.slips is None

    def consult(self, lifeline: Lifeline) -> AskedQuestion:
        """The question after a lifeline. It is a copy, so that a wait can be cancelled at no cost."""
        asked = copy.copy(self.current)
        {"phone": asked.phone, "halve": asked.halve, "audience": asked.ask_audience}[lifeline]()
        return asked

    def use(self, lifeline: Lifeline, consulted: AskedQuestion) -> None:
        self.lifelines[lifeline] -= 1
        self.questions[self.level] = consulted

    def lock(self) -> None:
        self.lives = max(self.lives - self.current.lock(), 0)

    def advance(self) -> None:
        if not self.lives:
            self.ending = "lost"
        elif self.cleared == len(self.questions):
            self.ending = "won"
        else:
            self.level += 1

    def walk_away(self) -> None:
        self.ending = "walked" if self.lives else "lost"

    def summary(self) -> str:
        played = [asked for asked in self.questions if asked.slips is not None]
        calls = [asked for asked in self.questions if asked.phoned]
        lies_heard = sum(bool(asked.lessons.best.lies) for asked in calls)
        lies_that_paid = sum(bool(asked.lessons.best.lies) for asked in played)
        exact = sum(not asked.slips for asked in played)
        return sentences(
            phrase("prize.answered", count=len(played), exact=exact),
            phrase("prize.phoned", count=len(calls), lies=phrase("prize.lies", count=lies_heard)),
            phrase("prize.lie_helped", count=lies_that_paid),
        )
