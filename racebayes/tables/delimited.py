"""Text whose cells are parted by commas, semicolons, tabs or bars."""

import csv
import io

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


def split(source: str, text: str, separator: str, first_line: int) -> tuple[list[list[str]], list[int]]:
    """The rows, and the line on which each starts."""
    if text.count(separator) > limits.CELLS:
        raise InputError(f"{source} has over {limits.CELLS:,} cells, which is the limit.")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows: list[list[str]] = []
    lines: list[int] = []
    done = 0
    try:
        for row in reader:
            if reader.line_num > done + 1 and _swallowed_rows(row, separator):
                raise csv.Error
            rows.append(row)
            lines.append(first_line + done)
            done = reader.line_num
    except csv.Error:
        raise InputError(
            f"{source}, line {first_line + done}: a quotation mark is never closed, or the cell "
            "is too long to be real.\nClose or remove the quotation mark."
        ) from None
    return rows, lines


def _swallowed_rows(row: list[str], separator: str) -> bool:
    """Whether every later line inside one cell looks like a row of its own."""
    tails = (cell.rstrip("\n").split("\n")[1:] for cell in row)
    return any(tail and all(separator in line for line in tail if line) for tail in tails)
