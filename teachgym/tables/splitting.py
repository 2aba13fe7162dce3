"""Delimited text as cells, cut by `numpy.loadtxt`.

`loadtxt` takes only rows of one length, which titles and footnotes are not. So it gets each piece of a file as one
long row, in which a cell marks each line's end. That also makes a wide file as quick as a tall one.
"""

import itertools
import re
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from teachgym.errors import InputError
from teachgym.tables.grid import Indices, Vocabulary

#: Some rows: the codes of all their cells in order, how many cells each has, and the number of its first line.
Rows = tuple[Indices, Indices, Indices]

# No UTF-8 text holds these bytes. One marks the end of a line, and one stands for a delimiter of several bytes.
_END, _STAND_IN = b"\xff", b"\xfe"
_LONGEST_OPEN_ROW = 2**22


def split(pieces: Iterable[str], delimiter: str, vocabulary: Vocabulary, line: int) -> Iterator[Rows]:
    """Each piece holds whole lines, and the first line has the number `line`. An empty line gives no row."""
    separator = delimiter.encode() if delimiter.isascii() else _STAND_IN
    line_end, open_row = separator + _END + separator, ""
    for piece in itertools.chain(pieces, [""]):
        # A row that stops within quotes is read again with the next piece. The end of the file closes the quote.
        text = _without_padding(open_row + (piece or '"' * bool(open_row)), delimiter)
        data = text.encode().replace(delimiter.encode(), separator) if separator == _STAND_IN else text.encode()
        lines = data.split(b"\n")
        cells, which = _distinct_cells(line_end.join([b"", *filter(None, lines), b""]), separator)
        is_end = which == cells.index(_END)
        ends = np.flatnonzero(is_end)
        starts = np.append(np.flatnonzero(list(map(len, lines))), len(lines) - 1)
        if len(ends) < len(starts):  # some lines end within quotes
            starts = starts[np.take([cell.count(_END) for cell in cells], which).cumsum()[ends] - 1]
        open_row = text.split("\n", starts[-1])[-1] if cells[which[-1]] else ""
        which = which[1 : ends[-1]][~is_end[1 : ends[-1]]]
        # The cells of the whole rows are decoded at once, with the marks within quotes undone.
        used = b"\0".join(cells[: which.max(initial=0) + 1]).replace(line_end, b"\n").replace(_END, b"")
        padding = "" if '" ' in text else " *"  # a space within quotes is no padding, and the others are gone
        texts = re.split("\0" + padding, used.replace(separator, delimiter.encode()).decode())
        yield vocabulary.codes(texts).take(which), np.diff(ends) - 1, line + starts[:-1]
        line += int(starts[-1])
        if len(open_row) > _LONGEST_OPEN_ROW:
            raise InputError(f"line {line:,} opens a quote that it does not close")


def _without_padding(text: str, delimiter: str) -> str:
    """`loadtxt` would take each of several spaces for a delimiter, and would not see a quote after a space."""
    if delimiter == " ":
        return re.sub(r"\t[ \t]*| [ \t]+", " ", "\n".join(map(str.strip, text.split("\n"))))
    if '"' in text and (' "' in text or '" ' in text):
        return re.sub(rf'(?<![^{re.escape(delimiter)}\n])(?: *("[^"]*(?:""[^"]*)*"?)| +)', r"\1", text)
    return text


def _distinct_cells(row: bytes, separator: bytes) -> tuple[list[bytes], Indices]:
    """The cells in the order met, without most repeats, and which of them stands at each place in the row."""
    parse = partial(np.loadtxt, [row], delimiter=separator, quotechar='"', comments=None, encoding="latin-1", ndmin=1)
    cells = parse(dtype="S32")
    # Each cell is compared, as a few numbers, with the first that has its hash. Python then sees only the new ones.
    numbers = list(itertools.takewhile(np.any, map(np.copy, cells.view("<u8").reshape(-1, 4).T)))
    hashes = (sum(numbers) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(48)).view(np.int64)
    places, firsts = np.arange(len(cells)), np.full(2**16, len(cells))
    np.minimum.at(firsts, hashes, places)
    first = firsts.take(hashes)
    cut_short = cells.view(np.uint8)[31::32] != 0
    unlike = np.logical_or.reduce([cut_short, *(number.take(first) != number for number in numbers)])
    np.copyto(first, places, where=unlike)
    new = np.flatnonzero(first == places)
    places[new] = np.arange(len(new))
    if cut_short.any():
        return [cell.encode("latin-1") for cell in parse(dtype=object, usecols=new.tolist())], places.take(first)
    return cells[new].tolist(), places.take(first)
