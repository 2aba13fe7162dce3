"""A sheet of an Excel or OpenDocument workbook as a grid."""

import re
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from teachgym.errors import InputError
from teachgym.files.text import MAX_FILE_BYTES
from teachgym.messages import listing, suggestion
from teachgym.tables.cells import ANSWER, UNSAVED, kind, tidy
from teachgym.tables.grid import Chunk, Grid, Indices
from teachgym.tables.options import option

# The reader holds every cell between a sheet's corners, at 32 bytes each, and aborts if it cannot.
MAX_SHEET_CELLS = 2**25

_UNSAVED_FAULT = "holds a formula with no saved value: open the workbook in a spreadsheet program and save it"
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, SyntaxError, KeyError)
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>')
_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
# A cell's column, row and other attributes, then its formula, then any value that was saved with it.
_FORMULA = re.compile(
    rb'c r="([A-Z]{1,3})(\d{1,7})"([^>]*)>\s*<(?:\w+:)?f\b(?:[^>]*/>|[^<]*<[^>]*>)\s*(<(?:\w+:)?v\b[^<]*)?'
)
_BARE_ODS_FORMULA = re.compile(rb'<table:table-cell(?![^>]*office:value)[^>]*table:formula="(?:\w+:)?([^"]*)"[^>]*/>')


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
        unsaved = _unsaved_formulas(path, sheet.name) if zipfile.is_zipfile(path) else []
    except (calamine.CalamineError, *_DAMAGE) as error:
        raise InputError(f"this is not a workbook that can be read: {error}") from None
    for row, column in unsaved:  # which may lie beyond the last value
        rows += [[] for _ in range(row + 1 - len(rows))]
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = UNSAVED

    def text(cell: object) -> str:
        if isinstance(cell, float):  # as a workbook's whole numbers are
            return str(cell).removesuffix(".0")
        return "#N/A" if isinstance(cell, calamine.CellError) else str(cell)

    chunk = Chunk.of(rows, text)
    for (top, left), (bottom, right) in merged:
        _spread(chunk.cells[top : bottom + 1, left : right + 1], chunk.texts)
    notes = (f"read the sheet {sheet.name!r}",) if len(book.sheet_names) > 1 else ()
    return Grid.of([chunk], notes=notes).rows(slice(skip, None))


def refuse_unsaved_formulas(grid: Grid) -> None:
    """Only those in the table itself matter, and not one in a title, a row of totals or a dropped column."""
    for row in grid.rows_holding(grid.texts.index(UNSAVED))[:1]:
        position, letters = int(grid.positions[grid.texts_at(row).index(UNSAVED)]), ""
        while position:
            position, letters = (position - 1) // 26, chr(ord("A") + (position - 1) % 26) + letters
        raise InputError(f"cell {letters}{grid.lines[row]} {_UNSAVED_FAULT}")
    if UNSAVED in (grid.header or ()):
        raise InputError(f"the header {_UNSAVED_FAULT}")


def _unsaved_formulas(path: Path, sheet: str) -> list[tuple[int, int]]:
    """Their rows and columns, from 0. Programs write formulas without working them out, and the reader sees blanks."""
    from xml.etree.ElementTree import XML

    with zipfile.ZipFile(path) as archive:
        if "content.xml" in archive.namelist() and (bare := _BARE_ODS_FORMULA.search(archive.read("content.xml"))):
            raise InputError(f"the cell with {bare[1].decode()!r} {_UNSAVED_FAULT}")
        if "xl/workbook.xml" not in archive.namelist():
            return []
        book, links = (XML(archive.read(f"xl/{name}")) for name in ("workbook.xml", "_rels/workbook.xml.rels"))
        entry = {entry.get("name"): entry.attrib for entry in book.findall(".//{*}sheet")}[sheet]
        link = next((value for key, value in entry.items() if key.endswith("}id")), None)
        target = {link.get("Id"): link.attrib["Target"] for link in links}[link]
        content = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    formulas = _FORMULA.findall(content) if re.search(rb"f[\s/>]", content) else []  # most sheets have none
    # XlsxWriter, which pandas uses, saves 0 with every formula and asks that they be worked out on opening.
    stand_ins = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None and all(f[3] == b"<v>0" for f in formulas)
    return [
        (int(row) - 1, _column(letters) - 1)
        for letters, row, attributes, value in formulas
        if stand_ins or not value or (value.rstrip().endswith(b">") and b't="str"' not in attributes)
    ]


def _spread(merged: Indices, texts: Sequence[str]) -> None:
    """A merged cell's value holds for all its rows. Only an answer holds across too: text there is a title."""
    if merged.size:
        merged[:, : None if kind(tidy(texts[merged[0, 0]])) & ANSWER else 1] = merged[0, 0]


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
    return _column(letters) * max((int(row) for _, row in references), default=0)


def _column(letters: bytes) -> int:
    return int(sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))))
