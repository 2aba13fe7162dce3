"""Telling the user's own code from what is installed, and saying where in it something went wrong."""

import re
import site
import sys
import sysconfig
import traceback
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from types import FrameType

from teachgym.errors import AgentExitError, InputError

#: How the packages begin that agents' files are loaded in.
AGENT_PACKAGES = "teachgym_agent_file_"

_LONGEST_REASON = 400
# Beginners' usual slips, by a piece of Python's own message.
_HINTS = {
    "has no attribute 'concepts'": "an agent's __init__ and reset must each call their super()",
    "out of bounds for int8": "an observation's cells are int8, so write int(cell) in a sum",
    "not tensor(": "write bool(...) around a tensor",
    "maximum recursion depth": "if predict calls self.hypothesis(), write super().hypothesis()",
}


@cache
def is_library(folder: str) -> bool:
    """Whether packages are installed in a folder. Wherever that is, installers leave their .dist-info in it."""
    pythons = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return folder in pythons or any(Path(folder).glob("*.dist-info"))


def is_installed(package: str) -> bool:
    """Whether a top-level name belongs to Python, teachgym or a library."""
    if package in sys.stdlib_module_names or package == "teachgym":
        return True
    return PathFinder.find_spec(package, [folder for folder in sys.path if is_library(folder)]) is not None


def is_users(module: str) -> bool:
    """Whether a loaded module is the user's own. One that was never imported was made by exec or in a notebook."""
    package = module.partition(".")[0]
    if package == "__main__" or package.startswith(AGENT_PACKAGES) or package not in sys.modules:
        return True
    top = sys.modules[package]
    place = getattr(top, "__file__", None) or next(iter(getattr(top, "__path__", ())), None)
    if package in sys.stdlib_module_names or package == "teachgym" or not isinstance(place, str):
        return False
    path = Path(place).absolute()
    return not is_library(str(path.parents[1 if path.stem == "__init__" else 0]))


def users_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    """The calls in the user's code that led to `error`, each with its line."""
    frames = traceback.walk_tb(error.__traceback__)
    return [(frame, line) for frame, line in frames if is_users(frame.f_globals.get("__name__", "builtins"))]


def describe(error: BaseException) -> str:
    """On one line, with the last place in the user's code that it came through."""
    if isinstance(error, AgentExitError):
        return str(error)
    text = str(error)
    if not isinstance(error, InputError):
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    text = " ".join(without_addresses(text).encode(errors="backslashreplace").decode().split())[:_LONGEST_REASON]
    places = [f" ({Path(frame.f_code.co_filename).name}, line {line})" for frame, line in users_frames(error)[-1:]]
    return "".join([text, *places, hints(text)])


def hints(message: str) -> str:
    return "".join(f"; {hint}" for sign, hint in _HINTS.items() if sign in message)


def without_addresses(text: str) -> str:
    """`text` without what differs between processes: addresses, and the packages that agents' files are loaded in."""
    return re.sub(rf" at 0x[0-9a-fA-F]+|{AGENT_PACKAGES}\w+\.", "", text)
