"""A sheet of an Excel or OpenDocument workbook as a grid."""

import re
import zipfile
import zlib
from pathlib import Path
from typing import Any

from teachgym.errors import InputError
from teachgym.files.text import MAX_FILE_BYTES
from teachgym.messages import listing, suggestion
from teachgym.tables.cells import ANSWER, kind, tidy
from teachgym.tables.codes import Codes, Indices
from teachgym.tables.grid import Grid, Vocabulary
from teachgym.tables.options import option

# The reader holds every cell between a sheet's corners, at 32 bytes each, and aborts if it cannot.
MAX_SHEET_CELLS = 2**25

_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>')
_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')


def read_workbook(path: Path, wanted: str | int | None, skip: int) -> Grid:
    import python_calamine as calamine

    try:
        if zipfile.is_zipfile(path):
            _check_size(path)
        with path.open("rb") as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
        if wanted is None:
            shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == calamine.SheetVisibleEnum.Visible]
        else:
            shown = [_sheet_name(book.sheet_names, wanted)]
        try:
            sheet = _only_table([book.get_sheet_by_name(name, load_merged_cells=True) for name in shown])
            merged = sheet.merged_cell_ranges
        except calamine.MergedCellsNotSupported:
            sheet, merged = _only_table([book.get_sheet_by_name(name, load_merged_cells=False) for name in shown]), []
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError) as error:
        raise InputError(f"this is not a workbook that can be read: {error}") from None
    vocabulary = Vocabulary()
    texts = ("#N/A" if isinstance(cell, calamine.CellError) else _text(cell) for row in rows for cell in row)
    codes = vocabulary.codes(texts, len(rows) * len(rows[0])).reshape(len(rows), -1)
    notes = (f"read the sheet {sheet.name!r}",) if len(book.sheet_names) > 1 else ()
    spellings = list(vocabulary)
    for (top, left), (bottom, right) in merged:
        _spread(codes[top : bottom + 1, left : right + 1], spellings)
    return Grid.of(Codes.collected([codes]), spellings, notes=notes).rows(slice(skip, None))


def _spread(merged: Indices, texts: list[str]) -> None:
    """A merged cell's value holds for all its rows. Only an answer holds across too: text there is a title."""
    if merged.size:
        merged[:, : None if kind(tidy(texts[merged[0, 0]])) & ANSWER else 1] = merged[0, 0]


def _text(cell: object) -> str:
    """A workbook's whole numbers are floats."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _only_table(sheets: list[Any]) -> Any:
    filled = [sheet for sheet in sheets if sheet.start is not None]
    tables = [sheet for sheet in filled if sheet.height > 1 and sheet.width > 1] or filled
    if not tables:
        raise InputError("the sheet is empty")
    if len(tables) > 1:
        names = [sheet.name for sheet in tables]
        raise InputError(
            f"several sheets hold a table ({listing(list(map(repr, names)))}): "
            f"choose one, as with {option('sheet', names[0])}"
        )
    return tables[0]


def _sheet_name(names: list[str], wanted: str | int) -> str:
    by_key = {str(position): name for position, name in enumerate(names, 1)}
    if isinstance(wanted, str):
        by_key |= {name.casefold(): name for name in names}
    if (name := by_key.get(str(wanted).casefold())) is None:
        raise InputError(f"unknown sheet {wanted!r}: {suggestion(str(wanted), names)}")
    return name


def _check_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if (size := sum(part.file_size for part in archive.infolist())) > MAX_FILE_BYTES:
            raise InputError(f"the workbook unpacks to {size:,} bytes; the limit is {MAX_FILE_BYTES:,}")
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]*\.xml", name):
                with archive.open(name) as part:
                    stated = _DIMENSION.findall(part.read(4096))
                # The stated corner counts cells that only have a format, so a large one proves nothing.
                if not stated or _span(stated) > MAX_SHEET_CELLS:
                    cells = _span(_FILLED_CELL.findall(archive.read(name)))
                    if cells > MAX_SHEET_CELLS:
                        raise InputError(
                            f"a sheet spans {cells:,} cells, and the limit is {MAX_SHEET_CELLS:,}: "
                            "clear any stray cell far from the table, or save it as CSV"
                        )


def _span(references: list[tuple[bytes, bytes]]) -> int:
    """How many cells lie between A1 and the furthest of `references`."""
    letters = max({letters for letters, _ in references}, key=lambda letters: (len(letters), letters), default=b"")
    columns = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
    return int(columns * max((int(row) for _, row in references), default=0))
