"""A beat on the stage. The game, the render modes and GIFs all draw with this."""

from teachgym.families import View
from teachgym.rules.episode import Move
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.position import Position
from teachgym.ui.show.logic.reel import CALL_SECONDS, Beat, Reel, Side
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, RIGHT_EDGE, Canvas
from teachgym.ui.show.paint.theme import DIM, GOLD, GREEN, ICE, LINE, ORANGE, PINK, WHITE, ease
from teachgym.ui.show.views import draw_view, marks
from teachgym.ui.show.views.marks import STILL, Scene

#: After this many seconds, nothing in a beat moves.
SETTLED = 1.0

_MOST_ANSWERS = 6
_SPEAKERS = {"teach": "The teacher says", "query": "The learner asks", "predict": "The true labels"}


def draw_frame(canvas: Canvas, reel: Reel, index: int, age: float = STILL) -> None:
    """A whole picture with no controls."""
    canvas.studio()
    draw_beat(canvas, widgets.header(canvas, reel.title, reel.detail), reel.beat(index), age, reel.view, reel.call)


def draw_beat(canvas: Canvas, box: Box, beat: Beat, age: float, view: View, call: bool) -> None:
    position = beat.position
    scene = Scene(position, age if beat.moving else STILL, beat.scored)
    words, box = box.cut_bottom(76, 10)
    lying = bool(position.lies) and (bool(beat.sides) or position.is_lie(position.moves[-1]))
    widgets.caption(canvas, words, beat.headline, beat.caption, age, PINK if lying else GOLD)
    box = draw_quiz(canvas, box, position)
    if beat.sides:
        draw_sides(canvas, box, beat.sides, view)
        return
    left, right = box.cut_left(300, 10)
    score, left = left.cut_bottom(104, 10)
    _transcript(canvas, left, scene, call)
    draw_score(canvas, score, scene)
    draw_view(canvas, widgets.panel(canvas, right), scene, view)


def draw_quiz(canvas: Canvas, box: Box, position: Position, answers: bool = True) -> Box:
    """The question and its answers, if there are any. Returns the room below."""
    scenario, n = position.scenario, position.concepts.n_instances
    if scenario.quiz is None:
        return box
    top, box = box.cut_top(50, 10)
    widgets.question(canvas, top.inset(box.w * 0.06, 0), scenario.quiz.question)
    if answers and n <= _MOST_ANSWERS:
        longest = max(len(wording.subject(scenario, instance)) for instance in range(n))
        lines = 1 if widgets.answer_width(longest) <= box.w / n or n == 1 else 2
        top, box = box.cut_top(40 if lines == 1 else 94, 12)
        places = []
        for row in top.rows(lines, 6):
            widgets.rail(canvas, row)
            places += row.columns(-(-n // lines), 12)
        for instance, place in enumerate(places[:n]):
            right = position.truth is not None and bool(position.truth[instance])
            skin, mark = theme.RIGHT if right else theme.PLAIN, "" if position.truth is None else marks.sign(right)
            canvas.lozenge(place, skin)
            widgets.answer_text(
                canvas, place, wording.letter(scenario, instance), wording.subject(scenario, instance), skin, mark
            )
    return box


def draw_sides(canvas: Canvas, box: Box, sides: tuple[Side, ...], view: View) -> None:
    """Lessons side by side, with the lower error in green."""
    least = min(side.position.error or 0 for side in sides)
    spoken = 36 if all(len(side.position.moves) <= 2 for side in sides) else 62
    for (title, position), place in zip(sides, box.columns(len(sides), 10), strict=True):
        top, inside = widgets.panel(canvas, place).cut_top(28, 6)
        colour = GREEN if position.error == least else ORANGE
        name, score = top.columns(2)
        canvas.text(title, name, 20, WHITE, "bold")
        canvas.text(f"error {wording.error_of(position)}", score, 24, colour, "bold", RIGHT_EDGE)
        said, inside = inside.cut_top(spoken, 6)
        _statements(canvas, said, position)
        draw_view(canvas, inside, Scene(position), view)


def _statements(canvas: Canvas, box: Box, position: Position) -> None:
    moves = position.moves
    if not moves:
        canvas.text("Nothing was said.", box, 17, DIM)
        return
    places = (
        box.at_most(box.w, 36).columns(len(moves), 6)
        if len(moves) <= 2
        else box.cells(2 if len(moves) <= 4 else 3, 2, 4)
    )
    for move, place in zip(moves if len(moves) <= 6 else moves[:5], places, strict=False):
        draw_bubble(canvas, place, position, move)
    if len(moves) > 6:
        canvas.text(f"and {len(moves) - 5:,} more", places[5], 15, DIM, align=CENTRE)


def draw_bubble(
    canvas: Canvas, box: Box, position: Position, move: Move, alpha: float = 1.0, exposed: bool = True
) -> None:
    """One statement. Unless it is `exposed`, a lie looks like the truth."""
    lie = exposed and position.is_lie(move)
    mistake = move.prediction not in (None, move.label)
    canvas.plate(box, theme.LIE if lie else theme.WRONG if mistake else theme.QUIET, min(box.h / 2, 14), alpha)
    icon, inside = box.inset(8, 2).cut_left(min(box.h - 10, 24), 8)
    marks.example(canvas, icon.centre, icon.w * 0.9, move, alpha=alpha)
    if lie or mistake:
        place, inside = inside.cut_right(34 if lie else 46, 4)
        widgets.tag(canvas, place.at_most(place.w, 20), "LIE" if lie else "MISS", PINK if lie else ORANGE, alpha)
    words, ending = wording.statement(position.scenario, move), wording.predicate(position.scenario, move.label)
    canvas.text(words, inside, min(box.h * 0.56, 19), alpha=alpha, ending=ending)


def _transcript(canvas: Canvas, box: Box, scene: Scene, call: bool) -> None:
    position = scene.position
    moves, k = position.moves, position.scenario.k or 0
    top, rest = widgets.panel(canvas, box).cut_top(76, 10)
    face, words = top.cut_left(76, 14)
    share = 1 - (len(moves) - (1 - ease(scene.age, 0, 0.8)) * bool(moves)) / k if k else 0
    widgets.clock(canvas, face, share, f"{round(CALL_SECONDS * share) if call else k - len(moves):,}")
    title, detail = words.inset(0, 12).rows(2)
    canvas.text("☎ The friend" if call else _SPEAKERS[position.episode.game], title, 18, WHITE, "bold")
    canvas.text(f"{len(moves):,} of {k:,} {'said' if call else 'turns used'}", detail, 15, DIM)
    fitting = max(int((rest.h + 6) / 40), 1)
    pitch = min((rest.h + 6) / max(min(k, fitting), 1), 58)
    recent = moves[-fitting:]
    for slot in range(min(max(k, len(moves)), fitting)):
        place = Box(rest.x, rest.y + slot * pitch, rest.w, pitch - 6)
        spoken = 0 if slot >= len(recent) else scene.spoken if slot == len(recent) - 1 else 1
        canvas.plate(place, theme.outline(LINE, 1), min(place.h / 2, 14), 0.7 * (1 - spoken))
        if spoken:
            draw_bubble(canvas, place.moved(-14 * (1 - spoken), 0), position, recent[slot], spoken)


def draw_score(canvas: Canvas, box: Box, scene: Scene) -> None:
    position = scene.position
    if position.episode.game == "predict":
        title, figure, good = "Mistakes", f"{position.episode.mistakes:,}", not position.episode.mistakes
    else:
        title, good = "Worst error" if position.worst_case else "Error", position.error == 0
        figure = wording.error_of(position) if scene.scored else "?"
    left = round(len(position.left) + (len(position.earlier) - len(position.left)) * (1 - scene.faded))
    colour = DIM if figure == "?" else GREEN if good else ORANGE
    tiles = ("Still possible", f"{left:,}", ICE, 1.0), (title, figure, colour, scene.picked if scene.scored else 1)
    for (heading, number, ink, alpha), place in zip(tiles, box.columns(2, 10), strict=True):
        canvas.plate(place, theme.PANEL, 14)
        top, rest = place.inset(8, 10).cut_top(18)
        canvas.text(heading, top, 12, DIM, "heading", CENTRE)
        canvas.text("?", rest.at_most(rest.w, 52), 44, DIM, "bold", CENTRE, 1.0 * (alpha == 0))
        canvas.text(
            number, rest.at_most(rest.w, 52), 44 if len(number) <= 4 else 150 / len(number), ink, "bold", CENTRE, alpha
        )
