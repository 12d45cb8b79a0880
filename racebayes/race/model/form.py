"""Each runner's form: a Kalman filter on log time, with the edition's own effect taken out.

    time = slowing(age) + level + swing + endurance * length + liking + luck

The level is a random walk, the swing fades within months, endurance tilts a runner towards long
races or short ones, and a liking is for one course. Luck is not normal, so the update matches the
posterior's first two moments (Masreliez's filter).
"""

from dataclasses import dataclass

import numpy as np

from racebayes.arrays import Flags, Floats, Ints
from racebayes.race.model.luck import Density, Evidence, Times
from racebayes.race.model.parallel import Parallel
from racebayes.race.model.parameters import FormParameters, Parameters
from racebayes.race.model.variability import Scales

LEVEL, SWING, ENDURANCE, LIKING = STATES = range(4)
LONG_RECORD = 3  # more results than this make a great leap no less likely


@dataclass(frozen=True)
class Liking(Parallel):
    """Of each runner for one course. `doubt` is the share of the prior variance that is left."""

    mean: Floats
    doubt: Floats
    unfamiliar: Flags

    @classmethod
    def unknown(cls, count: int) -> "Liking":
        return cls(np.zeros(count), np.ones(count), np.ones(count, bool))


@dataclass(frozen=True)
class Form(Parallel):
    """A normal belief about each runner's `STATES`, as of `when`, after so many `results`."""

    mean: Floats
    covariance: Floats
    when: Floats
    results: Ints

    def drifted(self, when: float, change: Floats, scales: Scales, p: FormParameters) -> "Form":
        """At a later date. `change` is the `trend` of the level until then."""
        years, new = np.maximum(when - self.when, 0), self.results == 0
        kept = np.exp(-years / p.swing_years) * ~new

        mean, covariance = self.mean.copy(), self.covariance.copy()
        mean[:, LEVEL] += change * scales.drift
        mean[:, SWING] *= kept
        covariance[:, SWING, :] *= kept[:, None]
        covariance[:, :, SWING] *= kept[:, None]
        covariance[:, LEVEL, LEVEL] += scales.drift**2 * years + new * p.debut_sd**2
        covariance[:, SWING, SWING] += (p.swing * scales.drift) ** 2 * (1 - kept**2)
        covariance[:, ENDURANCE, ENDURANCE] += new * (p.endurance * scales.noise) ** 2
        return Form(mean, covariance, np.full(len(self), when), self.results)

    def with_liking(self, liking: Liking, scales: Scales, p: FormParameters) -> "Form":
        """For the course at hand, in place of the last one. A first run there is a little slower."""
        mean, covariance = self.mean.copy(), self.covariance.copy()
        covariance[:, LIKING, :] = covariance[:, :, LIKING] = 0
        mean[:, LIKING] = liking.mean + liking.unfamiliar * p.unfamiliar * scales.noise
        covariance[:, LIKING, LIKING] = liking.doubt * (p.liking * scales.noise) ** 2
        return Form(mean, covariance, self.when, self.results)

    def liking(self, before: Liking, scales: Scales, p: FormParameters) -> Liking:
        """For the course that has just been run, to be put by until the next time."""
        mean = self.mean[:, LIKING] - before.unfamiliar * p.unfamiliar * scales.noise
        doubt = self.covariance[:, LIKING, LIKING] / (p.liking * scales.noise) ** 2
        return Liking(mean, np.minimum(doubt, 1), np.zeros(len(self), bool))

    def times(self, length: float, slowing: Floats, scales: Scales) -> Times:
        """The times to expect in a race of this length."""
        loading = _loading(length)
        variance = self._with_time(loading) @ loading
        return Times(slowing + self.mean @ loading, variance, scales.luck, scales.easy)

    def observed(self, length: float, evidence: Evidence) -> "Form":
        """One Kalman step. A result that looks like an off day or an easy run has little pull."""
        reach = self._with_time(_loading(length))
        mean = self.mean + reach * evidence.pull[:, None]
        learned = np.einsum("ri,rj->rij", reach, reach * evidence.precision[:, None])
        return Form(mean, self.covariance - learned, self.when, self.results + 1)

    def perhaps_jumped(self, size: Floats, chance: Floats | float) -> "Form":
        """The level has changed by so much with this chance, and otherwise not at all."""
        mean, covariance = self.mean.copy(), self.covariance.copy()
        mean[:, LEVEL] += chance * size
        covariance[:, LEVEL, LEVEL] += chance * (1 - chance) * size**2
        return Form(mean, covariance, self.when, self.results)

    def _with_time(self, loading: Floats) -> Floats:
        """Each state's covariance with the time, as one product for all the runners."""
        return (self.covariance.reshape(-1, len(STATES)) @ loading).reshape(self.mean.shape)


def after_result(
    form: Form, density: Density, seen: Floats, length: float, p: Parameters
) -> tuple[Form, Evidence]:
    """Nobody runs far beyond their form by luck: that is a leap, or else a misprint.

    And one who is often slow may not be taking it easy at all.
    """
    expected = density.times
    believable = np.maximum(seen, expected.mean - p.form.breakthrough * expected.sd)
    evidence = density.weigh(believable)
    form = form.observed(length, evidence)
    leap = seen < believable
    size = np.where(leap, seen - believable, seen - expected.mean)
    track_record = (form.results - 2).clip(0, LONG_RECORD)  # a lone earlier result may have been a walk
    leapt = p.form.leap / (1 + track_record * (size / p.form.leap_size) ** 2)
    chance = np.where(leap, leapt, p.form.decline * evidence.easy * expected.easy)
    return form.perhaps_jumped(size, chance), evidence


def _loading(length: float) -> Floats:
    return np.array([1, 1, length, 1])


def novice(results: Ints, p: FormParameters) -> Floats:
    """From 1 before any result, towards 0."""
    return np.asarray(p.novice_fade**results)


def trend(years: Floats, results: Ints, usual: float, p: FormParameters) -> Floats:
    """The change of level over so many years between two results, in units of drift.

    Racing keeps a runner sharp, time away rusts them, and a novice improves. The age curve already
    holds the `usual` change in a year, so that is taken off.
    """
    years = np.minimum(years, p.rust_years)
    idle = years + p.rust_grace * np.expm1(-years / p.rust_grace)
    learning = p.learning * novice(results, p) * np.minimum(years, 1)
    return np.asarray(p.rust * idle - learning - usual * years)


def usual_trend(years: Floats, results: Ints, p: FormParameters) -> float:
    """The yearly change that makes these trends sum to zero."""
    return float(trend(years, results, 0, p).sum() / max(np.minimum(years, p.rust_years).sum(), 1))
