"""Questions about what will happen. Each imports its own models, so that no other waits for them."""

import datetime as dt
from pathlib import Path
from typing import TYPE_CHECKING

from racebayes import limits
from racebayes.api.race_past import RacePast
from racebayes.api.sampling import generator
from racebayes.errors import InputError, option
from racebayes.output.progress import track
from racebayes.output.report import Report
from racebayes.race.target import Target
from racebayes.units import dates

if TYPE_CHECKING:
    from racebayes.race.entrants import EntryFile


class Race(RacePast):
    """The results of one race or many. Each method is one of the `racebayes race` commands.

    Its keywords are that command's options. A method's `race` replaces the one given here.
    """

    def forecast(
        self,
        runner: str | None = None,
        *,
        time: str | None = None,
        sex: str | None = None,
        age: int | None = None,
        born: int | None = None,
        faster: str | None = None,
        race: str | None = None,
        year: int | None = None,
        date: str | dt.date | None = None,
        years: int = 10,
        entrants: str | Path | None = None,
        seed: int = 0,
        draws: int | None = None,
    ) -> Report:
        """Your chance of a win and a podium, and your likely place, year by year."""
        from racebayes.race import ask
        from racebayes.race.asker import Asker
        from racebayes.race.views.forecast import forecast_report

        asker = Asker(runner, time, sex, age, born, faster)
        target = self._target(race, year, date)
        entry_file = self._entry_file(entrants, target)
        rng = generator(seed, draws)
        return forecast_report(ask.forecast(self.results, asker, target, years, entry_file, rng, draws))

    def favourites(
        self,
        *,
        group: str | None = None,
        all: bool = False,
        race: str | None = None,
        year: int | None = None,
        date: str | dt.date | None = None,
        entrants: str | Path | None = None,
        seed: int = 0,
        draws: int | None = None,
    ) -> Report:
        """Each group's likely winners."""
        from racebayes.race import ask
        from racebayes.race.views.favourites import favourites_report

        target = self._target(race, year, date)
        entry_file = self._entry_file(entrants, target)
        rng = generator(seed, draws)
        return favourites_report(ask.favourites(self.results, target, group, all, entry_file, rng, draws))

    def choose(
        self,
        runner: str | None = None,
        *,
        time: str | None = None,
        sex: str | None = None,
        age: int | None = None,
        born: int | None = None,
        faster: str | None = None,
        race: str | None = None,
        seed: int = 0,
        draws: int | None = None,
    ) -> Report:
        """Every race's next edition, ranked by your chance of a win. A `time` is one at `race`."""
        from racebayes.race import ask
        from racebayes.race.asker import Asker
        from racebayes.race.views.choose import choice_report

        asker = Asker(runner, time, sex, age, born, faster)
        rng = generator(seed, draws)
        return choice_report(ask.choose(self.results, asker, self._target(race, None, None), rng, draws))

    def backtest(
        self, *, ahead: int = 1, race: str | None = None, seed: int = 0, draws: int | None = None
    ) -> Report:
        """How the forecasts would have done at this race."""
        from racebayes.race.backtest import backtest
        from racebayes.race.views.backtest import backtest_report

        if not 1 <= ahead <= limits.RACE_HORIZON:
            raise InputError(f"{option('ahead')} must be from 1 to the limit of {limits.RACE_HORIZON}.")
        race = self.results.find_race(race or self.race)
        answer = backtest(self.results, race, ahead, generator(seed, draws), draws, track)
        return backtest_report(self.results, race, ahead, answer)

    def _target(self, race: str | None, year: int | None, date: str | dt.date | None) -> Target:
        today = None if self.is_example else dates.today()  # so that an example always gives one answer
        return Target(race or self.race, year, date, self.dialect.date_order, today)

    def _entry_file(self, path: str | Path | None, target: Target) -> "EntryFile | None":
        from racebayes.race.entrants import EntryFile

        return None if path is None else EntryFile(path, self.dialect, target.race)
