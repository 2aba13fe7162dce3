"""An episode as plain data: what environments report, records store and renderers draw."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from teachgym.concepts import Example

GameName = Literal["teach", "query", "predict"]


class Move(NamedTuple):
    instance: int
    label: bool
    prediction: bool | None = None  # in Predict only


@dataclass(frozen=True)
class Episode:
    """In Query and Predict, `target` and `error` are None until the episode is over."""

    game: GameName
    target: int | None
    moves: tuple[Move, ...]
    over: bool
    error: float | None
    lies: int = 0
    forfeit: bool = False
    #: In Teach, the hypothesis of the learner in the seat. None stands for the worst consistent concept.
    answer: tuple[bool, ...] | None = None

    @property
    def examples(self) -> list[Example]:
        return [(move.instance, move.label) for move in self.moves]

    @property
    def mistakes(self) -> int:
        return sum(move.prediction not in (None, move.label) for move in self.moves)
