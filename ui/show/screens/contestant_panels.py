"""The panels around the contestant: the ladder, the lives, the listed sets and what the lifelines say."""

from functools import partial

from teachgym.ui.show.characters import FRIEND
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.asked_question import AUDIENCE, AskedQuestion
from teachgym.ui.show.logic.ladder import SAFE_EVERY, Ladder
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, RIGHT_EDGE, Canvas
from teachgym.ui.show.paint.fonts import Face
from teachgym.ui.show.paint.people import draw_person
from teachgym.ui.show.paint.theme import BLUE, DIM, GOLD, GREEN, ICE, LINE, NIGHT, WHITE, ease
from teachgym.ui.show.stage import draw_bubble


def prize_ladder(canvas: Canvas, box: Box, ladder: Ladder) -> None:
    canvas.plate(box, theme.PANEL, 14)
    count = len(ladder.prizes)
    for level, place in enumerate(reversed(box.inset(8, 10).at_most(box.w, 44 * count).rows(count))):
        here, safe = level == ladder.level, (level + 1) % SAFE_EVERY == 0
        if here:
            canvas.lozenge(place.inset(0, 1), theme.CHOSEN)
        elif safe:
            canvas.lozenge(place.inset(0, 2), theme.QUIET)
        colour = NIGHT if here else WHITE if safe else GOLD
        number, rest = place.inset(14, 4).cut_left(26, 4)
        mark, prize = rest.cut_left(16)
        canvas.text(str(level + 1), number, 15, colour if here else DIM, align=RIGHT_EDGE)
        if level < ladder.level:
            canvas.text("◆", mark, 12, GREEN, align=CENTRE)
        face: Face = "bold" if here or safe else "plain"
        canvas.text(f"{ladder.prizes[level]:,}", prize.cut_right(4)[1], 19, colour, face, RIGHT_EDGE)


def lives(canvas: Canvas, box: Box, left: int, total: int) -> None:
    label, hearts = box.cut_left(64, 6)
    canvas.text(phrase("contestant.lives"), label, 13, DIM, "heading", RIGHT_EDGE)
    for life, place in enumerate(hearts.columns(total)):
        canvas.text("♥" if life < left else "♡", place, 24, (255, 104, 120) if life < left else LINE, align=CENTRE)


def stake(canvas: Canvas, box: Box, prize: int, age: float) -> None:
    label, amount = box.at_most(box.w, 150).cut_top(28)
    canvas.text(phrase("contestant.stake"), label, 17, ICE, "heading", CENTRE, ease(age))
    canvas.text(f"{prize:,}", amount, 96, GOLD, "title", CENTRE, ease(age, 0, 0.6))


def listed_sets(canvas: Canvas, box: Box, asked: AskedQuestion) -> None:
    concepts, over = asked.original.concepts, asked.slips is not None
    inside = widgets.panel(canvas, box, phrase("contestant.sets"))
    for row, place in enumerate(inside.at_most(inside.w, 50 * len(concepts)).rows(len(concepts), 4)):
        labels = concepts.matrix[row].tolist()
        chosen, right, possible = labels == asked.labels, row == asked.original.target, asked.is_possible(row)
        skin = theme.CHOSEN if chosen else theme.QUIET
        if over:
            skin = theme.RIGHT if right else theme.WRONG if chosen else theme.QUIET
            canvas.plate(place, skin, 8)
        else:
            action = partial(asked.choose_set, row) if possible else None
            widgets.pressable(canvas, ("set", row), place, action, str(row + 1), skin=skin, radius=8)
        doubted = not possible or not asked.fits_the_call(row)
        alpha = 0.58 if doubted and not chosen and not (over and right) else 1
        number, rest = place.inset(10, 1).cut_left(16, 4)
        canvas.text("✓" if over and right else str(row + 1), number, 14, skin.ink, alpha=0.8 * alpha)
        name, rest = rest.cut_left(15 * concepts.n_instances, 8)
        canvas.text(concepts.names[row], name, 17, NIGHT if skin.ink == NIGHT else GOLD, "bold", alpha=alpha)
        members = phrase("words.separator").join(
            wording.subject(asked.original, x) for x, inside_set in enumerate(labels) if inside_set
        )
        width = canvas.text(members, rest.at_most(rest.w, 26), 17, skin.ink, alpha=alpha)
        if alpha < 1:
            canvas.fill(Box(name.x, place.centre[1], rest.x + width - name.x, 1), LINE)


def phone(canvas: Canvas, box: Box, asked: AskedQuestion, age: float) -> None:
    lesson = asked.lessons.best
    inside = widgets.panel(canvas, box, phrase("contestant.friend_says"), GOLD)
    friend, inside = inside.cut_left(min(inside.h, 84), 8)
    draw_person(canvas, friend, FRIEND, "talking" if age < 1.2 else "calm")
    if not lesson.moves:
        canvas.text(phrase("contestant.friend_silent"), inside, 19, alpha=ease(age))
        return
    count = len(lesson.moves)
    places = inside.at_most(inside.w, 56 * count).rows(count, 6) if inside.h > 70 else inside.columns(count, 6)
    for turn, (move, place) in enumerate(zip(lesson.moves, places, strict=True)):
        draw_bubble(canvas, place, lesson, move, ease(age, 0.3 + 0.5 * turn), exposed=False)


def poll(canvas: Canvas, box: Box, asked: AskedQuestion, age: float) -> None:
    assert asked.poll is not None
    inside = widgets.panel(canvas, box, phrase("contestant.poll", count=AUDIENCE), GOLD)
    for answer, place in enumerate(inside.at_most(80 * len(asked.poll), inside.h).columns(len(asked.poll), 8)):
        name, column = place.cut_bottom(20, 2)
        share = asked.poll[answer] * ease(age, 0, 0.9)
        bar = column.cut_bottom(max((column.h - 20) * share, 2))[0].inset(6, 0)
        canvas.plate(bar, theme.Skin((140, 190, 255), (40, 84, 210), BLUE, edge_width=0), 4)
        canvas.text(f"{share:.0%}", Box(place.x, bar.y - 20, place.w, 18), 15, align=CENTRE)
        canvas.text(wording.letter(asked.original, answer), name, 17, GOLD, "bold", CENTRE)


def debrief(canvas: Canvas, box: Box, asked: AskedQuestion, age: float) -> None:
    headline, text = asked.debrief()
    lied, alpha = bool(asked.lessons.best.lies), ease(age, 0.4)
    box = box.at_most(box.w, 260 if box.w < 560 else 190)
    canvas.plate(box, theme.LIE if lied else theme.PANEL, 14, alpha)
    top, rest = box.inset(20, 14).cut_top(56 if box.w < 560 else 40)
    friend, top = top.cut_left(top.h + 8, 6)
    draw_person(canvas, friend.inset(0, -4), FRIEND, "sly" if lied else "happy", alpha)
    canvas.text(headline, top, 22, WHITE if lied else GREEN, "bold", CENTRE, alpha)
    canvas.text(text, rest, 19, align=CENTRE, alpha=alpha)
