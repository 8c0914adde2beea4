"""The bridge's gestures: a pack that may change on disk, and examples recorded over OSC."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

from tdg_runtime.builtin import BUILTIN
from tdg_runtime.drawings import Namer
from tdg_runtime.errors import PackError, TDGError
from tdg_runtime.formats import stamp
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
        self.examples = examples or (self._path and self._path.with_suffix(".recorded.yaml"))
        self._stamps = self._read_stamps()
        self._base = GesturePack.find(pack) if pack else GesturePack("generic")
        if self._path and self.examples and self.examples.resolve() == self._path.resolve():
            raise PackError(
                "--examples must be another file than the pack, which is never changed."
            )
        self._recorded = self._read_recorded()
        self.pack = self.taught = self._blank()
        """`taught` is `pack` without the attempts that were confirmed."""
        self.dimensions: int | None = None
        self.namer: Namer | None = None
        self._attempts, self._stale = Attempts(), False
        self.runtime: Runtime | None = None
        self.disabled: set[str] = set()
        self.only: dict[str, float] | None = None
        self.on_change: list[Callable[[], object]] = []
        self._job: Job | None = None
        self._taught_from: tuple[GesturePack, GesturePack] | None = None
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
        if self._job is None and (stamps := self._read_stamps()) != self._stamps:
            self._job = Job(partial(self._reload, stamps[0] != self._stamps[0]))
            self._stamps = stamps
        elif self._job is None and self._stale:
            self._job, self._stale = Job(self._relearn), False

    def confirm(self, name: str, attempt: Example) -> None:
        """Learn a player's attempt, for as long as the bridge runs."""
        if name not in self.pack or not self._attempts.add(self.pack, name, attempt):
            raise Refused("unusable example")
        self._stale = True

    def record(self, name: str, points: Points, times: list[float]) -> None:
        """Raises, and changes nothing, if the example is unusable or cannot be saved."""
        if sum(len(self._recorded.examples(each)) for each in self._recorded) >= MOST_RECORDED:
            raise PackError(f"The bridge keeps at most {MOST_RECORDED} recorded examples.")
        recorded = self._recorded.copy()
        recorded.add(name, points, times=times)
        self._keep(recorded)

    def forget(self, name: str | None = None) -> None:
        """Drop the recorded examples of one gesture, or of all."""
        recorded = self._recorded.copy()
        for each in recorded:
            if name in (each, None):
                recorded.remove(each)
        if len(recorded) < len(self._recorded):
            self._keep(recorded)

    def _keep(self, recorded: GesturePack) -> None:
        self._recorded = recorded.sync(self.examples) if self.examples else recorded
        if self._job is not None:  # it may have been a reload, which must then happen again
            self._stamps = None, None
        self._job = Job(self._relearn)

    def _relearn(self) -> None:
        self._adopt(self._base if self._next is None else self._next)
        self._next = None

    def _reload(self, pack_changed: bool) -> None:
        """Another bridge may be recording to the same examples."""
        base, recorded = self._base, self._recorded
        if self._path and pack_changed and not (base := GesturePack.load(self._path)):
            raise PackError(f"{self._path} has no gestures.")
        if self.examples and self.examples.exists():
            self._recorded = recorded.sync(self.examples)
        if pack_changed or self._recorded is not recorded:
            self._adopt(base)
            self._log(
                f"Reloaded {self._path if pack_changed else self.examples}: {len(self.pack)} gestures."
            )

    def _read_recorded(self) -> GesturePack:
        blank = self._blank()
        return GesturePack.load(self.examples, default=blank) if self.examples else blank

    def _adopt(self, base: GesturePack) -> None:
        pack, recorded = base.copy(), self._recorded
        try:
            pack.merge(recorded)
        except TDGError as error:
            raise PackError(
                f"The examples in {self.examples} do not fit the pack. {error}"
            ) from None
        taught, pack = pack, self._attempts.added_to(pack)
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
        if (base, recorded) != self._taught_from:
            self.taught, self._taught_from = taught, (base, recorded)
        self.dimensions = pack.dimensions
        self.apply_weights()
        for callback in self.on_change:
            callback()

    def _blank(self) -> GesturePack:
        return GesturePack(self._base.device, y_axis=self._base.y_axis)

    def _read_stamps(self) -> tuple[object, object]:
        return (
            stamp(self._path) if self._path and self._watching else None,
            stamp(self.examples) if self.examples else None,
        )
