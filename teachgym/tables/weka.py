"""Weka's format, ARFF, as a grid."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from teachgym.concepts import check_size
from teachgym.errors import InputError
from teachgym.tables import cells
from teachgym.tables.grid import Chunk, Grid

ARFF_START = re.compile(r"(?:\s*+%.*\n)*+\s*@relation\s", re.IGNORECASE)
_WORD = r"""(?:'(?:\\.|[^'\\])*'|"[^"]*"|[^\s,{}'"]+)"""
_ATTRIBUTE = re.compile(rf"\s*@attribute\s+({_WORD})\s*(\{{\s*{_WORD}(?:\s*,\s*{_WORD})*\s*\}})?", re.IGNORECASE)


def read_arff(lines: Iterable[str]) -> Grid:
    import arff

    numbers = itertools.count()
    try:
        content = arff.load((_plain(line) for line, _ in zip(lines, numbers, strict=False)), return_type=arff.DENSE_GEN)
        names, types = zip(*content["attributes"], strict=True)
        grid = Grid.of(_chunks(content["data"]), header=list(map(cells.tidy, names)))
    except arff.ArffException as error:  # it knows its line only among the declarations
        raise InputError(f"this cannot be read as ARFF: {error.message.replace('%d', str(next(numbers)))}") from None
    except (ValueError, IndexError, NameError) as error:  # as at a bad escape, or a stray line
        raise InputError(f"this cannot be read as ARFF: {error}") from None
    # An attribute with a value for nearly every row may name the rows, so its cells decide.
    nominal = (isinstance(values, list) and len(values) < 0.8 * len(grid) and not _is_pair(values) for values in types)
    return replace(grid, categories=frozenset(itertools.compress(itertools.count(1), nominal)))


def _chunks(rows: Iterator[list[str | None]]) -> Iterator[Chunk]:
    for count, chunk in enumerate(iter(lambda: list(itertools.islice(rows, 256)), [])):
        check_size(256 * count, len(chunk[0]) - 1, "the table, as far as it was read,")
        yield Chunk.of(chunk, lambda cell: "?" if cell is None else cell)


def _plain(line: str) -> str:
    """A declaration as the library takes it. Numbers and dates become strings, so that every cell stays as typed."""
    if attribute := _ATTRIBUTE.match(line):
        return f"@attribute {attribute[1]} {attribute[2] or 'string'}"
    return "@relation table" if ARFF_START.match(line) else line.lstrip()


def _is_pair(values: list[str | None]) -> bool:
    texts = {cells.tidy(value) for value in values if value and value != "?"}
    paired = len(set(map(cells.style, texts))) == 1 and all(cells.kind(text) & cells.ANSWER for text in texts)
    return paired or texts == {"+", "-"}
