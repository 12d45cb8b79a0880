"""The sheets of an xlsx, xls or ods workbook, as text."""

import datetime as dt
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from racebayes import limits
from racebayes.errors import InputError
from racebayes.text import printable

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')
_DAY_ZERO = dt.datetime(1899, 12, 31)


def sheets(source: str, data: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    """Each sheet's name and rows, from its first row."""
    try:
        if data.startswith(b"PK"):
            _check_size(source, zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                rows = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                yield sheet.name, [[_text(cell) for cell in row] for row in rows]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(
            f"{source} is not a workbook that can be read ({error}).\nSave it again as xlsx or CSV."
        ) from None


def _check_size(source: str, archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
        raise InputError(
            f"{source} unpacks to over {limits.UNPACKED_BYTES // 10**6} MB, which is the limit.\n"
            "Save the sheet that you need as CSV."
        )
    # A sheet is loaded as a full rectangle, so one far-off cell could take all the memory.
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            width = height = 0
            for cell in _FILLED_CELL.finditer(archive.read(name)):
                width = max(width, sum((c - 64) * 26**i for i, c in enumerate(cell[1][::-1])))
                height = max(height, int(cell[2]))
            if width * height > limits.CELLS:
                raise InputError(
                    f"{source} has a sheet of over {limits.CELLS:,} cells, which is the limit.\n"
                    "Delete any stray cell far from the table."
                )


def _text(cell: object) -> str:
    """A cell as it would be typed."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", printable(cell))
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, dt.time):
        cell = dt.datetime.combine(_DAY_ZERO, cell)
    if isinstance(cell, dt.datetime):
        # A duration in a cell with a clock format comes back as a date early in 1900.
        cell = cell - _DAY_ZERO if cell < dt.datetime(1900, 2, 1) else cell.date()
    if isinstance(cell, dt.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds(), 3), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return str(cell)
