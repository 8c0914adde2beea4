"""The bridge's gestures: a pack that may change on disk, and examples recorded over OSC."""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter

from tdg_runtime.builtin import BUILTIN
from tdg_runtime.drawings import Namer
from tdg_runtime.errors import PackError, TDGError
from tdg_runtime.jobs import Job, pause
from tdg_runtime.osc.packets import Refused
from tdg_runtime.pack import GesturePack
from tdg_runtime.runtime import Runtime
from tdg_runtime.strokes import Example, Points
from tdg_runtime.training.adaptation import Attempts

MOST_RECORDED = 500
MOST_SOURCES = 128
BUDGET_MS = 0.5  # the longest that a stroke's last packet waits behind continuous input


class Library:
    """Recorded examples have a file of their own, so the user's pack is never written to."""

    def __init__(
        self,
        pack: str | None,
        examples: Path | None,
        log: Callable[[str], object],
        watch: bool = True,
    ) -> None:
        self._log, self._watching = log, watch
        self._next: GesturePack | None = None
        self._path = Path(pack) if pack and pack not in BUILTIN else None
        self._stamp = self._read_stamp()
        self._base = GesturePack.find(pack) if pack else GesturePack("generic")
        self.examples = examples or (self._path and self._path.with_suffix(".recorded.yaml"))
        if self._path and self.examples and self.examples.resolve() == self._path.resolve():
            raise PackError(
                "--examples must be another file than the pack, which is never changed."
            )
        exists = self.examples and self.examples.exists()
        self._recorded = (
            GesturePack.load(self.examples) if self.examples and exists else self._blank()
        )
        self.pack = self._blank()
        self.dimensions: int | None = None
        self.namer: Namer | None = None
        self._attempts, self._stale = Attempts(), False
        self.runtime: Runtime | None = None
        self.disabled: set[str] = set()
        self.only: dict[str, float] | None = None
        self.on_change: list[Callable[[], object]] = []
        self._job: Job | None = None
        self._adopt(self._base)
        if not self.pack:  # so that the first recorded example does not wait for the compiler
            Runtime(GesturePack.builtin("town"), sources=1)

    @property
    def busy(self) -> bool:
        return self._job is not None or bool(self.runtime and self.runtime.swapping)

    @property
    def weights(self) -> dict[str, float]:
        chosen = dict.fromkeys(self.pack, 1.0) if self.only is None else self.only
        return {
            name: chosen[name] for name in self.pack if name in chosen and name not in self.disabled
        }

    def apply_weights(self) -> None:
        if self.namer and self.runtime:
            self.namer.recognizer.enable(self.weights)
            everything = self.only is None and not self.disabled
            known = {
                name: weight for name, weight in self.weights.items() if name in self.runtime.pack
            }
            self.runtime.enable(None if everything else known)

    def work_until(self, deadline: float) -> None:
        try:
            if self._job is not None and self._job.work_until(deadline):
                self._job = None
        except TDGError as error:
            self._job = self._next = None
            self._log(f"Kept the old pack. {error}")

    def swap(self, pack: GesturePack) -> None:
        self._next, self._job = pack, Job(self._relearn)

    def hurry(self, seconds: float) -> None:
        self.work_until(perf_counter() + seconds)

    @property
    def swapping(self) -> bool:
        return self._next is not None

    def watch(self) -> None:
        if self._watching and self._job is None and (stamp := self._read_stamp()) != self._stamp:
            self._stamp = stamp
            self._job = Job(self._reload)
        elif self._job is None and self._stale:
            self._job, self._stale = Job(self._relearn), False

    def confirm(self, name: str, attempt: Example) -> None:
        """Learn a player's attempt, for as long as the bridge runs."""
        if name not in self.pack or not self._attempts.add(self.pack, name, attempt):
            raise Refused("unusable example")
        self._stale = True

    def record(self, name: str, points: Points, times: list[float]) -> None:
        if sum(len(self._recorded.examples(each)) for each in self._recorded) >= MOST_RECORDED:
            raise Refused(f"more than {MOST_RECORDED} recorded examples")
        try:
            self._recorded.add(name, points, times=times)
        except TDGError as error:
            self._log(f"Could not record an example. {error}")
            raise Refused("unusable example") from None
        self._recorded_changed()

    def forget(self, name: str | None = None) -> None:
        """Drop the recorded examples of one gesture, or of all."""
        names = [each for each in self._recorded if name in (each, None)]
        for each in names:
            self._recorded.remove(each)
        if names:
            self._recorded_changed()

    def _recorded_changed(self) -> None:
        try:
            if self.examples:
                self._recorded.save(self.examples)
        except TDGError as error:
            self._log(f"The recorded examples will last only until the bridge stops. {error}")
        if self._job is not None:  # it may have been a reload, which must then happen again
            self._stamp = None
        self._job = Job(self._relearn)

    def _relearn(self) -> None:
        self._adopt(self._base if self._next is None else self._next)
        self._next = None

    def _reload(self) -> None:
        if self._path:
            base = GesturePack.load(self._path)
            if not base:
                raise PackError(f"{self._path} has no gestures.")
            self._adopt(base)
            self._log(f"Reloaded {self._path}: {len(self.pack)} gestures.")

    def _adopt(self, base: GesturePack) -> None:
        pack = base.copy()
        try:
            pack.merge(self._recorded)
        except TDGError as error:
            raise PackError(
                f"The examples in {self.examples} do not fit the pack. {error}"
            ) from None
        pack = self._attempts.added_to(pack)
        namer = Namer(pack) if pack else None
        runtime, old = None, self.runtime
        if old and (old.pack.device, old.pack.dimensions) == (pack.device, pack.dimensions):
            runtime = old
            runtime.swap(pack)
            while runtime.swapping:  # the bridge's loop does that work
                pause()
        elif pack:
            runtime = Runtime(pack, BUDGET_MS, sources=24, own_clocks=True)
        self._base, self.pack, self.namer, self.runtime = base, pack, namer, runtime
        self.dimensions = pack.dimensions
        self.apply_weights()
        for callback in self.on_change:
            callback()

    def _blank(self) -> GesturePack:
        return GesturePack(self._base.device, y_axis=self._base.y_axis)

    def _read_stamp(self) -> object:
        try:
            status = self._path.stat() if self._path else None
        except OSError:
            return None
        return status and (status.st_mtime_ns, status.st_size, status.st_ino)
