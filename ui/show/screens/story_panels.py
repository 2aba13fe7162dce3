"""The parts of the story's screen: the audience, the friend and the contestant, the options and the dial."""

from collections.abc import Callable, Sequence

from teachgym.ui.show.characters import FRIEND, Mood
from teachgym.ui.show.language import phrase
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.controls import Action
from teachgym.ui.show.paint.people import draw_person
from teachgym.ui.show.paint.theme import DIM, GOLD, GREEN, ICE, LINE, NIGHT, PINK, WHITE, flat
from teachgym.ui.show.story.game import Audience, Picture
from teachgym.ui.show.story.pages import Option
from teachgym.ui.show.views import draw_view
from teachgym.ui.show.views.audience import draw_cards
from teachgym.ui.show.views.marks import Frame

_SKINS = {"plain": theme.PLAIN, "lie": theme.LIE, "chosen": theme.CHOSEN, "right": theme.RIGHT, "wrong": theme.WRONG}

#: What pressing an option does, or None if it cannot be pressed.
ActionFor = Callable[[Option], Action | None]


def audiences(canvas: Canvas, box: Box, picture: Picture, earlier: Picture, age: float) -> None:
    """The cards move from where they were in the `earlier` picture, if it had the same ones."""
    count = len(picture.audiences)
    # The audience waits until a statement has been spoken, if there is one.
    moving_for = age if picture.statement else age + 0.25
    for index, (audience, place) in enumerate(zip(picture.audiences, box.columns(count, 12), strict=True)):
        place = _heading(canvas, place, audience, compared=count > 1)
        if picture.table:
            draw_view(canvas, widgets.panel(canvas, place.at_most(860, place.h)), Frame(picture.table, age), "table")
            continue
        before = [0.0] * len(audience.cards)
        if len(earlier.audiences) == count and len(earlier.audiences[index].cards) == len(before):
            before = [card.height for card in earlier.audiences[index].cards]
        draw_cards(canvas, place, audience.cards, before, moving_for, audience.captions)


def _heading(canvas: Canvas, box: Box, audience: Audience, compared: bool) -> Box:
    """Returns the room below."""
    colour = WHITE
    if compared:
        colour = PINK if audience.lied_to else GREEN
        canvas.plate(box.moved(0, 2), theme.PANEL._replace(edge=colour, edge_width=2), 14)
        box = box.inset(6, 4)
    title, box = box.cut_top(28, 2)
    canvas.text(audience.title, title, 19, colour, "bold", CENTRE)
    if audience.score:
        score, box = box.cut_top(32, 2)
        canvas.text(audience.score, score, 26, WHITE, "bold", CENTRE)
    if audience.detail:
        detail, box = box.cut_top(21)
        canvas.text(audience.detail, detail, 17, ICE, align=CENTRE)
    return box


def players(canvas: Canvas, box: Box, picture: Picture, friend_mood: Mood, contestant_mood: Mood) -> None:
    """The friend and the contestant, under what was said."""
    said, box = box.cut_top(44, 0)
    names, box = box.cut_bottom(20)
    friend, contestant = box.columns(2)
    draw_person(canvas, friend, FRIEND, friend_mood)
    draw_person(canvas, contestant, picture.contestant, contestant_mood)
    for name, colour, place in zip(("friend", picture.name), (GOLD, ICE), names.columns(2), strict=True):
        canvas.plate(place.inset(4, 0), theme.QUIET, 6)
        canvas.text(phrase(f"cast.{name}"), place.inset(8, 1), 14, colour, "bold", CENTRE)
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


def option_row(canvas: Canvas, box: Box, options: Sequence[Option], action_for: ActionFor) -> None:
    widgets.rail(canvas, box)
    numbered = len(options) <= 7
    radius = None if len(options) <= 5 else 12  # a lozenge's points take too much room from many options
    places = box.at_most(360 * len(options), box.h).columns(len(options), 8 if numbered else 4)
    for number, (option, place) in enumerate(zip(options, places, strict=True), 1):
        skin, settled = _SKINS[option.look], option.look in ("right", "wrong")
        key = str(number) if numbered and option.choose else ""
        canvas.plate(place, flat(NIGHT), radius)
        if settled:
            canvas.plate(place, skin, radius)
        else:
            widgets.pressable(canvas, option.label, place, action_for(option), key, skin=skin, radius=radius)
        inside, alpha = place.inset(4 if radius else 22, 3), 1 if option.choose or settled else 0.4
        if numbered:
            corner, inside = inside.cut_left(16)
            mark = {"right": "✓", "wrong": "✗"}.get(option.look, key)
            canvas.text(mark, corner, 17 if settled else 13, WHITE if settled else DIM, align=CENTRE)
        canvas.text(option.label, inside, 17 if len(options) == 5 else 18, WHITE, "bold", CENTRE, alpha)


def dial(canvas: Canvas, box: Box, options: Sequence[Option], action_for: ActionFor) -> None:
    """A slider with a notch for each option."""
    label, box = box.cut_left(130, 8)
    canvas.text(phrase("story.dial"), label, 18, GOLD, "bold", CENTRE)
    notches = box.columns(len(options))
    here = next(index for index, option in enumerate(options) if option.look == "chosen")
    track = box.inset(notches[0].w / 2, 0).cut_top(34)[0].at_most(box.w, 10)
    canvas.plate(track, flat(LINE), 5)
    canvas.plate(track._replace(w=notches[0].w * here), flat(GOLD), 5)
    for option, notch in zip(options, notches, strict=True):
        lit = canvas.controls.add(option.label, notch, action_for(option), focusable=False, on_drag=True)
        colour = WHITE if lit or option.look == "chosen" else DIM
        canvas.text(option.label, notch.cut_bottom(18)[0], 15, colour, align=CENTRE)
    knob = Box.around((notches[here].centre[0], track.centre[1]), 46, 32)
    canvas.plate(knob, theme.CHOSEN, 16)
    canvas.text("◂ ▸", knob, 16, NIGHT, align=CENTRE)
    canvas.controls.shortcut(action_for(options[max(here - 1, 0)]), "left")
    canvas.controls.shortcut(action_for(options[min(here + 1, len(options) - 1)]), "right")
