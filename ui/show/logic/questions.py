"""The quiz's questions, and each one as a scenario."""

import itertools
from string import ascii_uppercase
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict

from teachgym.concepts import ConceptClass
from teachgym.files.toml import read_toml
from teachgym.scenario import BUILTIN, Quiz, Scenario

TIERS = ("easy", "medium", "hard")

Kind = Literal["one", "two", "any", "listed"]


class Question(BaseModel):
    """The answers go by the letters A, B, C and so on, and `right` and each of `sets` are strings of those."""

    model_config = ConfigDict(extra="forbid", frozen=True)
    text: str
    answers: tuple[str, ...]
    right: str
    kind: Kind
    sets: tuple[str, ...] = ()
    fact: str

    def scenario(self, rng: np.random.Generator) -> Scenario:
        """The question with its answers in a random order. Its rows are sorted, so their order gives nothing away."""
        letters = ascii_uppercase[: len(self.answers)]
        order = rng.permutation(len(letters))
        renaming = str.maketrans({letters[old]: letters[new] for new, old in enumerate(order)})
        right, *sets = ("".join(sorted(chosen.translate(renaming))) for chosen in (self.right, *self._sets(letters)))
        sets.sort()
        concepts = ConceptClass(
            [[letter in chosen for letter in letters] for chosen in sets],
            names=[chosen or "none" for chosen in sets],
            instance_names=letters,
        )
        quiz = Quiz(question=self.text, answers={letters[new]: self.answers[old] for new, old in enumerate(order)})
        k = 2 if self.kind == "any" else 1
        return Scenario("question", "Behind the call", "", concepts, k=k, target=sets.index(right), quiz=quiz)

    def _sets(self, letters: str) -> list[str]:
        sizes = {"one": [1], "two": [2], "any": range(len(letters) + 1), "listed": []}[self.kind]
        return [*self.sets, *("".join(chosen) for size in sizes for chosen in itertools.combinations(letters, size))]


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")
    question: list[Question]


def load_questions(tier: str) -> list[Question]:
    return read_toml(BUILTIN / "quiz" / f"{tier}.toml", _File).question
