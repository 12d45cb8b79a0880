"""How fast each edition ran, judged by what the same runners did in other editions.

    log time = the runner + the edition + noise

An edition's effect holds its course, distance and weather. It is fitted by alternating means
(backfitting), with each surprise clipped so that a jogger or a misprint moves it little.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from racebayes.arrays import Flags, Floats, Ints

ROUNDS = 12
CLIP = 0.1  # no one result pulls harder than one that is a tenth out

FAR_FASTER = 0.93  # of the usual time: good weather seldom gives half as much
FAR_SLOWER = 1.15  # bad weather costs more than good weather gives
FEWEST_SHARED = 3  # runners who also ran another edition, to judge this one by
FEWEST_FINISHERS = 5  # or else finishers, whose times must then be further out:
UNSHARED_RATIO = 1.25
USUAL_AGEING, MOST_AGEING = 0.006, 0.01  # how much the same runners slow in a year
LATEST_EDITIONS = 5  # their median is taken to be on today's course
TREND_EDITIONS = 200  # the trend compares every pair, so a longer series is thinned to about this


def edition_effects(edition: Ints, runner: Ints, log_time: Floats) -> Floats:
    """By edition, the log time of a runner of middling speed. Editions and runners count from 0.

    An edition that shares no runners with the rest keeps the median of its own times.
    """
    effect = pd.Series(log_time).groupby(edition).median().reindex(range(edition.max() + 1)).to_numpy()
    timed = np.isfinite(log_time)
    repeats = timed & (np.bincount(runner, timed)[runner] > 1)
    edition, runner, log_time = edition[repeats], runner[repeats], log_time[repeats]
    finishes = np.bincount(runner)[runner]
    finishers = np.bincount(edition, minlength=len(effect)).clip(1)
    for _ in range(ROUNDS):
        pace = log_time - effect[edition]
        surprise = pace - np.bincount(runner, pace)[runner] / finishes
        effect = effect + np.bincount(edition, surprise.clip(-CLIP, CLIP), len(effect)) / finishers
    return np.asarray(effect)


@dataclass(frozen=True)
class OddEdition:
    """One whose whole field took `ratio` times as long as is usual at that race."""

    number: int
    ratio: float

    @property
    def is_fast(self) -> bool:
        return self.ratio < 1

    def __str__(self) -> str:
        return f"{abs(self.ratio - 1):.0%} {'less' if self.is_fast else 'more'} time"


def odd_editions(rows: pd.DataFrame) -> list[OddEdition]:
    """Among one race's rows, the editions that seem to have been on another course."""
    usable = (rows.credible & ~rows.apart).to_numpy()
    edition, numbers = pd.factorize(rows.edition.to_numpy()[usable])
    if len(numbers) < 2:
        return []
    runner = pd.factorize(rows.person.to_numpy()[usable])[0]
    log_time = np.log(rows.seconds.to_numpy()[usable])
    first = np.searchsorted(edition, np.arange(len(numbers)))
    finishers = np.bincount(edition)

    shared = np.bincount(edition, np.bincount(runner)[runner] > 1) >= FEWEST_SHARED
    ratio = np.ones(len(numbers))
    if shared.any():
        effect = edition_effects(edition, runner, log_time)[shared]
        when = rows.when.to_numpy()[usable][first][shared]
        current = _on_todays_course(effect - USUAL_AGEING * when)
        effect -= _ageing(when[current], effect[current]) * when
        ratio[shared] = np.exp(effect - _usual(effect[current]))

    # With other runners, a stronger or weaker field could explain the winner or the middle, but not both.
    winner, middle = (np.exp(each - _usual(each)) for each in log_time[[first, first + finishers // 2]])
    faster = np.maximum(winner, middle) < 1 / UNSHARED_RATIO
    slower = np.minimum(winner, middle) > UNSHARED_RATIO
    by_times = ~shared & (finishers >= FEWEST_FINISHERS) & (faster | slower)
    ratio[by_times] = middle[by_times]

    odd = np.flatnonzero((ratio < FAR_FASTER) | (ratio > FAR_SLOWER))
    return [OddEdition(int(numbers[i]), float(ratio[i])) for i in odd]


def _usual(log_times: Floats) -> float:
    """The median. Of two middle ones it is the slower, so that doubt sets no record."""
    return float(np.quantile(log_times, 0.5, method="higher"))


def _on_todays_course(effect: Floats) -> Flags:
    """After a lasting change of course, the old one's editions are the odd ones, however many they are."""
    return np.asarray(abs(effect - _usual(effect[-LATEST_EDITIONS:])) < np.log(FAR_SLOWER))


def _ageing(when: Floats, effect: Floats) -> float:
    """The yearly trend, as the median slope between pairs of editions (Theil and Sen).

    The same runners get older, which makes every later edition seem a little slower.
    """
    step = len(when) // TREND_EDITIONS + 1
    years, slowing = (np.subtract.outer(each[::step], each[::step]) for each in (when, effect))
    slopes = slowing[years > 0] / years[years > 0]
    return float(np.clip(np.median(slopes), 0, MOST_AGEING)) if len(slopes) else 0.0
