"""Changing a pack during play: for another, or towards one player's style (Taranta 2020, 13.4)."""

from collections import deque
from collections.abc import Callable
from time import perf_counter

from tdg_runtime.errors import PackError
from tdg_runtime.jobs import Job
from tdg_runtime.pack import GesturePack
from tdg_runtime.strokes import Example

KEPT = 3  # attempts at each gesture, the latest


class Attempts:
    """What a player drew, where the game has confirmed what they meant."""

    def __init__(self) -> None:
        self._kept: dict[str, deque[Example]] = {}

    def add(self, pack: GesturePack, name: str, attempt: Example) -> bool:
        """False if the attempt can be no example, as a tap cannot."""
        pack.examples(name)
        try:
            GesturePack(pack.device).add(name, attempt.strokes)
        except PackError:
            return False
        self._kept.setdefault(name, deque(maxlen=KEPT)).append(attempt)
        return True

    def added_to(self, base: GesturePack) -> GesturePack:
        pack = base.copy()
        for name, attempts in tuple(self._kept.items()):
            for attempt in tuple(attempts) if name in base else ():
                if attempt.strokes[0].shape[1] == base.dimensions:
                    pack.add(name, attempt.strokes, times=attempt.times)
        return pack


class Learner:
    """Calls `adopt` with each changed pack, a slice at a time."""

    def __init__(self, pack: GesturePack, adopt: Callable[[GesturePack], None]) -> None:
        self._base, self._adopt, self._attempts = pack.copy(), adopt, Attempts()
        self._job: Job | None = None
        self.busy = self._stale = False

    def swap(self, pack: GesturePack) -> None:
        self._base, self._attempts, self._job = pack.copy(), Attempts(), None
        self.busy = self._stale = True

    def confirm(self, name: str, attempt: Example) -> None:
        if self._attempts.add(self._base, name, attempt):
            self.busy = self._stale = True

    def hurry(self, seconds: float) -> None:
        if self.busy:
            self.work_until(perf_counter() + seconds)

    def work_until(self, deadline: float) -> None:
        # Work under way is finished first, so that frequent confirmations cannot put it off for ever.
        if self._job is None:
            self._job = Job(self._catch_up)
        try:
            self._job.work_until(deadline)
        finally:
            if self._job.dead:
                self._job, self.busy = None, False

    def _catch_up(self) -> None:
        while self._stale:
            self._stale = False
            self._adopt(self._attempts.added_to(self._base))
