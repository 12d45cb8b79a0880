"""The one reader through which every file comes in."""

import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

from charset_normalizer import from_bytes

from racebayes import limits
from racebayes.errors import InputError, quoted
from racebayes.tables import delimited, fixed_width
from racebayes.tables.table import HEADER_SEARCH, Table, Vocabulary, find_tables, recognised
from racebayes.text import printable

STDIN = "standard input"

# Given free choice, the detector takes a few accented names for Baltic or Cyrillic.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_WEB_PAGE = re.compile(r"<(?:!doctype html|html|table|pre)[\s>]", re.IGNORECASE)


def read_tables(path: str | Path, vocabulary: Vocabulary) -> list[Table]:
    """The tables of a file (or `-`) whose headers name fields. With none such, the likeliest."""
    source = STDIN if str(path) == "-" else str(path)
    tables = list(_tables(source, _read_bytes(source), vocabulary))
    if not tables:
        raise InputError(f"{source} is empty: it holds no table.")
    _check_rows(source, sum(len(table.rows) for table in tables))
    headed = [table for table in tables if recognised(table.header, vocabulary) >= 2]
    return headed or [max(tables, key=lambda t: (recognised(t.header, vocabulary), len(t.rows)))]


def read_table(path: str | Path, vocabulary: Vocabulary, *fields: str, cure: str) -> Table:
    """The file's one table with these fields, which has rows and no stray cells."""
    tables = read_tables(path, vocabulary)
    first, *others = [table for table in tables if all(map(table.has, fields))] or tables[:1]
    for field in filterfalse(first.has, fields):
        raise first.lacks(field, cure)
    for other in others:
        if other.header != first.header or other.titles:
            raise InputError(
                f"{first.source} holds more than one such table.\nSave the one you want by itself."
            )
        first = replace(first, rows=first.rows + other.rows, lines=first.lines + other.lines)
    if not first.rows:
        raise InputError(f"{first.source} has a header but no rows.\n{cure}")
    for row in first.overfull():
        raise InputError(
            f"{first.where(row)}: {quoted(first.text(row))} has more cells than the header.\n"
            "Put quotation marks round a value that contains the separator."
        )
    return first


def _read_bytes(source: str) -> bytes:
    try:
        if source == STDIN:
            data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        else:
            with Path(source).open("rb") as file:
                data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}.") from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"{source} is over {limits.FILE_BYTES // 10**6} MB, which is the limit.")
    if data.startswith(b"%PDF"):
        raise InputError(f"{source} is a PDF.\nCopy its table into a text file or a spreadsheet.")
    return data


def _check_rows(source: str, count: int) -> None:
    if count > limits.ROWS:
        raise InputError(f"{source} has over {limits.ROWS:,} rows, which is the limit.")


def _tables(source: str, data: bytes, vocabulary: Vocabulary) -> Iterator[Table]:
    if data.startswith(_WORKBOOK_SIGNATURES):
        from racebayes.tables.workbook import sheets

        for name, rows in sheets(source, data):
            yield from find_tables(source, rows, range(1, len(rows) + 1), vocabulary, name)
        return
    text = _decode(source, data)
    _check_rows(source, text.count("\n") - HEADER_SEARCH)
    if not _WEB_PAGE.search(text):
        yield from _text_tables(source, text, 1, vocabulary)
        return
    from racebayes.tables.webpage import blocks

    for title, lines, content in blocks(text):
        if isinstance(content, str):
            yield from _text_tables(source, content, lines[0], vocabulary, title)
        else:
            yield from find_tables(source, content, lines, vocabulary, title)


def _decode(source: str, data: bytes) -> str:
    match = from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise InputError(f"{source} is not text in a known encoding.\nSave it as UTF-8 CSV.")
    text = str(match).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", printable(text))


def _text_tables(
    source: str, text: str, first_line: int, vocabulary: Vocabulary, title: str = ""
) -> Iterator[Table]:
    head = [line[:5000] for line in text.split("\n", HEADER_SEARCH)[:HEADER_SEARCH]]
    separator, merit = delimited.best_separator(head, vocabulary)
    aligned = max(fixed_width.header_merit(line, vocabulary) for line in head)
    if merit < 2 <= aligned:
        rows = fixed_width.split(text.split("\n"), max(aligned - 1, min(aligned, 3)), vocabulary)
        lines: Sequence[int] = range(first_line, first_line + len(rows))
    else:
        rows, lines = delimited.split(source, text, separator, first_line)
    return find_tables(source, rows, lines, vocabulary, title)
