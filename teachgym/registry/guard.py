"""The way into an agent's code."""

from collections.abc import Callable
from typing import Any

from teachgym.concepts import ConceptClass
from teachgym.errors import AgentExitError
from teachgym.registry.agent_files import return_borrowed
from teachgym.registry.users_code import describe


class Guard:
    """Runners make every call to an agent through its guard. A tournament's guard also runs the clock."""

    def call(self, method: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return method(*arguments)
        except SystemExit as error:
            raise AgentExitError(describe(error)).with_traceback(error.__traceback__) from None
        finally:
            return_borrowed()

    def build(self, factory: Callable[..., Any], concepts: ConceptClass, seed: int) -> Any:
        return self.call(lambda: factory(concepts, seed=seed))
