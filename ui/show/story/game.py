"""What the story asks of a game, and the plain data that it is drawn from."""

from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

from teachgym.rules.episode import Move
from teachgym.ui.show.characters import CONTESTANT, Look
from teachgym.ui.show.logic.cards import Card
from teachgym.ui.show.logic.snapshot import Snapshot


class Audience(NamedTuple):
    cards: list[Card]
    title: str = ""
    #: In large letters, under the title.
    score: str = ""
    #: In small letters, under the score.
    detail: str = ""
    #: A word for each card, above its note.
    captions: tuple[str, ...] = ()
    #: Of two that are compared, whether this is the one that heard a lie.
    lied_to: bool = False


class Picture(NamedTuple):
    question: str
    #: One, or two to compare.
    audiences: tuple[Audience, ...]
    #: Drawn in place of the audience.
    table: Snapshot | None = None
    #: What the friend has said, and whether it is a lie.
    statement: str = ""
    lie: bool = False
    contestant: Look = CONTESTANT
    #: The key of the contestant's name.
    name: str = "contestant"
    #: Whether the statement comes from the host, not from the player.
    by_host: bool = False
    #: What the contestant guessed before hearing the statement.
    guess: str = ""


class Choice(NamedTuple):
    label: str
    #: Where it leads, or None if it has been used.
    game: "StoryGame | None"
    lie: bool = False


@dataclass(frozen=True, kw_only=True)
class StoryGame:
    """A game after some moves. A blank in the story's text, such as {mistakes}, is the attribute of that name."""

    said: tuple[Move, ...] = ()
    #: Whether every move is bound to fail, which is the point of playing it.
    hopeless: ClassVar[bool] = False

    def after(self, *moves: Move) -> Self:
        return replace(self, said=(*self.said, *moves))

    def choice(self, move: Move, label: str, lie: bool = False) -> Choice:
        """A move as a choice, which can be made only once."""
        return Choice(label, None if move in self.said else self.after(move), lie)

    def anew(self) -> Self:
        """Ready for another try."""
        return replace(self, said=())

    @property
    def over(self) -> bool:
        raise NotImplementedError

    @property
    def won(self) -> bool:
        """Whether the player may go on, once it is over."""
        return True

    def choices(self) -> list[Choice]:
        raise NotImplementedError

    def played_out(self) -> Self:
        """The game from its start to its end, played as well as it can be or by an agent."""
        raise NotImplementedError

    def picture(self) -> Picture:
        raise NotImplementedError
