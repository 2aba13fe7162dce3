"""Whether a table's first row names its columns, and whether a column names its rows."""

import logging
import re
from collections import Counter
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from teachgym.errors import InputError
from teachgym.tables import cells
from teachgym.tables.cells import ANSWER, BLANK, GAP, MEASURE, MISSING, NO, OTHER, TEXT, WHOLE, YES
from teachgym.tables.codes import ALL
from teachgym.tables.grid import Grid
from teachgym.tables.options import option

_LOG = logging.getLogger("teachgym")
SAMPLE_CELLS = 2**18
NAME_HEADING = re.compile(r"(.*[ _.-])?names?|concepts?|hypothes[ie]s|objects?|rules?|nom|nombre", re.IGNORECASE)
_INDEX_HEADING = re.compile(r"|#|(.*[ _.-])?id|index|row|no\.|nr\.?|unnamed: 0", re.IGNORECASE)


def has_header(grid: Grid) -> bool:
    """Judged by how the cells of the first row compare with the columns below them."""
    first = grid.row_texts(0)
    body = grid.rows(slice(1, max(20, SAMPLE_CELLS // grid.width)))
    body = body.rows((body.codes.read() != grid.codes.read(0)).any(axis=1))
    if not len(body):
        return bool((grid.kinds_at(0)[1:] == TEXT).any())
    kinds = body.kinds_along(0)
    named = int(grid.width > 1 and kinds[0] & (TEXT | WHOLE) != 0 and 2 * body.count_distinct(0) > len(body))
    if named and (NAME_HEADING.fullmatch(first[0]) or not first[0]) and all(first[1:]):
        return True
    present = np.flatnonzero(np.bincount(body.codes.read(ALL, kinds & TEXT == 0).ravel()))
    answers = {grid.texts[code] for code in present.tolist() if grid.kinds[code] & (ANSWER | GAP)}
    spelt = _Spellings({*map(cells.style, answers)}, {text.isupper() for text in answers if text.isalpha()})
    seen = Counter(_compared(first[c], body, c, int(kinds[c]), spelt) for c in range(named, grid.width))
    headings = first[named:]
    distinct = len(set(map(cells.value, headings))) == len(headings)
    alike, odd = seen["alike"] + seen["letter"], seen["new"] + seen["number"]
    if seen["unlike"] > alike or (distinct and len(headings) > 2 and seen["unlike"] + seen["number"] > 1):
        return True
    numbering = [*map(cells.value, headings)] in ([*map(str, range(n, n + len(headings)))] for n in (0, 1))
    if numbering and (seen["number"] or (first == ["0", "1"] and answers.isdisjoint(first))):
        return True
    # A letter that fits its column may still be a heading, so it cannot outweigh a cell that does not.
    might_head = distinct and not seen["alike"] and odd + seen["recased"]
    if not seen["unlike"] and alike >= odd and not might_head:
        if first == ["0", "1"] or (distinct and seen["letter"] == len(headings) == 2):
            line = grid.line_name(0)
            _LOG.warning(f"teachgym: read {line} as a row. If it names the columns, set {option('header', True)}.")
        return False
    if seen["new"] == len(headings) > 1 and len(body) > 5:
        return True
    raise InputError(
        f"{grid.line_name(0)} could be a header or a row: set {option('header', True)} or {option('header', False)}"
    )


class _Spellings(NamedTuple):
    """How a table writes its answers and gaps."""

    styles: set[str]
    #: Whether in capitals, or not, or both.
    capitals: set[bool]


def _compared(
    text: str, body: Grid, column: int, below: int, spelt: _Spellings
) -> Literal["alike", "letter", "recased", "unlike", "number", "new", "blank"]:
    """A `letter` is alike, and a `recased` one only but for its case.

    A `number` stands over yeses and noes, and a `new` word over other words. Either may be a rare value.
    """
    kind = WHOLE if re.fullmatch("0[01]+", text) else cells.kind(text)
    letter = len(text) == 1 and text.isalpha()
    if kind & (GAP | MISSING):
        return "alike" if kind != BLANK or "" in spelt.styles else "blank"
    if kind & ANSWER and not below & TEXT:
        # A column may well be named `x` or `n`, but hardly `false`.
        if not (cells.style(text) in spelt.styles or len(text) > 1 or (text.isdecimal() and below & WHOLE)):
            return "unlike" if spelt.styles - {""} else "new"
        return "alike" if not letter else "letter" if text.isupper() in spelt.capitals else "recased"
    if kind == WHOLE:
        return "alike" if below & OTHER else "number"
    if not below & (TEXT | kind):
        return "unlike"
    # Case is all that tells the headings A, B, C from the codes a, b, c.
    meaning = str if len(text) == 1 else cells.value
    if kind != MEASURE and meaning(text) not in map(meaning, set(body.column_texts(column))):
        return "new"
    return "letter" if letter else "alike"


def with_names(grid: Grid, choice: bool | str | int | None, categories: set[int]) -> Grid:
    """The grid with its column of names set apart, if it has one. `categories` are positions that are not it."""
    if isinstance(choice, str) and choice.casefold() in ("none", "false") and choice not in (grid.header or ()):
        choice = False
    if choice is False:
        return replace(grid, names=None)
    if choice is None and grid.names is not None:
        return grid
    if grid.width > 1 and choice is not True and grid.positions[0] not in categories and _numbers_rows(grid):
        rest = grid.columns(slice(1, None))
        # pandas and R put their own row numbers before a column of ids.
        if choice is None and grid.header and not grid.header[0] and rest.width > 1 and _numbers_rows(rest):
            return with_names(rest.noting(f"skipped the row numbers in column {grid.positions[0]}"), None, categories)
        column = _likely_names(rest, categories) if choice is None else grid.find(choice, option("names"))[0] - 1
        if column is not None and column >= 0:
            return _naming(rest.noting(f"skipped the row numbers in column {grid.positions[0]}"), column)
        return _naming(grid, 0)
    if choice is None:
        column = _likely_names(grid, categories)
        return grid if column is None else _naming(grid, column)
    return _naming(grid, 0 if choice is True else grid.find(choice, option("names"))[0])


def _naming(grid: Grid, column: int) -> Grid:
    named = replace(grid.columns(np.arange(grid.width) != column), names=grid.column_texts(column))
    return named.noting(f"names from column {grid.column_name(column)!r}")


def _numbers_rows(grid: Grid) -> bool:
    """Whether the first column is a running number, or distinct numbers under a heading such as `id`."""
    kinds = grid.kinds_at(ALL, 0)
    # Frames that pandas has joined or sampled repeat their numbers.
    from_pandas = grid.header and grid.header[0] in ("", "Unnamed: 0") and (kinds == WHOLE).any()
    if (kinds & ~np.uint16(WHOLE | YES | NO)).any() or (grid.count_distinct(0) < len(grid) and not from_pandas):
        return False
    numbers = grid.column_texts(0)
    if grid.header and _INDEX_HEADING.fullmatch(grid.header[0]):
        return all(map(str.isdecimal, numbers))
    return len(grid) > 3 and any(numbers == list(map(str, range(start, start + len(grid)))) for start in (0, 1))


def _likely_names(grid: Grid, categories: set[int]) -> int | None:
    kinds = grid.rows(slice(max(20, SAMPLE_CELLS // grid.width))).kinds_along(0)
    for column, heading in enumerate(grid.header or ()):
        if NAME_HEADING.fullmatch(heading) and grid.positions[column] not in categories:
            distinct = grid.count_distinct(column)
            if (kinds[column] & OTHER or kinds[column] == BLANK or distinct == len(grid) > 1) and (
                not column or 2 * distinct > len(grid)
            ):
                return column
    if grid.positions[0] in categories:
        return None
    different = {grid.texts[code].casefold().rstrip(".") for code in grid.distinct(0)[0].tolist()} - {""}
    share = len(different) / max(1, int(np.count_nonzero(grid.kinds_at(ALL, 0) != BLANK)))
    if kinds[0] & TEXT and grid.header and _INDEX_HEADING.fullmatch(grid.header[0]):
        return 0
    if share <= 0.5 or not kinds[0] & (TEXT | WHOLE):
        return None
    others_binary = not (kinds[1:] & (WHOLE | TEXT)).any()
    if kinds[0] & TEXT and (share >= 0.8 or (others_binary and grid.header)):
        return 0
    if not kinds[0] & TEXT and (share < 1 or len(grid) < 3 or not others_binary):
        return None
    raise InputError(
        f"column {grid.column_name(0)!r} could hold the rows' names or a category: "
        f"set {option('names', int(grid.positions[0]))} or {option('names', 'none')}"
    )
