"""The user's own files: finding those that an agent imports, and laying them out on another machine."""

import ast
import itertools
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from teachgym.errors import InputError
from teachgym.files.text import read_bytes
from teachgym.registry.users_code import is_installed

_MOST_FILES, _MOST_BYTES = 10_000, 2**30


@dataclass
class Sources:
    """Files by their absolute paths, and the folders from which some are imported by name."""

    files: dict[str, bytes] = field(default_factory=dict)
    roots: set[str] = field(default_factory=set)

    def add(self, path: Path) -> bytes:
        if path.as_posix() not in self.files:
            self.files[path.as_posix()] = read_bytes(path, _MOST_BYTES)
            if sum(map(len, self.files.values())) > _MOST_BYTES:
                raise InputError(f"with {path}, the agents' files pass the limit of 1 GiB")
        return self.files[path.as_posix()]

    def add_script(self, path: Path) -> set[Path]:
        """Add an agent's file and the user's modules that it imports, and name them all."""
        return {path} | self.add_modules(_imports(self.add(path), ""), path.parent, beside=True)

    def add_modules(self, names: Iterable[str], folder: Path, beside: bool = False) -> set[Path]:
        """The same for modules in `folder` or on the user's part of `sys.path`. One `beside` a script is its alone."""
        roots, waiting = [folder, *(Path(entry).resolve() for entry in sys.path)], list(names)
        found = set[Path]()
        while waiting:
            parts = waiting.pop().split(".")
            if not all(parts) or is_installed(parts[0]):
                continue
            waiting.append(".".join(parts[:-1]))  # importing a module runs its package first
            root, path = next(_module_files(roots, parts), (folder, None))
            if path is not None and path not in found:
                found.add(path)
                self.roots.update([] if beside and root == folder else [root.as_posix()])
                waiting += _imports(self.add(path), ".".join(path.parent.relative_to(root).parts))
        return found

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
        return prefix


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


def _module_files(roots: list[Path], parts: list[str]) -> Iterator[tuple[Path, Path]]:
    for root in roots:
        candidates = root.joinpath(*parts, "__init__.py"), root.joinpath(*parts[:-1], f"{parts[-1]}.py")
        yield from ((root, path) for path in filter(os.path.isfile, candidates))  # which takes a name of any length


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
