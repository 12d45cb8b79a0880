"""The field: everyone who might run, known or not, as a model learned from the results."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace

import numpy as np
import pandas as pd

from racebayes.arrays import Array
from racebayes.race.births import POINTS
from racebayes.race.groups import Scheme
from racebayes.race.model import form, turnout
from racebayes.race.results import Results

STRANGER = -1
STRANGER_EDITIONS = 8  # whose first-timers stand in for future ones
RECENCY = 0.85  # each counts this much less than the next
NEWCOMER_SHARE = 0.55  # of a field, where a single edition cannot show it
AGE_BLUR = 0.12  # strangers are pooled over this share of their age either way
STRANGER_SHRINK = 0.06  # towards their median: the fastest debuts were partly luck
CERTAIN = 30.0  # in log odds
ODD_EDITION = 0.4  # of the usual size
STAND_INS = 16  # for each entrant whose form is unknown


@dataclass(frozen=True)
class Runners:
    """One entry in each array for every runner.

    Form is Normal(mean, variance) at the next edition. Up to the year `due`, a runner starts only
    then, and only if the uniform draw that `ticket` names falls in `window`. After it, turnout
    follows the regression.
    """

    person: Array
    sex: Array
    births: Array
    mean: Array
    variance: Array
    looseness: Array
    leaning: Array
    missed: Array
    habit: Array
    due: Array
    window: Array
    ticket: Array

    def __len__(self) -> int:
        return len(self.person)

    @property
    def arrival(self) -> Array:
        """The year in which a stranger may first come, and 0 for the known."""
        return np.asarray(self.due * (self.person == STRANGER))

    def take(self, which: Array) -> "Runners":
        return Runners(**{name: values[which] for name, values in vars(self).items()})

    def always_starting(self, who: int) -> "Runners":
        chosen = np.arange(len(self)) == who
        return replace(self, leaning=np.where(chosen, CERTAIN, self.leaning), due=self.due * ~chosen)

    @classmethod
    def joined(cls, *parts: "Runners") -> "Runners":
        """Tickets are renumbered so that no two parts share one."""
        starts = np.cumsum([0, *(part.ticket.max(initial=-1) + 1 for part in parts)])
        parts = tuple(
            replace(part, ticket=part.ticket + start) for part, start in zip(parts, starts, strict=False)
        )
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))


@dataclass(frozen=True)
class Field:
    """`known[i]` is person i. `strangers` is one year's arrivals, as they would be next year."""

    known: Runners
    strangers: Runners
    turnout: turnout.Turnout
    schemes: Mapping[str, Scheme]
    remove_overall: int
    next_year: int
    size: float

    def runners(self, last_year: int) -> Runners:
        """The known, and the strangers who arrive in each year up to this one."""
        later = range(last_year - self.next_year + 1)
        cohorts = (
            replace(self.strangers, births=self.strangers.births + n, due=self.strangers.due + n)
            for n in later
        )
        return Runners.joined(self.known, *cohorts)

    def newcomer(self, seconds: float, age: int, sex: str, year: int) -> Runners:
        """Someone who would run this time at this age in that year, known as well as one result is."""
        one = self.known.take(np.zeros(1, int))
        return replace(
            one,
            person=np.array([len(self.known)]),
            sex=np.array([sex]),
            births=np.full((1, POINTS), year - age, np.int16),
            mean=np.log([seconds]) - form.slowing(np.array([age])),
            variance=np.array([(form.NOISE * self.size) ** 2]),
            looseness=np.array([self.size]),
            leaning=np.array([-CERTAIN]),
        )


def fit_field(results: Results) -> Field:
    results.require_groups()
    rows, births = results.rows[results.rows.credible & ~results.rows.apart], results.births
    person, year = rows.person.to_numpy(), rows.year.to_numpy()
    sex = _sexes(rows, len(births))
    next_year = int(year[-1]) + 1
    fitted = form.filter_form(person, year, sex[person], rows.seconds.to_numpy(), births)

    edition, place = _editions(year), rows.place.to_numpy()
    group_size = rows.groupby(["year", "group"]).place.transform("size").to_numpy()
    contends = place <= np.clip(group_size / 3, 5, 25)
    traits = np.column_stack([place <= 3, 10 * fitted.slump.clip(-0.1, 0.15)])
    schemes = {each: results.next_scheme(each) for each in np.unique(sex).tolist() if each}
    edges = max((scheme.edges for scheme in schemes.values()), key=len, default=())
    regression, attendance = turnout.fit_turnout(person, year, edition, traits, contends, births, edges)

    anonymous = np.bincount(person, rows.anonymous, len(births)) > 0
    gone = anonymous | (attendance.missed >= turnout.FORGOTTEN)
    years_since = (next_year - fitted.year).clip(max=100)
    known = Runners(
        person=np.arange(len(births)),
        sex=sex,
        births=births,
        mean=fitted.mean + form.rust(attendance.missed),
        variance=fitted.variance + (form.DRIFT * fitted.looseness) ** 2 * years_since,
        looseness=fitted.looseness,
        leaning=np.where(gone, -CERTAIN, regression.leaning(attendance.traits)),
        missed=attendance.missed.clip(max=100),
        habit=attendance.habit.clip(1),
        due=np.zeros(len(births), int),
        window=np.zeros((len(births), 2)),
        ticket=np.arange(len(births)),
    )
    debuts, weight = _recent_debuts(edition, attendance.debut)
    models = replace(
        known.take(person[debuts]), mean=fitted.adjusted[debuts], leaning=regression.leaning(traits[debuts])
    )
    strangers = _strangers(models, year[debuts], next_year, weight)
    return Field(known, strangers, regression, schemes, results.rules.remove_overall, next_year, fitted.size)


def _sexes(rows: pd.DataFrame, people: int) -> Array:
    """Each person's latest stated sex."""
    sex, stated = (np.full(people, "", "U1"), rows[rows.sex != ""].drop_duplicates("person", keep="last"))
    sex[stated.person] = stated.sex
    return sex


def _editions(year: Array) -> Array:
    """Each row's edition number, or -1 in one far smaller than those just before it."""
    _, which, sizes = np.unique(year, return_inverse=True, return_counts=True)
    usual = np.array([np.median(sizes[max(i - 3, 0) : i + 1]) for i in range(len(sizes))])
    normal = sizes >= ODD_EDITION * usual
    return np.asarray(np.where(normal, normal.cumsum() - 1, -1)[which])


def _recent_debuts(edition: Array, debut: Array) -> tuple[Array, Array]:
    """The rows of recent first-timers, and the chance that each one's like turns up next year."""
    last = edition.max()
    if not last:
        return np.flatnonzero(edition == 0), np.full(np.count_nonzero(edition == 0), NEWCOMER_SHARE)
    rows = np.flatnonzero(debut & (edition >= max(last - STRANGER_EDITIONS + 1, 1)))
    weights, lately = RECENCY ** (last - edition[rows]), min(last, 3)
    recent = edition[rows][edition[rows] > last - lately]
    expected = (1 / (1 + turnout.unseen(recent))).sum() / lately * (1 + turnout.unseen(last + 2))
    return rows, (weights * expected / (weights.sum() or 1)).clip(max=1)


def _strangers(models: Runners, year: Array, next_year: int, chance: Array) -> Runners:
    """Runners like these first-timers, at the age of their debut give or take a few years."""
    ages, mean = year[:, None] - models.births, models.mean.copy()
    blurred = ages * (1 + np.linspace(-AGE_BLUR, AGE_BLUR, POINTS)[np.arange(POINTS) * 5 % POINTS])
    for sex in np.unique(models.sex):
        own = models.sex == sex
        # The ages are only dealt out afresh, in the blurred order, so that no group gains strangers.
        ages[own] = np.sort(ages[own], axis=None)[blurred[own].argsort(axis=None).argsort()].reshape(
            -1, POINTS
        )
        mean[own] += STRANGER_SHRINK * (np.median(mean[own]) - mean[own])
    count = len(models)
    return replace(
        models,
        person=np.full(count, STRANGER),
        births=np.sort(next_year - ages, axis=1).astype(np.int16),
        mean=mean,
        variance=np.zeros(count),
        missed=np.full(count, 100.0),
        habit=np.ones(count),
        due=np.full(count, next_year),
        window=np.outer(chance, [0, 1]),
        ticket=np.arange(count),
    )


def with_entrants(
    field: Field, runners: Runners, year: int, entered: Array, sex: Array, births: Array
) -> Runners:
    """In that year, just the people `entered` start, with first-timers of this sex and these births."""
    listed = np.isin(runners.person, entered)
    settled = (runners.person != STRANGER) | (runners.due <= year)
    runners = replace(
        runners,
        due=np.where(settled, year, runners.due),
        window=np.where(settled[:, None], np.outer(listed, [0, 1]), runners.window),
        leaning=np.where(listed, np.maximum(runners.leaning, field.turnout.coefficients[0]), runners.leaning),
    )
    parts = [runners]
    for each in field.schemes:
        pool, entrants = np.flatnonzero(field.strangers.sex == each), np.flatnonzero(sex == each)
        if len(pool) and len(entrants):
            # Each entrant is exactly one of several first-timers, spread from fast to slow.
            pool = pool[field.strangers.mean[pool].argsort()]
            entrant, slot = np.divmod(np.arange(len(entrants) * STAND_INS), STAND_INS)
            level = (slot + (0.5 + entrant * 0.618034) % 1) / STAND_INS
            parts.append(
                replace(
                    field.strangers.take(pool[(level * len(pool)).astype(int)]),
                    births=births[entrants[entrant]],
                    due=np.full(len(slot), year),
                    window=np.column_stack([slot, slot + 1]) / STAND_INS,
                    ticket=entrant,
                )
            )
    return Runners.joined(*parts)
