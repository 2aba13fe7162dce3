"""What all stored files share: a format version, and a write that cannot be seen half done."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from teachgym.errors import InputError


class NewerFormatError(InputError):
    """A file from a later release. It is sound, so it must not be replaced or set aside."""


def check_version(path: Path, kind: str, found: object, current: int) -> None:
    if type(found) is not int or found < 1:
        raise InputError(f"{path} is not a teachgym {kind}: it has no format version")
    if found > current:
        raise NewerFormatError(
            f"{path} has {kind} format {found}, and this teachgym reads up to {current}: upgrade teachgym"
        )


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A scratch path with the same suffix, which takes the place of `path` if the block completes."""
    final = Path(path).resolve()
    prefix = f".{final.name[:50]}.writing-"
    scratch = final.parent / f"{prefix}{os.getpid()}-{secrets.token_hex(4)}{final.suffix}"
    try:
        _remove_abandoned(final.parent, prefix)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(final)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        if scratch.exists():
            scratch.unlink()


def _remove_abandoned(folder: Path, prefix: str) -> None:
    """A process that is killed leaves its scratch file, so the next one to write that file clears it away."""
    import psutil

    with suppress(OSError):
        for name in os.listdir(folder):  # noqa: PTH208 - a tournament writes thousands of files to one folder
            writer = name.removeprefix(prefix).partition("-")[0] if name.startswith(prefix) else ""
            if writer.isdecimal() and not psutil.pid_exists(int(writer)):
                (folder / name).unlink()


def check_writable(path: str | os.PathLike[str]) -> None:
    """Fail now, rather than after the work whose result is to be saved at `path`."""
    final = Path(path).resolve()
    if final.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not os.access(final.parent, os.W_OK):
        raise InputError(f"cannot write {path}: its folder {'is read-only' if final.parent.is_dir() else 'is missing'}")
