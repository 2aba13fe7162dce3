"""Scoring one reply to one task. It needs no state and no search."""

import operator
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from teachgym.agent import example_of
from teachgym.concepts import Example
from teachgym.errors import InputError
from teachgym.text.markup import UnreadableReplyError
from teachgym.text.replies import Reader
from teachgym.text.tasks import TextTask, checked_task

#: What a regret of 1 would earn. It keeps every lesson above an unreadable reply, which earns 0.
LEAST_REWARD = 0.1

_reader = lru_cache(256)(Reader)


class Score(NamedTuple):
    """An unreadable reply, like a forfeit, has error 1."""

    readable: bool
    error: float
    regret: float
    lies: int  # how many labels were false, whether by design or by a slip
    reward: float
    forfeit: bool = False
    examples: tuple[Example, ...] = ()
    problem: str = ""  # why it is unreadable, or forfeits

    @property
    def optimal(self) -> bool:
        return self.readable and self.regret == 0


def score(reply: str, task: Mapping[str, Any]) -> Score:
    """Play the lesson in `reply` against the worst-case learner. `task` is one from `make_tasks` or from a file."""
    if not isinstance(reply, str):
        raise InputError(f"a reply must be text, not {type(reply).__name__}")
    checked = checked_task(task)
    try:
        examples = tuple(map(example_of, _reader(tuple(checked["instances"])).lesson(reply)))
    except UnreadableReplyError as reason:
        return Score(False, 1.0, 1 - checked["optimal_error"], 0, 0.0, problem=str(reason))
    error, lies, problem = _play(checked, examples)
    regret = error - checked["optimal_error"]
    # Tools that rewrite JSON may round the task's errors. A true difference is a whole instance.
    regret = 0.0 if abs(regret) < 1e-6 else regret
    if regret < 0:
        raise InputError(f"the task {checked['id']!r} has been altered: a lesson beats its optimal_error")
    return Score(True, error, regret, lies, 1 - (1 - LEAST_REWARD) * regret, bool(problem), examples, problem)


def _play(task: TextTask, examples: tuple[Example, ...]) -> tuple[float, int, str]:
    """The error, the number of lies, and the cause of any forfeit. As in Teach-v0, a forfeit ends the lesson."""
    left, truth, lies = task["concepts"], task["concepts"][task["target"]], 0
    for instance, label in examples:
        lies += label != truth[instance]
        left = [row for row in left if row[instance] == label]
        if lies > task["max_lies"]:
            return 1.0, lies, "it gives a false label where that is forbidden"
        if not left:
            return 1.0, lies, "no row agrees with all its examples"
    if len(examples) > task["k"]:
        return 1.0, lies, "it gives too many examples"
    return max(sum(map(operator.ne, row, truth)) for row in left) / len(truth), lies, ""
