"""Who turns up: a logistic regression on editions missed, habit and having placed.

It is fitted to the runners near the front of their groups, since only they decide a win.
"""

from dataclasses import dataclass

import numpy as np

from racebayes.arrays import Array
from racebayes.inference.logistic import fit_logistic, sigmoid

MEMORY = 0.8  # a start counts this much less towards habit with each later edition
FORGOTTEN = 12  # editions missed, after which a runner who returns counts as a stranger
# From ten races: about 30% of first-timers come back next year, and 70% of regulars.
PRIOR_MEAN = np.array([-0.85, -1.4, 1.5, 0.3, 0.0])
PRIOR_SD = np.array([0.5, 0.3, 0.4, 0.3, 0.3])
_EDITIONS_FITTED = 8
_MOST_PER_EDITION = 5000


@dataclass(frozen=True)
class Turnout:
    """For each person: editions `missed` since their last, `habit`, and the rest of their log odds."""

    coefficients: Array
    missed: Array
    habit: Array
    leaning: Array
    debut: Array
    """Which rows are a stranger's."""


def chance(coefficients: Array, leaning: Array, missed: Array, habit: Array) -> Array:
    by_absence, by_habit = coefficients[1:3].astype(np.float32)
    return sigmoid(leaning + by_absence * np.log1p(missed) + by_habit * np.log(habit))


def after_edition(missed: Array, habit: Array, ran: Array) -> tuple[Array, Array]:
    fresh = 1 + habit * np.exp(np.float32(np.log(MEMORY)) * (missed + 1))
    return np.where(ran, 0, missed + 1), np.where(ran, fresh, habit)


def fit_turnout(
    person: Array, edition: Array, placed: Array, contends: Array, age: Array, people: int
) -> Turnout:
    """Rows must be in order of edition. An odd edition is -1: missing it says nothing."""
    missed, habit = np.full(people, np.inf), np.zeros(people)
    traits, contender = np.zeros((people, 2)), np.zeros(people, bool)
    debut = np.zeros(len(person), bool)
    features, outcomes = [np.zeros((0, len(PRIOR_MEAN)))], [np.zeros(0, bool)]
    for rows in np.split(np.arange(len(person)), np.flatnonzero(np.diff(edition)) + 1):
        who, number = person[rows], edition[rows[0]]
        ran = np.bincount(who, minlength=people) > 0
        debut[rows] = missed[who] >= FORGOTTEN
        if number >= max(edition.max() - _EDITIONS_FITTED + 1, 0):
            known = np.flatnonzero(contender & (missed < FORGOTTEN))
            known = known[:: len(known) // _MOST_PER_EDITION + 1]
            history = np.log1p(missed[known]), np.log(habit[known])
            features.append(np.column_stack([np.ones(len(known)), *history, traits[known]]))
            outcomes.append(ran[known])
        missed, habit = after_edition(missed, habit, ran)
        missed -= ~ran & (number < 0)
        contender[who] = contends[rows]
        traits[who] = np.column_stack([placed[rows], maturity(age[rows])])
    coefficients = fit_logistic(np.vstack(features), np.concatenate(outcomes), PRIOR_MEAN, PRIOR_SD)
    return Turnout(coefficients, missed, habit, coefficients[0] + traits @ coefficients[3:], debut)


def maturity(age: Array) -> Array:
    """From -1 for the young, who move on, to 1 for those who have settled."""
    return np.asarray(((age - 40) / 15).clip(-1, 1))
