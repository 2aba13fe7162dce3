"""The story on the stage: the audience above, the host and the players below, and the player's options."""

from collections.abc import Callable
from functools import partial

from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.characters import FRIEND, HOST, Mood
from teachgym.ui.show.language import phrase
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.people import blinking, draw_person
from teachgym.ui.show.paint.theme import DIM, GOLD, GREEN, ICE, LINE, NIGHT, ORANGE, PINK, WHITE, ease, flat
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.screens.recap import Recap
from teachgym.ui.show.story.chapters import CHAPTERS
from teachgym.ui.show.story.game import Picture
from teachgym.ui.show.story.pages import Bookmark, Option, Page
from teachgym.ui.show.views import draw_view
from teachgym.ui.show.views.audience import draw_cards
from teachgym.ui.show.views.marks import Frame

_LONGEST_PAUSE, _LONGEST_PLAY = 1.1, 8.0  # seconds, for one of a page's pictures and for all of them
_REACTION = 0.7  # seconds until the audience has moved, and the contestant reacts
_SKINS = {"plain": theme.PLAIN, "lie": theme.LIE, "chosen": theme.CHOSEN, "right": theme.RIGHT, "wrong": theme.WRONG}


def start_story(app: App) -> None:
    """At the first chapter that has not been played."""
    chapter = next((chapter for chapter in CHAPTERS if chapter.key not in app.progress.kept.chapters), CHAPTERS[0])
    app.wait_for(phrase("waiting.moment"), Bookmark.opening(chapter).page, lambda page: app.push(Story(app, page)))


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
        self._audiences(canvas, rest)
        players, host = cast.cut_right(264, 10)
        self._host(canvas, host)
        self._players(canvas, players)
        if self.page.bookmark.step.kind == "dial":
            self._dial(canvas, options)
        else:
            self._options(canvas, options)

    def _chapters(self, canvas: Canvas, box: Box) -> None:
        *places, last = box.inset(0, 5).columns(len(CHAPTERS) + 1, 4)
        for number, (chapter, place) in enumerate(zip(CHAPTERS, places, strict=True), 1):
            done = chapter.key in self.app.progress.kept.chapters
            skin = theme.CHOSEN if chapter is self.page.bookmark.chapter else theme.RIGHT if done else theme.QUIET
            widgets.pressable(
                canvas,
                chapter.key,
                place,
                partial(self._turn, partial(Bookmark.opening, chapter)),
                skin=skin._replace(glow=0),
                radius=15,
            )
            canvas.text(str(number), place.inset(3), 14, skin.ink, "bold", CENTRE)
        widgets.pressable(canvas, "recap", last, self._recap, skin=theme.QUIET, radius=15)
        canvas.text("★", last.inset(3), 15, GOLD, align=CENTRE)

    def _audiences(self, canvas: Canvas, box: Box) -> None:
        audiences, earlier = self.picture.audiences, self._earlier.audiences
        for index, (audience, place) in enumerate(zip(audiences, box.columns(len(audiences), 12), strict=True)):
            compared = len(audiences) > 1
            if compared:
                canvas.plate(
                    place.moved(0, 2), theme.PANEL._replace(edge=PINK if audience.lied_to else GREEN, edge_width=2), 14
                )
                place = place.inset(6, 4)
            title, place = place.cut_top(28, 2)
            canvas.text(
                audience.title,
                title,
                19,
                WHITE if not compared else PINK if audience.lied_to else GREEN,
                "bold",
                CENTRE,
            )
            if audience.score:
                score, place = place.cut_top(32, 2)
                canvas.text(audience.score, score, 26, WHITE, "bold", CENTRE)
            if audience.detail:
                detail, place = place.cut_top(21)
                canvas.text(audience.detail, detail, 17, ICE, align=CENTRE)
            if self.picture.table:
                inside = widgets.panel(canvas, place.at_most(860, place.h))
                draw_view(canvas, inside, Frame(self.picture.table, self.age), "table")
                continue
            same = len(earlier) == len(audiences) and len(earlier[index].cards) == len(audience.cards)
            before = [card.height for card in earlier[index].cards] if same else [0.0] * len(audience.cards)
            # The audience waits until a statement has been spoken, if there is one.
            draw_cards(
                canvas, place, audience.cards, before, self.age + 0.25 * (not self.picture.statement), audience.captions
            )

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
            widgets.button(
                canvas, place, Button(phrase("story.show_me"), partial(self._turn, page.bookmark.solved), "h")
            )
        if page.bookmark.index:
            place, footer = footer.cut_left(36, 8)
            back = partial(self._turn, partial(page.bookmark.at, page.bookmark.index - 1))
            widgets.pressable(
                canvas, "previous", place, back, "backspace", "page up", skin=theme.SPEECH_BUTTON, radius=18
            )
            canvas.text("◂", place, 18, LINE, align=CENTRE)
        if kind == "bet" or (kind == "reveal" and not self.playing):
            words_key, colour = {"open": ("bet", GOLD), "won": ("bet_won", GREEN), "lost": ("bet_lost", ORANGE)}[
                page.outcome
            ]
            widgets.tag(canvas, footer.cut_left(190)[0].inset(0, 4), phrase(f"story.{words_key}"), colour, size=16)

    def _players(self, canvas: Canvas, box: Box) -> None:
        picture, outcome = self.picture, self.page.outcome
        said, box = box.cut_top(44, 0)
        names, box = box.cut_bottom(20)
        friend, contestant = box.columns(2)
        friend_mood: Mood = (
            "sly"
            if picture.lie
            else "talking"
            if picture.statement and not picture.by_host and self.age < 0.5
            else "calm"
        )
        mood: Mood = "amazed" if picture.lie else "wary" if self.page.bookmark.step.kind == "dial" else "calm"
        if self._reacted and outcome != "open" and self.page.bookmark.step.kind == "play":
            mood = "happy" if outcome == "won" else "sad"
        draw_person(canvas, friend, FRIEND, blinking(friend_mood, self._talking, 1))
        draw_person(canvas, contestant, picture.contestant, blinking(mood, self._talking, 2))
        for name, place in zip(("friend", picture.name), names.columns(2), strict=True):
            canvas.plate(place.inset(4, 0), theme.QUIET, 6)
            canvas.text(
                phrase(f"cast.{name}"), place.inset(8, 1), 14, GOLD if name == "friend" else ICE, "bold", CENTRE
            )
        if picture.guess:
            said, guessed = said.columns(2, 6)
            widgets.speech(canvas, guessed, (contestant.x + 26, guessed.bottom + 12))
            canvas.text(phrase("stage.guess", guess=picture.guess), guessed.inset(8, 2), 14, NIGHT, "bold", CENTRE)
        if picture.statement and picture.by_host:
            canvas.plate(said, theme.QUESTION, 10)
            canvas.text(picture.statement, said.inset(12, 3), 18, GOLD, "bold", CENTRE)
        elif picture.statement:
            skin = theme.SPEECH._replace(top=PINK, bottom=PINK) if picture.lie else theme.SPEECH
            widgets.speech(canvas, said, (friend.x + 26, said.bottom + 12), skin)
            words = phrase("story.lie", statement=picture.statement) if picture.lie else picture.statement
            canvas.text(words, said.inset(10, 2), 17 if len(words) < 26 else 14, NIGHT, "bold", CENTRE)

    def _options(self, canvas: Canvas, box: Box) -> None:
        options = [] if self.playing else self.page.options
        if not options:
            return
        widgets.rail(canvas, box)
        few = len(options) <= 7
        places = box.at_most(360 * len(options), box.h).columns(len(options), 8 if few else 4)
        for number, (option, place) in enumerate(zip(options, places, strict=True), 1):
            skin, settled = _SKINS[option.look], option.look in ("right", "wrong")
            radius = None if len(options) <= 5 else 12
            canvas.plate(place, flat(NIGHT), radius)
            if settled:
                canvas.plate(place, skin, radius)
            else:
                widgets.pressable(
                    canvas,
                    option.label,
                    place,
                    self._action(option),
                    str(number) if few else "",
                    skin=skin,
                    radius=radius,
                )
            inside, alpha = place.inset(4 if radius else 22, 3), 1 if option.choose or settled else 0.4
            if few:
                key, inside = inside.cut_left(16)
                mark = {"right": "✓", "wrong": "✗"}.get(option.look, str(number) if option.choose else "")
                canvas.text(mark, key, 17 if settled else 13, WHITE if settled else DIM, align=CENTRE)
            canvas.text(option.label, inside, 18 if len(options) < 5 or radius else 17, WHITE, "bold", CENTRE, alpha)

    def _dial(self, canvas: Canvas, box: Box) -> None:
        """A slider with a notch for each option."""
        options = self.page.options
        label, box = box.cut_left(130, 8)
        canvas.text(phrase("story.dial"), label, 18, GOLD, "bold", CENTRE)
        notches = box.columns(len(options))
        here = next(index for index, option in enumerate(options) if option.look == "chosen")
        track = box.inset(notches[0].w / 2, 0).cut_top(34)[0].at_most(box.w, 10)
        canvas.plate(track, flat(LINE), 5)
        canvas.plate(track._replace(w=notches[0].w * here), flat(GOLD), 5)
        for option, notch in zip(options, notches, strict=True):
            lit = canvas.controls.add(option.label, notch, self._action(option), focusable=False, on_drag=True)
            canvas.text(
                option.label,
                notch.cut_bottom(18)[0],
                15,
                WHITE if lit or option.look == "chosen" else DIM,
                align=CENTRE,
            )
        knob = Box.around((notches[here].centre[0], track.centre[1]), 46, 32)
        canvas.plate(knob, theme.CHOSEN, 16)
        canvas.text("◂ ▸", knob, 16, NIGHT, align=CENTRE)
        for key, index in (("left", max(here - 1, 0)), ("right", min(here + 1, len(options) - 1))):
            canvas.controls.add(key, Box(0, 0, 0, 0), self._action(options[index]), key, focusable=False)

    def _action(self, option: Option) -> Callable[[], None] | None:
        return partial(self._turn, option.choose) if option.choose else None

    def _turn(self, move: Callable[[], Bookmark]) -> None:
        self.app.wait_for(phrase("waiting.moment"), lambda: move().page(), self._show)

    def _show(self, page: Page) -> None:
        before, bookmark = self.page, page.bookmark
        if bookmark == before.bookmark:  # the dial, dragged within one notch
            return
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
        if bookmark.index + 1 < len(bookmark.chapter.steps):
            self._turn(partial(bookmark.at, bookmark.index + 1))
        else:
            self.app.progress.finish(bookmark.chapter.key)
            following = CHAPTERS[CHAPTERS.index(bookmark.chapter) + 1 :]
            if following:
                self._turn(partial(Bookmark.opening, following[0]))
            else:
                self._recap()

    def _recap(self) -> None:
        self.app.replace(Recap(self.app))
