"""Whether a table's first row names its columns, and whether a column names its rows."""

import re
from dataclasses import replace

import numpy as np

from teachgym.errors import InputError
from teachgym.tables import cells
from teachgym.tables.cells import ANSWER, GAP, MEASURE, MISSING, NO, TEXT, WHOLE, YES
from teachgym.tables.grid import Grid
from teachgym.tables.options import TableOptions, option

_SAMPLE_CELLS = 2**18
_NAME_HEADING = re.compile(r"(.*[ _.-])?names?|concepts?|hypothes[ie]s|objects?|rules?|nom|nombre", re.IGNORECASE)
_INDEX_HEADING = re.compile(r"|#|(.*[ _.-])?id|index|row|no\.|nr\.?|unnamed: 0", re.IGNORECASE)


def has_header(grid: Grid, options: TableOptions) -> bool:
    """Judged by how many cells of the first row are unlike the column below them."""
    first, first_kinds = grid.row_texts(0), grid.kinds[grid.codes[0]]
    body = grid.rows(slice(1, max(20, _SAMPLE_CELLS // grid.width)))
    body = body.rows((body.codes != grid.codes[0]).any(axis=1))
    if not len(body):
        return bool((first_kinds[1:] == TEXT).any())
    kinds = body.kinds_along(0)
    named = grid.width > 1 and kinds[0] & (TEXT | WHOLE) and len(np.unique(body.codes[:, 0])) > len(body) / 2
    if named and (_NAME_HEADING.fullmatch(first[0]) or not first[0]) and all(first[1:]):
        return True
    present = np.flatnonzero(np.bincount(body.codes.ravel()))
    styles = {cells.style(grid.texts[code]) for code in present if grid.kinds[code] & (ANSWER | GAP | MISSING)}
    if styles == {""} or ("" in styles and len(styles) == 1):
        styles |= set(map(cells.style, first[1:2]))
    alike = unlike = new = numbers = 0
    for column in range(bool(named), grid.width):
        kind, text = first_kinds[column], first[column]
        if kind & (GAP | MISSING):
            alike += bool(kinds[column] & kind or kind == MISSING)
        elif kind & ANSWER and not kinds[column] & TEXT:
            # A table of marks may have a column named `n`, and any table one named `x`.
            fits = cells.style(text) in styles or (len(text) > 1 and "" not in styles)
            alike, unlike = alike + fits, unlike + (not fits)
        elif (not kinds[column] & (TEXT | MEASURE) and kind & (TEXT | MEASURE)) or (
            not kinds[column] & TEXT and kind == TEXT
        ):
            unlike += 1
        elif kind == WHOLE and not kinds[column] & (WHOLE | MEASURE | TEXT):
            numbers += 1
        elif kind & (WHOLE | MEASURE) or cells.value(text) in map(cells.value, set(body.column_texts(column))):
            alike += 1
        else:
            new += 1
    headings = first[bool(named) :]
    distinct = len(set(map(cells.value, headings))) == len(headings)
    if unlike > alike or (unlike and distinct and len(headings) > 2):
        return True
    if numbers and distinct and not (kinds[bool(named) :] & (WHOLE | MEASURE | TEXT)).any() and len(headings) > 2:
        return True
    if not unlike and alike >= new + numbers:
        return False
    if not unlike and not alike and new + numbers > 1 and len(body) > 3 and distinct:
        return True
    raise InputError(
        f"{grid.line_name(0)} could be a header or a row: set {option('header', True)} or {option('header', False)}"
    )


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
    codes = grid.codes[:, 0]
    if (grid.kinds[codes] & ~np.uint16(WHOLE | YES | NO)).any() or len(np.unique(codes)) < len(codes):
        return False
    numbers = grid.column_texts(0)
    if grid.header and _INDEX_HEADING.fullmatch(grid.header[0]):
        return all(map(str.isdecimal, numbers))
    return len(grid) > 3 and any(numbers == list(map(str, range(start, start + len(grid)))) for start in (0, 1))


def _likely_names(grid: Grid, categories: set[int]) -> int | None:
    kinds = grid.rows(slice(max(20, _SAMPLE_CELLS // grid.width))).kinds_along(0)
    for column, heading in enumerate(grid.header or ()):
        if _NAME_HEADING.fullmatch(heading) and grid.positions[column] not in categories:
            distinct = len(np.unique(grid.codes[:, column]))
            if (kinds[column] & (TEXT | WHOLE) or distinct > 2) and (not column or 2 * distinct > len(grid)):
                return column
    if grid.positions[0] in categories:
        return None
    texts = [text for text in grid.column_texts(0) if text]
    share = len(set(map(str.casefold, texts))) / max(1, len(texts))
    if kinds[0] & TEXT and grid.header and _INDEX_HEADING.fullmatch(grid.header[0]):
        return 0
    if share <= 0.5 or not kinds[0] & (TEXT | WHOLE):
        return None
    others_binary = not (kinds[1:] & (WHOLE | TEXT)).any()
    if kinds[0] & TEXT and (share >= 0.8 or others_binary):
        return 0
    if not kinds[0] & TEXT and (share < 1 or len(grid) < 3 or not others_binary):
        return None
    raise InputError(
        f"column {grid.column_name(0)!r} could hold the rows' names or a category: "
        f"set {option('names', int(grid.positions[0]))} or {option('names', 'none')}"
    )
