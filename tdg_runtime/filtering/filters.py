"""Five low-pass filters (Taranta 2020, 4.3.2), each with one strength that Pitch Pipe can tune."""

import math
from typing import get_args

from tdg_runtime.compiled import kernel
from tdg_runtime.settings import Filter

KINDS: tuple[Filter, ...] = get_args(Filter)
EXPONENTIAL, DOUBLE_EXPONENTIAL, MOVING_AVERAGE, KALMAN, ONE_EURO = range(5)
LONGEST_AVERAGE = 31
TREND_ALPHA = 0.1  # the 1€ filter's cutoff for speed: 1 Hz at 60 samples a second


@kernel
def span(alpha: float) -> int:
    """The moving average that lags as much as an exponential one."""
    return min(round(2 / alpha - 1), LONGEST_AVERAGE)


@kernel
def respond(
    kind: int, alpha: float, noise: float, x: float, leaving: float, y: float, trend: float
) -> tuple[float, float]:
    """The next output and trend after sample `x`. `alpha` is 1 for no filtering.

    `leaving` is the sample from `span(alpha)` steps before.
    """
    if kind == EXPONENTIAL:  # eq. 4.19
        return y + alpha * (x - y), 0.0
    if kind == MOVING_AVERAGE:  # eq. 4.18
        return y + (x - leaving) / span(alpha), 0.0
    if kind == DOUBLE_EXPONENTIAL:  # eq. 4.20 to 4.22, where the trend is the gap between the two
        once = y - trend + alpha * (x - y + trend)
        trend = (1 - alpha) * (once - y + 2 * trend)
        return once + trend, trend
    if kind == KALMAN:  # position and velocity, at the steady gains for some ratio of the noises
        surprise = x - y - trend
        return y + trend + alpha * surprise, trend + (
            4 - 2 * alpha - 4 * math.sqrt(1 - alpha)
        ) * surprise
    # The 1€ filter (Casiez, Roussel and Vogel 2012): the cutoff rises with speed.
    trend += TREND_ALPHA * (x - y - trend)
    cutoff = alpha / max(1 - alpha, 1e-9) * (1 + abs(trend) / max(noise, 1e-30))
    return y + cutoff / (1 + cutoff) * (x - y), trend
