"""A new agent for each episode, where `reset` cannot be trusted to make one forget the last."""

import copy
import logging
from collections.abc import Callable
from functools import lru_cache
from time import process_time
from typing import Any

from teachgym.concepts import ConceptClass
from teachgym.registry.variables import copies_faithfully, pickled
from teachgym.seeds import global_generators

_SLOW_SECONDS = 0.005
_SECONDS_WORTH_A_HINT = 0.05


def cannot_forget(agent: Any) -> bool:
    """Whether it is the user's, and only inherits its `reset`, which knows nothing of what the subclass keeps."""
    return _inherits_reset(type(agent))  # type: ignore[arg-type]


@lru_cache(256)
def _inherits_reset(kind: type) -> bool:
    return hasattr(kind, "reset") and "reset" not in vars(kind) and not kind.__module__.startswith("teachgym.")


class Renewal:
    """Builds an agent again and again. One that is slow to build, and comes out alike each time, is copied instead."""

    def __init__(self, build: Callable[..., Any], may_copy: Callable[[Any], bool] = copies_faithfully) -> None:
        self._build, self._may_copy = build, may_copy
        self._builds = 0
        self._first: tuple[ConceptClass, int, bytes | None] | None = None
        self._original: Any = None

    def if_needed(self, agent: Any, concepts: ConceptClass, seed: int) -> Any:
        """The agent to `reset` for the next episode."""
        return self.new(concepts, seed) if cannot_forget(agent) else agent

    def new(self, concepts: ConceptClass, seed: int) -> Any:
        if self._original is not None and self._first and concepts is self._first[0]:
            return copy.deepcopy(self._original)
        self._builds += 1
        if self._builds > 2:
            return self._build(concepts, seed=seed)
        generators, start = global_generators(), process_time()
        agent = self._build(concepts, seed=seed)
        if (seconds := process_time() - start) > _SLOW_SECONDS:
            state = {name: value for name, value in getattr(agent, "__dict__", {}).items() if name != "seed"}
            drew = global_generators() != generators
            self._compare(agent, (concepts, seed, None if drew or not state else pickled(state, [])))
        if self._builds == 2 and self._original is None and seconds > _SECONDS_WORTH_A_HINT and cannot_forget(agent):
            hint = "teachgym: %s has no reset() of its own, so each episode builds it anew, in %.2g s."
            logging.getLogger("teachgym").warning(hint, type(agent).__name__, seconds)
        return agent

    def _compare(self, agent: Any, built: tuple[ConceptClass, int, bytes | None]) -> None:
        if self._first is None:
            self._first = built
            return
        (concepts, seed, state), (first_concepts, first_seed, first_state) = built, self._first
        alike = concepts is first_concepts and (seed == first_seed or (state is not None and state == first_state))
        if alike and self._may_copy(agent):
            self._original = copy.deepcopy(agent)
