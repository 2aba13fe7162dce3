"""Where the table stands in a file: below any title, under its header, and above any totals and footnotes."""

import re
from dataclasses import replace

import numpy as np

from teachgym.errors import InputError
from teachgym.tables import cells
from teachgym.tables.cells import ANSWER, BLANK, CROSS, GAP, MEASURE, MISSING, NO, TEXT, TICK, WHOLE, YES
from teachgym.tables.grid import Flags, Grid
from teachgym.tables.header import has_header
from teachgym.tables.options import TableOptions, option

_TOP = 100
_PROSE = re.compile(r"^(#|//|\*|\(.*\)$)|:|(\S+ ){3}|^\d+ (rows|records)")
TOTAL = re.compile(r"(grand )?(totals?|sum|count|summe|gesamt|somme|totale):?", re.IGNORECASE)


def table_within(grid: Grid, options: TableOptions) -> Grid:
    """The rows that are hypotheses, with the header set apart."""
    grid = grid.columns(grid.kinds_along(0) != BLANK)
    whole, empty = grid, grid.kinds_along(1) == BLANK
    if not grid.width:
        raise InputError("the table is empty")
    grid = _without_comments(grid.rows(~empty))
    if options.skip is None:
        grid = _without_title(grid, options)
    grid = _with_short_header_aligned(_without_footnotes(grid))
    grid = grid.columns(grid.kinds_along(0) != BLANK)
    if options.header or (options.header is None and has_header(grid, options)):
        grid = _below_header(grid)
    else:
        _check_lengths(grid)
    if not len(grid):
        raise InputError(f"the table has a header but no rows; if that is a row, set {option('header', False)}")
    return _with_blank_rows(_without_totals(grid), whole, empty, options)


def _spells_noes(grid: Grid) -> bool:
    """Whether a no is written out. Otherwise a name with nothing beside it is a whole row."""
    return bool((grid.rows(slice(_TOP * 10)).kinds_along(0) & NO).any())


def _skipping(grid: Grid, skipped: Flags, what: str) -> Grid:
    return grid.rows(~skipped).noting(f"skipped {grid.line_names(skipped)} ({what})") if skipped.any() else grid


def _without_comments(grid: Grid) -> Grid:
    """Lines that start with `#` and hold no answers, apart from a header's."""
    hashed = np.fromiter((text.startswith("#") for text in grid.texts), bool, len(grid.texts))[grid.codes[:, 0]]
    for row in np.flatnonzero(hashed):
        kinds = grid.kinds[grid.codes[row, 1:]]
        short = grid.lengths is not None and grid.lengths[row] < np.median(grid.lengths[-_TOP:])
        hashed[row] = (short or (kinds == BLANK).all()) and not re.match(r"#\d", grid.texts[grid.codes[row, 0]])
    return grid if hashed.all() else _skipping(grid, hashed, "comments")


def _without_title(grid: Grid, options: TableOptions) -> Grid:
    top = grid.kinds[grid.codes[:_TOP]]
    filled = top != BLANK
    # A header fills every column that the rows below it use, except perhaps the first.
    used = np.logical_or.accumulate(filled[::-1])[::-1]
    full = (filled | ~used | (used.cumsum(axis=1) == 1)).all(axis=1) & (filled.any(axis=1))
    answers = (top[:, 1:] & ANSWER).any(axis=1) & ~(top[:, 1:] & (TEXT | MEASURE)).all(axis=1)
    start = int((full | answers).argmax())
    # A header with a name left out, or a row with a value left out, is still mostly filled.
    if start and 2 * filled[start - 1].sum() > used[start].sum() and filled[start - 1].sum() > 1:
        below = top[start + 1 :]
        start -= not (len(below) and ((top[start] == TEXT) & ~(below & TEXT).any(axis=0)).any())
    titles = np.arange(len(grid)) < start
    below_title = _skipping(grid, titles, "a title")
    if not start or _spells_noes(grid) or options.header:
        return below_title
    if options.header is None and has_header(below_title.columns(used[start]), options):
        return below_title
    if all(_PROSE.search(" ".join(grid.row_texts(row)).strip()) for row in range(start)):
        return below_title
    raise InputError(
        f"{grid.line_name(0)} could be a title, or a row with no yeses: "
        f"set {option('skip', int(grid.lines[start - 1]))} or {option('skip', 0)}"
    )


def _without_footnotes(grid: Grid) -> Grid:
    """Sentences under the last row."""
    stop = len(grid)
    while stop > 1 and grid.width > 1 and len(grid) - stop < _TOP:
        texts = list(filter(None, grid.row_texts(stop - 1)))
        kinds = grid.kinds[grid.codes[stop - 1]]
        if len(texts) > 1 and (2 * len(texts) > grid.width or (kinds & ANSWER).any()):
            break
        if kinds[0] == BLANK and len(texts) > 1:
            break
        stop -= 1
    for start in range(stop, len(grid)):
        set_off = grid.lines[start] - grid.lines[start - 1] > max(
            1, np.diff(grid.lines[:start]).min(initial=2**62) % 2**62
        )
        short = grid.lengths is not None and grid.lengths[start] < grid.lengths[:start].min()
        prose = _PROSE.search(" ".join(grid.row_texts(start)).strip())
        if bool(prose) + bool(set_off or short) + bool(_spells_noes(grid) and (prose or set_off)) >= 2:
            return _skipping(grid, np.arange(len(grid)) >= start, "notes")
    return grid


def _with_short_header_aligned(grid: Grid) -> Grid:
    """R writes no cell above the names."""
    if grid.lengths is None or len(grid) < 2 or not (grid.lengths[1:] == grid.lengths[0] + 1).all():
        return grid
    last = grid.kinds[grid.codes[:, -1]]
    names = grid.codes[1:, 0]
    if grid.positions[-1] != grid.lengths[1] or last[0] != BLANK or len(np.unique(names)) < len(names):
        return grid
    if (grid.kinds[names] & TEXT).any() or (grid.kinds[names] == WHOLE).any():
        grid.codes[0], grid.lengths[0] = np.roll(grid.codes[0], 1), grid.lengths[1]
    return grid


def _below_header(grid: Grid) -> Grid:
    _check_lengths(grid)
    header = grid.row_texts(0)
    header[0] = header[0].removeprefix("# ")  # as numpy.savetxt writes it
    body = replace(grid.rows(slice(1, None)), header=header)
    again = body.codes[:, -1] == grid.codes[0, -1]
    again[again] = (body.codes[again] == grid.codes[0]).all(axis=1)
    return _skipping(body, again & (grid.kinds[grid.codes[0]] == TEXT).any(), "the header again")


def _check_lengths(grid: Grid) -> None:
    """A line may stop early only in a table of marks, where what it leaves out is blank."""
    if grid.lengths is None:
        return
    first = int(grid.lengths[0])
    ragged = (grid.kinds[grid.codes[:, grid.positions > first]] != BLANK).any(axis=1)
    short = grid.lengths < grid.positions[grid.positions <= first].max(initial=0)
    if short.any():
        kinds = int(np.bitwise_or.reduce(grid.rows(slice(1, None)).kinds_along(0)[1:]))
        ragged |= short & bool(kinds & NO or not kinds & (CROSS | TICK))
    if ragged.any():
        row = int(ragged.argmax())
        raise InputError(
            f"the table is ragged: {grid.line_name(row)} has {grid.lengths[row]:,} cells "
            f"but {grid.line_name(0)} has {first:,}"
        )


def _without_totals(grid: Grid) -> Grid:
    """A last row of sums would turn every column into a category."""
    last, texts = grid.kinds[grid.codes[-1]], grid.row_texts(-1)
    labelled = any(map(TOTAL.fullmatch, texts))
    if len(grid) < 2 or not (labelled or (last == WHOLE).any()):
        return grid
    above = grid.rows(slice(-1))
    binary = np.flatnonzero(above.kinds_along(0) & (WHOLE | MEASURE | TEXT) == 0)
    beyond = int((last[binary] & (WHOLE | MEASURE) != 0).sum())
    adds_up = (labelled or beyond > 1) and all(
        cells.value(texts[column]) == str(np.count_nonzero(grid.kinds[above.codes[:, column]] & (YES | CROSS | TICK)))
        for column in binary
    )
    if (labelled and beyond) or (adds_up and len(binary)):
        return _skipping(grid, np.arange(len(grid)) == len(above), "totals")
    return grid


def _with_blank_rows(grid: Grid, whole: Grid, empty: Flags, options: TableOptions) -> Grid:
    """Where rows have no names and a blank is a no, a row of blanks may be the empty concept."""
    blank = empty & (whole.lines > grid.lines[0] - 1 - (grid.header is None) * grid.lines[0])
    if whole.lengths is not None:
        blank &= whole.lengths > 1
    if (
        not blank.any()
        or options.missing == "drop-rows"
        or (grid.kinds_along(0) & ~np.uint16(GAP | MISSING | YES | CROSS | TICK)).any()
    ):
        return grid
    if options.missing != "no":
        raise InputError(
            f"{whole.line_name(int(blank.argmax()))} is blank, which could be a row of noes: "
            f"keep it with {option('missing', 'no')}, or skip it with {option('missing', 'drop-rows')}"
        )
    kept = whole.rows(blank | np.isin(whole.lines, grid.lines)).columns(np.isin(whole.positions, grid.positions))
    return replace(kept, header=grid.header, notes=grid.notes)
