"""The `teachgym` command."""

import importlib
import pkgutil
import sys
import traceback
from collections.abc import Sequence

import typer

from teachgym.errors import InputError, TimeLimitError
from teachgym.registry.users_code import describe, users_frames
from teachgym.ui import commands
from teachgym.ui.terminal import complain

_FRAMES = 10


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command, and exit with its status."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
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
        app.command(name)(importlib.import_module(f"{commands.__name__}.{name}").command)
    try:
        app(arguments, prog_name="teachgym")
    except (InputError, TimeLimitError) as error:
        complain(str(error))
        sys.exit(2)
    except Exception as error:
        # A fault in the user's agent shows their own lines alone.
        if not (frames := users_frames(error)):
            raise
        complain("".join([describe(error), "\n", *traceback.StackSummary.extract(frames[-_FRAMES:]).format()]).rstrip())
        sys.exit(1)
