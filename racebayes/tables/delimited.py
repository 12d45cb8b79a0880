"""Text whose cells are parted by commas, semicolons, tabs or bars."""

import csv
import io
from collections.abc import Sequence
from itertools import accumulate, pairwise

from racebayes import limits
from racebayes.errors import InputError
from racebayes.tables.table import Vocabulary, recognised

SEPARATORS = ",;\t|"


def best_separator(head: list[str], vocabulary: Vocabulary) -> tuple[str, int]:
    """The separator under which one of these lines names the most fields, and how many."""

    def merit(separator: str) -> tuple[int, int]:
        rows = [line.split(separator) for line in head]
        return max(recognised(row, vocabulary) for row in rows), sum(map(len, rows))

    separator = max(SEPARATORS, key=merit)
    return separator, merit(separator)[0]


def split(source: str, text: str, separator: str, first_line: int) -> tuple[list[list[str]], Sequence[int]]:
    """The rows, and the line on which each starts."""
    if text.count(separator) > limits.CELLS:
        raise InputError(f"{source} has over {limits.CELLS:,} cells, which is the limit.")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = list(reader)
    except csv.Error:  # one cell has passed the csv module's limit
        raise _unclosed(source, f"before line {first_line + reader.line_num}") from None
    if reader.line_num == len(rows):
        return rows, range(first_line, first_line + len(rows))
    lines = list(accumulate(("".join(row).count("\n") + 1 for row in rows), initial=first_line))
    for row, (line, following) in zip(rows, pairwise(lines), strict=True):
        if following > line + 1 and _swallowed_rows(row, separator):
            raise _unclosed(source, f"line {line}")
    return rows, lines[:-1]


def _unclosed(source: str, where: str) -> InputError:
    return InputError(
        f"{source}, {where}: a quotation mark is never closed, or a cell is too long to be real.\n"
        "Close or remove the quotation mark."
    )


def _swallowed_rows(row: list[str], separator: str) -> bool:
    """Whether every later line inside one cell looks like a row of its own."""
    tails = (cell.rstrip("\n").split("\n")[1:] for cell in row)
    return any(tail and all(separator in line for line in tail if line) for tail in tails)
