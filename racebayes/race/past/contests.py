"""A contest is one group in one edition."""

import pandas as pd

from racebayes.results.groups.placing import PODIUM


def contests(rows: pd.DataFrame, within: str = "group") -> pd.DataFrame:
    """By edition and the column `within`: `finishers`, `winner_seconds` and `third_seconds`."""
    keys = ["edition", within]
    times = rows.groupby(keys).seconds
    third = rows[times.cumcount() == PODIUM - 1].set_index(keys).seconds
    return pd.DataFrame({"finishers": times.size(), "winner_seconds": times.min(), "third_seconds": third})


def in_groups(rows: pd.DataFrame) -> pd.DataFrame:
    """Those who had a group, and did not leave it with another prize."""
    return rows[(rows.group != "") & (rows.place > 0)]
