"""Everyone's chance of a win and a podium in one year, if they start."""

from dataclasses import dataclass

import numpy as np

from racebayes.arrays import Array
from racebayes.inference.sampling import Dice
from racebayes.race.model import form
from racebayes.race.model.field import STRANGER, Field, Runners
from racebayes.race.model.simulate import (
    DRAWS,
    Targets,
    band_shares,
    chance_under,
    contenders,
    outline,
    race_days,
)

_LEVELS = (np.arange(16) + 0.5) / 16


@dataclass(frozen=True)
class Chances:
    """One entry for each person. `seconds` is their likely time on a typical day."""

    win: Array
    podium: Array
    start: Array
    seconds: Array
    group: Array


def favourites(
    field: Field,
    year: int,
    rng: np.random.Generator,
    draws: int | None = None,
    runners: Runners | None = None,
) -> Chances:
    """`runners` replaces the field's own guess at who may come."""
    runners = runners or field.runners(year)
    dice = Dice(len(runners), draws or DRAWS, rng)
    known = runners.take(np.arange(len(field.known)))
    centre, sd, start = outline(field, known, year)
    chances, group = np.zeros((2, len(known))), np.full(len(known), "", object)
    for sex, scheme in field.schemes.items():
        bands = range(len(scheme.edges))
        who = contenders(field, runners, sex, {year: set(bands)})
        named = np.flatnonzero(runners.person[who] != STRANGER)
        simulated, marks = (np.zeros((2, len(named))), np.zeros((len(bands), 2, dice.draws), np.float32))
        looseness = runners.looseness[who[named], None]
        for day in race_days(field, runners, who, year, dice) if len(named) else ():
            if day.year == year:
                targets = Targets(day, field.remove_overall)
                gaps = np.array(targets.of(named)) - day.expected[named]
                simulated += chance_under(gaps, looseness).sum(axis=2)
                for band in bands:
                    marks[band, :, day.part] = targets.in_band(band, np.array(np.inf))

        # Outsiders, too slow to change anyone else's odds, are measured against the same targets.
        everyone = np.flatnonzero(known.sex == sex)
        youngest, oldest = (scheme.band(year - known.births[everyone, end]) for end in (-1, 0))
        for band in bands:
            rows = everyone[(youngest <= band) & (band <= oldest)]
            quantiles = np.sort(marks[band])[:, None, (_LEVELS * dice.draws).astype(int)]
            gaps = (quantiles - centre[rows, None]).astype(np.float32)
            beats = chance_under(gaps, sd[rows, None] / form.NOISE).mean(axis=2)
            chances[:, rows] += band_shares(scheme, known.births[rows], year, band) * beats
        chances[:, who[named]] = simulated / dice.draws
        group[everyone] = scheme.labels(sex)[
            scheme.band(year - known.births[everyone, known.births.shape[1] // 2])
        ]
    win, podium = chances.clip(0, 1)
    return Chances(win, podium, start, np.exp(centre), group)
