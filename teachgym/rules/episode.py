"""An episode as plain data: what environments report, records store and renderers draw."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from teachgym.concepts import Example, FixedTarget

GameName = Literal["teach", "query", "predict"]


class Move(NamedTuple):
    instance: int
    label: bool
    prediction: bool | None = None  # in Predict, and in Teach with the `guesses` view


@dataclass(frozen=True)
class Episode:
    """In Query and Predict, `target` and `error` are None until the episode is over."""

    game: GameName
    target: FixedTarget | None
    moves: tuple[Move, ...]
    over: bool
    error: float | None
    lies: int = 0
    forfeit: bool = False
    #: In Teach, the answers of the learner in the seat, or its chances of a yes. None stands for the worst consistent
    #: concept, or for a learner that has not been asked yet.
    answer: tuple[bool, ...] | tuple[float, ...] | None = None
    #: Which of a mixture's learners was drawn, once the episode is over.
    member: int | None = None

    @property
    def examples(self) -> list[Example]:
        return [(move.instance, move.label) for move in self.moves]

    @property
    def mistakes(self) -> int:
        return sum(move.prediction not in (None, move.label) for move in self.moves)
