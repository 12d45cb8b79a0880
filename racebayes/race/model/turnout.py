"""Who turns up: a logistic regression on absence, habit, the last result and age.

It is fitted to the runners near the front of their groups, since only they decide a win.
"""

from dataclasses import dataclass

import numpy as np

from racebayes.arrays import Array
from racebayes.inference.logistic import fit_logistic, sigmoid

MEMORY = 0.65  # a start counts this much less towards habit with each later edition
FORGOTTEN = 12  # editions missed, after which a runner who returns counts as a stranger
# Means and sds. About 30% of first-timers come back next year, and 70% of regulars.
PRIOR = {
    "constant": (-0.85, 0.5),
    "log(1 + editions missed)": (-1.5, 0.3),
    "log(habit)": (1.4, 0.3),
    "placed last time": (0.1, 0.15),
    "last time's slump, in tens of percent": (-0.2, 0.15),
    "settled: -1 at 25, 1 from 55": (0.25, 0.15),
    "decades past 60": (-0.3, 0.2),
    "has just moved up a group": (0.15, 0.15),
}
_EDITIONS_FITTED = 8
_MOST_PER_EDITION = 5000


@dataclass(frozen=True)
class Turnout:
    coefficients: Array

    def leaning(self, traits: Array) -> Array:
        """The part of the log odds that comes from the last result."""
        return np.asarray(self.coefficients[0] + traits @ self.coefficients[3:5])

    def by_age(self, edges: tuple[int, ...]) -> Array:
        """The part that comes from age, as a table."""
        return np.asarray(_age_features(np.arange(128), edges) @ self.coefficients[5:], np.float32)

    def chance(self, log_odds: Array, missed: Array, habit: Array) -> Array:
        by_absence, by_habit = self.coefficients[1:3].astype(np.float32)
        return sigmoid(log_odds + by_absence * np.log(1 + missed) + by_habit * np.log(habit))


@dataclass(frozen=True)
class Attendance:
    """For each person, after the last edition. `debut` marks the rows that are a stranger's."""

    missed: Array
    habit: Array
    traits: Array
    debut: Array


def unseen(edition: Array | int) -> Array:
    """For each true first-timer at this edition, how many only seem so because the results start late."""
    return np.asarray(0.5 ** np.maximum(edition, 0))


def after_edition(missed: Array, habit: Array, ran: Array) -> tuple[Array, Array]:
    fresh = 1 + habit * np.exp(np.float32(np.log(MEMORY)) * (missed + 1))
    return (missed + 1) * ~ran, habit + ran * (fresh - habit)


def fit_turnout(
    person: Array,
    year: Array,
    edition: Array,
    traits: Array,
    contends: Array,
    births: Array,
    edges: tuple[int, ...],
) -> tuple[Turnout, Attendance]:
    """Rows must be in order of year. An odd edition is numbered -1: missing it says nothing."""
    people = len(births)
    missed, habit = np.full(people, 100.0), np.zeros(people)
    latest, contender = np.zeros((people, traits.shape[1])), np.zeros(people, bool)
    debut = np.zeros(len(person), bool)
    features, outcomes = [np.zeros((0, len(PRIOR)))], [np.zeros(0, bool)]
    for rows in np.split(np.arange(len(person)), np.flatnonzero(np.diff(year)) + 1):
        who, number = person[rows], edition[rows[0]]
        ran = np.bincount(who, minlength=people) > 0
        debut[rows] = missed[who] >= FORGOTTEN
        if number >= max(edition.max() - _EDITIONS_FITTED + 1, 0):
            known = np.flatnonzero(contender & (missed < FORGOTTEN))
            known = known[:: len(known) // _MOST_PER_EDITION + 1]
            history = np.ones(len(known)), np.log1p(missed[known]), np.log(habit[known]), latest[known]
            ages = _age_features(year[rows[0]] - births[known], edges).mean(axis=1)
            features.append(np.column_stack([*history, ages]))
            outcomes.append(ran[known])
        missed, habit = after_edition(missed, habit, ran)
        habit[who[debut[rows]]] += unseen(number)
        missed -= ~ran & (number < 0)
        contender[who], latest[who] = contends[rows], traits[rows]
    means, sds = np.array(list(PRIOR.values())).T
    coefficients = fit_logistic(np.vstack(features), np.concatenate(outcomes), means, sds)
    return Turnout(coefficients), Attendance(missed, habit, latest, debut)


def _age_features(age: Array, edges: tuple[int, ...]) -> Array:
    moved_up = np.isin(age, edges) & (age >= 35)
    return np.stack([((age - 40) / 15).clip(-1, 1), (age - 60).clip(0) / 10, moved_up], axis=-1)
