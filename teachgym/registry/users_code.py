"""Telling the user's own code from what is installed, and saying where in it something went wrong."""

import dis
import site
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FrameType, ModuleType

from teachgym.errors import InputError

_LONGEST_REASON = 400
# Beginners' usual slips, by a piece of Python's own message.
_HINTS = {
    "has no attribute 'concepts'": "an agent's __init__ and reset must each call their super()",
    "out of bounds for int8": "an observation's cells are int8, so write int(cell) in a sum",
}


def is_users(module: str) -> bool:
    """Whether a loaded module is neither installed nor part of teachgym or Python."""
    package = module.partition(".")[0]
    if module == "__main__" or (module not in sys.modules and package not in sys.modules):
        return True
    file = getattr(sys.modules.get(module), "__file__", None)
    # Some of torch's modules give a made-up file name.
    return package != "teachgym" and isinstance(file, str) and Path(file).is_absolute() and not is_installed(Path(file))


def users_modules() -> dict[str, ModuleType]:
    """Those that the user's code has imported."""
    loaded = sys.modules.copy().items()
    return {name: module for name, module in loaded if is_users(name) and module.__name__ == name != "__main__"}


@cache
def is_installed(path: Path) -> bool:
    return any(map(path.resolve().is_relative_to, _library_folders()))


@cache
def _library_folders() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return [Path(folder).resolve() for folder in folders]


def global_names(code: CodeType) -> Iterator[str]:
    """The variables of its module that a function reads or sets."""
    uses = ("LOAD_GLOBAL", "LOAD_NAME", "STORE_GLOBAL")
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in uses)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from global_names(constant)


def users_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    """The calls in the user's code that led to `error`, each with its line."""
    frames = traceback.walk_tb(error.__traceback__)
    return [(frame, line) for frame, line in frames if is_users(frame.f_globals.get("__name__", "builtins"))]


def describe(error: BaseException) -> str:
    """On one line, with the last place in the user's code that it came through."""
    text = str(error) if isinstance(error, InputError) else traceback.format_exception_only(error)[-1]
    text = " ".join(text.encode(errors="backslashreplace").decode().split())[:_LONGEST_REASON]
    places = [f" ({Path(frame.f_code.co_filename).name}, line {line})" for frame, line in users_frames(error)[-1:]]
    return "".join([text, *places, *(f"; {hint}" for sign, hint in _HINTS.items() if sign in text)])
