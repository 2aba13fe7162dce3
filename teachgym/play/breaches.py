"""What playing an episode again can show: that an agent breaks the contract, or its own declaration."""

from dataclasses import dataclass
from enum import IntEnum

from teachgym.rules.episode import Episode


class Side(IntEnum):
    NOBODY = 0
    TEACHER = 1
    LEARNER = 2


@dataclass(frozen=True, order=True)
class Breach:
    side: Side
    #: True if the same seed gave the same episode, so that only its claim to be deterministic is false.
    reproducible: bool = False

    @property
    def verdict(self) -> str:
        return "not deterministic" if self.reproducible else "not reproducible"

    def about(self, agent: str) -> str:
        if self.reproducible:
            return f"{agent} is not deterministic, although it declares so: another seed gave another episode."
        return (
            f"{agent} is not reproducible: the same seed gave another episode. "
            "An agent should draw from self.rng, and keep nothing from one episode to the next."
        )


def who_differs(episode: Episode, again: Episode) -> Side:
    """The side that first did something else."""
    for move, other in zip(episode.moves, again.moves, strict=False):
        if move != other:
            chose_alike = move.instance == other.instance and (episode.game == "predict" or move.label == other.label)
            predicted_otherwise = chose_alike and move.prediction != other.prediction
            return Side.LEARNER if episode.game == "query" or predicted_otherwise else Side.TEACHER
    lesson_differs = episode.game == "teach" and not (again.over and len(episode.moves) == len(again.moves))
    return Side.TEACHER if lesson_differs else Side.LEARNER
