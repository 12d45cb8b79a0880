"""Print how the frontier fares after a steady trend, for docs/record-model.md: record_trends [FOLDERS]."""

import argparse
import datetime as dt
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.random import default_rng

from calibration.record_data import collections
from calibration.record_scores import print_table
from racebayes.inference.scoring import SAME
from racebayes.records import backtest, frontier
from racebayes.records.backtest import Case, Score
from racebayes.records.belief import LEVEL, PACE
from racebayes.records.measure import Measure, Unit
from racebayes.records.parameters import FITTED, FrontierParameters
from racebayes.records.progression import Mark, Progression

FIRST_ORIGIN, ORIGIN_STEP = 1969, 2
HORIZONS = (10, 20)
SPELLS, SPELL_YEARS = 3, 8  # a trend is steady if each of the last spells saw a record
DRAWS = 1000
LOOK_BACK, LOOK_AHEAD = 20, 10  # years
ERAS = (range(1950, 1980), range(1980, 2016))
SIMULATED, SIMULATED_YEARS = 20, range(1930, 2026)
SIMULATED_PACE, SIMULATED_SCATTER = 0.0015, 0.006  # of log time: about the men's marathon since 1990


def is_steady(progression: Progression, origin: int) -> bool:
    records = [progression.record_in(origin - spell * SPELL_YEARS) for spell in range(SPELLS + 1)]
    return None not in records and len(set(records)) == len(records)


def steady_cases(progression: Progression, parameters: FrontierParameters = FITTED) -> Iterator[Case]:
    years = range(FIRST_ORIGIN, progression.first_open_year - HORIZONS[0], ORIGIN_STEP)
    origins = [dt.date(year, 12, 31) for year in years if is_steady(progression, year)]
    rng = default_rng(0)
    for fit in frontier.fit_each(progression, origins, parameters):
        futures = fit.simulate(fit.progression.through.year + HORIZONS[-1], rng, DRAWS)
        yield from backtest.outcomes("frontier", futures, progression, HORIZONS)


def excess_paces(progression: Progression) -> dict[int, tuple[float, float]]:
    """By year, how much faster than expected the level rose in the years before it, and in those after."""
    years = range(progression.records[0].date.year, progression.first_open_year)
    fits = frontier.fit_each(progression, [dt.date(year, 12, 31) for year in years])
    means = np.array([fit.belief.mean[..., 0] @ fit.belief.chance[:, 0] for fit in fits])
    excess = np.diff(means[:, LEVEL]) - means[:-1, PACE]
    return {
        years[now]: (excess[now - LOOK_BACK : now].mean(), excess[now : now + LOOK_AHEAD].mean())
        for now in range(LOOK_BACK, len(years) - LOOK_AHEAD)
    }


def carried_on(name: str, lists: Sequence[Progression]) -> list[str]:
    """For each era, the slope through the origin of the excess after on the excess before."""
    paces, shares = [excess_paces(each) for each in lists], []
    for era in ERAS:
        before, after = np.transpose([each[year] for each in paces for year in era if year in each])
        shares.append(f"{before @ after / (before @ before):.0%}")
    return [name, *shares]


def ever_improving() -> list[Progression]:
    """Simulated sports whose yearly bests scatter about a straight line."""
    rng, lists = default_rng(0), []
    for _ in range(SIMULATED):
        gains = SIMULATED_PACE * np.arange(len(SIMULATED_YEARS))
        times = 8000 * np.exp(-rng.normal(gains, SIMULATED_SCATTER))
        marks = tuple(
            Mark(dt.date(year, 7, 1), round(time)) for year, time in zip(SIMULATED_YEARS, times, strict=True)
        )
        through = dt.date(SIMULATED_YEARS[-1], 12, 31)
        lists.append(Progression("a simulated sport", Measure(Unit.SECONDS, 1, 42_195), marks, through))
    return lists


def row(name: str, cases: Sequence[Case]) -> list[str]:
    """For times. An unbeaten record ties with many quantiles, and a tie counts half."""
    score = Score.of(cases)
    faster_than = [
        np.mean(case.truth < case.quantiles - SAME) + np.mean(abs(case.truth - case.quantiles) <= SAME) / 2
        for case in cases
    ]
    shares = (score.said, score.fell, np.mean(faster_than), score.held[-1])
    return [name, str(score.cases), *(f"{share:.0%}" for share in shares), f"{score.crps:.2f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    groups = collections(parser.parse_args().folders) | {"simulated, never slowing": ever_improving()}
    found = {name: [case for each in lists for case in steady_cases(each)] for name, lists in groups.items()}
    print_table(
        "Lists, Cases, Said, Fell, Futures that the truth beat, 90% ranges held, CRPS",
        [row(name, cases) for name, cases in found.items() if cases],
    )
    eras = (f"{era[0]}-{era[-1]}" for era in ERAS)
    print_table(", ".join(["Lists", *eras]), [carried_on(name, lists) for name, lists in groups.items()])
