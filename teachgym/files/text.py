"""Users' files as text."""

import io
import itertools
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import charset_normalizer

from teachgym.errors import InputError

MAX_FILE_BYTES = 2**31
LONGEST_LINE = 2**26
_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_PIECE = 2**16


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


class TextFile:
    """A file in UTF-8, UTF-16 or Windows-1252, or else in `encoding`. Iterating gives pieces of whole lines."""

    def __init__(self, path: str | os.PathLike[str], encoding: str | None = None, most: int = MAX_FILE_BYTES) -> None:
        self._path, self._most = path, most
        tried = repr(encoding) if encoding else "UTF-8, UTF-16 or Windows-1252"
        self._fault = f"{path} cannot be read as text in {tried}"
        self._encoding = encoding or self._usual_encoding()

    def _usual_encoding(self) -> str:
        with _opened(self._path, self._most) as file:
            telling = next((piece for piece in _decodable_pieces(file) if not piece.isascii() or 0 in piece), b"")
        # Tables look like no language, so valid UTF-8 is always taken as UTF-8.
        match = charset_normalizer.from_bytes(
            telling,
            cp_isolation=_USUAL_ENCODINGS,
            steps=1,
            chunk_size=0,
            preemptive_behaviour=False,
        ).best()
        if match is None:
            raise UndecodableError(self._fault)
        return match.encoding

    def __iter__(self) -> Iterator[str]:
        for piece in self._pieces():
            if len(piece) - piece.rfind("\n") > LONGEST_LINE:
                raise InputError(f"a line has more than the limit of {LONGEST_LINE:,} characters")
            yield piece

    @cached_property
    def start(self) -> str:
        """The first piece, by which to tell a format."""
        return next(iter(self), "")

    def lines(self) -> Iterator[str]:
        return itertools.chain.from_iterable(map(io.StringIO, self))

    def read(self) -> str:
        return "".join(self._pieces())

    def _pieces(self) -> Iterator[str]:
        with _opened(self._path, self._most) as file:
            try:
                with io.TextIOWrapper(file, self._encoding) as text:
                    while piece := text.read(_PIECE) + text.readline(LONGEST_LINE):
                        if "\0" in piece:
                            raise UndecodableError(self._fault)
                        yield piece.removeprefix("\ufeff")
            except (UnicodeError, LookupError):
                raise UndecodableError(self._fault) from None


def _decodable_pieces(file: BinaryIO) -> Iterator[bytearray]:
    """Each ends on a pair of ASCII bytes, where neither UTF-8 nor UTF-16 can be within a character."""
    while piece := bytearray(file.read(4 * _PIECE)):
        while not piece[-2:].isascii() and (pair := file.read(2)):
            piece += pair
        yield piece


def read_text(path: str | os.PathLike[str], most: int = MAX_FILE_BYTES) -> str:
    return TextFile(path, most=most).read()


class UndecodableError(InputError):
    """A file that is not text, or is in another encoding."""
