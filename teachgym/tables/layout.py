"""Where the table stands in a file: below any title, under its header, and above any totals and footnotes.

`table_within` takes these away in turn, each by a function of its own. One doubt runs through them. In a table of
marks a blank is a no, so a line with a name and nothing else is a whole row, though it looks just like a title or a
footnote. Such a line is skipped only on a second sign.
"""

import re
from dataclasses import replace

import numpy as np

from teachgym.errors import InputError
from teachgym.messages import counted, listing
from teachgym.tables import cells
from teachgym.tables.cells import ANSWER, BLANK, CROSS, GAP, MEASURE, NO, OTHER, TEXT, TICK, WHOLE, YES
from teachgym.tables.grid import ALL, Flags, Grid
from teachgym.tables.header import NAME_HEADING, has_header
from teachgym.tables.options import TableOptions, option

# How far titles and footnotes may reach into a file, in lines.
_MARGIN = 100
_COMMENT = re.compile(r"#(?!\d)|//|```")
# What no name looks like: `* estimated`, `(draft)`, `12 rows`, a text with a colon, or one of four words.
_PROSE = re.compile(r"^(\*|\(.*\)$|\d+ (rows|records))|:|(\S+ ){3}")
_UNIT = re.compile(r"[(\[].*[)\]]")
TOTAL = re.compile(r"(grand )?(totals?|sum|count|summe|gesamt|somme|totale):?", re.IGNORECASE)


def table_within(whole: Grid, options: TableOptions) -> Grid:
    """The rows that are hypotheses, with the header set apart."""
    empty = whole.kinds_at(ALL, 0) == BLANK
    empty[empty] = whole.rows(empty).kinds_along(1) == BLANK
    if empty.all():
        raise InputError("the table is empty")
    grid = _without_comments(_without_blank_columns(whole).rows(~empty))
    # A column is blank too if only a comment, a title or a footnote stood in it.
    grid = _without_blank_columns(grid)
    if options.skip is None:
        grid = _without_title(grid, options)
    grid = _without_blank_columns(_without_footnotes(grid))
    if options.header is not False and _has_short_header(grid):
        grid = _below_header(grid.noting("the header has no cell above the first column"), shift=1)
    else:
        _check_lengths(grid)
        if options.header or (options.header is None and has_header(grid)):
            grid = _below_header(grid)
    if not len(grid):
        raise InputError(f"the table has a header but no rows; if that is a row, set {option('header', False)}")
    grid = _without_totals(grid)
    # In a table of marks, some of the blank rows and columns that were set aside may be noes after all.
    if options.missing != "drop-rows" and empty.any() and not (grid.kinds_along(0) & (NO | OTHER)).any():
        grid = _with_blank_rows(grid, whole, empty, options)
    return grid if grid.header else _with_blank_columns(grid, whole, options)


def _answers_with(grid: Grid, answers: int) -> bool:
    """Whether the table answers with cells of these kinds. A name or a heading like `N` does not count."""
    kinds = grid.head(_MARGIN).kinds_at(slice(min(1, len(grid) - 1), None))
    others = np.count_nonzero(kinds & OTHER, axis=0)
    others[0] *= 4  # where names stand, any word weighs more
    binary = np.count_nonzero(kinds & ANSWER, axis=0) >= others
    return bool((kinds[:, binary] & answers).any())


def _is_prose(grid: Grid, row: int) -> bool:
    return any(map(_PROSE.search, grid.texts_at(row)))


def _skipping(grid: Grid, skipped: Flags, what: str) -> Grid:
    lines = grid.lines[skipped].tolist()
    note = f"skipped {grid.unit}{'s' * (len(lines) > 1)} {listing(lines, 5)} ({what})"
    return grid.rows(~skipped).noting(note) if lines else grid


def _without_blank_columns(grid: Grid) -> Grid:
    filled_at_the_top = (grid.rows(slice(_MARGIN)).kinds_along(0) != BLANK).all()
    return grid if filled_at_the_top else grid.columns(grid.kinds_along(0) != BLANK)


def _without_comments(grid: Grid) -> Grid:
    """A comment starts like one, and has one cell or an unusual number: a name or a heading may start with `#` too."""
    like_comment = np.fromiter(map(_COMMENT.match, grid.texts), bool, len(grid.texts))
    marked = like_comment[grid.codes(ALL, 0)]
    if marked.all() or not marked.any():
        return grid
    comments = grid.rows(marked).columns(slice(1, None)).kinds_along(1) <= BLANK
    if grid.lengths is not None:
        comments |= grid.lengths[marked] != np.median(grid.lengths[~marked])
    marked[marked] = comments
    return _skipping(grid, marked, "comments")


def _without_title(grid: Grid, options: TableOptions) -> Grid:
    """The lines above the table are a title if they are prose, are too bare to be rows, or stand over a header."""
    start = _first_table_row(grid)
    below = _skipping(grid, np.arange(len(grid)) < start, "a title")
    if all(_is_prose(grid, row) for row in range(start)):
        return below
    if _answers_with(below, NO) and (grid.kinds_at(slice(start), slice(1, None)) == BLANK).all():
        return below
    if options.header or (options.header is None and has_header(_without_blank_columns(below))):
        return below
    raise InputError(
        f"{grid.line_name(0)} could be a title, or a row with no yeses: "
        f"set {option('skip', int(grid.lines[start - 1]))} or {option('skip', 0)}"
    )


def _first_table_row(grid: Grid) -> int:
    """The first line that holds an answer, starts with a number, or fills the table's width as a header does."""
    if (grid.kinds_at(0)[1:] != BLANK).all():
        return 0
    top = grid.kinds_at(slice(_MARGIN))
    filled = top != BLANK
    # For each line: the columns that it or a later line uses. A header may leave the first of them blank.
    used_from_here = np.logical_or.accumulate(filled[::-1])[::-1]
    corner = used_from_here.cumsum(axis=1) == 1
    full = (filled | ~used_from_here | corner).all(axis=1)
    start = int((full | (top & ANSWER).any(axis=1) | (top[:, 0] == WHOLE)).argmax())
    below = top[start + 1 :]
    has_no_words = ~(below & TEXT).any(axis=0)
    is_header = len(below) and (top[start, has_no_words] == TEXT).any()
    # Above any other line, one with several cells is a header that leaves a name out or a row that leaves a value out.
    while start and not is_header and (filled[start - 1] & used_from_here[start]).sum() > 1:
        start -= 1
    return start


def _without_footnotes(grid: Grid) -> Grid:
    """Of the last lines that are half blank and hold no answer, the first that cannot be a row starts the notes."""
    stop = len(grid)
    while stop > max(1, len(grid) - _MARGIN):
        kinds = grid.kinds_at(stop - 1)
        if (kinds & ANSWER).any() or 2 * np.count_nonzero(kinds != BLANK) > grid.width:
            break
        stop -= 1
    start = next((row for row in range(stop, len(grid)) if _is_footnote(grid, row)), len(grid))
    return _skipping(grid, np.arange(len(grid)) >= start, "notes")


def _is_footnote(grid: Grid, row: int) -> bool:
    """Prose needs any one more sign. Other text must be a lone cell, after a gap, in a table that spells its noes."""
    filled = grid.kinds_at(row) != BLANK
    # Some files have a blank line after every row, so a gap must be wider than the usual one.
    after_gap = row > 1 and grid.lines[row] - grid.lines[row - 1] > np.median(np.diff(grid.lines[:row]))
    spells_noes = _answers_with(grid, NO)
    if not _is_prose(grid, row):
        return bool(filled.sum() == 1 and after_gap and spells_noes)
    shortest = grid.lengths is not None and grid.lengths[row] < grid.lengths[:row].min()
    under_no_text = not (grid.rows(slice(1, row)).columns(filled).kinds_along(0) & TEXT).any()
    return bool(after_gap or spells_noes or shortest or under_no_text)


def _has_short_header(grid: Grid) -> bool:
    """R writes no cell above the names, so its header is a line of words one cell shorter than all the others."""
    if grid.lengths is None or len(grid) < 2:
        return False
    one_short = grid.lengths[0] + 1 == grid.width and (grid.lengths[1:] == grid.width).all()
    mostly_words = np.count_nonzero(grid.kinds_at(0) == TEXT) > grid.lengths[0] / 2
    if not (one_short and mostly_words):
        return False
    body = grid.rows(slice(1, None))
    kinds = body.kinds_at(ALL, 0)
    # A heading such as `name` stands over the first column, unless that only numbers the rows.
    headed = NAME_HEADING.fullmatch(grid.texts_at(0, 0)[0]) and (kinds & TEXT).any()
    return bool(len(body.distinct(0)) == len(body) and (kinds & OTHER).any() and not headed)


def _check_lengths(grid: Grid) -> None:
    """A line may run past the first only with blanks, and may stop early only in a table of marks."""
    if grid.lengths is None:
        return
    first = int(grid.lengths[0])
    ragged = grid.columns(grid.positions > first).kinds_along(1) > BLANK
    short = grid.lengths < grid.positions[grid.positions <= first].max(initial=0)
    if short.any() and (_answers_with(grid, NO) or not _answers_with(grid, CROSS | TICK)):
        ragged |= short
    if ragged.any():
        row = int(ragged.argmax())
        raise InputError(
            f"the table is ragged: {grid.line_name(row)} has {counted(int(grid.lengths[row]), 'cell')} "
            f"but {grid.line_name(0)} has {first:,}"
        )


def _below_header(grid: Grid, shift: int = 0) -> Grid:
    """Without the header, a nameless row of units such as `(cm)` just under it, and any line that repeats it."""
    top = grid.codes(0)
    header = [grid.texts[code] for code in np.roll(top, shift).tolist()]
    header[0] = header[0].removeprefix("# ")  # as numpy.savetxt writes it
    body = replace(grid.rows(slice(1, None)), header=header)
    nameless = body.kinds_at(slice(2), 0).tolist() == [BLANK, TEXT]
    if nameless and all(cells.kind(text) & GAP or _UNIT.fullmatch(text) for text in body.texts_at(0)):
        body = _skipping(body, np.arange(len(body)) == 0, "units")
    words = np.flatnonzero(grid.kinds[top] == TEXT)
    if not len(words):  # a row may rightly equal a header such as `0,1`
        return body
    again = body.codes(ALL, words[-1]) == top[words[-1]]
    again[again] = (body.codes(again) == top).all(axis=1)
    return _skipping(body, again, "the header again")


def _without_totals(grid: Grid) -> Grid:
    """The last row holds totals if it says so and is no ordinary row, or if it counts the yeses above it."""
    last, texts = grid.kinds_at(-1), grid.texts_at(-1)
    labelled = any(map(TOTAL.fullmatch, texts))
    if len(grid) < 2 or not (labelled or (last == WHOLE).any()):
        return grid
    above = grid.rows(slice(-1))
    kinds = above.kinds_along(0)
    binary = np.flatnonzero(kinds & OTHER == 0)
    numbers = np.count_nonzero(last[binary] & (WHOLE | MEASURE))
    counts_yeses = len(binary) and all(
        cells.value(texts[column]) == str(np.count_nonzero(above.kinds_at(ALL, column) & (YES | CROSS | TICK)))
        for column in binary.tolist()
    )
    incomplete = cells.UNSAVED in texts or ((last == BLANK) & (kinds & NO != 0)).any()
    # A single number that happens to count the yeses could be a slip.
    is_total = (numbers or counts_yeses or incomplete) if labelled else (counts_yeses and numbers > 1)
    return _skipping(grid, np.arange(len(grid)) == len(above), "totals") if is_total else grid


def _with_blank_rows(grid: Grid, whole: Grid, empty: Flags, options: TableOptions) -> Grid:
    """Among marks with no names, a row of blanks may be the empty concept."""
    # What stands above the first row is the header or a title, and blanks above that are only spacing.
    blank = empty & (whole.lines > whole.lines[~empty & (whole.lines < grid.lines[0])].max(initial=-1))
    if whole.lengths is not None:
        blank = blank & (whole.lengths >= min(2, whole.width))
    if blank.any() and options.missing != "no":
        raise InputError(
            f"{whole.line_name(int(blank.argmax()))} is blank, which could be a row of noes: "
            f"keep it with {option('missing', 'no')}, or skip it with {option('missing', 'drop-rows')}"
        )
    kept = whole.rows(blank | np.isin(whole.lines, grid.lines)).columns(np.isin(whole.positions, grid.positions))
    return replace(kept, header=grid.header, notes=grid.notes)


def _has_marks(grid: Grid) -> bool:
    """Whether a column holds only yeses, and either has blanks or stands in a table that spells no noes."""
    kinds = grid.kinds_along(0)
    only_yeses = kinds[(kinds & ANSWER != 0) & (kinds & (NO | OTHER) == 0)]
    return bool((only_yeses & BLANK).any() or (len(only_yeses) and not _answers_with(grid, NO)))


def _with_blank_columns(grid: Grid, whole: Grid, options: TableOptions) -> Grid:
    """With no header to vouch for it, a blank column beside marks may be an instance that no row has, or padding."""
    # The columns that the table's own lines reach, which a long title or comment may pass.
    reached = whole.positions <= (whole.positions[-1] if grid.lengths is None else grid.lengths.max())
    if reached.sum() > grid.width and _has_marks(grid):
        # Before the names it can only be padding, and between other columns only an instance.
        named = (grid.kinds_at(ALL, 0) & TEXT).any()
        possible = reached & (whole.positions >= grid.positions[0] * named)
        between = (grid.positions[0] <= whole.positions) & (whole.positions <= grid.positions[-1])
        if options.missing == "error" and (outer := whole.positions[possible & ~between].tolist()):
            raise InputError(
                f"column {outer[0]} is blank, which could be an instance that no row has: "
                f"keep it with {option('missing', 'no')}, or skip it with {option('missing', 'drop-columns')}"
            )
        kept = whole.rows(np.isin(whole.lines, grid.lines)).columns(possible if options.missing == "no" else between)
        grid = replace(kept, notes=grid.notes)
    blank = np.setdiff1d(whole.positions[reached], grid.positions).tolist()
    return grid.noting(f"skipped the blank column{'s' * (len(blank) > 1)} {listing(blank, 5)}") if blank else grid
