"""One pass through the editions in date order, learning form, courses and variability together."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from racebayes.arrays import Floats, Ints, Texts
from racebayes.race.model.ageing import mean_slowing
from racebayes.race.model.course import Course, fit_course, length_of
from racebayes.race.model.finishes import Finishes
from racebayes.race.model.form import LEVEL, STATES, Form, Liking, after_result, novice, trend, usual_trend
from racebayes.race.model.luck import Density, Times
from racebayes.race.model.parallel import Parallel
from racebayes.race.model.parameters import Parameters
from racebayes.race.model.variability import Temper, Variability, surprises
from racebayes.results.people.births import likely_birth

FRONT = 0.1  # the front of a field is this quantile of a sex's times, after age


@dataclass(frozen=True)
class Steps(Parallel):
    """For each finish: the time `seen` on the common scale, and the times expected before and after it."""

    seen: Floats
    before: Times
    after: Times
    behind: Floats


@dataclass(frozen=True)
class Likings(Parallel):
    """For each person and race that they have run."""

    person: Ints
    race: Ints
    liking: Liking


@dataclass(frozen=True)
class Filtered:
    """`form` and `temper` are by person, as of their last result. `courses` are by race and then edition."""

    form: Form
    temper: Temper
    likings: Likings
    variability: Variability
    courses: dict[int, list[Course]]
    steps: Steps
    usual_trend: float


def run_filter(finishes: Finishes, births: Floats, sex: Texts, p: Parameters) -> Filtered:
    """Nothing after an edition bears on what was expected at it, but for the births and `usual_trend`."""
    age = finishes.when - likely_birth(births)[finishes.person]
    slowing = mean_slowing(births, finishes.when, p.form, finishes.person)
    behind = _behind_the_front(finishes, finishes.log_seconds - slowing, sex)
    usual = usual_trend(finishes.years_since, finishes.earlier, p.form)
    change = trend(finishes.years_since, finishes.earlier, usual, p.form)

    forms, tempers = _before_any_result(finishes, sex, behind, p)
    pair, likings = _no_likings(finishes)
    variability = Variability(p.variability.noise, p.variability.drift, p.variability.easy)
    courses: dict[int, list[Course]] = {}
    steps = []
    for rows in finishes.by_edition():
        who, log_seconds = finishes.person[rows], finishes.log_seconds[rows]
        form, temper, liking = forms[who], tempers[who], likings.liking[pair[rows]]
        earlier = courses.setdefault(finishes.race[rows.start], [])
        known, length = form.results > 0, length_of(log_seconds)

        # Predict.
        scales = variability.scales(temper, age[rows], novice(form.results, p.form), p.variability)
        form = form.drifted(finishes.when[rows.start], change[rows], scales, p.form)
        form = form.with_liking(liking, scales, p.form)
        before = form.times(length, slowing[rows], scales)
        density = Density(before, p.luck)

        # Take out the edition's effect.
        course = fit_course(log_seconds, density, known, earlier, p)
        earlier.append(course)
        seen = course.time(log_seconds)

        # Update.
        form, evidence = after_result(form, density, seen, length, p)
        forms[who] = form
        after = form.times(length, slowing[rows], scales)
        likings.liking[pair[rows]] = form.liking(liking, scales, p.form)

        # Learn how much results vary.
        surprise = surprises(evidence, before.sd, known)
        now_behind = behind[rows] / course.stretch + after.mean - seen
        variability = variability.after(evidence, surprise, temper, known, p.variability)
        tempers[who] = temper.after(evidence, surprise, now_behind, known, p.variability)
        steps.append(Steps(seen, before, after, now_behind))
    return Filtered(forms, tempers, likings, variability, courses, Steps.joined(*steps), usual)


def unknown_runners(sex: Texts, p: Parameters) -> tuple[Form, Temper]:
    """Of whom nothing is known but their sex."""
    count, states = len(sex), len(STATES)
    mean = np.zeros((count, states))
    mean[sex == "F", LEVEL], mean[sex == "M", LEVEL] = p.form.sex_gap / 2, -p.form.sex_gap / 2
    never = np.full(count, np.inf)  # so that no time has passed by their first result
    form = Form(mean, np.zeros((count, states, states)), never, np.zeros(count, int))
    return form, Temper(*np.zeros((len(fields(Temper)), count)))


def _before_any_result(finishes: Finishes, sex: Texts, behind: Floats, p: Parameters) -> tuple[Form, Temper]:
    """How noisy a first result is can only be judged by how far behind it was."""
    forms, tempers = unknown_runners(sex, p)
    first = finishes.earlier == 0
    tempers.behind[finishes.person[first]] = behind[first]
    return forms, tempers


def _no_likings(finishes: Finishes) -> tuple[Ints, Likings]:
    """Each finish's entry in the likings, and the likings before any result."""
    races = finishes.race.max() + 1
    pair, pairs = pd.factorize(finishes.person * races + finishes.race)
    person, race = np.divmod(pairs, races)
    return pair, Likings(person, race, Liking.unknown(len(pairs)))


def _behind_the_front(finishes: Finishes, times: Floats, sex: Texts) -> Floats:
    women = (sex == "F")[finishes.person]
    front = pd.Series(times).groupby(2 * finishes.edition + women).transform("quantile", FRONT)
    return np.asarray(times - front.to_numpy())
