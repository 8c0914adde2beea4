"""Pitch Pipe (Taranta 2020, chapter 4): a low-pass filter that tunes itself.

It measures the motion and the noise in its input, synthesises a signal with the same of each,
and searches for the smoothing that gives that signal back its true path length, or its true place.
"""

import math

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.compiled import kernel
from tdg_runtime.filtering.filters import KINDS, MOVING_AVERAGE, respond, span
from tdg_runtime.settings import Filter

# The window is counted in samples, not seconds, because a game's input has no fixed rate.
WINDOW = 32
MOTION_BINS = 3
MEMORY = 512  # samples over which the estimates are averaged
SEARCH_INTERVAL = 8  # samples from one step of the search to the next
SEARCH_STEPS = 10
LEAST_ALPHA = 0.05

_BINS = np.array([*range(1, MOTION_BINS + 1), WINDOW // 2 - 1, WINDOW // 2])
_TURN = np.exp(2j * np.pi * _BINS / WINDOW)
_WAVES = np.cos(2 * np.pi * np.outer(np.arange(WINDOW), _BINS[:MOTION_BINS]) / WINDOW)
_WHITE_NOISE = np.random.default_rng(0).standard_normal(WINDOW * 15)
# The Nyquist bin is real, so for Gaussian noise its mean magnitude is that of a half-normal.
_NYQUIST_GAIN = math.sqrt(2 / math.pi) * math.sqrt(3 * WINDOW / 8)
_GOLDEN = (math.sqrt(5) - 1) / 2

STATE = np.dtype(
    [
        ("heard", np.int64),  # samples in the window since it was last emptied
        ("measured", np.int64),
        ("amplitudes", np.float64, MOTION_BINS),
        ("noise", np.float64),
        ("alpha", np.float64),
        ("kind", np.int64),
        ("tracking", np.bool_),
        ("tuning", np.bool_),
        ("step", np.int64),
        ("bracket", np.float64, 2),
        ("truth", np.float64, WINDOW),  # one period of the synthetic signal
        ("truth_noise", np.float64),
    ],
    align=True,
)


class PitchPipe:
    """A filter over points of `axes` coordinates. `tracking` tunes for accuracy, and not smoothness.

    With `smoothing` set, the filter stays at that strength and the noise is still measured.
    """

    def __init__(
        self,
        axes: int,
        smoothing: float | None = None,
        kind: Filter = "exponential",
        tracking: bool = False,
    ) -> None:
        self._memory = memory = np.zeros(2 * axes)  # the outputs, and then their trends
        self._smoothing, self._kind, self._tracking = smoothing, KINDS.index(kind), tracking
        self._state = np.zeros(1, STATE)
        self._window = np.zeros((WINDOW, axes))
        self._spectrum = np.zeros((axes, len(_BINS)), np.complex128)
        self.buffers = (self._state, self._window, self._spectrum, memory)
        """The first arguments of `listen`, for kernels that call it."""
        self.reset()

    @property
    def smoothed(self) -> Floats:
        return self._memory[: len(self._memory) // 2]

    def reset(self) -> None:
        self._state[:] = 0
        self._state["kind"], self._state["tracking"] = self._kind, self._tracking
        self._state["tuning"] = self._smoothing is None
        self._state["alpha"] = 1 - (self._smoothing or 0)

    def interrupt(self) -> None:
        """Start afresh from the next point, keeping what is known of the device."""
        self._state["heard"] = 0

    def update(self, point: Floats) -> float:
        """Move `smoothed` towards `point`. Returns the deviation of the noise on each axis."""
        return listen(*self.buffers, point)

    @property
    def alpha(self) -> float:
        """The weight of each new point."""
        return float(self._state["alpha"][0])


@kernel
def listen(
    states: np.typing.NDArray[np.void],
    window: Floats,
    spectrum: np.typing.NDArray[np.complex128],
    smoothed: Floats,
    point: Floats,
) -> float:
    state, axes = states[0], len(point)
    if state["heard"] == 0:  # as if the input had always been here
        for axis in range(axes):
            smoothed[axis], smoothed[axes + axis] = point[axis], 0.0
            for i in range(WINDOW):
                window[i, axis] = point[axis]
            for k in range(len(_BINS)):
                spectrum[axis, k] = 0
    slot = state["heard"] % WINDOW
    state["heard"] += 1
    for axis in range(axes):
        change = point[axis] - window[slot, axis]
        window[slot, axis] = point[axis]
        for k in range(len(_BINS)):
            spectrum[axis, k] = (spectrum[axis, k] + change) * _TURN[k]  # eq. 4.5
        if state["kind"] == MOVING_AVERAGE:  # summed afresh, since its span changes
            count, smoothed[axis] = span(state["alpha"]), 0.0
            for back in range(count):
                smoothed[axis] += window[(slot - back) % WINDOW, axis] / count
        else:
            smoothed[axis], smoothed[axes + axis] = respond(
                state["kind"],
                state["alpha"],
                state["noise"],
                point[axis],
                0.0,
                smoothed[axis],
                smoothed[axes + axis],
            )

    if state["heard"] >= WINDOW // 2:  # any sooner, the Hann window hides what was heard
        state["measured"] += 1
        weight = 1 / min(state["measured"], MEMORY)
        for k in range(MOTION_BINS):
            power = 0.0
            for axis in range(axes):
                power += spectrum[axis, k].real ** 2 + spectrum[axis, k].imag ** 2
            amplitude = 2 / WINDOW * math.sqrt(power / axes)  # eq. 4.13
            state["amplitudes"][k] += weight * (amplitude - state["amplitudes"][k])
        # Eq. 4.14 averages power. Magnitudes are used here, so that one flick of the wrist
        # does not pass for seconds of noise.
        nyquist = 0.0
        for axis in range(axes):
            nyquist += abs(spectrum[axis, -1].real - spectrum[axis, -2].real) / 2  # eq. 4.11
        state["noise"] += weight * (nyquist / axes / _NYQUIST_GAIN - state["noise"])
        if state["tuning"] and state["measured"] % SEARCH_INTERVAL == 0:
            tune(states)
    return float(state["noise"])


@kernel
def tune(states: np.typing.NDArray[np.void]) -> None:
    """Take one step of the golden-section search; the last one sets the filter."""
    state = states[0]
    truth, bracket = state["truth"], state["bracket"]
    if state["step"] == 0:
        for i in range(WINDOW):
            truth[i] = 0.0
            for k in range(MOTION_BINS):
                truth[i] += state["amplitudes"][k] * _WAVES[i, k]  # eq. 4.15
        state["truth_noise"] = state["noise"]
        bracket[0], bracket[1] = LEAST_ALPHA, 1.0
    reach = _GOLDEN * (bracket[1] - bracket[0])
    lower, upper = bracket[1] - reach, bracket[0] + reach
    lower_error, upper_error = errors(
        truth, state["truth_noise"], state["kind"], state["tracking"], lower, upper
    )
    if lower_error < upper_error:
        bracket[1] = upper
    else:
        bracket[0] = lower
    state["step"] = (state["step"] + 1) % SEARCH_STEPS
    if state["step"] == 0:
        state["alpha"] = (bracket[0] + bracket[1]) / 2


@kernel
def errors(
    truth: Floats, noise: float, kind: int, tracking: bool, alpha: float, other_alpha: float
) -> tuple[float, float]:
    """Eq. 4.23 or 4.24 for two filters, in one pass: how far each is from the true place or length."""
    y = other_y = previous = truth[0]
    trend = other_trend = error = other_error = leaving = other_leaving = 0.0
    for i in range(1, len(_WHITE_NOISE)):
        true = truth[i % WINDOW]
        sample = true + noise * _WHITE_NOISE[i]  # eq. 4.16
        if kind == MOVING_AVERAGE:
            back, other = max(i - span(alpha), 0), max(i - span(other_alpha), 0)
            leaving = truth[back % WINDOW] + noise * _WHITE_NOISE[back] * (back > 0)
            other_leaving = truth[other % WINDOW] + noise * _WHITE_NOISE[other] * (other > 0)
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
    return abs(error), abs(other_error)
