"""The tables and preformatted blocks of a saved web page."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import lxml.html

from racebayes.text import printable

_HEADINGS = ("title", "h1", "h2", "h3", "h4", "h5", "h6")
_WIDEST_SPAN = 100


class Block(NamedTuple):
    """A table as rows or a <pre> as text, under the headings since the block before."""

    title: str
    lines: list[int]
    content: list[list[str]] | str


def blocks(page: str) -> Iterator[Block]:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    root = lxml.html.etree.fromstring(page.encode(), parser)
    if root is None:
        return
    for aside in root.xpath("//script | //style | //sup"):
        aside.drop_tree()
    for line_break in root.iter("br"):
        line_break.tail = "\n" + (line_break.tail or "")
    headings: list[str] = []
    for element in root.iter(*_HEADINGS, "table", "pre"):
        if element.tag in _HEADINGS:
            headings.append(_text(element))
            continue
        title = " ".join([*headings, *map(_text, element.findall("caption"))])
        if element.tag == "pre":
            yield Block(title, [element.sourceline], _text(element))
        elif not element.xpath(".//table | .//pre"):
            rows = list(element.iter("tr"))
            yield Block(title, [row.sourceline for row in rows], _cells(rows))
        else:
            continue
        headings = []


def _text(element: Any) -> str:
    return printable(element.text_content())


def _cells(rows: list[Any]) -> list[list[str]]:
    """The cells, with each one that spans rows repeated in all of them."""
    table = []
    spanning: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(rows):
        cells: list[str] = []
        for cell in [*row.iterchildren("td", "th"), None]:
            while len(cells) in spanning and spanning[len(cells)][1] > number:
                cells.append(spanning[len(cells)][0])
            if cell is not None:
                text = _text(cell)
                spanning[len(cells)] = (text, number + _span(cell, "rowspan"))
                cells += [text] + [""] * (_span(cell, "colspan") - 1)
        table.append(cells)
    return table


def _span(cell: Any, attribute: str) -> int:
    span = cell.get(attribute, "")
    return min(max(int(span[:4]), 1), _WIDEST_SPAN) if span.isdecimal() else 1
