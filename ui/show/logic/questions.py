"""The quiz's questions, built in or from a lecturer's file, and each one as a scenario."""

import itertools
import re
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from teachgym.concepts import ConceptClass
from teachgym.files.toml import read_toml
from teachgym.scenario import BUILTIN, Quiz, Scenario
from teachgym.scenario.file_format import Text
from teachgym.ui.show.language import phrase

TIERS = ("easy", "medium", "hard")
MOST_ANSWERS, MOST_SETS = 6, 9

Kind = Literal["one", "two", "any", "listed"]


def _in_order(typed: Any) -> Any:
    """Both `"c, a"` and `["A", "C"]` become `"AC"`."""
    if isinstance(typed, list) and all(isinstance(letter, str) for letter in typed):
        typed = "".join(typed)
    return "".join(sorted(set(re.sub(r"[\s,]", "", typed.upper())))) if isinstance(typed, str) else typed


Letters = Annotated[str, BeforeValidator(_in_order)]


class Question(BaseModel):
    """The answers go by the letters A, B, C and so on, and `right` and each of `sets` are strings of those."""

    model_config = ConfigDict(extra="forbid", frozen=True)
    text: Text
    answers: list[Text]
    right: Letters
    kind: Kind = "one"
    sets: list[Letters] = []
    fact: Text = ""

    @model_validator(mode="after")
    def _check(self) -> Self:
        letters = self._letters
        if not 2 <= len(self.answers) <= MOST_ANSWERS:
            raise ValueError(f"give from 2 to {MOST_ANSWERS} answers, not {len(self.answers)}")
        if len(set(self.answers)) < len(self.answers):
            raise ValueError("two of its answers are the same")
        if not set("".join([self.right, *self.sets])) <= set(letters):
            raise ValueError(f"right and sets name answers by their letters, which here run from A to {letters[-1]}")
        if bool(self.sets) != (self.kind == "listed"):
            raise ValueError('sets and kind = "listed" go together')
        if len(set(self.sets)) < len(self.sets) or len(self.sets) > MOST_SETS:
            raise ValueError(f"give at most {MOST_SETS} sets, all different")
        if self.right not in self._sets():
            remedy = "add it to sets" if self.sets else 'say kind = "two" or kind = "any"'
            raise ValueError(f'right = "{self.right}" does not suit kind = "{self.kind}": {remedy}')
        return self

    def scenario(self, rng: np.random.Generator | None) -> Scenario:
        """With `rng` the answers are shuffled. The rows are sorted, so their order gives nothing away."""
        letters = self._letters
        order = range(len(letters)) if rng is None else rng.permutation(len(letters))
        renaming = str.maketrans({letters[old]: letters[new] for new, old in enumerate(order)})
        right, *sets = ("".join(sorted(chosen.translate(renaming))) for chosen in (self.right, *self._sets()))
        sets.sort()
        concepts = ConceptClass(
            [[letter in chosen for letter in letters] for chosen in sets],
            names=[chosen or phrase("views.empty_card") for chosen in sets],
            instance_names=letters,
        )
        quiz = Quiz(question=self.text, answers={letters[new]: self.answers[old] for new, old in enumerate(order)})
        k = 2 if self.kind == "any" else 1
        return Scenario("question", phrase("contestant.behind"), "", concepts, k=k, target=sets.index(right), quiz=quiz)

    @property
    def _letters(self) -> str:
        return ascii_uppercase[: len(self.answers)]

    def _sets(self) -> list[str]:
        letters = self._letters
        sizes = {"one": [1], "two": [2], "any": range(len(letters) + 1), "listed": []}[self.kind]
        return [*self.sets, *("".join(chosen) for size in sizes for chosen in itertools.combinations(letters, size))]


class _QuestionsFile(BaseModel):
    model_config = ConfigDict(extra="forbid")
    question: Annotated[list[Question], Field(min_length=1)]


def read_questions(path: Path) -> list[Question]:
    return read_toml(path, _QuestionsFile).question


def load_questions(tier: str) -> list[Question]:
    return read_questions(BUILTIN / "quiz" / f"{tier}.toml")
