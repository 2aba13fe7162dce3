"""Any scenario told as a phone call, with captions written from the solver's answers."""

from collections.abc import Iterator

import numpy as np

from teachgym.families import View
from teachgym.scenario import Scenario
from teachgym.ui.show.language import phrase, translated
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.cards import fits_on_cards
from teachgym.ui.show.logic.lessons import Lessons, lessons_for, obvious_lesson, with_target
from teachgym.ui.show.logic.slides import CALL_SECONDS, Slide, Slideshow, TitledLesson, ViewName
from teachgym.ui.show.logic.snapshot import Snapshot
from teachgym.ui.show.logic.wording import error_of, sentences

#: The scenes of the menu, in the order that builds up to the lie.
SCENES = ("millionaire", "millionaire-2", "millionaire-general", "subset-trap", "white-lie")


def teaching_view(scenario: Scenario) -> View:
    """The worst-case learner has no weights to show."""
    return "table" if scenario.view == "weights" else scenario.view


def call_view(scenario: Scenario) -> ViewName:
    return "audience" if fits_on_cards(scenario) else teaching_view(scenario)


def tell(scenario: Scenario) -> Slideshow:
    scenario = with_target(scenario, np.random.default_rng(0))
    lessons = lessons_for(scenario)
    obvious = obvious_lesson(lessons)
    slides = list(_opening(Snapshot.teaching(scenario)))
    if obvious:
        slides += _obvious(obvious, lessons)
    slides += _spoken(lessons.best, lessons.title)
    slides.append(_ending(lessons, obvious))
    slides[0].snapshot.prepare()
    title, detail = translated(scenario.title), translated(scenario.description)
    return Slideshow(title, detail, len(slides), slides.__getitem__, call_view(scenario), call=True)


def _opening(start: Snapshot) -> Iterator[Slide]:
    scenario, choices = start.scenario, wording.candidates(start.scenario, len(start.left))
    question = sentences(_what_is_known(start), phrase("scenes.guess", choices=choices))
    yield Slide(start, phrase("scenes.question"), question, scored=False)
    unit = "weight" if not scenario.concepts.uniform else "answers" if scenario.quiz else "instances"
    yield Slide(start, phrase("scenes.luck"), sentences(phrase(f"scenes.luck_{unit}"), wording.worst_pick(start)))
    statements = phrase("words.statements", count=scenario.k)
    yield Slide(start, phrase("scenes.phone"), phrase("scenes.time", seconds=CALL_SECONDS, statements=statements))


def _what_is_known(start: Snapshot) -> str:
    scenario, truth = start.scenario, start.truth
    assert truth is not None
    if not scenario.quiz and isinstance(start.target, int):
        return phrase("scenes.knows_row", name=wording.named(scenario, start.target))
    if truth.all() or not truth.any():
        return phrase("scenes.knows_all" if truth.all() else "scenes.knows_none")
    right = [wording.mention(scenario, int(x)) for x in truth.nonzero()[0]]
    return phrase("scenes.knows_some", answers=wording.listed(right, 4))


def _spoken(lesson: Snapshot, headline: str) -> Iterator[Slide]:
    scenario, examples = lesson.scenario, lesson.episode.examples
    for count in range(1, len(examples) + 1):
        now = Snapshot.teaching(scenario, examples[:count])
        lie = now.is_lie(now.moves[-1])
        said = phrase("scenes.lies" if lie else "scenes.says", statement=wording.statement(scenario, now.moves[-1]))
        text = sentences(said, wording.effect(now), wording.worst_pick(now))
        yield Slide(now, phrase("scenes.lying") if lie else headline, text, moving=True)


def _obvious(obvious: Snapshot, lessons: Lessons) -> Iterator[Slide]:
    yield from _spoken(obvious, phrase("scenes.obvious"))
    why = "unfinished" if not lessons.lie_pays else "honest" if lessons.proven else "honest_found"
    caption = phrase(f"scenes.{why}", error=error_of(lessons.honest))
    yield Slide(Snapshot.teaching(obvious.scenario), phrase("scenes.rewind"), caption)


def _ending(lessons: Lessons, obvious: Snapshot | None) -> Slide:
    best, silence = lessons.best, Snapshot.teaching(lessons.best.scenario)
    if obvious is None:
        change = phrase("scenes.fell" if best.moves else "scenes.stuck", before=error_of(silence), error=error_of(best))
        proof = phrase("scenes.proven" if lessons.proven else "scenes.unproven")
        return Slide(best, phrase("scenes.score"), sentences(change, proof))
    compared = TitledLesson(phrase("scenes.obvious"), obvious), TitledLesson(lessons.title, best)
    point = "lie_wins" if lessons.lie_pays else "trap"
    moral = phrase(f"scenes.{point}_moral", obvious=error_of(obvious), error=error_of(best))
    return Slide(best, phrase(f"scenes.{point}"), moral, compared=compared)
