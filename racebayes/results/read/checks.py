"""Checks across rows: repeats, misprinted times, and editions that are odd as a whole.

They work on a frame with a row for each finisher, in file order.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from racebayes.arrays import Flags, Floats, Ints
from racebayes.errors import InputError
from racebayes.results.editions import Edition
from racebayes.results.notes import Notes

Remark = Callable[[str, pd.DataFrame], None]
"""Note something about some rows."""

OUT_OF_LINE = 0.1
CREDIBLE = (0.3, 5)  # times the edition's median
_NEIGHBOURS = 3
_MOST_MISPRINTS = 0.03
_ANOTHER_SPORT = 0.75  # of the time that a runner in that place should have
_MOSTLY_PLACED = 0.8
_IN_ORDER = 0.7
_A_COPY = 0.8  # of an edition's rows, with the same name and time in another
_FEWEST_FOR_A_COPY = 3
_FEWEST_WITH_A_WOMAN = 30


def without(rows: pd.DataFrame, unwanted: "Flags | pd.Series[bool]") -> pd.DataFrame:
    """Numbered afresh. Mostly there are none to drop, and then a large frame is not copied."""
    return rows[~unwanted].reset_index(drop=True) if unwanted.any() else rows


def twins_in(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows whose name and time another row has, in any edition."""
    twins = rows[rows.duplicated(["seconds", "name_number"], keep=False)]
    return twins[twins.name != ""]


def repeats_among(twins: pd.DataFrame) -> pd.DataFrame:
    """A prize list or a second download repeats rows. Namesakes who finish together do not count."""
    same = ["edition", "seconds", "name"]
    first = twins.groupby(same)[["age", "sex", "place", "listing", "id", "sheet"]].transform("first")
    differs = ((twins.age - first.age).abs() > 0) | (twins.id != first.id)
    differs |= (twins.sex != first.sex) & (twins.sex != "") & (first.sex != "")
    differs |= (twins.listing == first.listing) & ((twins.place - first.place).abs() > 0)
    differs |= (twins.sheet == first.sheet) & (twins.label != "")  # a stored file has been through this
    return twins[twins.duplicated(same) & ~differs]


def check_copies(
    twins: pd.DataFrame, sizes: Ints, editions: Sequence[Edition], sources: Sequence[str], notes: Notes
) -> None:
    """Refuse a file that is another edition's over again. Within one file, it can only be noted."""
    original = twins.groupby(["seconds", "name"]).edition.transform("min")
    copied = original != twins.edition
    pairs = Counter(zip(original[copied], twins.edition[copied], strict=True))
    for (first, second), count in pairs.items():
        if count < max(_FEWEST_FOR_A_COPY, _A_COPY * sizes[second]):
            continue
        if sources[first] != sources[second]:
            raise InputError(
                f"{sources[second]} ({editions[second]}) has the same names and times as {sources[first]} "
                f"({editions[first]}).\nOne is a copy of the other: remove it."
            )
        notes.add(
            "Found an edition with the names and times of another",
            str(editions[second]),
            str(editions[first]),
        )


def check_women(rows: pd.DataFrame, editions: Sequence[Edition], notes: Notes) -> None:
    men, women = (np.bincount(rows.edition, rows.sex.to_numpy() == sex) for sex in "MF")
    for number in np.flatnonzero((men >= _FEWEST_WITH_A_WOMAN) & (women == 0)).tolist():
        notes.add("Found no women in an edition", str(editions[number]))


def without_unclassified(rows: pd.DataFrame, remark: Remark) -> pd.DataFrame:
    """Below the last place, a runner with no place and a quicker time did not complete the course."""
    if rows.place.notna().all() or rows.place.isna().all():
        return rows
    placed, position = rows.place.notna(), rows.index.to_series()
    last_time = rows.seconds.where(placed).groupby(rows.listing).transform("last")
    below = position > position.where(placed).groupby(rows.listing).transform("max")
    below &= placed.groupby(rows.listing).transform("mean") > _MOSTLY_PLACED
    unclassified = below & (rows.seconds < last_time)
    remark("Left out {rows} with a time but no place, below the last finisher", rows[unclassified])
    return without(rows, unclassified)


def without_misprints(rows: pd.DataFrame, remark: Remark) -> pd.DataFrame:
    """Leave out a time that is far out of line with the places around it, and mark the doubtful ones."""
    places, seconds, by_gun = (rows[name].to_numpy() for name in ("place", "seconds", "by_gun"))
    misprinted, doubtful = np.zeros((2, len(rows)), bool)
    for listed in map(np.asarray, rows.groupby("listing").indices.values()):
        at = listed[np.argsort(places[listed], kind="stable")][: (places[listed] > 0).sum()]
        if len(at) > _NEIGHBOURS:
            misprinted[at], doubtful[at] = _against_places(places[at], seconds[at], by_gun[at])
    remark("Left out {rows} with a time far out of line with the places around it", rows[misprinted])
    ratio = rows.seconds / rows.seconds.mask(misprinted).groupby(rows.edition).transform("median")
    rows = without(rows.assign(credible=ratio.between(*CREDIBLE) & ~doubtful), misprinted)
    remark("Kept {rows} with a doubtful time, but not for records or forecasts", rows[~rows.credible])
    return rows


def _against_places(places: Floats, seconds: Floats, by_gun: Floats) -> tuple[Flags, Flags]:
    """The misprints of one list, in order of place, and the times that are doubtful.

    A place that two rows hold may be in another run of places, such as the wheelchairs'.
    """
    misprinted, none = np.zeros((2, len(places)), bool)
    _, holders, counts = np.unique(places, return_inverse=True, return_counts=True)
    alone = counts[holders] == 1
    if alone.mean() < 0.5 or np.median(np.diff(places)) > _NEIGHBOURS:  # places in groups, or an extract
        return none, none
    # Places may follow either clock, so a time must be out of line on both.
    odd = _out_of_line(seconds[alone]) & _out_of_line(by_gun[alone])
    steps = np.diff(by_gun[alone][~odd])
    if odd.sum() > max(2, _MOST_MISPRINTS * len(places)) or (steps >= 0).sum() < _IN_ORDER * len(steps):
        return none, none
    misprinted[alone] = odd
    slowest = np.zeros(len(counts))
    np.maximum.at(slowest, holders, seconds)
    expected = np.minimum(slowest[holders], np.interp(places, places[alone], seconds[alone]))
    return misprinted, seconds < _ANOTHER_SPORT * expected


def _out_of_line(times: Floats) -> Flags:
    if len(times) <= _NEIGHBOURS:
        return np.zeros(len(times), bool)
    logs = np.log(times)
    padded = np.concatenate([np.full(_NEIGHBOURS, -np.inf), logs, np.full(_NEIGHBOURS, np.inf)])
    around = np.median(sliding_window_view(padded, _NEIGHBOURS), axis=1)
    before, after = around[: len(logs)], around[_NEIGHBOURS + 1 :]
    # The first and last are judged from one side only, so they speak for a neighbour only if in line.
    before[1] = logs[0] if logs[0] <= after[1] else -np.inf
    after[-2] = logs[-1] if logs[-1] >= before[-2] else np.inf
    too_fast = logs < np.minimum(before, after) + np.log(1 - OUT_OF_LINE)
    too_slow = logs > np.maximum(before, after) + np.log(1 + OUT_OF_LINE)
    return np.asarray(too_fast | too_slow)
