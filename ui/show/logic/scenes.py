"""Any scenario told as a phone call, with captions written from the solver's answers."""

from collections.abc import Iterator

from teachgym.families import View
from teachgym.messages import counted, listing
from teachgym.scenario import Scenario
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.lessons import Lessons, lessons_for, obvious_lesson, with_target
from teachgym.ui.show.logic.reel import CALL_SECONDS, Beat, Reel, TitledLesson
from teachgym.ui.show.logic.snapshot import Snapshot
from teachgym.ui.show.logic.wording import error_of

#: The scenes of the menu, in the order that builds up to the lie.
SCENES = ("millionaire", "millionaire-2", "millionaire-general", "subset-trap", "white-lie")
_DOUBT = "But must a friend be honest?"


def teaching_view(scenario: Scenario) -> View:
    """The worst-case learner has no weights to show."""
    return "table" if scenario.view == "weights" else scenario.view


def tell(scenario: Scenario) -> Reel:
    scenario = with_target(scenario, seed=0)
    lessons = lessons_for(scenario)
    obvious = obvious_lesson(lessons)
    beats = list(_opening(Snapshot.teaching(scenario)))
    if obvious:
        beats += _obvious(obvious, lessons)
    beats += _spoken(lessons.best, f"The {lessons.adjective} call")
    beats.append(_ending(lessons, obvious))
    for beat in beats[:1]:
        beat.snapshot.prepare()
    return Reel(scenario.title, scenario.description, len(beats), beats.__getitem__, teaching_view(scenario), call=True)


def _opening(start: Snapshot) -> Iterator[Beat]:
    scenario, truth = start.scenario, start.truth
    assert truth is not None
    assert start.target is not None
    if scenario.quiz:
        right = [wording.mention(scenario, int(x)) for x in truth.nonzero()[0]]
        known = "that every answer is right" if truth.all() else f"what is right: {listing(right, 4) or 'none of them'}"
    else:
        known = f"the truth: {wording.named(scenario, start.target)}"
    choices = wording.candidates(scenario, len(start.left))
    yield Beat(
        start,
        "The question",
        f"The friend knows {known}. The contestant has to guess, from the {choices} shown.",
        scored=False,
    )
    unit = "answers" if scenario.quiz else "instances" if scenario.concepts.uniform else "weight"
    yield Beat(
        start,
        "Assume bad luck",
        f"We go by the unluckiest pick. Its error is the share of the {unit} that it gets wrong. "
        + wording.worst_pick(start),
    )
    yield Beat(
        start,
        "Phone a friend",
        f"{CALL_SECONDS} seconds is time for {counted(scenario.k or 0, 'statement')}. "
        "The contestant will believe every word. What should the friend say?",
    )


def _spoken(lesson: Snapshot, headline: str) -> Iterator[Beat]:
    scenario, examples = lesson.scenario, lesson.episode.examples
    for count in range(1, len(examples) + 1):
        now = Snapshot.teaching(scenario, examples[:count])
        lie = now.is_lie(now.moves[-1])
        said = f"“{wording.statement(scenario, now.moves[-1])}”{' is a lie.' if lie else '.'}"
        text = f"{said} {wording.effect(now)} {wording.worst_pick(now)}"
        yield Beat(now, "The friend lies!" if lie else headline, text, moving=True)


def _obvious(obvious: Snapshot, lessons: Lessons) -> Iterator[Beat]:
    yield from _spoken(obvious, "The obvious call")
    if not lessons.lie_pays:
        why = "That is how the shortest full explanation begins, but there is no time to finish it. Try another call."
    elif lessons.proven:
        why = f"No honest call does better: each leaves a pick with error {error_of(lessons.honest)} or more. {_DOUBT}"
    else:
        why = f"The best honest call found has error {error_of(lessons.honest)}. {_DOUBT}"
    yield Beat(Snapshot.teaching(obvious.scenario), "Rewind", why)


def _ending(lessons: Lessons, obvious: Snapshot | None) -> Beat:
    best, silence = lessons.best, Snapshot.teaching(lessons.best.scenario)
    proof = "No call does better." if lessons.proven else "The search ran out of time, so a better call may exist."
    if obvious is None:
        change = f"The worst error fell from {error_of(silence)} to {error_of(best)}."
        stuck = f"The friend says nothing, and the worst error stays at {error_of(best)}."
        return Beat(best, "The score", f"{change if best.moves else stuck} {proof}")
    compared = TitledLesson("The obvious call", obvious), TitledLesson(f"The {lessons.adjective} call", best)
    if lessons.lie_pays:
        moral = (
            f"The honest call leaves a bad pick standing: error {error_of(obvious)}. "
            f"The lie rules out the perfect pick, but the worst ones go with it: error {error_of(best)} at most."
        )
        return Beat(best, "Why the lie wins", moral, compared=compared)
    moral = (
        "When time is short, rule out the worst picks first, whatever a longer call would say: "
        f"error {error_of(best)} against {error_of(obvious)}."
    )
    return Beat(best, "Mind the trap", moral, compared=compared)
