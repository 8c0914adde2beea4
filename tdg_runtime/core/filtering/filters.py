"""Five low-pass filters (4.3.2), each with one strength that Pitch Pipe can tune."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.machine import inlined

# Samples in the longest moving average. They must fit in Pitch Pipe's `WINDOW`.
LONGEST_AVERAGE = 31
TREND_ALPHA = 0.1  # the 1€ filter's cutoff for speed: 1 Hz at 60 samples a second


@inlined
def span(alpha: float) -> int:
    """The length in samples of the moving average that lags as much as an exponential filter."""
    return min(max(round(2 / alpha - 1), 1), LONGEST_AVERAGE)


@inlined
def respond(
    kind: int, alpha: float, noise: float, x: float, leaving: float, y: float, trend: float
) -> tuple[float, float]:
    """The next output and trend after sample `x`. `alpha` is 1 for no filtering.

    `leaving` is the sample from `span(alpha)` steps before.
    """
    if kind == tdg.FILTER_EXPONENTIAL:  # eq. 4.19
        return alpha * x + (1 - alpha) * y, 0.0
    if kind == tdg.FILTER_MOVING_AVERAGE:  # eq. 4.18
        return y + (x - leaving) / span(alpha), 0.0
    if kind == tdg.FILTER_DOUBLE_EXPONENTIAL:
        # Eq. 4.20 to 4.22. `trend` holds the once-smoothed value minus the twice-smoothed one.
        once = y - trend + alpha * (x - y + trend)
        trend = (1 - alpha) * (once - y + 2 * trend)
        return once + trend, trend
    if kind == tdg.FILTER_KALMAN:
        # A position and velocity model with steady-state gains, both derived from `alpha`.
        surprise, trend_gain = x - y - trend, 4 - 2 * alpha - 4 * math.sqrt(1 - alpha)
        return y + trend + alpha * surprise, trend + trend_gain * surprise
    # The 1€ filter (Casiez, Roussel and Vogel 2012): the cutoff rises with speed.
    trend += TREND_ALPHA * (x - y - trend)
    cutoff = alpha / max(1 - alpha, 1e-9) * (1 + abs(trend) / max(noise, 1e-30))
    return y + cutoff / (1 + cutoff) * (x - y), trend
