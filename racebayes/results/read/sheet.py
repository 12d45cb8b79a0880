"""One file as sheets of finishers, and the lists in them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from racebayes.arrays import Floats, Ints
from racebayes.results.groups.codes import parse_sex
from racebayes.results.notes import Notes
from racebayes.results.read.codes import length_in
from racebayes.results.read.columns import is_stored
from racebayes.results.read.dating import when_in_columns, when_titled
from racebayes.results.read.dialect import Dialect
from racebayes.results.read.entries import read_entries, texts
from racebayes.results.read.results_tables import results_tables
from racebayes.results.read.sections import NO_TIME, Sections, read_sections
from racebayes.results.read.settle import Course, read_courses
from racebayes.results.read.titles import Label, Said, When, label_in, label_of_cell, sex_in, words_in
from racebayes.units.dates import order_shown

_BIRTHS_LOOKED_AT = 500
_IN_ORDER = 0.6


@dataclass(frozen=True)
class Sheet:
    """The finishers of one table, without its cells, which take far more memory."""

    source: str
    unit: str
    header: list[str]
    entries: pd.DataFrame
    """A row for each finisher, with the `line` that it is on, in `unit`s."""
    lists: list[tuple[Ints, Said]]
    """The rows of each run of places, and what is said of it."""
    courses: list[Course]
    date_order: str | None
    """As the user gave it, or the table's own dates show it."""
    names_races: bool
    """Whether it has a column of races."""
    is_calendar: bool
    """Whether that column is taken at its word."""

    @property
    def days(self) -> list[str]:
        return [said.when.day if said.when else "" for _, said in self.lists]

    @property
    def clock(self) -> str:
        """The one that its times are taken from."""
        return next(iter(self.courses[0].clocks))


def read_file(file: str, dialect: Dialect, notes: Notes) -> list[Sheet]:
    above, read = Said(), []
    for table in results_tables(file, dialect, notes):
        sections = read_sections(table, above, notes)
        above = sections.said[-1]
        if sections.table.rows:
            read.append(sections)
            notes.add_layout(file, {field: table.heading(index) for field, index in table.columns.items()})
    if not read:
        notes.add("Found no finishers in {files}", file)
    titled = [sections.said[number] for sections in read for number in np.unique(sections.number)]
    return [_sheet(sections, list(_lists(sections, titled, notes)), dialect, notes) for sections in read]


def _sheet(sections: Sections, lists: list[tuple[Ints, Said]], dialect: Dialect, notes: Notes) -> Sheet:
    table = sections.table
    entries = read_entries(table, lists, dialect.date_order, notes).assign(
        place=sections.places,
        id=texts(table.column("id").array()),
        label=texts(table.column("person").array()),
        line=np.array(table.lines, np.int32),
    )
    courses = list(read_courses(table, lists, dialect))
    for course in courses:
        untimed = np.logical_and.reduce([np.isnan(clock.reading.written) for clock in course.clocks.values()])
        for row in course.rows[untimed].tolist():
            notes.add(NO_TIME, table.where(row), table.text(row))
    days = [said.when.day for _, said in lists if said.when]
    order = dialect.date_order or order_shown([*days, *table.column("born")[:_BIRTHS_LOOKED_AT]])
    is_calendar = is_stored(table) or (table.has("race") and _has_many_races_and_dates(lists))
    return Sheet(
        table.source, table.unit, table.header, entries, lists, courses, order, table.has("race"), is_calendar
    )


def _has_many_races_and_dates(lists: list[tuple[Ints, Said]]) -> bool:
    """One name a year may be one race with a new sponsor."""
    held = {(said.when.year, said.label.text) for _, said in lists if said.when}
    return len(held) > len({year for year, _ in held}) and len({said.when for _, said in lists}) > 1


def _lists(sections: Sections, titled: list[Said], notes: Notes) -> Iterator[tuple[Ints, Said]]:
    """A list is one run of places, in one race, on one date, under one caption."""
    table = sections.table
    days, whens = when_in_columns(table) or (np.zeros(len(table.rows), int), [])
    in_codes = table.has("race") and table.columns["race"] == table.columns.get("division")
    named = table.column("race").rewritten(length_in) if in_codes else table.column("race")
    races, cells = named.number, named.distinct
    labels = list(map(label_of_cell, cells))
    if is_stored(table):
        labels = [replace(label, text=cell) for label, cell in zip(labels, cells, strict=True)]
    several_years = len({said.when.year for said in titled if said.when}) > 1
    several_races = len({said.label for said in titled}) > 1
    stem = Path(table.source).stem
    file_label, file_sex = label_in(stem), _sex_of_file(stem)
    dated: dict[When | None, When] = {}

    keys = pd.DataFrame({"section": sections.number, "day": days, "race": races})
    for rows in map(np.asarray, keys.groupby(list(keys), sort=False).indices.values()):
        said = sections.said[sections.number[rows[0]]]
        if not whens and said.when not in dated:
            dated[said.when] = when_titled(table.source, said.when, among_several=several_years, notes=notes)
        said = replace(
            said,
            when=whens[days[rows[0]]] if whens else dated[said.when],
            label=_label(labels[races[rows[0]]], said.label, file_label, several_races, is_stored(table)),
            sex=said.sex or file_sex,
        )
        # Under one category's caption there is one list, whatever its places do.
        for run in [rows] if said.code else np.split(rows, _restarts(sections.places[rows])):
            yield run, said


def _label(cell: Label, title: Label, file: Label, several_titles: bool, stored: bool) -> Label:
    """The most telling name for a race, with a distance from wherever one is given."""
    if cell.text or stored:
        return cell
    by_title = several_titles or not file or (title.metres and not file.metres)
    first, second = (title, file) if by_title else (file, title)
    return first if several_titles else replace(first, metres=first.metres or second.metres)


def _sex_of_file(stem: str) -> str:
    letters = {
        parse_sex(word) for word in stem.replace("_", "-").split("-") if word.lower() in ("m", "f", "w")
    }
    return sex_in(stem) or (letters.pop() if len(letters) == 1 and words_in(stem) else "")


def _restarts(places: Floats) -> Ints:
    """The rows at which places that run in order start again from 1."""
    if len(places) < 3 or 1 not in places[1:] or (np.diff(places) > 0).mean() < _IN_ORDER:
        return np.array([], int)
    goes_on = np.append(places[2:] > 3, False)  # the first woman, where places are within each sex
    return np.flatnonzero((places[1:] == 1) & (places[:-1] != 1) & ~goes_on) + 1
