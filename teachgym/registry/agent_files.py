"""Loading an agent's file together with the modules beside it.

Each file becomes a package of its own, so two students may both have a `helper.py`. Its `import helper` is turned into
an import from that package. The whole package is loaded anew once any of its files has been edited.
"""

import builtins
import importlib
import importlib.util
import sys
import traceback
import zlib
from collections.abc import Sequence
from functools import cache
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from itertools import count
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from teachgym.registry.users_code import AGENT_PACKAGES, is_installed, is_library

_packages: dict[str, "_Package"] = {}
#: The plain names under which a helper has been lent to `pickle` or `importlib`.
_borrowed: dict[str, ModuleType] = {}


def load_file(path: Path) -> ModuleType:
    path = path.resolve()
    importlib.invalidate_caches()  # a helper may be newer than Python's listing of the folder
    for edition in count():
        name = f"{AGENT_PACKAGES}{zlib.crc32(bytes(path)):08x}_{edition}"
        if name not in _packages:
            _packages[name] = _Package(name, path)
        if _packages[name].is_current():
            break
    try:
        return importlib.import_module(f"{name}.{_packages[name].main}")
    finally:
        return_borrowed()


def return_borrowed() -> None:
    """Free the plain names, since other code may mean its own module by one."""
    while _borrowed:
        name, module = _borrowed.popitem()
        if sys.modules.get(name) is module:
            del sys.modules[name]


class _Package:
    def __init__(self, name: str, path: Path) -> None:
        self.name, self.path, self.main = name, path, path.stem.replace(".", "_")
        self.sources = {path: path.read_bytes()}
        self._is_helper = cache(self._look_for)
        self.builtins = vars(builtins) | {"__import__": self._import}
        sys.modules[name] = ModuleType(name)
        self._folders = sys.modules[name].__path__ = [str(path.parent)]

    def is_helper(self, module: str) -> bool:
        """Whether `import module` means one in the agent's folders. None there hides one that is installed."""
        return self._is_helper(module, *sys.path)

    def _look_for(self, module: str, *search_path: str) -> bool:
        # A folder below the agent's counts once it is on `sys.path`, as the agent may put it there.
        below = (folder for entry in search_path if self.path.parent in (folder := Path(entry).resolve()).parents)
        self._folders[1:] = [str(folder) for folder in below if not is_library(str(folder))]
        if (beside := PathFinder.find_spec(module, self._folders)) is None or is_installed(module):
            return False
        # As in Python itself, a folder with no __init__.py is the last resort.
        return beside.has_location or not getattr(PathFinder.find_spec(module), "has_location", False)

    def is_current(self) -> bool:
        self._is_helper.cache_clear()
        return all(path.is_file() and path.read_bytes() == source for path, source in self.sources.items())

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or not self.is_helper(top):
            return builtins.__import__(name, globals, locals, fromlist, level)
        # A relative import from the package. With no names to import from it, this returns the top module.
        module = builtins.__import__(name, {"__package__": self.name}, None, fromlist, 1)
        if fromlist == []:  # only C code, such as pickle's, asks in this way, and it then looks in sys.modules
            _lend(name, sys.modules[f"{self.name}.{name}"])
        return module


def _lend(name: str, module: ModuleType) -> None:
    if name not in sys.modules:
        sys.modules[name] = _borrowed[name] = module


class _Loader(SourceFileLoader):
    """Compiles the source each time, since Python's bytecode cache misses an edit made within the same second."""

    def get_code(self, fullname: str) -> CodeType:
        path, sources = Path(self.path), _packages[fullname.partition(".")[0]].sources
        return self.source_to_code(sources.setdefault(path, path.read_bytes()), self.path)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = _packages[self.name.partition(".")[0]].builtins
        super().exec_module(module)


class _Finder:
    """Finds the modules of agents' packages."""

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        top, _, rest = name.partition(".")
        if (package := _packages.get(top)) is None:
            return None
        if rest == package.main:
            spec = importlib.util.spec_from_file_location(name, package.path)
        else:
            spec = PathFinder.find_spec(name, path)
        if spec is not None and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Lender(Loader):
    """The last resort for a helper that is asked for by its plain name, as `torch.load` and `import_module` do."""

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        for frame, _ in traceback.walk_stack(sys._getframe()):
            if package := _packages.get(str(frame.f_globals.get("__name__")).partition(".")[0]):
                found = path is None and package.is_helper(name)
                return ModuleSpec(name, self, loader_state=package.name) if found else None
        return None

    def exec_module(self, module: Any) -> None:
        del sys.modules[module.__name__]
        _lend(module.__name__, importlib.import_module(f"{module.__spec__.loader_state}.{module.__name__}"))


sys.meta_path[:] = [_Finder(), *sys.meta_path, _Lender()]
