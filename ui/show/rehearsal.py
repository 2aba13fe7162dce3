"""Playing every mode once, unseen, so that its kernels are compiled and loaded before the player gets there."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from teachgym.scenario import load_scenario
from teachgym.scenario.setting import DEFAULT_SCENARIO
from teachgym.ui.show.logic.call import Call
from teachgym.ui.show.logic.draft import LEARNERS, Draft
from teachgym.ui.show.logic.job import Job
from teachgym.ui.show.logic.ladder import Ladder
from teachgym.ui.show.logic.scenes import tell
from teachgym.ui.show.story.chapters import CHAPTERS, Chapter
from teachgym.ui.show.story.telling import Telling


@contextmanager
def rehearsing() -> Iterator[None]:
    """A compiler in this process would slow the frames, so another process fills the cache first."""
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as compiler:

        def load() -> None:
            _rehearse_chapter(CHAPTERS[0])
            if compiler.wait() == 0:
                rehearse()

        Job(load)
        try:
            yield
        finally:
            compiler.terminate()


def rehearse() -> None:
    # The story's first chapters need no solver, but any other choice at the menu does.
    scenario = load_scenario(DEFAULT_SCENARIO)
    tell(scenario)
    Call(scenario)
    Ladder(0).consult("audience")
    for chapter in CHAPTERS:
        _rehearse_chapter(chapter)
    for learner in LEARNERS:
        Draft(learner=learner).solve()


def _rehearse_chapter(chapter: Chapter) -> None:
    """Each step, and its first move."""
    for index in range(len(chapter.steps)):
        for option in Telling.opening(chapter).at(index).page().options[:1]:
            if option.choose:
                option.choose().page()


if __name__ == "__main__":
    rehearse()
