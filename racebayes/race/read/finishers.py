"""Any number of files and folders as one frame of finishers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from racebayes import limits
from racebayes.arrays import Array
from racebayes.errors import InputError, quoted
from racebayes.race.notes import Notes
from racebayes.race.read import checks
from racebayes.race.read.columns import headings
from racebayes.race.read.sheet import Sheet, has_results, missing_column, read_sheet
from racebayes.race.read.times import TYPICAL_SPEED, typical_from_pace
from racebayes.tables.read import read_tables

EXTENSIONS = {
    ".csv",
    ".tsv",
    ".tab",
    ".txt",
    ".text",
    ".prn",
    ".htm",
    ".html",
    ".xlsx",
    ".xlsm",
    ".xls",
    ".ods",
}
Track = Callable[[Sequence[str], str], Iterable[str]]


@dataclass(frozen=True)
class Dialect:
    """What a user may have to say about their files."""

    timing: str = "chip"
    columns: Mapping[str, str] = field(default_factory=dict)
    time_format: str | None = None
    date_order: str | None = None
    race: str | None = None


@dataclass(frozen=True)
class Finishers:
    """`rows` has year, name, sex, age, code, seconds, place, id and label, by year and then time."""

    rows: pd.DataFrame
    files: int
    timing: str


def read_finishers(paths: Sequence[str | Path], dialect: Dialect, notes: Notes, track: Track) -> Finishers:
    files = list(dict.fromkeys(_files(paths, notes)))
    sheets: list[Sheet] = []
    for file in track(files, "Reading files"):
        sheets += _sheets(file, dialect, notes)
        if sum(len(sheet.years) for sheet in sheets) > limits.ROWS:
            raise InputError(f"The results have over {limits.ROWS:,} rows, which is the limit.")
    if not sheets:
        raise InputError(f"{', '.join(map(str, paths))}: no row has a finish time that can be read.")

    def remark(kind: str, some: pd.DataFrame) -> None:
        for sheet, row in zip(some.sheet.tolist(), some.row.tolist(), strict=True):
            notes.add(kind, sheets[sheet].table.where(row), sheets[sheet].table.text(row))

    rows = _frame(sheets, _settled_times(sheets, dialect.time_format, notes))
    remark("Skipped {rows} with no finish time", rows[rows.seconds.isna()])
    nobody = ~(rows.name.astype(bool) | rows.sex.astype(bool) | rows.place.notna())
    remark("Skipped {rows} with no runner", rows[nobody & rows.seconds.notna()])
    rows = checks.one_race(rows[rows.seconds.notna() & ~nobody], dialect.race, remark)
    rows = checks.without_repeats(rows, remark)
    checks.check_listings(rows, remark)
    rows = checks.without_misprints(rows, remark)
    if rows.empty:
        raise InputError(f"{', '.join(map(str, paths))}: no row has both a runner and a finish time.")

    rows = rows.sort_values(["year", "seconds", "place"], kind="stable", ignore_index=True)
    clocks = {next(iter(sheet.times)) for sheet in sheets}
    timing = next((f"{clock} time" for clock in ("chip", "gun") if clock in clocks), "published time")
    timing += " where published" if len(clocks) > 1 and timing != "published time" else ""
    columns = ["year", "name", "sex", "age", "code", "seconds", "place", "listing", "id", "label", "credible"]
    return Finishers(rows[columns], len(files), timing)


def _files(paths: Sequence[str | Path], notes: Notes) -> Iterator[str]:
    for path in map(Path, paths):
        if not path.is_dir():
            yield str(path)
            continue
        found = [
            file
            for file in sorted(path.rglob("*"))
            if file.is_file()
            and not any(  # hidden files, a spreadsheet's lock, and a saved page's pictures
                part.startswith((".", "~$")) or part.endswith("_files")
                for part in file.relative_to(path).parts
            )
        ]
        tables = [str(file) for file in found if file.suffix.lower() in EXTENSIONS]
        if not tables:
            raise InputError(f"{path} holds no results files ({', '.join(sorted(EXTENSIONS))}).")
        for file in found:
            if file.suffix.lower() not in EXTENSIONS:
                notes.add("Skipped {files} of a kind that cannot be read", str(file))
        yield from tables


def _sheets(file: str, dialect: Dialect, notes: Notes) -> list[Sheet]:
    tables = read_tables(file, headings(dialect.columns))
    results = list(filter(has_results, tables))
    if not results:
        raise missing_column(max(tables, key=lambda table: len(table.rows)))
    for table in tables:
        if table.rows and not has_results(table):
            notes.add("Skipped a table with no names or no times, from {rows}", table.where(0), table.text(0))
    read = [
        read_sheet(table, len(results) > 1, dialect.timing, dialect.date_order, notes)
        for table in results
        if table.rows
    ]
    if not any(read):
        notes.add("Found no finishers in {files}", file)
    return [sheet for sheet in read if sheet]


def _settled_times(sheets: list[Sheet], time_format: str | None, notes: Notes) -> list[tuple[Array, Array]]:
    """For each sheet, every row's preferred time and its gun time."""
    readings = [reading for sheet in sheets for reading in sheet.times.values()]
    own = [
        [
            reading.typical()
            or (sheet.metres and sheet.metres / TYPICAL_SPEED)
            or typical_from_pace(sheet.table, reading)
            for reading in sheet.times.values()
        ]
        for sheet in sheets
    ]
    known = [typical for typical in chain(*own) if typical]
    known = known or [
        float(np.nanmedian(r.written)) for r in readings if r.doubtful.any() and not r.must_settle
    ]
    elsewhere = float(np.median(known)) if known else None

    settled = []
    for sheet, typicals in zip(sheets, own, strict=True):
        times: dict[str, Array] = {}
        for (name, reading), typical in zip(sheet.times.items(), typicals, strict=True):
            row = int(reading.doubtful.argmax())
            reread = reading.rereads(typical or (elsewhere if len(sheets) > 1 else None), time_format)
            where, cell = sheet.table.where(row), sheet.table.only([row]).column(name)[0]
            if reread is None:
                raise InputError(
                    f"{where}: {quoted(cell)} could be hours, or minutes that a spreadsheet took for "
                    "hours.\nSay which with --time-format hms or --time-format ms."
                )
            if reread and not times:
                units = (
                    "minutes and seconds"
                    if reading.other[row] < reading.written[row]
                    else "hours and minutes"
                )
                notes.add(f"Read times as {units} in {{files}}", where, cell)
            times[name] = reading.settled(reread)
        seconds, *others = times.values()
        for other in others:
            seconds = np.where(np.isnan(seconds), other, seconds)
        gun = times.get("gun", times.get("time", seconds))
        settled.append((seconds, np.where(np.isnan(gun), seconds, gun)))
    return settled


def _frame(sheets: list[Sheet], times: list[tuple[Array, Array]]) -> pd.DataFrame:
    def texts(columns: Iterable[list[str]]) -> "pd.Series[str]":
        return pd.Series(list(chain(*columns)), dtype=object)

    sizes = [len(sheet.years) for sheet in sheets]
    rows = pd.DataFrame(
        {
            "sheet": np.repeat(np.arange(len(sheets)), sizes),
            "row": np.concatenate([np.arange(size) for size in sizes]),
            "year": np.concatenate([sheet.years for sheet in sheets]),
            "name": texts(sheet.entries.names for sheet in sheets),
            "sex": texts(sheet.entries.sexes for sheet in sheets),
            "age": np.concatenate([sheet.entries.ages for sheet in sheets]),
            "code": texts(sheet.entries.codes for sheet in sheets),
            "seconds": np.concatenate([seconds for seconds, _ in times]),
            "by_gun": np.concatenate([gun for _, gun in times]),
            "place": np.concatenate([sheet.places for sheet in sheets]),
            "race": texts(sheet.races for sheet in sheets),
            "race_column": np.repeat([sheet.table.has("race") for sheet in sheets], sizes),
            "id": texts(sheet.table.column("id") for sheet in sheets),
            "label": texts(sheet.table.column("person") for sheet in sheets),
        }
    )
    # A listing is one run of places: a table may hold several years, races or prize lists.
    restarts = ((rows.place == 1) & (rows.place.shift() != 1)).groupby([rows.sheet, rows.year]).cumsum()
    in_order = (rows.place.diff() > 0).groupby(rows.sheet).transform("mean") > 0.7
    rows["listing"] = rows.groupby(["sheet", "year", "race", restarts * in_order], sort=False).ngroup()
    return rows
