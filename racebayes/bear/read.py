"""A rivals file, or a list of places, as `Rivals`."""

from pathlib import Path

from racebayes import limits
from racebayes.bear.rivals import Rivals
from racebayes.bundled import bundled
from racebayes.errors import InputError, quoted
from racebayes.tables.read import read_table
from racebayes.tables.table import vocabulary
from racebayes.text import key
from racebayes.units.dates import require_years

_HEADINGS = vocabulary(
    year="year yr season edition date racedate raceyear",
    runner="runner runners rival rivals beatenby whobeatme runnername name athlete who",
)
_CURE = "It needs a header line `year,runner`, then a row for each runner who beat you."
_NOBODY = {"", "nobody", "noone"}


def read_rivals(path: str | Path | None = None) -> Rivals:
    """Read a `year,runner` table. Without a path, the Great Bear Run."""
    path = path or bundled("bear", "great-bear-run.csv")
    table = read_table(path, _HEADINGS, "year", "runner", cure=_CURE)
    spellings: dict[str, str] = {}
    ahead: dict[int, dict[str, int]] = {}
    years, names = require_years(table.column("year"), table.where), table.column("runner")
    keys = {name: key(name) for name in set(names)}
    for row, (year, name) in enumerate(zip(years, names, strict=True)):
        that_year = ahead.setdefault(year, {})
        if keys[name] in _NOBODY:
            continue
        name = spellings.setdefault(keys[name], name)
        if name in that_year:
            raise InputError(
                f"{table.where(row)}: {quoted(name)} is listed twice in {year} (also on line "
                f"{table.lines[that_year[name]]}).\nDelete one row, or tell two namesakes apart."
            )
        that_year[name] = row
    return _within_limits(Rivals.named({year: list(those) for year, those in ahead.items()}))


def parse_places(text: str) -> Rivals:
    """Read finishing places such as 4,6,4,3, oldest first."""
    places = text.replace(",", " ").replace(";", " ").split()
    for place in places or [text]:
        if not (place.isdecimal() and len(place) < 10 and int(place) > 0):
            raise InputError(
                f"--places: {quoted(place)} is not a finishing place.\n"
                "Give whole numbers from 1 (a win), such as --places 4,6,4,3."
            )
    return _within_limits(Rivals.from_places([int(place) for place in places]))


def _within_limits(rivals: Rivals) -> Rivals:
    if rivals.seen() > limits.RIVALS or rivals.starts > limits.STARTS:
        raise InputError(f"The limit is {limits.RIVALS:,} rivals and {limits.STARTS} starts.")
    return rivals
