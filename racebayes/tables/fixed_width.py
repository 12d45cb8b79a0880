"""Text whose cells are lined up in columns, with or without a ruler of = or -."""

import re
from bisect import bisect_right
from itertools import dropwhile, pairwise, takewhile

import numpy as np

from racebayes.tables.table import Vocabulary, recognised

_WORD = re.compile(r"\S+")
_RULER = re.compile(r"\s*[=-]+(?: +[=-]+)+\s*")
_FIGURES = re.compile(r"\d[:.]\d\d|\d{4}")
_TIME = re.compile(r"\d[:.]\d\d")
_NOT_IN_A_HEADER = re.compile(r":|\d\.\d\d|\d{4}|\d ?(?:-|to) ?\d")
_SAMPLE = 500
_WIDEST = 500


def header_merit(line: str, vocabulary: Vocabulary) -> int:
    """How many fields this line names, if it could be a header."""
    return 0 if _NOT_IN_A_HEADER.search(line) else recognised(line.split(), vocabulary)


def split(lines: list[str], least_merit: int, vocabulary: Vocabulary) -> list[list[str]]:
    """A row for each line. Every header sets the columns for the lines below it."""
    lines = [line.expandtabs() for line in lines]
    headers = [i for i, line in enumerate(lines) if header_merit(line, vocabulary) >= least_merit]
    rows = [[line] for line in lines[: headers[0]]]
    for start, end in pairwise([*headers, len(lines)]):
        header, above, body = lines[start], lines[start - 1] if start else "", lines[start + 1 : end]
        ruler = next(filter(_RULER.fullmatch, [*body[:1], above]), None)
        starts = _ruled_starts(ruler) if ruler else _unruled_starts(header, body, vocabulary)
        if start and len(set(header.split())) < len(header.split()) and not _FIGURES.search(above):
            rows[-1] = _cells(above, starts)  # the upper half of headings such as Gun/Time
        titles = _titles(body) if end < len(lines) else []
        rows += [_cells(line, starts) for line in (header, *body[: len(body) - len(titles)])]
        rows += [[line] for line in titles]
    return rows


def _titles(body: list[str]) -> list[str]:
    """The last paragraph before another header, if it has no times in it."""
    lines = list(takewhile(lambda line: not _TIME.search(line), reversed(body)))[::-1]
    return list(dropwhile(str.strip, lines))


def _ruled_starts(ruler: str) -> list[int]:
    return [dashes.start() for dashes in _WORD.finditer(ruler)]


def _unruled_starts(header: str, body: list[str], vocabulary: Vocabulary) -> list[int]:
    """Between two headings, a column starts after the last of the emptiest places in the rows."""
    rows = [line for line in body if _FIGURES.search(line)]
    rows = [row for row in rows if len(row.split()) * 2 >= len(header.split())] or rows
    rows = rows[:: len(rows) // _SAMPLE + 1]
    header = header[:_WIDEST]
    letters = np.array([list(row[: len(header)].ljust(len(header))) for row in ["", *rows]])
    filled = (letters != " ").sum(axis=0) / max(len(rows), 1)

    starts, words = [0], list(_WORD.finditer(header))
    heading_start = words[0].start() if words else 0
    for before, word in pairwise(words):
        gap = filled[before.end() : word.start()]
        both_used = filled[slice(*before.span())].any() and filled[slice(*word.span())].any()
        is_phrase = vocabulary(header[heading_start : word.end()]) is not None
        both_known = vocabulary(before[0]) and vocabulary(word[0])
        if is_phrase and (gap[0] > 0 or not both_used):
            one_heading = len(gap) == 1
        else:
            one_heading = len(gap) == 1 and gap[0] > 0.5 and not both_known
        if not one_heading:
            starts.append(word.start() - int(gap[::-1].argmin()))
            heading_start = word.start()
    return starts


def _cells(line: str, starts: list[int]) -> list[str]:
    """Each word goes whole to the column that holds its middle, so an overhang does no harm."""
    cells = [""] * len(starts)
    for word in _WORD.finditer(line):
        column = max(bisect_right(starts, (word.start() + word.end()) // 2) - 1, 0)
        cells[column] = f"{cells[column]} {word[0]}" if cells[column] else word[0]
    return cells
