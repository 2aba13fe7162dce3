"""Users' files as text."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import charset_normalizer

from teachgym.errors import InputError

MAX_FILE_BYTES = 2**31
LONGEST_LINE = 2**26
_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_PIECE = 2**18


class UndecodableError(InputError):
    """A file that is not text, or is in another encoding."""


@contextmanager
def _opened(path: str | os.PathLike[str], most: int) -> Iterator[BinaryIO]:
    """A regular file of at most `most` bytes."""
    try:
        status = Path(path).stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path} is {'a folder, ' if stat.S_ISDIR(status.st_mode) else ''}not a regular file")
        if status.st_size > most:
            raise InputError(f"{path} has {status.st_size:,} bytes; the limit is {most:,}")
        with Path(path).open("rb") as file:
            yield file
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {os.fspath(path)!r}: {getattr(error, 'strerror', error)}") from None


def read_bytes(path: str | os.PathLike[str], most: int = MAX_FILE_BYTES, count: int = -1) -> bytes:
    """The first `count` bytes, or all, of a file that has at most `most`."""
    with _opened(path, most) as file:
        return file.read(count)


def read_text(path: str | os.PathLike[str], most: int = MAX_FILE_BYTES) -> str:
    return "".join(read_lines(path, most, longest=most))


def read_lines(
    path: str | os.PathLike[str], most: int, encoding: str | None = None, longest: int = LONGEST_LINE
) -> Iterator[str]:
    """The lines of a file in UTF-8, UTF-16 or Windows-1252, or else in `encoding`."""
    with _opened(path, most) as file:
        try:
            with io.TextIOWrapper(file, encoding or _encoding_of(file)) as text:
                while line := text.readline(longest + 1):
                    if "\0" in line:
                        raise UnicodeError
                    if len(line) > longest:
                        raise InputError(f"a line has more than the limit of {longest:,} characters")
                    yield line.removeprefix("\ufeff")
        except (UnicodeError, LookupError):
            tried = repr(encoding) if encoding else "UTF-8, UTF-16 or Windows-1252"
            raise UndecodableError(f"{path} cannot be read as text in {tried}") from None


def _encoding_of(file: BinaryIO) -> str:
    """A file may not fit in memory, so the library gets only its first piece that is not ASCII."""
    pieces = iter(lambda: file.read(_PIECE), b"")
    piece = bytearray(next((piece for piece in pieces if not piece.isascii()), b""))
    while not piece[-2:].isascii() and (pair := file.read(2)):  # so that it does not end within a character
        piece += pair
    file.seek(0)
    # Tables look like no language, so the library is to judge 1 sample of 0 characters. No match is a LookupError.
    matches = charset_normalizer.from_bytes(piece, 1, 0, cp_isolation=_USUAL_ENCODINGS, preemptive_behaviour=False)
    return matches[0].encoding
