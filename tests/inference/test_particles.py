from typing import NamedTuple

import numpy as np
import pytest
from scipy import stats

from racebayes.inference.particles import Cloud


class Level(NamedTuple):
    x: np.ndarray
    kind: np.ndarray


@pytest.mark.parametrize("seed", range(3))
def test_the_filter_agrees_with_kalman_on_a_random_walk(seed):
    rng, count = np.random.default_rng(seed), 20_000
    cloud = Cloud.of(Level(rng.normal(size=count), np.zeros(count, int)))
    mean, variance, log_evidence = 0, 1, 0
    for y in rng.normal(0, 0.5, 30).cumsum() + rng.normal(size=30):
        cloud = cloud.refreshed(count, cloud.state.kind, rng)
        moved = cloud.state._replace(x=cloud.state.x + rng.normal(0, 0.5, count))
        cloud = cloud.update(moved, stats.norm.logpdf(y, moved.x))
        variance += 0.25
        log_evidence += stats.norm.logpdf(y, mean, np.sqrt(variance + 1))
        mean, variance = mean + variance / (variance + 1) * (y - mean), variance / (variance + 1)
    assert cloud.expect(cloud.state.x) == pytest.approx(mean, abs=0.03)
    assert cloud.sample(count, rng).x.var() == pytest.approx(variance, rel=0.06)
    assert cloud.log_evidence == pytest.approx(log_evidence, abs=0.2)


def test_an_unlikely_stratum_keeps_many_particles_and_its_true_weight(rng):
    kind = np.arange(1000) % 2
    cloud = Cloud.of(Level(np.zeros(1000), kind))
    cloud = cloud.update(cloud.state, kind * np.log(0.002 / 0.998)).refreshed(1000, kind, rng)
    assert cloud.state.kind.sum() > 50
    assert cloud.expect(cloud.state.kind) == pytest.approx(0.002, rel=0.05)
