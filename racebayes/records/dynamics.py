"""The frontier model: a record falls when a year's best performance passes it.

In x = -log(time), a year's best is mu + sigma * Gumbel, and is seen only if it beats the record.
With h = (mu - record) / sigma, a share f of a year brings

    no record         with probability  exp(-f e^h)
    a gain of D       with density      f exp(g - f e^g) / sigma,  g = h - D / sigma,  and then h = g

Between years the frontier mu moves on by e^z sigmas, wobbles and sometimes jumps, while the margin
sigma shrinks. docs/records.md says how the constants were chosen.
"""

from typing import NamedTuple

import numpy as np

from racebayes.arrays import Array
from racebayes.inference.sampling import Noise, systematic


def _by_regime(*values: float) -> Array:
    return np.array(values, np.float32)


# fmt: off
REGIMES =                      ("fading", "steady", "stalled")
FIRST_SHARE =         _by_regime(  0.86,   0.07,   0.07)
FIRST_LOG_SIGMA =     _by_regime(  -4.7,   -4.7,  -3.21)
FIRST_LOG_SIGMA_SD =  _by_regime(  0.94,   0.94,   0.54)
FIRST_H =             _by_regime( -0.54,  -0.54,  -1.14)
FIRST_H_SD =          _by_regime(  2.07,   2.07,   1.01)
PACE =                _by_regime(     1,   1.61,      0)  # times e^z
SHRINK =              _by_regime( 0.023,      0,      0)  # of log sigma, a year
WOBBLE =              _by_regime(  0.75,   0.75,   0.23)  # the sd of h, a year
Z_SD =                _by_regime(  0.24,   0.12,      0)  # a year
JUMP_CHANCE =         _by_regime( 0.033,    0.1,  0.016)  # a new shoe, suit or talent
SWITCH = np.array([  # the yearly chance of going from each regime to each other
    [     0,  0.002,  0.002],
    [ 0.036,      0,      0],
    [ 0.057,      0,      0],
])
# fmt: on
HASTE, USUAL_LOG_PACE = 0.45, -6  # the power of relative pace in the chance of leaving "steady"
JUMP_SCALE, JUMP_TAIL = 4.76, 4.21  # of a Lomax distribution, in sigmas
SHRINK_PULL, USUAL_LOG_SIGMA, SHRINK_SD = 0.0049, -5, 0.04  # wider margins shrink faster
WIDEST_LOG_SIGMA = -2.9
USUAL_Z, Z_PULL, FASTEST_Z = -1.47, 0.027, -0.46
FIRST_Z_SD, Z_ON_LOG_SIGMA = 0.39, -0.58


class State(NamedTuple):
    regime: Array
    log_sigma: Array
    h: Array
    z: Array


def start(count: int, noise: Noise) -> State:
    """The prior, on the day of a list's first record."""
    regime = systematic(FIRST_SHARE, count)
    log_sigma = FIRST_LOG_SIGMA[regime] + FIRST_LOG_SIGMA_SD[regime] * noise.normal(count)
    log_sigma = np.minimum(log_sigma, WIDEST_LOG_SIGMA)
    h = FIRST_H[regime] + FIRST_H_SD[regime] * noise.normal(count)
    z = USUAL_Z + FIRST_Z_SD * noise.normal(count) + Z_ON_LOG_SIGMA * (log_sigma - FIRST_LOG_SIGMA[0])
    return State(regime, log_sigma, h, z)


def drift(state: State, noise: Noise) -> State:
    """From one year to the next, but for any jump."""
    regime, log_sigma, h, z = _switched(state, noise), *state[1:]
    count, pace = len(h), PACE.take(regime)
    moving = pace > 0
    z = np.minimum(z + moving * Z_PULL * (USUAL_Z - z) + Z_SD.take(regime) * noise.normal(count), FASTEST_Z)
    shrink = SHRINK.take(regime) + moving * (
        SHRINK_PULL * (log_sigma - USUAL_LOG_SIGMA) + SHRINK_SD * noise.normal(count)
    )
    h = h * np.exp(shrink) + pace * np.exp(z) + WOBBLE.take(regime) * noise.normal(count)
    return State(regime, log_sigma - shrink, h, z)


def _switched(state: State, noise: Noise) -> Array:
    regime, dice = state.regime.copy(), noise.uniform(len(state.h)).copy()
    steady = np.flatnonzero(regime == REGIMES.index("steady"))
    # The quicker steady progress is, the sooner it ends.
    dice[steady] *= np.exp(-HASTE * (state.log_sigma[steady] + state.z[steady] - USUAL_LOG_PACE))
    leaving = np.flatnonzero(dice < SWITCH.sum(axis=1).take(regime))
    regime[leaving] = (dice[leaving, None] < SWITCH.cumsum(axis=1)[regime[leaving]]).argmax(axis=1)
    return regime


def jump(state: State, noise: Noise) -> State:
    h, jumping = state.h.copy(), np.flatnonzero(noise.uniform(len(state.h)) < JUMP_CHANCE.take(state.regime))
    h[jumping] += JUMP_SCALE * noise.rng.pareto(JUMP_TAIL, len(jumping))
    return state._replace(h=h)


def step(state: State, noise: Noise) -> State:
    return jump(drift(state, noise), noise)


def observe(state: State, gain: float, share: float) -> tuple[State, Array]:
    """The state after this share of a year has cut log time by `gain`, and the log likelihood."""
    g = state.h - gain * np.exp(-state.log_sigma) if gain else state.h
    log_likelihood = -share * np.exp(g.clip(-60, 30))
    if gain:
        log_likelihood += g - state.log_sigma + float(np.log(share))
    return state._replace(h=g), log_likelihood


def jump_and_observe(state: State, gain: float, share: float, noise: Noise) -> tuple[State, Array]:
    """The same in distribution as `jump` and then `observe`, for a year with a record.

    Blind jumps would leave a handful of particles to explain a huge record. So each particle weighs no
    jump against one of the size that the record calls for, and takes one or the other.
    """
    plain, log_likelihood = observe(state, gain, share)
    chance, count = JUMP_CHANCE.take(state.regime), len(state.h)
    g = -noise.gumbel(count) - float(np.log(share))  # drawn from the likelihood itself
    size = g - plain.h
    density = JUMP_TAIL / JUMP_SCALE * np.exp(-(JUMP_TAIL + 1) * np.log(1 + np.abs(size) / JUMP_SCALE))
    jumped = chance * (size > 0) * density * np.exp(-state.log_sigma)
    either = jumped + (1 - chance) * np.exp(log_likelihood.clip(-70))
    return plain._replace(h=plain.h + size * (noise.uniform(count) * either < jumped)), np.log(either)


def race(state: State, share: float, noise: Noise) -> tuple[State, Array]:
    """The state after this share of a simulated year, and the gain that it brought."""
    margin = np.maximum(state.h + float(np.log(share)) + noise.gumbel(len(state.h)), 0)
    return state._replace(h=state.h - margin), margin * np.exp(state.log_sigma)


def yearly_progress(state: State) -> Array:
    """How far the frontier is expected to move in a year, in log time."""
    by_jumps = JUMP_CHANCE[state.regime] * JUMP_SCALE / (JUMP_TAIL - 1)
    return np.asarray((PACE[state.regime] * np.exp(state.z) + by_jumps) * np.exp(state.log_sigma))
