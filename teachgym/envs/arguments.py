"""From an environment's arguments to the games that it runs."""

import difflib
from typing import Any

from gymnasium.vector import AutoresetMode

from teachgym.concepts import FixedTarget, Target
from teachgym.concepts.allowed import Allowed
from teachgym.envs.learners import is_hidden
from teachgym.envs.views import observation_bytes
from teachgym.errors import InputError
from teachgym.registry import Seat
from teachgym.rules.batch import Batch, Starts
from teachgym.rules.generated_batch import GeneratedBatch, TaskGenerator, sample_class
from teachgym.rules.teach import STATUS, Terms
from teachgym.scenario import Scenario
from teachgym.scenario.setting import Source, fixed_target, setting, turns

MAX_BYTES = 2**32
MAX_LOOPED_ENVS = 2**14
_FIXED = ("scenario", "concepts", "k", "max_lies", "allowed", "learner", "teacher", "tasks")


def teach_setting(
    scenario: Source | None,
    concepts: Any,
    k: int | None,
    target: Target | None,
    max_lies: int | None,
    allowed: Allowed,
    tasks: TaskGenerator | None,
) -> Scenario:
    if tasks is None:
        return setting(scenario, concepts, k, target, max_lies, allowed)
    if not isinstance(tasks, TaskGenerator):
        raise InputError(f"tasks must be a generator such as RandomTasks(16, 8, k=2), not {tasks!r}")
    given = {"scenario": scenario, "concepts": concepts, "k": k, "target": target, "allowed": allowed}
    for name, value in given.items():
        if value is not None:
            raise InputError(f"generated tasks bring their own class, examples, target and k: leave out {name}")
    generated = Scenario(name="generated", title="A generated task", description="", concepts=sample_class(tasks))
    return setting(generated, k=tasks.k, max_lies=max_lies)


def autoreset(given: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(given)
    except ValueError:
        modes = ", ".join(repr(mode.value) for mode in AutoresetMode)
        raise InputError(f"autoreset_mode must be an AutoresetMode or one of {modes}, not {given!r}") from None


def reset_target(scenario: Scenario, options: dict[str, Any]) -> FixedTarget | None:
    """The target of a reset with these options. None means that a row is to be drawn."""
    # A key that is like none of ours may be meant for a wrapper.
    for key in options.keys() - {"target", "reset_mask"}:
        if key in _FIXED or difflib.get_close_matches(str(key).lower(), ["target"]):
            raise InputError(f"reset() takes the option 'target', not {key!r}: all else is fixed by gym.make")
    return fixed_target(scenario, options.get("target"))


def reset_starts(batch: Batch, options: dict[str, Any] | None) -> Starts:
    """What a reset with these options restarts the games with."""
    target = reset_target(batch.scenario, options) if options else batch.scenario.target
    return batch.starts if target == batch.scenario.target else batch.starts_with(target)


def check_memory(
    scenario: Scenario, size: int, views: tuple[str, ...], generated: bool, learner_bytes: int = 0
) -> None:
    concepts = scenario.concepts
    state = STATUS.itemsize + concepts.everyone.nbytes + (2 * concepts.matrix.size if generated else 0) + learner_bytes
    # Beside an observation, Gymnasium keeps four arrays of bounds.
    needed = size * (state + 5 * observation_bytes(concepts, turns(scenario), views))
    if needed > MAX_BYTES:
        raise InputError(
            f"{size:,} environments with these observations need {needed / 2**30:,.1f} GiB; the limit is 4 GiB"
        )


def new_batch(
    scenario: Scenario, tasks: TaskGenerator | None, size: int, reward: str, views: tuple[str, ...], seat: Seat | None
) -> Batch:
    if reward not in ("sparse", "dense"):
        raise InputError(f"reward must be 'sparse' or 'dense', not {reward!r}")
    k, learner = turns(scenario), seat and seat.agent
    terms = Terms(
        max_lies=k if scenario.max_lies is None else min(scenario.max_lies, k),
        dense=reward == "dense" and not is_hidden(seat),
        needs_version_space=bool(getattr(learner, "needs_version_space", True)),
        worst_case=seat is None,
    )
    logs = views if seat is None else (*views, "history")
    return Batch(scenario, terms, size, logs) if tasks is None else GeneratedBatch(tasks, scenario, terms, size, logs)
