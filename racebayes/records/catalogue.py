"""The bundled events."""

import datetime as dt
import difflib
from dataclasses import dataclass, replace

from racebayes.bundled import bundled
from racebayes.errors import InputError, quoted
from racebayes.records.progression import Progression
from racebayes.records.read import read_progression
from racebayes.tables.read import read_table
from racebayes.tables.table import vocabulary
from racebayes.units.distances import require_distance

DEFAULT_EVENT = "marathon-men"
SNAPSHOTS = {"marathon-men-2015"}  # another event's past, so not backtested beside it
_FIELDS = ("event", "title", "distance", "completethrough", "note")


@dataclass(frozen=True)
class Event:
    name: str
    title: str
    metres: float
    through: dt.date
    note: str

    def load(self) -> Progression:
        file = bundled("records", f"{self.name}.csv")
        progression = read_progression(file, self.metres, self.through)
        return replace(progression, title=f"the {self.title}", note=self.note)


def events() -> dict[str, Event]:
    headings = vocabulary(**{field: field for field in _FIELDS})
    table = read_table(bundled("records", "events.csv"), headings, *_FIELDS, cure="")
    return {
        name: Event(name, title, require_distance(distance), dt.date.fromisoformat(through), note)
        for name, title, distance, through, note in zip(*map(table.column, _FIELDS), strict=True)
    }


def load_event(name: str = DEFAULT_EVENT) -> Progression:
    known = events()
    if name.lower() not in known:
        near = difflib.get_close_matches(name.lower(), known, cutoff=0.5)
        hint = f"Did you mean {' or '.join(near)}? " if near else ""
        raise InputError(
            f"There is no event {quoted(name)}.\n{hint}`racebayes record events` lists them all."
        )
    return known[name.lower()].load()
