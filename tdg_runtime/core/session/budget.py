"""How long a frame's work may go on."""

import math

from tdg_runtime.core.interface import Config
from tdg_runtime.core.machine import Owner, read_clock
from tdg_runtime.core.session.clocks import LEAP

# Share of the budget kept back for the piece of work that is running when time is up. Lower
# overruns the budget more often.
RESERVE = 0.2
LEARNING_RESERVE = 1.5e-4  # further seconds kept back while learning, whose pieces are larger


class Budget:
    real: float = 0.0
    """Seconds elapsed, for `ClockCheck`. A replay runs faster than the wall clock, so each frame
    adds the larger of the wall clock's step and the host's, if the host's is plausible.
    """
    _config: Config
    _deadline: float = 0.0
    _wall: float = math.nan
    _now: float = math.nan

    def __init__(self, owner: Owner, config: Config) -> None:
        self._config = config

    def begin_frame(self, now: float, spent: float) -> None:
        wall = read_clock(self._config.clock)
        self._deadline = wall + self._config.budget * (1 - RESERVE) - spent
        passed, played = wall - self._wall, now - self._now
        self.real += max(passed if passed > 0 else 0.0, played if 0 < played < LEAP else 0.0)
        self._wall, self._now = wall, now

    def allow(self, seconds: float) -> None:
        """Set the deadline to `seconds` from now, whatever the configured budget."""
        self._deadline = read_clock(self._config.clock) + seconds

    def shorten(self, seconds: float) -> None:
        self._deadline -= seconds

    def used_up(self) -> bool:
        return self._deadline < math.inf and not read_clock(self._config.clock) < self._deadline
