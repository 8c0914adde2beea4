"""Pitch Pipe (chapter 4): a low-pass filter that tunes itself.

It measures the motion and the noise in its input, and builds a synthetic signal with as much of
each. It then searches for the smoothing that best recovers that signal's noise-free path length or,
with `tracking`, its position.
"""

import math

import numpy as np

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.filtering.filters import respond, span
from tdg_runtime.core.geometry.vectors import copy, dot, fill
from tdg_runtime.core.machine import Owner, Vector, inlined, new

# Length of the sliding DFT. It is in samples because a game's input has no fixed rate.
WINDOW = 32
MOTION_BINS = 3  # the lowest DFT bins, which are taken to hold the hand's motion
# Samples over which motion and noise are averaged. More is steadier, but slower to follow a change.
MEMORY = 512
# Samples between steps of the search. Fewer retunes sooner, but costs more per sample.
SEARCH_INTERVAL = 8
SEARCH_STEPS = 10  # golden-section steps in a search, which find alpha to within 0.01
LEAST_ALPHA = 0.05  # the strongest smoothing that is tried; a lower alpha lags more

_BINS = np.array([*range(1, MOTION_BINS + 1), WINDOW // 2 - 1, WINDOW // 2])
_COS, _SIN = np.cos(2 * np.pi * _BINS / WINDOW), np.sin(2 * np.pi * _BINS / WINDOW)
_WAVES = np.cos(2 * np.pi * np.outer(np.arange(WINDOW), _BINS[:MOTION_BINS]) / WINDOW)
_WHITE_NOISE = np.random.default_rng(0).standard_normal(WINDOW * 15)
# The Nyquist bin is real, so for Gaussian noise its mean magnitude is that of a half-normal.
_NYQUIST_GAIN = math.sqrt(2 / math.pi) * math.sqrt(3 * WINDOW / 8)
_GOLDEN = (math.sqrt(5) - 1) / 2

# Rows of `_state`, each with one number per axis: the output, its trend, the DFT's real and
# imaginary parts, and the last WINDOW samples.
_SMOOTHED, _TREND, _REAL = range(3)
_IMAGINARY, _HEARD = _REAL + len(_BINS), _REAL + 2 * len(_BINS)
_ROWS = _HEARD + WINDOW
_SCALARS = 8  # numbers that `save` writes before `_state`


class PitchPipe:
    """With a `smoothing` of 0 or more, the filter stays at that strength and noise is still measured."""

    alpha: float
    """The weight of each new point."""
    noise: float
    """The standard deviation of the noise on each axis."""
    amplitudes: Vector
    _state: Vector
    """One buffer that holds all the filter's arrays, so that `save` and `load` are a single copy."""
    _truth: Vector
    """One period of the synthetic signal."""
    _axes: int
    _kind: int
    _smoothing: float
    _tracking: bool
    """Whether it tunes for the true position instead of the true path length."""
    _heard: int
    """Samples since the window was last emptied."""
    _measured: int
    _step: int
    _low: float
    _high: float
    _truth_noise: float

    def __init__(
        self, owner: Owner, axes: int, kind: int, smoothing: float, tracking: bool
    ) -> None:
        self._axes, self._kind, self._smoothing, self._tracking = axes, kind, smoothing, tracking
        self._state = new(self, Vector, _ROWS * axes + WINDOW + MOTION_BINS)
        self._truth = self._state[_ROWS * axes : _ROWS * axes + WINDOW]
        self.amplitudes = self._state[_ROWS * axes + WINDOW :]
        self.reset()

    @property
    def smoothed(self) -> Vector:
        return self._row(_SMOOTHED)

    @property
    def saved_size(self) -> int:
        return _SCALARS + len(self._state)

    def reset(self) -> None:
        fill(self.amplitudes, 0.0)
        self._heard = self._measured = self._step = 0
        self.noise = self._low = self._high = self._truth_noise = 0.0
        self.alpha = 1 - max(self._smoothing, 0.0)

    def interrupt(self) -> None:
        """Start afresh from the next point, keeping what is known of the device."""
        self._heard = 0

    def update(self, point: Vector) -> None:
        """Move `smoothed` towards `point`."""
        if self._axes == 2:  # a pointer is worth its own, unrolled copy of the loops
            self._update(point, 2)
        else:
            self._update(point, self._axes)
        if (
            self._smoothing < 0
            and self._heard >= WINDOW // 2
            and self._measured % SEARCH_INTERVAL == 0
        ):
            self.tune()

    def tune(self) -> None:
        """Take one step of the golden-section search; the last one sets the filter."""
        if self._step == 0:
            for i in range(WINDOW):
                self._truth[i] = 0.0
                for k in range(MOTION_BINS):
                    self._truth[i] += self.amplitudes[k] * _WAVES[i, k]  # eq. 4.15
            self._truth_noise, self._low, self._high = self.noise, LEAST_ALPHA, 1.0
        reach = _GOLDEN * (self._high - self._low)
        lower, upper = self._high - reach, self._low + reach
        # The default filter gets its own, faster copy of the loop.
        if self._kind == tdg.FILTER_EXPONENTIAL and not self._tracking:
            lower_wins = self._better(tdg.FILTER_EXPONENTIAL, False, lower, upper)
        else:
            lower_wins = self._better(self._kind, self._tracking, lower, upper)
        self._low, self._high = (self._low, upper) if lower_wins else (lower, self._high)
        self._step = (self._step + 1) % SEARCH_STEPS
        if self._step == 0:
            self.alpha = (self._low + self._high) / 2

    def save(self, out: Vector) -> None:
        out[0], out[1], out[2], out[3] = self._heard, self._measured, self._step, self.alpha
        out[4], out[5], out[6], out[7] = self.noise, self._low, self._high, self._truth_noise
        copy(self._state, out[_SCALARS:])

    def load(self, saved: Vector) -> None:
        self._heard, self._measured = int(abs(saved[0]) % 1e15), int(abs(saved[1]) % 1e15)
        self._step, self.alpha, self.noise = int(abs(saved[2]) % SEARCH_STEPS), saved[3], saved[4]
        self._low, self._high, self._truth_noise = saved[5], saved[6], saved[7]
        copy(saved[_SCALARS:], self._state)

    @inlined
    def _row(self, row: int) -> Vector:
        return self._state[row * self._axes : (row + 1) * self._axes]

    @inlined
    def _update(self, point: Vector, axes: int) -> None:
        if self._heard == 0:  # fill the window as if the input had been resting at this point
            fill(self._state[: _HEARD * axes], 0.0)
            copy(point, self.smoothed)
            for slot in range(WINDOW):
                copy(point, self._row(_HEARD + slot))
        slot = self._heard % WINDOW
        self._heard += 1
        leaving = self._row(_HEARD + slot)
        for k in range(len(_BINS)):  # the sliding DFT, eq. 4.5
            real, imaginary = self._row(_REAL + k), self._row(_IMAGINARY + k)
            for axis in range(axes):
                a, b = real[axis] + (point[axis] - leaving[axis]), imaginary[axis]
                real[axis], imaginary[axis] = a * _COS[k] - b * _SIN[k], a * _SIN[k] + b * _COS[k]
        smoothed, trend = self.smoothed, self._row(_TREND)
        for axis in range(axes):
            leaving[axis] = point[axis]
            smoothed[axis], trend[axis] = respond(
                self._kind, self.alpha, self.noise, point[axis], 0.0, smoothed[axis], trend[axis]
            )
        if self._kind == tdg.FILTER_MOVING_AVERAGE:
            self._average(slot)
        if self._heard >= WINDOW // 2:  # any sooner, the Hann window's taper hides the new samples
            self._measure(axes)

    def _average(self, newest: int) -> None:
        """The moving average, summed from scratch because tuning changes its length."""
        count, smoothed = span(self.alpha), self.smoothed
        fill(smoothed, 0.0)
        for back in range(count):
            point = self._row(_HEARD + (newest - back) % WINDOW)
            for axis in range(self._axes):
                smoothed[axis] += point[axis] / count

    @inlined
    def _measure(self, axes: int) -> None:
        self._measured += 1
        weight = 1 / min(self._measured, MEMORY)
        for k in range(MOTION_BINS):
            real, imaginary = self._row(_REAL + k)[:axes], self._row(_IMAGINARY + k)[:axes]
            power = dot(real, real) + dot(imaginary, imaginary)
            amplitude = 2 / WINDOW * math.sqrt(power / axes)  # eq. 4.13
            self.amplitudes[k] += weight * (amplitude - self.amplitudes[k])
        # Eq. 4.14 averages power. Magnitudes are used here, so that one flick of the wrist
        # does not pass for seconds of noise.
        nyquist, top, below = 0.0, self._row(_IMAGINARY - 1), self._row(_IMAGINARY - 2)
        for axis in range(axes):
            nyquist += abs(top[axis] - below[axis]) / 2  # eq. 4.11
        self.noise += weight * (nyquist / axes / _NYQUIST_GAIN - self.noise)

    @inlined
    def _better(self, kind: int, tracking: bool, alpha: float, other_alpha: float) -> bool:
        """Whether `alpha` recovers the true position or length better than `other_alpha` (eq. 4.23, 4.24)."""
        truth, noise = self._truth, self._truth_noise
        y = other_y = previous = truth[0]
        trend = other_trend = error = other_error = leaving = other_leaving = 0.0
        for i in range(1, len(_WHITE_NOISE)):
            true, sample = truth[i % WINDOW], self._synthetic(i)
            if kind == tdg.FILTER_MOVING_AVERAGE:
                leaving = self._synthetic(i - span(alpha)) if i > span(alpha) else truth[0]
                other = i - span(other_alpha)
                other_leaving = self._synthetic(other) if other > 0 else truth[0]
            before, other_before = y, other_y
            y, trend = respond(kind, alpha, noise, sample, leaving, y, trend)
            other_y, other_trend = respond(
                kind, other_alpha, noise, sample, other_leaving, other_y, other_trend
            )
            if tracking:
                error, other_error = error + (y - true) ** 2, other_error + (other_y - true) ** 2
            else:
                error += abs(y - before) - abs(true - previous)
                other_error += abs(other_y - other_before) - abs(true - previous)
            previous = true
        return abs(error) < abs(other_error)

    @inlined
    def _synthetic(self, i: int) -> float:
        return self._truth[i % WINDOW] + self._truth_noise * float(_WHITE_NOISE[i])  # eq. 4.16
