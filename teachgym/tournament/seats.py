"""What stands in for an agent in a match: it times each call, and puts a new agent in place for each episode."""

import copy
import functools
import sys
from collections.abc import Callable
from time import perf_counter, process_time
from typing import Any

from teachgym.concepts import ConceptClass
from teachgym.learner_states import GENERATORS
from teachgym.match import global_generators, seed_global_generators
from teachgym.registry import AgentSpec, Factory
from teachgym.tournament.clock import LENT, Clock
from teachgym.tournament.layout import Side
from teachgym.users_code import is_users, users_modules
from teachgym.variables import Known, Variables, copies_faithfully

#: Building an agent may take this many seconds, even where a move may not.
BUILD_SECONDS = 10.0
# An agent that takes longer than this to build is copied instead.
_SLOW_BUILD_SECONDS = 0.005
_MOVES = ("reset", "act", "learn", "predict", "hypothesis", "query", "pose", "answer")


class Contender:
    """An entrant's code, loaded in a worker."""

    def __init__(self, spec: AgentSpec, builtin: bool, known: Known) -> None:
        self.spec, self.builtin, self._known = spec, builtin, known
        # Among the variables, because a partial, a bound method or a parameter can hold state too.
        self.recipe: dict[str, Any] = {"factory": spec.factory(), "parameters": tuple(spec.parameters.items())}
        self.note_variables()

    def note_variables(self) -> None:
        self.variables = Variables({} if self.builtin else self.recipe, self._known)
        self._modules = users_modules() if self.variables.one_way else {}

    def load_anew(self) -> Factory:
        """Its factory from a new run of the user's modules. Other entrants keep the old ones."""
        for name in self._modules:
            sys.modules.pop(name, None)
        try:
            return self.spec.factory()
        finally:
            sys.modules.update(self._modules)


class Seat:
    def __init__(
        self, contender: Contender, side: Side, clock: Clock, limit: float, concepts: ConceptClass, **told: Any
    ) -> None:
        self.contender, self.seconds = contender, 0.0
        self._side, self._clock, self._limit, self._concepts, self._told = side, clock, limit, concepts, told
        self._original: Any = None
        self._renewals = 0
        seed_global_generators(0)
        before = global_generators()
        self.agent = self._timed_build(self._build)
        self._build_draws = global_generators() != before

    def renew(self) -> None:
        """Replace the agent with one that has never played."""
        if self._original is not None:
            self.agent = self._timed_build(lambda: copy.deepcopy(self._original))
            return
        if self._build_draws or self.contender.variables.one_way:
            seed_global_generators(0)
        self._renewals += 1
        start = process_time() if self._renewals == 1 else None
        self.agent = self._timed_build(self._build)
        if start is not None and process_time() - start > _SLOW_BUILD_SECONDS:
            if self._timed_build(self._copy_is_faithful):
                self._original = self.agent
            self.contender.variables.restore(thorough=True)
            self.renew()

    def uses_chance(self) -> bool:
        if getattr(self.agent, "deterministic", False):
            return False
        held = getattr(self.agent, "__dict__", {}).values()
        return self.contender.builtin or any(isinstance(value, GENERATORS) for value in held)

    def __getattr__(self, name: str) -> Any:
        value = getattr(self.agent, name)
        if name not in _MOVES:
            return value
        call, side, limit = self._clock.call, self._side, self._limit

        def timed(*arguments: Any) -> Any:
            result, seconds = call(side, limit, getattr(self.agent, name), *arguments)
            self.seconds += seconds
            return result

        setattr(self, name, timed)
        return timed

    def _build(self) -> Any:
        recipe = self.contender.recipe
        factory = self.contender.load_anew() if self.contender.variables.one_way else recipe["factory"]
        return factory(self._concepts, seed=0, **dict(recipe["parameters"], **self._told))

    def _timed_build(self, build: Callable[[], Any]) -> Any:
        return self._clock.call(self._side, max(self._limit, BUILD_SECONDS), build)[0]

    def _copy_is_faithful(self) -> bool:
        """A copy would miss the variables that building sets, and share those that cannot be put back."""
        variables = self.contender.variables
        return not (variables.changed(thorough=True) or variables.one_way) and copies_faithfully(self.agent)


def on_loan(learner: Contender, clock: Clock, concepts: ConceptClass) -> AgentSpec:
    """The learner for a built-in teacher to search against. It marks its calls, so that its faults stay its own."""
    dials = clock.dials

    def marked(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method, updated=())
        def call(*arguments: Any, **keywords: Any) -> Any:
            if dials[LENT]:
                return method(*arguments, **keywords)
            dials[LENT] = perf_counter()
            result = method(*arguments, **keywords)
            dials[LENT] = 0
            return result

        return call

    @functools.cache
    def marked_class(plain: Any) -> type:
        def forwarding(name: str) -> Callable[..., Any]:
            def method(self: Any, *arguments: Any) -> Any:
                result = getattr(super(subclass, self), name)(*arguments)
                if name == "hypothesis":
                    concepts.cost(result, 0)  # raises unless it labels every instance
                return result

            return marked(method)

        body: dict[str, Any] = {name: forwarding(name) for name in _MOVES if hasattr(plain, name)}
        body |= {"__slots__": (), "remembers": vars(plain).get("remembers")}
        subclass: Any = type(plain.__name__, (plain,), body)
        return subclass  # type: ignore[no-any-return]

    @functools.wraps(learner.recipe["factory"], updated=())
    def build(*arguments: Any, **keywords: Any) -> Any:
        built = learner.recipe["factory"](*arguments, **keywords)
        if is_users(type(built).__module__):
            built.__class__ = marked_class(type(built))  # type: ignore[arg-type]
        return built

    return AgentSpec(marked(build), learner.spec.parameters)
