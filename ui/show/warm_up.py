"""Playing every mode once, unseen, so that its kernels are compiled and loaded before the player gets there."""

import gc
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from teachgym.scenario import load_scenario
from teachgym.scenario.setting import DEFAULT_SCENARIO
from teachgym.ui.show.logic.friend_call import FriendCall
from teachgym.ui.show.logic.job import Job
from teachgym.ui.show.logic.ladder import Ladder
from teachgym.ui.show.logic.sandbox_draft import LEARNERS, Draft
from teachgym.ui.show.logic.scenes import tell
from teachgym.ui.show.story.chapters import CHAPTERS
from teachgym.ui.show.story.pages import Bookmark


@contextmanager
def warming_up() -> Iterator[None]:
    """A compiler in this process would slow the frames, so another process fills the cache first."""
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as compiler:
        Job(partial(_load_after, compiler))
        try:
            yield
        finally:
            compiler.terminate()


def _load_after(compiler: "subprocess.Popen[bytes]") -> None:
    if compiler.wait() == 0:
        warm_up()
        gc.freeze()  # searching all that is now loaded for garbage would hold up a frame now and then


def warm_up() -> None:
    """In the order in which a new player needs the kernels."""
    for chapter in CHAPTERS:
        for index in range(len(chapter.steps)):
            Bookmark.opening(chapter).at(index).page()
    scenario = load_scenario(DEFAULT_SCENARIO)
    tell(scenario)
    FriendCall(scenario)
    Ladder(0).consult("audience")
    for learner in LEARNERS:
        Draft(learner=learner).solve()


if __name__ == "__main__":
    warm_up()
