"""The way into an agent's code."""

from collections.abc import Callable
from typing import Any, NamedTuple

from teachgym.errors import AgentExitError
from teachgym.registry.agent_files import return_borrowed
from teachgym.registry.users_code import describe


def _untimed(method: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return method(*arguments)
    except SystemExit as error:
        raise AgentExitError(describe(error)).with_traceback(error.__traceback__) from None
    finally:
        return_borrowed()


class Guard(NamedTuple):
    """Runners build an agent, and make every call to it, through these. A tournament's run on its clock."""

    build: Callable[..., Any] = _untimed
    call: Callable[..., Any] = _untimed
