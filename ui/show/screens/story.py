"""The story's screen, which turns its pages and times what the host says and the audience does."""

from collections.abc import Callable
from functools import partial

from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.characters import HOST, Mood
from teachgym.ui.show.language import phrase
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import Canvas
from teachgym.ui.show.paint.people import blinking, draw_person
from teachgym.ui.show.paint.theme import GOLD, GREEN, NIGHT, ORANGE, ease
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.screens import story_panels as panels
from teachgym.ui.show.screens.recap import Recap
from teachgym.ui.show.story.chapters import CHAPTERS
from teachgym.ui.show.story.game import Picture
from teachgym.ui.show.story.pages import Bookmark, Option, Page

_LONGEST_PAUSE, _LONGEST_PLAY = 1.1, 8.0  # seconds, for one of a page's pictures and for all of them
_REACTION = 0.7  # seconds until the audience has moved, and the contestant reacts
_BET_TAGS = {"open": ("story.bet", GOLD), "won": ("story.bet_won", GREEN), "lost": ("story.bet_lost", ORANGE)}


def start_story(app: App) -> None:
    """At the first chapter that has not been played."""
    chapter = next((chapter for chapter in CHAPTERS if chapter.key not in app.progress.kept.chapters), CHAPTERS[0])
    app.open_after(phrase("waiting.moment"), Bookmark.opening(chapter).page, partial(Story, app))


class Story(Screen):
    def __init__(self, app: App, page: Page) -> None:
        super().__init__(app)
        self.page, self._shown = page, 0
        #: The picture that the audience is moving from.
        self._earlier = self.picture
        #: Whether the contestant has reacted to this page.
        self._reacted = False
        #: Seconds since the host began these words. `age` starts again with each picture.
        self._talking = 0.0
        app.play("ring")

    @property
    def picture(self) -> Picture:
        return self.page.pictures[self._shown]

    @property
    def playing(self) -> bool:
        return self._shown < len(self.page.pictures) - 1

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        self._talking += elapsed
        if self.playing and self.age >= min(_LONGEST_PAUSE, _LONGEST_PLAY / len(self.page.pictures)):
            self._play_on(self._shown + 1)
        elif not self.playing and not self._reacted and self.age >= _REACTION:
            self._reacted = True
            if self.page.outcome != "open":
                self.app.play("right" if self.page.outcome == "won" else "wrong")

    def draw(self, canvas: Canvas) -> None:
        chapter = self.page.bookmark.chapter
        canvas.studio(0.9)
        title = phrase("story.heading", number=CHAPTERS.index(chapter) + 1, title=phrase(f"story.{chapter.key}.title"))
        rest = widgets.header(canvas, title, leave=self.app.pop, taken=34 * (len(CHAPTERS) + 1))
        self._chapters(canvas, widgets.header_room(canvas, 34 * (len(CHAPTERS) + 1)))
        question, rest = rest.cut_top(46, 4)
        options, rest = rest.cut_bottom(54, 8)
        cast, rest = rest.cut_bottom(158, 10)
        widgets.question(canvas, question.inset(question.w * 0.08, 0), self.picture.question)
        panels.audiences(canvas, rest, self.picture, self._earlier, self.age)
        players, host = cast.cut_right(264, 10)
        self._host(canvas, host)
        panels.players(canvas, players, self.picture, self._friend_mood(), self._contestant_mood())
        if self.page.bookmark.step.kind == "dial":
            panels.dial(canvas, options, self.page.options, self._action)
        elif self.page.options and not self.playing:
            panels.option_row(canvas, options, self.page.options, self._action)

    def _chapters(self, canvas: Canvas, box: Box) -> None:
        *places, last = box.inset(0, 5).columns(len(CHAPTERS) + 1, 4)
        for number, (chapter, place) in enumerate(zip(CHAPTERS, places, strict=True), 1):
            done = chapter.key in self.app.progress.kept.chapters
            skin = theme.CHOSEN if chapter is self.page.bookmark.chapter else theme.RIGHT if done else theme.QUIET
            jump = partial(self._turn, partial(Bookmark.opening, chapter))
            widgets.tile(canvas, chapter.key, place, str(number), jump, skin=skin._replace(glow=0), size=14, radius=15)
        widgets.tile(canvas, "recap", last, "★", self._recap, skin=theme.QUIET._replace(ink=GOLD), size=15, radius=15)

    def _host(self, canvas: Canvas, box: Box) -> None:
        page, kind = self.page, self.page.bookmark.step.kind
        host, bubble = box.cut_left(130, 12)
        talking = self._talking < 1.5 and self._talking % 0.3 < 0.17
        draw_person(canvas, host, HOST, "talking" if talking else blinking("calm", self._talking))
        widgets.speech(canvas, bubble, (host.right - 6, host.bottom - 48))
        footer, words = bubble.inset(18, 9).cut_bottom(36, 2)
        canvas.text(phrase("story.watch") if self.playing else page.text, words, 22, NIGHT, alpha=ease(self._talking))
        place, footer = footer.cut_right(170, 8)
        if self.playing:
            # It has neither Next's place nor its key, so a press that comes too late cannot skip the verdict.
            widgets.button(canvas, footer.cut_right(170)[0], Button(phrase("story.skip"), self._skip, "space"))
        elif page.bookmark.may_go_on:
            widgets.button(canvas, place, Button(phrase("story.next"), self._next, "return", primary=True))
            canvas.controls.shortcut(self._next, "page down")
        elif page.bookmark.failed:
            show_me = Button(phrase("story.show_me"), partial(self._turn, page.bookmark.solved), "h")
            widgets.button(canvas, place, show_me)
        if page.bookmark.index:
            place, footer = footer.cut_left(36, 8)
            back = partial(self._turn, partial(page.bookmark.at, page.bookmark.index - 1))
            widgets.tile(canvas, "previous", place, "◂", back, "backspace", "page up", skin=theme.SPEECH_BUTTON)
        if kind == "bet" or (kind == "reveal" and not self.playing):
            key, colour = _BET_TAGS[page.outcome]
            widgets.tag(canvas, footer.cut_left(190)[0].inset(0, 4), phrase(key), colour, size=16)

    def _friend_mood(self) -> Mood:
        if self.picture.lie:
            return "sly"
        speaking = self.picture.statement and not self.picture.by_host and self.age < 0.5
        return "talking" if speaking else blinking("calm", self._talking, 1)

    def _contestant_mood(self) -> Mood:
        kind, outcome = self.page.bookmark.step.kind, self.page.outcome
        if kind == "play" and outcome != "open" and self._reacted:
            return "happy" if outcome == "won" else "sad"
        if self.picture.lie:
            return "amazed"
        return "wary" if kind == "dial" else blinking("calm", self._talking, 2)

    def _action(self, option: Option) -> Callable[[], None] | None:
        return partial(self._turn, option.choose) if option.choose else None

    def _turn(self, move: Callable[[], Bookmark]) -> None:
        self.app.wait_for(phrase("waiting.moment"), lambda: move().page(), self._show)

    def _show(self, page: Page) -> None:
        before, bookmark = self.page, page.bookmark
        if bookmark == before.bookmark:  # the dial, dragged within one notch
            return
        if bookmark.ends_chapter:  # not on Next, for the player may leave by another way
            self.app.progress.finish(bookmark.chapter.key)
        same_step = bookmark.step is before.bookmark.step
        if page.text != before.text:
            self._talking = 0.0
        if bookmark.passed or not same_step:
            self.controls.focus = None
        if before.bookmark.step.kind == "bet" and bookmark.wager != before.bookmark.wager:
            self.app.play("bet")
        # The dial sounds once as it passes the tipping point, and not at every notch.
        self._reacted &= same_step and bookmark.step.kind == "dial" and page.outcome == before.outcome
        self._earlier, self.page = self.picture, page
        self._begin_picture(0)

    def _play_on(self, index: int) -> None:
        self._earlier = self.picture
        self._begin_picture(index)
        if not self.playing:
            self._talking = 0.0

    def _begin_picture(self, index: int) -> None:
        self._shown, self.age = index, 0.0
        if self.picture.statement and self.picture != self._earlier:
            self.app.play("lie" if self.picture.lie else "speak", "sit")

    def _skip(self) -> None:
        self._play_on(len(self.page.pictures) - 1)

    def _next(self) -> None:
        bookmark = self.page.bookmark
        following = CHAPTERS[CHAPTERS.index(bookmark.chapter) + 1 :]
        if not bookmark.ends_chapter:
            self._turn(partial(bookmark.at, bookmark.index + 1))
        elif following:
            self._turn(partial(Bookmark.opening, following[0]))
        else:
            self._recap()

    def _recap(self) -> None:
        self.app.replace(Recap(self.app))
