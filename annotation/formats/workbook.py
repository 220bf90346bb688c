"""Rows of an xlsx workbook, which is measured before it is loaded."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from annotation.errors import UserError
from annotation.formats.limits import MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS
from annotation.formats.rows import Cells, NotText
from annotation.formats.source import Source
from annotation.formats.text import quoted

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]{0,200}+(?<!/)>""")
_AS_CSV = "Save the sheet as CSV, which has no such limit."


def read_sheets(source: Source, wanted: str) -> Iterator[CalamineSheet]:
    """The sheet with the wanted name or, without one, each visible sheet that is not empty."""
    content = io.BytesIO()
    for chunk in source.chunks():
        content.write(chunk)
        _check_size(source, content.tell())
    try:
        _measure(source, content)
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
        if wanted and wanted not in workbook.sheet_names:
            names = ", ".join(map(quoted, workbook.sheet_names))
            raise UserError(f"{source.name} has no --sheet {quoted(wanted)}. It has {names}.")
        for about in workbook.sheets_metadata:
            if about.name == wanted or (not wanted and about.visible == SheetVisibleEnum.Visible):
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.height:
                    yield sheet
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        ValueError,
    ) as error:
        raise UserError(f"{source.name} is not a readable xlsx workbook: {error}.") from None


def sheet_rows(sheet: CalamineSheet) -> Iterator[Cells]:
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(rows, 1):
        cells = [value.strip() if type(value) is str else _written(value) for value in values]
        if any(cells):
            yield number, cells


def _written(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int | float):
        if not abs(value) < 1e15:  # A spreadsheet keeps 15 digits and has lost the rest.
            return NotText(f"{value:.15g}")
        return str(int(value)) if value % 1 == 0 else f"{value:.15g}"
    if isinstance(value, date | time):
        return NotText(value.isoformat())
    return NotText(value if isinstance(value, timedelta) else getattr(value, "value", value))


def _check_size(source: Source, size: int) -> None:
    if size > MAX_WORKBOOK_BYTES:
        raise UserError(
            f"{source.name} unpacks to more than the limit of "
            f"{MAX_WORKBOOK_BYTES // 1_000_000} MB for a workbook. {_AS_CSV}"
        )


def _measure(source: Source, content: io.BytesIO) -> None:
    """One far-off cell makes the loader allocate the whole grid, which would end the process."""
    with zipfile.ZipFile(content) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise UserError(
                f"{source.name} is a zip archive but not an xlsx workbook. Unpack it, or, if it is "
                "another kind of spreadsheet, save it as xlsx or CSV."
            )
        _check_size(source, sum(member.file_size for member in archive.infolist()))
        cells = 0
        for member in archive.infolist():
            width = height = 0
            tail = b""
            with archive.open(member) as part:
                while chunk := part.read(1 << 20):
                    if found := _FILLED_CELL.findall(tail + chunk):
                        letters, rows = zip(*found, strict=True)
                        width = max(width, *map(_column_number, set(letters)))
                        height = max(height, *map(int, set(rows)))
                    tail = chunk[-300:]
            cells += width * height
            if cells > MAX_WORKBOOK_CELLS:
                raise UserError(
                    f"{source.name} spans more than the limit of {MAX_WORKBOOK_CELLS:,} cells "
                    f"for a workbook. {_AS_CSV}"
                )


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number
