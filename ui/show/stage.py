"""A slide on the stage. The game, the render modes and GIFs all draw with this."""

from teachgym.rules.episode import Move
from teachgym.ui.show.characters import CONTESTANT, FRIEND, HOST, Mood
from teachgym.ui.show.language import phrase, translated
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.slides import CALL_SECONDS, Slide, Slideshow, TitledLesson, ViewName
from teachgym.ui.show.logic.snapshot import Snapshot
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, RIGHT_EDGE, Canvas
from teachgym.ui.show.paint.people import blinking, draw_person
from teachgym.ui.show.paint.theme import DIM, GOLD, GREEN, ICE, LINE, ORANGE, PINK, STILL, WHITE, ease
from teachgym.ui.show.sound import Cue
from teachgym.ui.show.views import draw_view, marks
from teachgym.ui.show.views.marks import Frame

#: After this many seconds, nothing in a slide moves.
SETTLED = 1.0

_MOST_ANSWERS = 6


def draw_frame(canvas: Canvas, slides: Slideshow, index: int, age: float = STILL) -> None:
    """A whole picture with no controls."""
    canvas.studio()
    draw_slide(
        canvas, widgets.header(canvas, slides.title, slides.detail), slides.slide(index), age, slides.view, slides.call
    )


def draw_slide(canvas: Canvas, box: Box, slide: Slide, age: float, view: ViewName, call: bool) -> None:
    snapshot = slide.snapshot
    frame = Frame(snapshot, age if slide.moving else STILL, slide.scored)
    words, box = box.cut_bottom(76, 10)
    lying = bool(snapshot.lies) and (bool(slide.compared) or snapshot.is_lie(snapshot.moves[-1]))
    if call:
        words = draw_cast(canvas, words, reaction(snapshot) if frame.picked else "calm", age)
    widgets.caption(canvas, words, slide.headline, slide.caption, age, PINK if lying else GOLD)
    box = draw_quiz(canvas, box, snapshot)
    if slide.compared:
        draw_compared(canvas, box, slide.compared, view)
        return
    left, right = box.cut_left(300, 10)
    score, left = left.cut_bottom(104, 10)
    _transcript(canvas, left, frame, call)
    _score(canvas, score, frame)
    draw_view(canvas, widgets.panel(canvas, right), frame, view)


def draw_cast(canvas: Canvas, box: Box, mood: Mood, age: float = STILL) -> Box:
    """The host and the contestant, who is in the given mood. Returns the room between them, for a caption."""
    host, box = box.cut_left(box.h + 4, 2)
    contestant, box = box.cut_right(box.h + 4, 2)
    draw_person(canvas, host.inset(0, -2).moved(0, -2), HOST, blinking("calm", age))
    draw_person(canvas, contestant.inset(0, -2).moved(0, -2), CONTESTANT, blinking(mood, age, 1))
    return box


def reaction(snapshot: Snapshot) -> Mood:
    """How the contestant takes the call so far."""
    if not snapshot.moves or snapshot.error is None:
        return "calm"
    if snapshot.error < snapshot.silent_error / 2:
        return "happy"
    return "sad" if snapshot.error >= snapshot.silent_error else "calm"


def cues_for(snapshot: Snapshot) -> list[Cue]:
    """The sounds of the last move."""
    voice: Cue = "lie" if snapshot.is_lie(snapshot.moves[-1]) else "speak"
    return [voice, "sit"] if snapshot.struck.any() else [voice]


def draw_quiz(canvas: Canvas, box: Box, snapshot: Snapshot, answers: bool = True) -> Box:
    """The question and its answers, if there are any. Returns the room below."""
    scenario, n = snapshot.scenario, snapshot.concepts.n_instances
    if scenario.quiz is None:
        return box
    top, box = box.cut_top(50, 10)
    widgets.question(canvas, top.inset(box.w * 0.06, 0), translated(scenario.quiz.question))
    if answers and n <= _MOST_ANSWERS:
        longest = max(len(wording.subject(scenario, instance)) for instance in range(n))
        lines = 1 if widgets.answer_width(longest) <= box.w / n or n == 1 else 2
        top, box = box.cut_top(40 if lines == 1 else 94, 12)
        places = []
        for row in top.rows(lines, 6):
            widgets.rail(canvas, row)
            places += row.columns(-(-n // lines), 12)
        for instance, place in enumerate(places[:n]):
            right = snapshot.truth is not None and bool(snapshot.truth[instance])
            skin, mark = theme.RIGHT if right else theme.PLAIN, "" if snapshot.truth is None else marks.sign(right)
            canvas.lozenge(place, skin)
            letter, text = wording.letter(scenario, instance), wording.subject(scenario, instance)
            widgets.answer_text(canvas, place, letter, text, skin, mark)
    return box


def draw_compared(canvas: Canvas, box: Box, compared: tuple[TitledLesson, ...], view: ViewName) -> None:
    """Lessons side by side, with the lower error in green."""
    least = min(lesson.snapshot.error or 0 for lesson in compared)
    spoken = 36 if all(len(lesson.snapshot.moves) <= 2 for lesson in compared) else 62
    for (title, snapshot), place in zip(compared, box.columns(len(compared), 10), strict=True):
        top, inside = widgets.panel(canvas, place).cut_top(28, 6)
        colour = GREEN if snapshot.error == least else ORANGE
        name, score = top.columns(2)
        canvas.text(title, name, 20, WHITE, "bold")
        canvas.text(phrase("stage.error_of", error=wording.error_of(snapshot)), score, 24, colour, "bold", RIGHT_EDGE)
        said, inside = inside.cut_top(spoken, 6)
        draw_statements(canvas, said, snapshot)
        draw_view(canvas, inside, Frame(snapshot), view)


def draw_statements(canvas: Canvas, box: Box, snapshot: Snapshot) -> None:
    moves = snapshot.moves
    if not moves:
        canvas.text(phrase("stage.nothing_said"), box, 17, DIM)
        return
    if len(moves) <= 2 or box.h < 50:
        places = box.at_most(box.w, 36).columns(len(moves), 6)
    else:
        places = box.cells(2 if len(moves) <= 4 else 3, 2, 4)
    for move, place in zip(moves if len(moves) <= 6 else moves[:5], places, strict=False):
        draw_bubble(canvas, place, snapshot, move)
    if len(moves) > 6:
        canvas.text(phrase("words.and_more", count=len(moves) - 5), places[5], 15, DIM, align=CENTRE)


def draw_bubble(
    canvas: Canvas, box: Box, snapshot: Snapshot, move: Move, alpha: float = 1.0, exposed: bool = True
) -> None:
    """One statement. Unless it is `exposed`, a lie looks like the truth."""
    lie = exposed and snapshot.is_lie(move)
    mistake = move.prediction not in (None, move.label)
    canvas.plate(box, theme.LIE if lie else theme.WRONG if mistake else theme.QUIET, min(box.h / 2, 14), alpha)
    icon, inside = box.inset(8, 2).cut_left(min(box.h - 10, 24), 8)
    marks.example(canvas, icon.centre, icon.w * 0.9, move, alpha=alpha)
    if lie or mistake:
        place, inside = inside.cut_right(34 if lie else 46, 4)
        key, colour = ("stage.lie", PINK) if lie else ("stage.miss", ORANGE)
        widgets.tag(canvas, place.at_most(place.w, 20), phrase(key), colour, alpha)
    words, ending = wording.statement(snapshot.scenario, move), wording.predicate(snapshot.scenario, move)
    canvas.text(words, inside, min(box.h * 0.56, 19), alpha=alpha, ending=ending)


def _transcript(canvas: Canvas, box: Box, frame: Frame, call: bool) -> None:
    snapshot = frame.snapshot
    moves, k = snapshot.moves, snapshot.scenario.k or 0
    top, rest = widgets.panel(canvas, box).cut_top(76, 10)
    face, words = top.cut_left(76, 14)
    used = len(moves) - 1 + ease(frame.age, 0, 0.8) if moves else 0  # the last turn runs down as it is spoken
    share = 1 - used / k if k else 0
    widgets.clock(canvas, face, share, f"{round(CALL_SECONDS * share) if call else k - len(moves):,}")
    if call:
        friend, words = words.cut_right(64, 2)
        lying = bool(moves) and snapshot.is_lie(moves[-1])
        draw_person(canvas, friend, FRIEND, "sly" if lying else "talking" if frame.age < 0.8 else "calm")
    title, detail = words.inset(0, 12).rows(2)
    canvas.text(phrase("stage.friend" if call else f"stage.{snapshot.episode.game}"), title, 18, WHITE, "bold")
    canvas.text(phrase("stage.said" if call else "stage.turns", used=len(moves), total=k), detail, 15, DIM)
    fitting = max(int((rest.h + 6) / 40), 1)
    pitch = min((rest.h + 6) / max(min(k, fitting), 1), 58)
    recent = moves[-fitting:]
    for slot in range(min(max(k, len(moves)), fitting)):
        place = Box(rest.x, rest.y + slot * pitch, rest.w, pitch - 6)
        spoken = 0 if slot >= len(recent) else frame.spoken if slot == len(recent) - 1 else 1
        canvas.plate(place, theme.outline(LINE, 1), min(place.h / 2, 14), 0.7 * (1 - spoken))
        if spoken:
            draw_bubble(canvas, place.moved(-14 * (1 - spoken), 0), snapshot, recent[slot], spoken)


def _score(canvas: Canvas, box: Box, frame: Frame) -> None:
    snapshot = frame.snapshot
    if snapshot.episode.game == "predict":
        title, figure, good = "mistakes", f"{snapshot.episode.mistakes:,}", not snapshot.episode.mistakes
    else:
        title = "worst_error" if snapshot.worst_case else "expected_error" if snapshot.error_is_a_mean else "error"
        good = snapshot.error == 0
        figure = wording.error_of(snapshot) if frame.scored else "?"
    left = round(len(snapshot.left) + (len(snapshot.earlier) - len(snapshot.left)) * (1 - frame.faded))
    colour = DIM if figure == "?" else GREEN if good else ORANGE
    tiles = ("possible", f"{left:,}", ICE, 1.0), (title, figure, colour, frame.picked if frame.scored else 1)
    for (heading, number, ink, alpha), place in zip(tiles, box.columns(2, 10), strict=True):
        canvas.plate(place, theme.PANEL, 14)
        top, rest = place.inset(8, 10).cut_top(18)
        canvas.text(phrase(f"stage.{heading}"), top, 12, DIM, "heading", CENTRE)
        rest, size = rest.at_most(rest.w, 52), 44 if len(number) <= 4 else 150 / len(number)
        if alpha:
            canvas.text(number, rest, size, ink, "bold", CENTRE, alpha)
        else:
            canvas.text("?", rest, 44, DIM, "bold", CENTRE)
