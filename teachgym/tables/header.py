"""Whether a table's first row names its columns, and whether a column names its rows."""

import logging
import re
from collections import Counter
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from teachgym.errors import InputError
from teachgym.tables import cells
from teachgym.tables.cells import ANSWER, BLANK, GAP, MEASURE, MISSING, NO, OTHER, TEXT, WHOLE, YES
from teachgym.tables.grid import ALL, Grid
from teachgym.tables.options import option

_LOG = logging.getLogger("teachgym")
NAME_HEADING = re.compile(r"(.*[ _.-])?names?|concepts?|hypothes[ie]s|objects?|rules?|nom|nombre", re.IGNORECASE)
_INDEX_HEADING = re.compile(r"|#|(.*[ _.-])?id|index|row|no\.|nr\.?|unnamed: 0", re.IGNORECASE)


class _Fit(Enum):
    """How a cell of the first row fits the column below it."""

    ALIKE = auto()
    UNLIKE = auto()
    BLANK = auto()
    # The rest leave a doubt, as each could be a heading or a value.
    LETTER = auto()  # a single letter like those below
    RECASED = auto()  # the same, but in the other case
    NUMBER = auto()  # a number above yeses and noes
    NEW_WORD = auto()  # a word that is not among those below


def has_header(grid: Grid) -> bool:
    """Judged by how the cells of the first row fit the columns below them. The first rule that applies decides."""
    first = grid.texts_at(0)
    body = grid.head().rows(slice(1, None))
    body = body.rows((body.codes() != grid.codes(0)).any(axis=1))  # without any repeats of the first row
    if not len(body):
        return bool((grid.kinds_at(0)[1:] == TEXT).any())
    kinds = body.kinds_along(0)

    # A column of names says little, as every name is new. But `name` or a blank above it is a heading.
    named = int(grid.width > 1 and kinds[0] & (TEXT | WHOLE) != 0 and 2 * len(body.distinct(0)) > len(body))
    if named and (NAME_HEADING.fullmatch(first[0]) or not first[0]) and all(first[1:]):
        return True

    present = np.flatnonzero(np.bincount(body.codes(ALL, kinds & TEXT == 0).ravel()))
    answers = {grid.texts[code] for code in present.tolist() if grid.kinds[code] & (ANSWER | GAP)}
    styles, capitals = set(map(cells.style, answers)), {text.isupper() for text in answers if text.isalpha()}
    fits = Counter(_fit(first[c], body, c, int(kinds[c]), styles, capitals) for c in range(named, grid.width))
    fitting, odd, unlike = (
        fits[_Fit.ALIKE] + fits[_Fit.LETTER],
        fits[_Fit.NEW_WORD] + fits[_Fit.NUMBER],
        fits[_Fit.UNLIKE],
    )
    headings = list(map(cells.value, first[named:]))
    all_differ = len(set(headings)) == len(headings)

    # It is a header if most of its cells cannot be values, or two cannot and all differ.
    if unlike > fitting or (all_differ and len(headings) > 2 and unlike + fits[_Fit.NUMBER] > 1):
        return True
    # So is a count of the columns, from 0 or 1, as pandas writes it.
    counts_up = any(headings == list(map(str, range(start, start + len(headings)))) for start in (0, 1))
    if counts_up and (fits[_Fit.NUMBER] or (first == ["0", "1"] and answers.isdisjoint(first))):
        return True
    # It is a row if its cells fit. But a letter that fits may be a heading, so it cannot outweigh a cell that does not.
    only_letters_fit = all_differ and not fits[_Fit.ALIKE] and odd + fits[_Fit.RECASED]
    if not unlike and fitting >= odd and not only_letters_fit:
        if first == ["0", "1"] or (all_differ and fits[_Fit.LETTER] == len(headings) == 2):
            line = grid.line_name(0)
            _LOG.warning(f"teachgym: read {line} as a row. If it names the columns, set {option('header', True)}.")
        return False
    # Above several rows, a line of nothing but new words is a header.
    if fits[_Fit.NEW_WORD] == len(headings) > 1 and len(body) > 5:
        return True
    raise InputError(
        f"{grid.line_name(0)} could be a header or a row: set {option('header', True)} or {option('header', False)}"
    )


def _fit(text: str, body: Grid, column: int, below: int, styles: set[str], capitals: set[bool]) -> _Fit:
    """`below` has the column's kinds. The table's answers have these `styles`, and are or are not in `capitals`."""
    kind = WHOLE if re.fullmatch("0[01]+", text) else cells.kind(text)
    letter = len(text) == 1 and text.isalpha()
    if kind & (GAP | MISSING):
        return _Fit.ALIKE if kind != BLANK or "" in styles else _Fit.BLANK
    if kind & ANSWER and not below & TEXT:
        # A column may well be named `x` or `n`, but hardly `false`.
        if not (cells.style(text) in styles or len(text) > 1 or (text.isdecimal() and below & WHOLE)):
            return _Fit.UNLIKE if styles - {""} else _Fit.NEW_WORD
        if not letter:
            return _Fit.ALIKE
        return _Fit.LETTER if text.isupper() in capitals else _Fit.RECASED
    if kind == WHOLE:
        return _Fit.ALIKE if below & OTHER else _Fit.NUMBER
    if not below & (TEXT | kind):
        return _Fit.UNLIKE
    # Case is all that tells the headings A, B, C from the codes a, b, c.
    meaning = str if len(text) == 1 else cells.value
    if kind != MEASURE and meaning(text) not in map(meaning, set(body.texts_at(ALL, column))):
        return _Fit.NEW_WORD
    return _Fit.LETTER if letter else _Fit.ALIKE


def with_names(grid: Grid, choice: bool | str | int | None) -> Grid:
    """The grid with its column of names set apart, if it has one."""
    if isinstance(choice, str) and choice.casefold() in ("none", "false") and choice not in (grid.header or ()):
        choice = False
    if isinstance(choice, bool):
        return _naming(grid, 0) if choice else replace(grid, names=None)
    if choice is None and grid.names is not None:
        return grid
    chosen = None if choice is None else grid.find(choice, option("names"))[0]
    if chosen != 0 and grid.width > 1 and grid.positions[0] not in grid.categories and _numbers_rows(grid):
        rest = grid.columns(slice(1, None)).noting(f"skipped the row numbers in column {grid.positions[0]}")
        # pandas and R put their own row numbers before a column of ids.
        if choice is None and grid.header and not grid.header[0] and rest.width > 1 and _numbers_rows(rest):
            return with_names(rest, None)
        column = _likely_names(rest) if chosen is None else chosen - 1
        return _naming(grid, 0) if column is None else _naming(rest, column)
    column = _likely_names(grid) if chosen is None else chosen
    return grid if column is None else _naming(grid, column)


def _naming(grid: Grid, column: int) -> Grid:
    named = replace(grid.columns(np.arange(grid.width) != column), names=grid.texts_at(ALL, column))
    return named.noting(f"names from column {grid.column_name(column)!r}")


def _numbers_rows(grid: Grid) -> bool:
    """Whether the first column is a running number, or distinct numbers under a heading such as `id`."""
    kinds = grid.kinds_at(ALL, 0)
    # Frames that pandas has joined or sampled repeat their numbers.
    from_pandas = grid.header and grid.header[0] in ("", "Unnamed: 0") and (kinds == WHOLE).any()
    if (kinds & ~np.uint16(WHOLE | YES | NO)).any() or (len(grid.distinct(0)) < len(grid) and not from_pandas):
        return False
    numbers = grid.texts_at(ALL, 0)
    if grid.header and _INDEX_HEADING.fullmatch(grid.header[0]):
        return all(map(str.isdecimal, numbers))
    return len(grid) > 3 and any(numbers == list(map(str, range(start, start + len(grid)))) for start in (0, 1))


def _likely_names(grid: Grid) -> int | None:
    """A column headed `name`, or else the first if its cells mostly differ, or else the one other that is all names."""
    kinds = grid.head().kinds_along(0)
    others_binary = not (kinds[1:] & (WHOLE | TEXT)).any()
    kinds[np.isin(grid.positions, list(grid.categories))] = 0
    for column, heading in enumerate(grid.header or ()):
        if kinds[column] and NAME_HEADING.fullmatch(heading):
            distinct = len(grid.distinct(column))
            can_name = kinds[column] & OTHER or kinds[column] == BLANK or distinct == len(grid) > 1
            if can_name and (not column or 2 * distinct > len(grid)):
                return column
    if kinds[0] & TEXT and grid.header and _INDEX_HEADING.fullmatch(grid.header[0]):
        return 0
    # The share of the first column's filled cells that differ.
    share = len(_different(grid, 0)) / max(1, int(np.count_nonzero(grid.kinds_at(ALL, 0) != BLANK)))
    if kinds[0] & TEXT and (share >= 0.8 or (share > 0.5 and others_binary and grid.header)):
        return 0
    later = [column for column in np.flatnonzero(kinds & TEXT).tolist() if _all_names(grid, column)]
    if len(later) == 1:
        return int(later[0])
    like_ids = kinds[0] & WHOLE and share == 1 and len(grid) > 2 and others_binary
    if like_ids or (kinds[0] & TEXT and share > 0.5):
        raise InputError(
            f"column {grid.column_name(0)!r} could hold the rows' names or a category: "
            f"set {option('names', int(grid.positions[0]))} or {option('names', 'none')}"
        )
    return None


def _different(grid: Grid, column: int) -> set[str]:
    return {grid.texts[code].casefold().rstrip(".") for code in grid.distinct(column)} - {""}


def _all_names(grid: Grid, column: int) -> bool:
    """Whether it has too many different words to be a category. Single letters are likelier to be grades or codes."""
    words = sum(len(text) > 1 and cells.kind(text) == TEXT for text in _different(grid, column))
    return words > max(4, 0.8 * len(grid))
