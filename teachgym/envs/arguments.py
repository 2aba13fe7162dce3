"""From an environment's arguments to the games that it runs."""

import difflib
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from teachgym.concepts import Target
from teachgym.envs.views import observation_bytes
from teachgym.errors import InputError
from teachgym.rules.batch import Batch
from teachgym.rules.generated_batch import GeneratedBatch, TaskGenerator, sample_class
from teachgym.rules.teach import GAME, Terms
from teachgym.scenario import Scenario
from teachgym.scenario.setting import Source, setting, target_row, turns

MAX_BYTES = 2**32
MAX_LOOPED_ENVS = 2**14
_FIXED = ("scenario", "concepts", "k", "max_lies", "learner", "teacher", "tasks")


def teach_setting(
    scenario: Source | None,
    concepts: Any,
    k: int | None,
    target: Target | None,
    max_lies: int | None,
    tasks: TaskGenerator | None,
) -> Scenario:
    if tasks is None:
        return setting(scenario, concepts, k, target, max_lies)
    if not isinstance(tasks, TaskGenerator):
        raise InputError(f"tasks must be a generator such as RandomTasks(16, 8, k=2), not {tasks!r}")
    for name, value in {"scenario": scenario, "concepts": concepts, "k": k, "target": target}.items():
        if value is not None:
            raise InputError(f"generated tasks bring their own class, target and k: leave out {name}")
    generated = Scenario(name="generated", title="A generated task", description="", concepts=sample_class(tasks))
    return setting(generated, k=tasks.k, max_lies=max_lies)


def autoreset(given: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(given)
    except ValueError:
        modes = ", ".join(repr(mode.value) for mode in AutoresetMode)
        raise InputError(f"autoreset_mode must be an AutoresetMode or one of {modes}, not {given!r}") from None


def target_pool(scenario: Scenario, options: dict[str, Any] | None = None, dealt: bool = False) -> NDArray[np.intp]:
    """The rows from which a reset with these options draws its target."""
    # A key that is like none of ours may be meant for a wrapper.
    for key in (options or {}).keys() - {"target", "reset_mask"}:
        if key in _FIXED or difflib.get_close_matches(str(key).lower(), ["target"]):
            raise InputError(f"reset() takes the option 'target', not {key!r}: all else is fixed by gym.make")
    row = target_row(scenario, options.get("target") if options else None)
    if dealt and row is not None:
        raise InputError("generated tasks bring their own target: leave it out of the options")
    return scenario.concepts.distinct.copy() if row is None else np.array([row], np.intp)


def check_memory(scenario: Scenario, size: int, views: tuple[str, ...], dealt: bool) -> None:
    concepts = scenario.concepts
    state = GAME.itemsize + concepts.everyone.nbytes + (2 * concepts.matrix.size if dealt else 0)
    # Beside an observation, Gymnasium keeps four arrays of bounds.
    needed = size * (state + 5 * observation_bytes(concepts, turns(scenario), views))
    if needed > MAX_BYTES:
        raise InputError(
            f"{size:,} environments with these observations need {needed / 2**30:,.1f} GiB; the limit is 4 GiB"
        )


def new_batch(scenario: Scenario, tasks: TaskGenerator | None, size: int, reward: str, learner: Any = None) -> Batch:
    if reward not in ("sparse", "dense"):
        raise InputError(f"reward must be 'sparse' or 'dense', not {reward!r}")
    concepts, k = scenario.concepts, turns(scenario)
    max_lies = k if scenario.max_lies is None else min(scenario.max_lies, k)
    needs_version_space = bool(getattr(learner, "needs_version_space", True))
    terms = Terms(k, max_lies, concepts.total_units, reward == "dense", needs_version_space, learner is None)
    return Batch(concepts, terms, size) if tasks is None else GeneratedBatch(tasks, concepts, terms, size)
