"""Where the player is in a chapter, and what that puts on the screen."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from teachgym.ui.show.language import blanks, has_phrase, phrase
from teachgym.ui.show.story.chapters import Chapter, Step
from teachgym.ui.show.story.game import Picture, StoryGame

Outcome = Literal["open", "won", "lost"]
OptionLook = Literal["plain", "lie", "chosen", "right", "wrong"]


class Option(NamedTuple):
    label: str
    choose: "Callable[[], Bookmark] | None"
    look: OptionLook = "plain"


class Page(NamedTuple):
    """Plain data, so that drawing it never waits for the solver."""

    bookmark: "Bookmark"
    text: str
    #: Shown one after the other. The last stays.
    pictures: list[Picture]
    options: list[Option]
    #: What the faces and the sound react to.
    outcome: Outcome = "open"


@dataclass(frozen=True)
class Bookmark:
    """A place in the story: a chapter's step, and the moves made in it."""

    chapter: Chapter
    index: int
    game: StoryGame
    #: The option that the player bet on.
    wager: int | None = None
    #: Whether the step's game has been won, and whether it has been lost, in any try.
    passed: bool = False
    failed: bool = False

    @staticmethod
    def opening(chapter: Chapter) -> "Bookmark":
        return Bookmark(chapter, 0, chapter.steps[0].game)

    @property
    def step(self) -> Step:
        return self.chapter.steps[self.index]

    @property
    def may_go_on(self) -> bool:
        return self.passed or self.step.kind in ("talk", "reveal")

    @property
    def ends_chapter(self) -> bool:
        return self.may_go_on and self.index == len(self.chapter.steps) - 1

    def at(self, index: int) -> "Bookmark":
        return Bookmark(self.chapter, index, self.chapter.steps[index].game, self.wager)

    def moved(self, game: StoryGame) -> "Bookmark":
        passed, failed = game.over and game.won, game.over and not game.won
        return replace(self, game=game, passed=self.passed or passed, failed=self.failed or failed)

    def solved(self) -> "Bookmark":
        return self.moved(self.game.played_out())

    def page(self) -> Page:
        """This may take a while."""
        step, game = self.step, self.game
        if step.kind in ("play", "dial"):
            return self._game_page()
        if step.kind == "bet":
            bets = [Option(self._label(option), partial(self._bet, option)) for option in self.chapter.options]
            return Page(self, self._text(game), [game.picture()], bets)
        if step.played_out:
            game = game.played_out()
        turns = range(len(game.said)) if step.played_out else ()
        pictures = [*(replace(game, said=game.said[:turn]).picture() for turn in turns), game.picture()]
        if step.kind == "talk":
            return Page(self, self._text(game), pictures, [])
        figure = getattr(game, self.chapter.figure)
        right = min(self.chapter.options, key=lambda option: abs(option - figure))
        looks: dict[int | None, OptionLook] = {self.wager: "wrong", right: "right"}
        settled = [Option(self._label(option), None, looks.get(option, "plain")) for option in self.chapter.options]
        return Page(self, self._text(game), pictures, settled, "won" if self.wager == right else "lost")

    def _game_page(self) -> Page:
        game = self.game
        outcome: Outcome = "open" if not game.over else "won" if game.won else "lost"
        stage = outcome if game.over else "going" if game.said else "start"
        dial = self.step.kind == "dial"
        # After a loss, the next click begins a new try.
        choices = [] if outcome == "won" and not dial else (game.anew() if game.over else game).choices()
        options = []
        for choice in choices:
            look: OptionLook = "chosen" if dial and choice.game == game else "lie" if choice.lie else "plain"
            options.append(Option(choice.label, partial(self.moved, choice.game) if choice.game else None, look))
        reaction = "lost" if game.hopeless and game.said else outcome
        return Page(self, self._text(game, stage), [game.picture()], options, reaction)

    def _bet(self, option: int) -> "Bookmark":
        return replace(self.at(self.index + 1), wager=option)

    def _label(self, option: int) -> str:
        return phrase(f"story.{self.chapter.key}.options.{option}")

    def _text(self, game: StoryGame, stage: str = "") -> str:
        key = f"story.{self.chapter.key}.{self.step.name or self.step.kind}"
        if stage:
            key += f".{stage}" if has_phrase(f"{key}.{stage}") else ".start"
        return phrase(key, **{name: getattr(game, name) for name in blanks(key)})
