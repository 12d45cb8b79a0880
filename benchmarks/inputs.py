"""Simulated inputs of any size, written to a folder."""

import datetime as dt
from pathlib import Path

import numpy as np

from benchmarks.simulated_race import as_published, simulate

LAST_YEAR = 2026


def rivals(path: Path, years: int, pool: int) -> Path:
    rng = np.random.default_rng(11)
    chances = rng.beta(2, 4, pool)
    rows = [
        f"{year},Rival {i}"
        for year in range(LAST_YEAR - years + 1, LAST_YEAR + 1)
        for i in np.flatnonzero(rng.random(pool) < chances)
    ]
    path.write_text("\n".join(["year,runner", *rows]))
    return path


def records(path: Path, marks: int) -> Path:
    """A 10k record that falls by a tenth over eighty years, in this many steps."""
    rng = np.random.default_rng(12)
    days = np.sort(rng.choice(80 * 365, marks, replace=False))
    seconds = 1800 * np.exp(-rng.exponential(0.1 / marks, marks).cumsum())
    rows = [
        f"{dt.date(1946, 1, 1) + dt.timedelta(int(day))},{time:.4f}"
        for day, time in zip(days, seconds, strict=True)
    ]
    path.write_text("\n".join(["date,time", *rows]))
    return path


def results(path: Path, finishers: int, files_a_year: int = 0, editions: int = 10) -> tuple[Path, str]:
    """One file, or a folder with each edition in pages. Also gives the name of a strong regular."""
    race = simulate(tuple(range(LAST_YEAR - editions + 1, LAST_YEAR + 1)), finishers, seed=13)
    table = as_published(race)
    if files_a_year:
        path.mkdir()
        for year, edition in table.groupby("year"):
            for page, rows in enumerate(np.array_split(np.arange(len(edition)), files_a_year)):
                edition.iloc[rows].drop(columns="year").to_csv(path / f"{year}-{page}.csv", index=False)
    else:
        table.to_csv(path, index=False)
    return path, race.query("year == @LAST_YEAR and 45 <= age < 50").name.iloc[2]
