"""Columns as instances: one for a column of yeses and noes, and one for each value of a category."""

from dataclasses import dataclass, replace

import numpy as np

from teachgym.compiled.bits import Bits, pack, words_for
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
    """All that outlives the grid, which takes eight times the memory."""

    #: (rows, words): each row's yeses
    rows: Bits
    names: list[str]
    row_names: list[str] | None
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Category:
    values: list[str]
    #: (rows,): an index into `values`, or -1 for none of them
    which: Indices


def instances_of(grid: Grid, missing: Missing) -> Instances:
    kinds = grid.kinds_along(0)
    forced = np.isin(grid.positions, list(grid.categories))
    expanded = forced | (kinds & OTHER != 0)
    refuse_non_categories(grid, np.flatnonzero(expanded & ~forced), kinds)
    refuse_stray_row(grid, expanded & ~forced)
    if (kinds[~expanded] & CROSS).any() and (kinds[~expanded] & TICK).any():
        grid = _with_crosses_as_noes(grid, kinds, ~expanded)
        kinds = grid.kinds_along(0)
    refuse_unpaired_answers(grid, kinds, ~expanded)
    signed = (expanded | (kinds & NO != 0)) & _holds_minus(grid, kinds)
    expanded |= signed
    absent = _absent_kinds(kinds, expanded)
    absent[signed] = MISSING | BLANK
    unspelt = grid.column_names(kinds & BLANK & ~absent != 0)
    if unspelt and (kinds[~expanded] & NO).any():
        grid = grid.noting(f"read blanks as no in {listing(unspelt, 6)}")
    incomplete = kinds & absent != 0
    if incomplete.any():
        grid, kept = _with_missing_settled(grid, absent, incomplete, missing)
        expanded = (expanded | (incomplete & (missing == "category")))[kept]
        kinds, absent = kinds[kept], absent[kept]
    by_column = {at: _category(grid, at, int(absent[at]), missing) for at in np.flatnonzero(expanded).tolist()}
    names: list[str] = []
    starts = np.empty(grid.width, np.intp)
    for column, name in enumerate(grid.column_names()):
        starts[column] = len(names)
        names += [f"{name}={value}" for value in by_column[column].values] if column in by_column else [name]
    check_size(len(grid), len(names), "with its categories expanded, the table")
    yes = np.uint16(YES | TICK | CROSS) | absent * (missing == "yes")
    if by_column:
        sizes = [f"{grid.column_name(column)} ({len(category.values)})" for column, category in by_column.items()]
        grid = grid.noting(f"expanded {listing(sizes, 6)}")
    notes = grid.notes + ("no header",) * (grid.header is None) + ("no names",) * (grid.names is None)
    row_names = None if grid.names is None else [name or str(row) for row, name in enumerate(grid.names)]
    return Instances(_packed(grid, yes, by_column, starts, len(names)), names, row_names, notes)


def _holds_minus(grid: Grid, kinds: Kinds) -> Flags:
    """(columns,): whether a dash there is a sign: beside `+`, or among zeros alone where another column has `+`."""
    if not (kinds & DASH).any():
        return np.zeros(grid.width, bool)
    seen = grid.spellings_by_column("+-\u2013")
    plus, minus = seen & 1 != 0, seen > 1
    among_zeros = (kinds & (ANSWER | OTHER) == NO) & (grid.spellings_by_column("0") != 0)
    return np.asarray(minus & (plus | (among_zeros & plus.any())))


def _with_crosses_as_noes(grid: Grid, kinds: Kinds, plain: Flags) -> Grid:
    """A cross is a mark, unless it stands beside ticks or the table has no gaps. Then it is a no in every column."""
    opposed = plain & ((kinds & TICK != 0) | ~(kinds[plain] & GAP).any())
    seen = np.bitwise_or.reduce(grid.spellings_by_column(cells.CROSSES)[opposed])
    noes = {cross for place, cross in enumerate(cells.CROSSES) if seen >> place & 1}
    meant = grid.kinds.copy()
    meant[[code for code in np.flatnonzero(meant == CROSS).tolist() if cells.value(grid.texts[code]) in noes]] = NO
    return replace(grid, kinds=meant)


def _packed(grid: Grid, yes: Kinds, categories: dict[int, _Category], starts: Indices, instances: int) -> Bits:
    """`yes` has the kinds that mean yes in each column, and `starts` its first instance."""
    rows = np.empty((len(grid), words_for(instances)), np.uint64)
    expanded = np.isin(np.arange(grid.width), list(categories))
    plain, plain_yes = grid.columns(~expanded), yes[~expanded]
    chosen = np.array([category.which for category in categories.values()]).T
    for block, kinds in plain.scan(grid.kinds):
        answers = kinds & plain_yes != 0
        if categories:
            # The spare last cell takes the rows that have none of a category's values.
            labels = np.zeros((len(answers), instances + 1), bool)
            labels[:, starts[~expanded]] = answers
            places = np.where(chosen[block] < 0, instances, starts[expanded] + chosen[block])
            np.put_along_axis(labels, places, True, axis=1)
            answers = labels[:, :instances]
        rows[block] = pack(answers)
    return rows


def _absent_kinds(kinds: Kinds, expanded: Flags) -> Kinds:
    """(columns,): the kinds of cell that are missing values there. Among marks alone, a blank is a no."""
    spelt = kinds & NO != 0
    marked = (kinds & GAP != 0) & (kinds & ANSWER != 0) & ~spelt & ~expanded
    unused = (kinds == BLANK) & spelt.any() & ~marked.any()
    dashed = (kinds & DASH != 0) & (kinds & BLANK != 0)
    return np.select([expanded | spelt | unused, dashed], [MISSING | GAP, MISSING | BLANK], MISSING).astype(np.uint16)


def _with_missing_settled(grid: Grid, absent: Kinds, incomplete: Flags, missing: Missing) -> tuple[Grid, Flags]:
    """What is left of the grid, and which of its columns that is."""
    gaps = np.zeros(len(grid), np.int64)
    for block, kinds in grid.scan(grid.kinds):
        gaps[block] = np.count_nonzero(kinds & absent, axis=1)
    count = counted(int(gaps.sum()), "missing value")
    if missing == "error":
        row = int(np.flatnonzero(gaps)[0])
        column = int(np.flatnonzero(grid.kinds_at(row) & absent)[0])
        advice = f"set {option('missing')} to no, yes, category, drop-rows or drop-columns"
        raise InputError(f"{grid.cell_name(row, column)}, and the table has {count}: {advice}")
    kept = ~incomplete | (missing != "drop-columns")
    if missing == "drop-rows":
        grid = grid.rows(gaps == 0).noting(f"dropped {np.count_nonzero(gaps):,} of {len(grid):,} rows for {count}")
    elif missing == "drop-columns":
        grid = grid.columns(kept).noting(f"dropped {listing(grid.column_names(incomplete), 6)} for {count}")
    else:
        grid = grid.noting(f"read {count} as {'a category' if missing == 'category' else missing}")
    if not (len(grid) and grid.width):
        raise InputError(f"{option('missing', missing)} leaves nothing: every {missing[5:-1]} has a missing value")
    return grid, kept


def _category(grid: Grid, column: int, absent: int, missing: Missing) -> _Category:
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
    return _Category(values, by_code[grid.codes(ALL, column)])


def _order(text: str, kind: int) -> tuple[float, str]:
    """Whole numbers by size, then words by the alphabet."""
    value = cells.value(text)
    return float(value) if kind == WHOLE or value in ("0", "1") else np.inf, value
