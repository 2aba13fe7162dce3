"""Columns that could be read, but probably not as they were meant. The option `categories` overrules each doubt."""

import re

import numpy as np

from teachgym.errors import InputError
from teachgym.messages import listing
from teachgym.tables import cells
from teachgym.tables.cells import ANSWER, CROSS, GAP, MEASURE, MISSING, NO, OTHER, TEXT, WHOLE, YES
from teachgym.tables.grid import ALL, Flags, Grid, Indices, Kinds
from teachgym.tables.layout import TOTAL
from teachgym.tables.options import option

MOST_WORDS, MOST_NUMBERS = 50, 20


def refuse_non_categories(grid: Grid, columns: Indices, kinds: Kinds) -> None:
    """`columns` hold more than yeses and noes."""
    faults = [(column, fault) for column in columns.tolist() if (fault := _fault(grid, column, int(kinds[column])))]
    if not faults:
        return
    name, *others = (grid.column_name(column) for column, _ in faults)
    message = (
        f"{faults[0][1]} leave the column out with {option('drop', name)}, "
        f"or make an instance of each value with {option('categories', name)}"
    )
    if others:
        message += f"; likewise {listing(list(map(repr, others)))}"
        message += " (both options take a range such as 2-9, and categories takes all)"
    raise InputError(message)


def _fault(grid: Grid, column: int, kinds: int) -> str | None:
    """The start of a message, if the column is no category."""
    name, cell_kinds = grid.column_name(column), grid.kinds_at(ALL, column)
    given = int(np.count_nonzero(cell_kinds & (GAP | MISSING) == 0))
    codes = [code for code in grid.distinct(column) if not grid.kinds[code] & (GAP | MISSING)]
    worded = any(grid.kinds[code] & ANSWER and grid.texts[code].isalpha() for code in codes)
    numeric = kinds & WHOLE and (kinds & TEXT or not worded)
    strays = np.flatnonzero(cell_kinds & (TEXT if numeric else OTHER))
    # Single letters are often codes, of which some happen to spell a yes or a no.
    lettered = all(len(grid.texts[code]) == 1 and grid.texts[code].isalpha() for code in codes)
    if 0 < len(strays) <= max(1, given // 50) and given > 2 and not lettered:
        others = "numbers" if numeric else "yeses and noes"
        return f"{grid.cell_name(int(strays[0]), column)} among {others}: mend the cell,"
    if kinds & MEASURE:
        row = int((cell_kinds == MEASURE).argmax())
        example = grid.texts_at(row, column)[0]
        return f"column {name!r} holds measurements, such as {example!r} in {grid.line_name(row)}:"
    if all(re.fullmatch("[01]{3,}", grid.texts[code]) for code in codes):
        return f"column {name!r} holds strings of bits: put a comma between them,"
    if not kinds & TEXT and TOTAL.fullmatch(name):
        return f"column {name!r} holds totals:"
    values = {cells.value(grid.texts[code]) for code in codes}
    if _are_few(values, given, words=bool(kinds & TEXT)):
        return None
    what = "identifiers or free text" if kinds & TEXT else "measurements or identifiers"
    could_name = not grid.names or (kinds & TEXT and len(values) == given)
    naming = f" name the rows by it with {option('names', name)}," if could_name else ""
    return f"column {name!r} holds {what} ({len(values):,} different values in {given:,} rows):{naming}"


def _are_few(values: set[str], rows: int, words: bool) -> bool:
    """A category's values repeat, unless the table is too short for them to."""
    if len(values) > (MOST_WORDS if words else MOST_NUMBERS):
        return False
    large = any(value.isdecimal() and int(value) > MOST_NUMBERS for value in values)
    return len(values) <= max(0.8 * rows, 4 if words else 2 if large else 7)


def refuse_stray_row(grid: Grid, expanded: Flags) -> None:
    """One row of weights or counts would turn most columns of yeses and noes into categories."""
    if len(grid) < 4 or np.count_nonzero(expanded) <= max(1, grid.width / 2):
        return
    part = grid.columns(expanded)
    strays = part.kinds_along(1) & OTHER != 0
    if np.count_nonzero(strays) == 1 and (part.rows(~strays).kinds_along(0) & (YES | NO) == YES | NO).all():
        names = ",".join(part.column_names(slice(3)))
        raise InputError(
            f"{grid.line_name(int(strays.argmax()))} holds other values where every other row has yeses and noes: "
            "if they are weights or counts, take the row out (a scenario file can give weights); "
            f"if they are categories, list the columns, as in {option('categories', names)}"
        )


def refuse_unpaired_answers(grid: Grid, kinds: Kinds, plain: Flags) -> None:
    """`y` beside `t` or `f` may be two values of a category, and a cross beside `yes` may be a no."""
    pairs_used = sum(grid.columns_with(pair).astype(int) for pair in ("yn", "tf", "x"))
    for column in np.flatnonzero(plain & ((pairs_used > 1) | (kinds == YES | CROSS))).tolist():
        name, codes = grid.column_name(column), grid.distinct(column)
        found = sorted({cells.value(grid.texts[code]) for code in codes if grid.kinds[code] & ANSWER})
        raise InputError(
            f"column {name!r} holds {' and '.join(found)}, which could be yeses and noes or a category's values: "
            f"spell them as one pair, such as y and n, or set {option('categories', name)}"
        )
