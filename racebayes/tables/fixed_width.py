"""Text whose cells are lined up in columns, with or without a ruler of = or -."""

import re
from bisect import bisect_right
from itertools import pairwise

import numpy as np

from racebayes.tables.table import Vocabulary, recognised

_WORD = re.compile(r"\S+")
_RULER = re.compile(r"\s*[=-]+(?: +[=-]+)+\s*")
_FIGURES = re.compile(r"\d[:.]\d\d|\d{4}")
_SAMPLE = 500
_WIDEST = 500


def header_merit(line: str, vocabulary: Vocabulary) -> int:
    """How many fields this line names, if it could be a header."""
    return 0 if _FIGURES.search(line) else recognised(line.split(), vocabulary)


def split(lines: list[str], least_merit: int, vocabulary: Vocabulary) -> list[list[str]]:
    """A row for each line. Every header sets the columns for the lines below it."""
    lines = [line.expandtabs() for line in lines]
    headers = [i for i, line in enumerate(lines) if header_merit(line, vocabulary) >= least_merit]
    rows = [[line] for line in lines[: headers[0]]]
    for start, end in pairwise([*headers, len(lines)]):
        header, above, body = (
            lines[start],
            lines[start - 1] if start else "",
            lines[start + 1 : end],
        )
        ruler = next(filter(_RULER.fullmatch, [*body[:1], above]), None)
        starts = _ruled_starts(ruler) if ruler else _unruled_starts(header, body, vocabulary)
        if start and len(set(header.split())) < len(header.split()) and not _FIGURES.search(above):
            rows[-1] = _cells(above, starts)  # the upper half of headings such as Gun/Time
        rows += [_cells(line, starts) for line in (header, *body)]
    return rows


def _ruled_starts(ruler: str) -> list[int]:
    return [dashes.start() for dashes in _WORD.finditer(ruler)]


def _unruled_starts(header: str, body: list[str], vocabulary: Vocabulary) -> list[int]:
    """Columns begin after the gutters that run down through the header and nearly all rows."""
    rows = [line for line in body if _FIGURES.search(line)]
    rows = [row for row in rows if len(row.split()) * 2 >= len(header.split())] or rows
    rows = rows[:: len(rows) // _SAMPLE + 1]
    width = min(max(map(len, [header, *rows])), _WIDEST)
    letters = np.array([list(line[:width].ljust(width)) for line in (header, *rows)]) != " "
    filled = letters[1:].sum(axis=0) > 0.04 * len(rows)
    outline = "".join(np.where(filled | letters[0], "x", " "))

    starts: list[int] = []
    waiting = False  # the last heading has no values under it yet
    for block in _WORD.finditer(outline):
        heading = header[block.start() : block.end()].strip()
        has_values = bool(filled[block.start() : block.end()].any())
        if not starts or (heading and not _continues(header, starts[-1], block, vocabulary)):
            starts.append(block.start())
            waiting = not has_values
        elif has_values and not heading and not waiting and _leans_right(header, block):
            starts.append(block.start())
        elif has_values:
            waiting = False
    return starts or [0]


def _continues(header: str, start: int, block: re.Match[str], vocabulary: Vocabulary) -> bool:
    """Whether this block's words finish the column's heading, as Time does after Chip."""
    so_far, whole = header[start : block.start()].strip(), header[start : block.end()].strip()
    return not so_far or ("  " not in whole and vocabulary(whole) is not None)


def _leans_right(header: str, block: re.Match[str]) -> bool:
    """Whether values under no heading are nearer to the next heading than to the last."""
    before, after = header[: block.start()], header[block.end() :]
    gap_before, gap_after = len(before) - len(before.rstrip()), len(after) - len(after.lstrip())
    return bool(after.strip()) and gap_after <= 1 < gap_before


def _cells(line: str, starts: list[int]) -> list[str]:
    """Each word goes whole to the column that holds its middle, so an overhang does no harm."""
    cells = [""] * len(starts)
    for word in _WORD.finditer(line):
        column = max(bisect_right(starts, (word.start() + word.end()) // 2) - 1, 0)
        cells[column] = f"{cells[column]} {word[0]}" if cells[column] else word[0]
    return cells
