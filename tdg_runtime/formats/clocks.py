"""Which unit a column of times is in."""

from fractions import Fraction

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import InputError
from tdg_runtime.formats.headers import words_of

UNITS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
TICK = 1e-7  # seconds; what .NET, and so Unity, counts in
_SPELLED = {1.0: "seconds", 1e-3: "milliseconds", 1e-6: "microseconds", 1e-9: "nanoseconds"}
_UNIT_WORDS = {
    **UNITS,
    **{name: unit for unit, name in _SPELLED.items()},
    **{"sec": 1.0, "secs": 1.0, "msec": 1e-3, "usec": 1e-6, "nsec": 1e-9},
    **{"millis": 1e-3, "micros": 1e-6, "nanos": 1e-9, "\N{MICRO SIGN}s": 1e-6},
}
_TIME_WORDS = {"t", "ts", "elapsed", "date", "clock", "epoch", "tick", "ticks", "dt"}
# Seconds between samples. No device that can show a gesture is slower or faster.
SLOWEST, FASTEST = 2.0, 5e-5
# Seconds between samples. Units differ by a factor of 1000, so only a step between this and SLOWEST
# can fit two of them.
SURELY_FAST_ENOUGH = 0.5
BRIEFEST_GESTURE = 0.1  # seconds; a unit that would make gestures shorter is the wrong one
# Steps needed to reject a presumed unit; fewer may be hand-written key frames.
STEPS_TO_OVERRULE = 20
# For each unit, the seconds that a clock shows from 2001 to 2096. Unix time counts from 1970, and
# .NET's ticks from the year 1.
_TODAY = {**dict.fromkeys(UNITS.values(), (1000000000.0, 4000000000.0)), TICK: (6.3e10, 6.62e10)}


class UnitInDoubt(Exception):
    """The unit is ambiguous. The message continues "The time in column X ..."."""


def parse_unit(text: str) -> float:
    """Seconds for each count of the clock."""
    try:
        unit = _UNIT_WORDS.get(text.lower()) or float(Fraction(text))
    except (ValueError, ArithmeticError):
        unit = 0
    if unit <= 0:
        raise InputError(
            f"The time unit must be {', '.join(UNITS)}, or a number of seconds such as 1/60, not "
            f"{text!r}."
        )
    return unit


def spelled(unit: float) -> str:
    return _SPELLED.get(unit, f"steps of {unit:.4g} seconds")


def unit_in_name(name: str) -> float | None:
    words = [] if "/" in name or name.lower() == "s" else words_of(name)  # m/s is no time
    return next((_UNIT_WORDS[word] for word in words[-1:] + words[:1] if word in _UNIT_WORDS), None)


def is_time_name(name: str) -> bool:
    return bool("time" in name.lower() or _TIME_WORDS & set(words_of(name)) or unit_in_name(name))


def calendar_unit(values: Floats, steps: Floats) -> float | None:
    """The unit in which the values are present-day dates with a plausible sample rate, if any."""
    step = usual_step(steps)
    for unit, (earliest, latest) in _TODAY.items() if values.size else ():
        if earliest < values[0] * unit < latest and (not step or _fits(step * unit)):
            return unit
    return None


def find_unit(values: Floats, steps: Floats, presumed: float | None = None) -> float:
    """Seconds for each count of a clock, from its finite values and the steps between them.

    `presumed` is kept unless it would give an impossible sample rate.
    """
    step = usual_step(steps)
    if presumed and (len(steps) < STEPS_TO_OVERRULE or not step or _fits(step * presumed)):
        return presumed
    if unit := calendar_unit(values, steps):
        return unit
    if not step:
        return 1.0
    fitting = [unit for unit in UNITS.values() if _fits(step * unit)]
    if not fitting:
        raise UnitInDoubt(f"steps by {step:.3g}, which fits no unit from seconds to nanoseconds")
    unit = fitting[0]
    if unit == UNITS["us"] and 1.05e5 < step <= 5e5:  # 2 to 9 Hz in µs, or 20 to 95 Hz in ticks
        raise UnitInDoubt("may be in microseconds, or in .NET's ticks (1e-7)")
    if step * unit <= SURELY_FAST_ENOUGH or len(fitting) == 1:
        return unit
    if np.ptp(values) * fitting[1] < BRIEFEST_GESTURE:
        return unit
    if (steps[steps > 0] == 1).all():
        raise UnitInDoubt("steps by 1, so it may count seconds, milliseconds or frames")
    return fitting[1]


def usual_step(steps: Floats) -> float:
    """The median of the positive steps, or 0 if there are none."""
    forward = np.sort(steps[steps > 0])
    return float(forward[(len(forward) - 1) // 2]) if forward.size else 0.0


def _fits(seconds: float) -> bool:
    return FASTEST <= seconds < SLOWEST
