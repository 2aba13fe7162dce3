"""People behind a rail, holding up cards. Whoever is ruled out sinks until only their head shows."""

import math
from collections.abc import Sequence

from teachgym.ui.show.characters import Mood, spectator
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.cards import Card, Line, cards_of
from teachgym.ui.show.paint import theme
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.fonts import Face
from teachgym.ui.show.paint.people import blinking, draw_person
from teachgym.ui.show.paint.theme import DIM, GREEN, ICE, NIGHT, ORANGE, STILL, WHITE, Colour, Skin, ease, flat
from teachgym.ui.show.views.marks import Frame

_RAIL = Skin((44, 66, 160), (16, 26, 88), (110, 136, 220), edge_width=1)
_FAINT: Colour = (104, 96, 100)
_MISTAKE: Colour = (255, 190, 150)
_LIT: Colour = (130, 200, 255)
_CHEST = 0.84  # how far down a person their card begins


def draw(canvas: Canvas, box: Box, frame: Frame) -> None:
    snapshot = frame.snapshot
    rows = snapshot.concepts.distinct
    # Captions call the cards by their rows' names.
    names = [wording.row_name(snapshot.scenario, row) for row in rows.tolist()]
    before = (snapshot.alive | snapshot.struck)[rows].tolist()
    # Each keeps their own face when the audience sits in two tiers.
    cards = [card._replace(holder=spectator(seat)) for seat, card in enumerate(cards_of(snapshot, frame.scored))]
    tiers = box.rows(2 if box.w / len(cards) < 90 and box.h > 400 else 1, 4)
    for tier, place in enumerate(tiers):
        first, end = (len(cards) * edge // len(tiers) for edge in (tier, tier + 1))
        room = place.at_most(place.w * (end - first) / math.ceil(len(cards) / len(tiers)), place.h)
        draw_cards(canvas, room, cards[first:end], before[first:end], frame.age, names[first:end])


def draw_cards(
    canvas: Canvas,
    box: Box,
    cards: Sequence[Card],
    before: Sequence[float],
    age: float = STILL,
    names: Sequence[str] = (),
) -> None:
    """`before` has each card's height `age` seconds ago."""
    box = box.at_most(200 * len(cards), box.h)
    rail, above = box.cut_bottom(48 if names else 32)
    lines = max(len(card.lines) for card in cards)
    width = box.w / len(cards)
    card_height = min(above.h * 0.68, 28 * lines + 12) if lines > 1 else min(above.h * 0.45, 90)
    size = min((above.h - card_height - 10) / _CHEST, width * 1.1, 150)
    for seat, (card, place) in enumerate(zip(cards, above.columns(len(cards)), strict=True)):
        moved = ease(age, 0.25 + 0.25 * seat / len(cards), 0.4)
        height = before[seat] + (card.height - before[seat]) * moved
        picked = ease(age, 0.7, 0.3) * card.picked
        tone = ORANGE if card.mistakes else GREEN
        sunk = (1 - height) * (card_height + 8 + 0.1 * size)
        held = place.cut_bottom(card_height + 6)[0].inset(max(width * 0.07, 3), 0)
        paper = held.cut_top(card_height)[0].moved(0, sunk)
        person = Box.around((place.centre[0], paper.y + size * (0.5 - _CHEST)), size)
        if picked:
            beam = place.cut_bottom(min(card_height + size + 8, place.h))[0].inset(1, 0)
            canvas.plate(beam, flat(tone, 0.2)._replace(edge_width=2), 12, picked)
        with canvas.clipped(box._replace(h=above.h)):
            look = card.holder or spectator(seat)
            draw_person(canvas, person, look, blinking(_mood(card, height), age, seat), 0.5 + 0.5 * math.sqrt(height))
            if height > 0:
                _card(canvas, paper, card.lines)
                for x in (paper.x + paper.w * 0.14, paper.right - paper.w * 0.14):
                    canvas.disc((x, paper.y - 1), min(size * 0.16, 17), flat(look.skin))
    canvas.plate(rail, _RAIL, 8)
    longest = max(len(card.note) for card in cards) or 1
    for seat, (card, place) in enumerate(zip(cards, rail.columns(len(cards)), strict=True)):
        place = place.inset(3, 3)
        if names:
            name, place = place.cut_top(20)
            canvas.text(names[seat], name, 16, ICE if card.height else DIM, align=CENTRE)
        colour = DIM if not card.height else WHITE if not card.picked else ORANGE if card.mistakes else GREEN
        face: Face = "bold" if card.height else "plain"
        canvas.text(card.note, place.at_most(place.w, 24), min(1.6 * width / longest, 19), colour, face, CENTRE)


def _mood(card: Card, height: float) -> Mood:
    if height != card.height:
        return "amazed"
    if card.picked:
        return "sly" if card.mistakes else "happy"
    return "calm" if height else "sad"


def _card(canvas: Canvas, box: Box, lines: Sequence[Line]) -> None:
    canvas.plate(box, theme.CARD, 7)
    if len(lines) == 1:
        if lines[0].lit:
            canvas.plate(box, flat(_LIT), 7)
        canvas.text(lines[0].text, box.inset(5).at_most(box.w, 40), 28, NIGHT, "bold", CENTRE)
        return
    places = box.inset(min(box.w * 0.05, 8), 6).rows(len(lines))
    longest = max(len(line.text) for line in lines)
    size = min(places[0].h * 0.68, places[0].w / (0.66 * longest + 1.5), 18)
    for line, place in zip(lines, places, strict=True):
        if line.wrong or line.lit:
            canvas.plate(place.inset(0, 1), flat(_LIT if line.lit else _MISTAKE), 4)
        tick, words = place.inset(2, 1).cut_left(size * 1.1, 2)
        ink = NIGHT if line.ticked else _FAINT
        canvas.text("☑" if line.ticked else "☐", tick, size * 1.1, ink)
        canvas.text(line.text, words, size, ink, "bold" if line.ticked else "plain")
