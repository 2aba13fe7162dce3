"""Columns as instances: one for a column of yeses and noes, and one for each value of a category."""

from dataclasses import dataclass, replace

import numpy as np

from teachgym.compiled.bits import Bits, pack, transposed
from teachgym.concepts import check_size
from teachgym.errors import InputError
from teachgym.messages import counted, listing
from teachgym.tables import cells
from teachgym.tables.cells import ANSWER, BLANK, CROSS, DASH, GAP, MISSING, NO, OTHER, TICK, WHOLE, YES
from teachgym.tables.column_checks import refuse_non_categories, refuse_stray_row, refuse_unpaired_answers
from teachgym.tables.grid import ALL, Flags, Grid, Indices, Kinds
from teachgym.tables.options import Missing, option


@dataclass(frozen=True)
class Instances:
    """All that outlives the grid, which takes many times the memory."""

    #: (instances, words): the rows that say yes to each
    yeses: Bits
    names: list[str]
    n_rows: int
    row_names: list[str] | None
    notes: tuple[str, ...]


def instances_of(grid: Grid, missing: Missing) -> Instances:
    kinds = grid.kinds_along(0)
    listed = np.isin(grid.positions, list(grid.categories))
    expanded = listed | (kinds & OTHER != 0)
    refuse_non_categories(grid, np.flatnonzero(expanded & ~listed), kinds)
    refuse_stray_row(grid, expanded & ~listed)

    # A cross, a dash and a blank each have several meanings, between which the other cells decide.
    if (kinds[~expanded] & CROSS).any() and (kinds[~expanded] & TICK).any():
        grid = _with_crosses_as_noes(grid, kinds, ~expanded)
        kinds = grid.kinds_along(0)
    refuse_unpaired_answers(grid, kinds, ~expanded)
    signed = (expanded | (kinds & NO != 0)) & _holds_minus(grid, kinds)
    expanded |= signed
    absent = _absent_kinds(kinds, expanded, signed)
    blank_is_no = (kinds & BLANK != 0) & (absent & BLANK == 0)
    if blank_is_no.any() and (kinds[~expanded] & NO).any():
        grid = grid.noting(f"read blanks as no in {listing(grid.column_names(blank_is_no), 6)}")

    incomplete = kinds & absent != 0
    if incomplete.any():
        grid = _with_missing_settled(grid, absent, incomplete, missing)
        if missing == "category":
            expanded |= incomplete
        elif missing == "drop-columns":
            expanded, absent = expanded[~incomplete], absent[~incomplete]
    return _expanded(grid, expanded, absent, missing)


def _expanded(grid: Grid, expanded: Flags, absent: Kinds, missing: Missing) -> Instances:
    """Each column gives one instance, or one for each value if it is `expanded`."""
    categories = {at: _category(grid, at, int(absent[at]), missing) for at in np.flatnonzero(expanded).tolist()}
    count = grid.width - len(categories) + sum(len(values) for values, _ in categories.values())
    check_size(len(grid), count, "with its categories expanded, the table")
    yes = np.uint16(YES | TICK | CROSS) | absent * (missing == "yes")
    by_column = transposed(np.vstack([pack(kinds & yes != 0) for _, kinds in grid.scan(grid.kinds)]), grid.width)
    names, yeses, sizes = [], [], []
    for column, name in enumerate(grid.column_names()):
        if column in categories:
            values, which = categories[column]
            names += [f"{name}={value}" for value in values]
            yeses += [pack(which == index) for index in range(len(values))]
            sizes.append(f"{name} ({len(values)})")
        else:
            names.append(name)
            yeses.append(by_column[column])
    if not names:
        raise InputError("a table needs at least one instance, but its categories have no values")
    notes = [f"expanded {listing(sizes, 6)}"] if sizes else []
    notes += [f"no {what}" for what, found in (("header", grid.header), ("names", grid.names)) if found is None]
    row_names = None if grid.names is None else [name or str(row) for row, name in enumerate(grid.names)]
    return Instances(np.array(yeses), names, len(grid), row_names, (*grid.notes, *notes))


def _holds_minus(grid: Grid, kinds: Kinds) -> Flags:
    """(columns,): whether a dash there is a sign: beside `+`, or among zeros alone where another column has `+`."""
    if not ((kinds & DASH).any() and (plus := grid.columns_with("+")).any()):
        return np.zeros(grid.width, bool)
    among_zeros = (kinds & (ANSWER | OTHER) == NO) & grid.columns_with("0")
    return np.asarray(grid.columns_with("-\u2013") & (plus | among_zeros))


def _with_crosses_as_noes(grid: Grid, kinds: Kinds, plain: Flags) -> Grid:
    """A cross is a mark, unless it stands beside ticks or the table has no gaps. Then it is a no in every column."""
    opposed = plain & (kinds & TICK != 0) if (kinds[plain] & GAP).any() else plain
    noes = {cross for cross in cells.CROSSES if grid.columns_with(cross)[opposed].any()}
    meant = grid.kinds.copy()
    meant[[code for code in np.flatnonzero(meant == CROSS).tolist() if cells.value(grid.texts[code]) in noes]] = NO
    return replace(grid, kinds=meant)


def _absent_kinds(kinds: Kinds, expanded: Flags, signed: Flags) -> Kinds:
    """(columns,): the kinds of cell that are missing values there."""
    spells_noes = kinds & NO != 0
    has_marks = (kinds & GAP != 0) & (kinds & ANSWER != 0) & ~spells_noes & ~expanded
    unfilled = (kinds == BLANK) & spells_noes.any() & ~has_marks.any()
    absent = np.full(len(kinds), MISSING, np.uint16)  # among marks, a blank or a dash is a no
    absent[(kinds & DASH != 0) & (kinds & BLANK != 0)] = MISSING | BLANK  # but only the dash, where there are both
    absent[expanded | spells_noes | unfilled] = MISSING | GAP
    absent[signed] = MISSING | BLANK
    return absent


def _with_missing_settled(grid: Grid, absent: Kinds, incomplete: Flags, missing: Missing) -> Grid:
    """What the rule `missing` leaves of the grid."""
    gaps = np.zeros(len(grid), np.int64)
    for block, kinds in grid.scan(grid.kinds):
        gaps[block] = np.count_nonzero(kinds & absent, axis=1)
    count = counted(int(gaps.sum()), "missing value")
    if missing == "error":
        row = int(np.flatnonzero(gaps)[0])
        column = int(np.flatnonzero(grid.kinds_at(row) & absent)[0])
        advice = f"set {option('missing')} to no, yes, category, drop-rows or drop-columns"
        raise InputError(f"{grid.cell_name(row, column)}, and the table has {count}: {advice}")
    if missing == "drop-rows":
        grid = grid.rows(gaps == 0).noting(f"dropped {np.count_nonzero(gaps):,} of {len(grid):,} rows for {count}")
    elif missing == "drop-columns":
        grid = grid.columns(~incomplete).noting(f"dropped {listing(grid.column_names(incomplete), 6)} for {count}")
    else:
        grid = grid.noting(f"read {count} as {'a category' if missing == 'category' else missing}")
    if not (len(grid) and grid.width):
        raise InputError(f"{option('missing', missing)} leaves nothing: every {missing[5:-1]} has a missing value")
    return grid


def _category(grid: Grid, column: int, absent: int, missing: Missing) -> tuple[list[str], Indices]:
    """The column's values, and for each row an index into them, or -1 for none."""
    codes = grid.distinct(column)
    keys = [None if grid.kinds[code] & absent else _order(grid.texts[code], grid.kinds[code]) for code in codes]
    # Texts are numbered in the order met, so the first spelling of a value names it.
    spellings: dict[tuple[float, str], str] = {}
    for key, code in zip(keys, codes, strict=True):
        if key is not None:
            spellings.setdefault(key, key[1] if key[0] < np.inf else grid.texts[code])
    places: dict[tuple[float, str] | None, int] = {key: place for place, key in enumerate(sorted(spellings))}
    values = [spellings[key] or "blank" for key in sorted(spellings)]
    if None in keys and missing == "yes":
        name = grid.column_name(column)
        raise InputError(f"{option('missing', 'yes')} cannot choose a value for the category {name!r}")
    if None in keys and missing == "category":
        places[None] = len(values)
        values.append("?")
    by_code = np.zeros(len(grid.texts), np.min_scalar_type(-len(values) - 1))
    by_code[codes] = [places.get(key, -1) for key in keys]
    return values, by_code[grid.codes(ALL, column)]


def _order(text: str, kind: int) -> tuple[float, str]:
    """Whole numbers by size, then words by the alphabet."""
    value = cells.value(text)
    return float(value) if kind == WHOLE or value in ("0", "1") else np.inf, value
