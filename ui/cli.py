"""The `teachgym` command."""

import errno
import functools
import importlib
import io
import pkgutil
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import Any

import typer

from teachgym.errors import BrokenProofError, InputError, TimeLimitError
from teachgym.registry.users_code import describe, hints, users_frames
from teachgym.ui import commands
from teachgym.ui.terminal import complain

_FRAMES = 10


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command, and exit with its status."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    for stream in (sys.stdout, sys.stderr):
        # A file or a pipe on Windows has an encoding that lacks most letters.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    app = typer.Typer(
        callback=lambda: None,
        help="Teaching as a game: exact lessons, learners, tournaments and a quiz show.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    # Importing only the command that runs keeps every start short.
    for name in set(arguments[:1]).intersection(names) or names:
        app.command(name)(_explained(importlib.import_module(f"{commands.__name__}.{name}").command))
    app(arguments, prog_name="teachgym")


def _explained(command: Callable[..., None]) -> Callable[..., None]:
    """Catches errors inside the command, because typer would take an agent's EOFError for a closed keyboard."""

    @functools.wraps(command)
    def run(**given: Any) -> None:
        try:
            command(**given)
            sys.stdout.flush()
        except Exception as error:
            if frames := users_frames(error):  # a fault in the user's agent shows their own lines alone
                lines = traceback.StackSummary.extract(frames[-_FRAMES:]).format()
                complain("".join([describe(error), "\n", *lines]).rstrip())
            elif isinstance(error, InputError | TimeLimitError | BrokenProofError):
                complain(str(error) + hints(str(error)))
            elif isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                complain(f"cannot write the output: {error.strerror}")
                sys.stdout = io.StringIO()  # or Python would try again as it exits
            else:
                raise
            sys.exit(2 if isinstance(error, InputError | TimeLimitError) else 1)

    return run
