"""The story's script. A step's words are in the show's text, under `story.CHAPTER.STEP`."""

from dataclasses import replace
from typing import Literal, NamedTuple

from teachgym.rules.episode import Move
from teachgym.ui.show.story.card_puzzles import EveryTruth, PhoneCall, Puzzle, SideBySide
from teachgym.ui.show.story.doubt import Doubt, FairDraw
from teachgym.ui.show.story.game import StoryGame
from teachgym.ui.show.story.secret_number import Asking, Cheating, Stumbling, Teaching, Winnowing
from teachgym.ui.show.story.twins import BOLD, CAUTIOUS, Pupil


class Step(NamedTuple):
    """The host talks, the player plays or turns a dial, the chapter's bet is placed, or it is settled."""

    kind: Literal["talk", "play", "dial", "bet", "reveal"]
    game: StoryGame
    #: Needed where a chapter has two steps of a kind.
    name: str = ""
    #: Whether the game plays itself while the player watches.
    played_out: bool = False


class Chapter(NamedTuple):
    key: str
    #: The bet is on this attribute of the revealed game, and is won by the nearest of the options.
    figure: str
    options: tuple[int, ...]
    steps: tuple[Step, ...]


_PLANETS = PhoneCall(puzzle=Puzzle("planets", "B", ("A", "B", "C", "D")), settle=True, scored=False)
_ONLY_NOES = replace(_PLANETS, k=3, offer="noes")
_FRUITS = PhoneCall(puzzle=Puzzle("fruits", "BD", ("AB", "AC", "AD", "BC", "BD", "CD")), scored=False)
_FLIERS = PhoneCall(puzzle=Puzzle("fliers", "AC", ("A", "AC", "BD", "ABCD")))
# The scenarios subset-trap and white-lie.
_RINGS = PhoneCall(puzzle=Puzzle("rings", "ABC", ("ABC", "AC", "A", "BC", "B")))
_MAMMALS = PhoneCall(puzzle=Puzzle("mammals", "ABCDE", ("ABCDE", "BCDE", "AB", "AC", "AD", "AE")))
_TRUTH, _LIE = _MAMMALS.after(Move(0, True)), _MAMMALS.after(Move(0, False))
_TABLE = replace(_MAMMALS, k=3, settle=True, as_table=True)
_DOUBT = Doubt(puzzle=_MAMMALS.puzzle)
_MASKED = Pupil(twin=BOLD, k=3, hidden=True)

# fmt: off
CHAPTERS = (
    Chapter("one-call", "needed", (1, 2, 3), (
        Step("play", _PLANETS),
        Step("bet", replace(_PLANETS, k=0)),
        Step("reveal", _ONLY_NOES, played_out=True),
    )),
    Chapter("short-of-time", "standing", (1, 2, 3), (
        Step("play", replace(_FRUITS, k=2, settle=True)),
        Step("bet", _FRUITS),
        Step("reveal", _FRUITS, played_out=True),
    )),
    Chapter("bad-luck", "worst_card", (0, 1, 2, 3), (
        Step("bet", replace(_FLIERS, k=0, scored=False)),
        Step("reveal", _FLIERS),
        Step("play", _FLIERS),
    )),
    Chapter("the-trap", "first_answer", (0, 1, 2), (
        Step("play", replace(_RINGS, k=2, settle=True)),
        Step("bet", _RINGS),
        Step("reveal", _RINGS, played_out=True),
    )),
    Chapter("every-truth", "mistakes", (4, 3, 1), (
        Step("play", EveryTruth(call=_MAMMALS), "truths"),
        Step("bet", _MAMMALS),
        Step("play", replace(_MAMMALS, offer="lies"), "lies"),
        Step("reveal", _LIE),
        Step("talk", replace(_MAMMALS, lit=0), "why"),
        Step("talk", SideBySide(calls=(_TRUTH, _LIE)), "price"),
    )),
    Chapter("more-time", "catches_up", (2, 3, 5), (
        Step("bet", _MAMMALS),
        Step("reveal", replace(_MAMMALS, k=2), played_out=True),
        Step("talk", _TABLE),
        Step("play", _TABLE),
    )),
    Chapter("doubt", "tipping_point", (2, 10, 30), (
        Step("play", FairDraw(puzzle=_MAMMALS.puzzle)),
        Step("bet", _DOUBT),
        Step("dial", _DOUBT),
        Step("reveal", _DOUBT, played_out=True),
        Step("talk", _DOUBT, "raffle", played_out=True),
        Step("talk", _DOUBT, "shares", played_out=True),
        Step("talk", replace(_DOUBT, percent=30)),
    )),
    Chapter("the-twins", "needed", (2, 3, 4), (
        Step("play", Pupil(twin=CAUTIOUS, k=2), "cautious"),
        Step("play", Pupil(twin=BOLD, k=2), "bold"),
        Step("bet", replace(_MASKED, k=0)),
        Step("reveal", _MASKED),
        Step("play", _MASKED, "masked"),
    )),
    Chapter("ask-or-tell", "needed", (1, 2, 4), (
        Step("play", Asking(), "ask"),
        Step("bet", Teaching()),
        Step("reveal", Teaching()),
        Step("play", Teaching(), "teach"),
    )),
    Chapter("stumbling", "average", (5, 10, 20), (
        Step("bet", Stumbling()),
        Step("reveal", Stumbling(), played_out=True),
        Step("talk", Winnowing()),
        Step("play", Winnowing()),
    )),
    Chapter("the-cheat", "mistakes", (4, 8, 15), (
        Step("play", Cheating()),
        Step("bet", Cheating()),
        Step("reveal", Cheating(), played_out=True),
    )),
)
# fmt: on
