"""The user's own files: finding those that an agent imports, and laying them out on another machine."""

import ast
import itertools
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import NamedTuple

from teachgym.errors import InputError
from teachgym.files.text import read_bytes
from teachgym.registry.users_code import is_installed

_MOST_FILES, _MOST_BYTES = 10_000, 2**30


@dataclass
class Sources:
    """Files by their absolute paths, and the folders from which some are imported."""

    files: dict[str, bytes] = field(default_factory=dict)
    roots: set[str] = field(default_factory=set)
    _modules: dict[str, Path] = field(default_factory=dict)

    def add(self, path: Path) -> bytes:
        if path.as_posix() not in self.files:
            self.files[path.as_posix()] = read_bytes(path, _MOST_BYTES)
            if sum(map(len, self.files.values())) > _MOST_BYTES:
                raise InputError(f"with {path}, the agents' files pass the limit of 1 GiB")
        return self.files[path.as_posix()]

    def add_script(self, path: Path) -> set[Path]:
        """Add a Python file and the user's modules that it imports, and name them all."""
        found = {path}
        for name in _imports(self.add(path), ""):
            self.add_module(name, path.parent, found)
        return found

    def add_module(self, name: str, folder: Path | None, found: set[Path]) -> None:
        """Add a module with its packages and imports, if it lies in `folder` or the user's part of `sys.path`."""
        parts = name.split(".")
        if not all(parts) or parts[0] == "teachgym" or parts[0] in sys.stdlib_module_names:
            return
        roots = _users_roots(parts[0], folder)
        for depth in range(1, len(parts) + 1):
            for root in roots:
                if path := _module_file(root, parts[:depth]):
                    self._add_import(".".join(parts[:depth]), path, root, folder, found)
                    break

    def _add_import(self, name: str, path: Path, root: Path, folder: Path | None, found: set[Path]) -> None:
        if self.add(other := self._modules.setdefault(name, path)) != self.add(path):
            raise InputError(f"agents import two different modules called {name}, {other} and {path}: rename one")
        if path not in found:
            found.add(path)
            self.roots.add(root.as_posix())
            package = name if path.name == "__init__.py" else name.rpartition(".")[0]
            for imported in _imports(self.add(path), package):
                self.add_module(imported, folder, found)

    def install(self, spare: Path) -> str:
        """Make the files usable here: in place if they are there and unchanged, or else below `spare`.

        Returns the prefix for `placed`.
        """
        in_place = all(Path(path).is_file() and Path(path).read_bytes() == data for path, data in self.files.items())
        prefix = "" if in_place else spare.as_posix()
        if prefix:
            for path, data in self.files.items():
                copy = Path(placed(prefix, path))
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(data)
        sys.path += [placed(prefix, root) for root in sorted(self.roots)]
        sys.meta_path.insert(0, _Pinned({name: placed(prefix, p.as_posix()) for name, p in self._modules.items()}))
        return prefix


class _Pinned(NamedTuple):
    """Imports the very files that were fingerprinted. The path may also lead to another entrant's of the same name."""

    files: dict[str, str]

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return spec_from_file_location(name, self.files[name]) if name in self.files else None


def _users_roots(package: str, folder: Path | None) -> list[Path]:
    """Where to look for a package. An agent's own folder comes first, but hides nothing that is installed."""
    entries = [Path(entry).resolve() for entry in sys.path]
    if PathFinder.find_spec(package, [str(entry) for entry in entries if is_installed(entry)]):
        return list(itertools.takewhile(lambda entry: not is_installed(entry), entries))
    return [*filter(None, [folder]), *itertools.filterfalse(is_installed, entries)]


def files_at(path: Path) -> list[Path]:
    """A file, or those in a folder."""
    if not path.is_dir():
        return [path]
    entries = list(itertools.islice(path.rglob("*"), _MOST_FILES + 1))
    if len(entries) > _MOST_FILES:
        raise InputError(f"{path} holds more than {_MOST_FILES:,} files, too many to send to workers")
    return sorted(filter(Path.is_file, entries))


def placed(prefix: str, path: str) -> str:
    """Where one of the user's files is to be found in a worker."""
    return f"{prefix}/{path.replace(':', '').lstrip('/')}" if prefix else path


def _module_file(root: Path, parts: list[str]) -> Path | None:
    candidates = root.joinpath(*parts, "__init__.py"), root.joinpath(*parts[:-1], f"{parts[-1]}.py")
    return next(filter(os.path.isfile, candidates), None)  # which takes any name, however long


def _imports(source: bytes, package: str) -> Iterator[str]:
    """Every dotted name that may be a module which `source` imports."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return  # loading it will say what is wrong
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package.rsplit(".", node.level - 1)[0] if node.level else ""
            yield from (".".join(filter(None, (above, node.module, alias.name))) for alias in node.names)
