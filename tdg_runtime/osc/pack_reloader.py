"""The bridge's gestures: a pack that may change on disk, and examples recorded over OSC."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

from tdg_runtime.arrays import Floats
from tdg_runtime.checking import Finding, takeovers
from tdg_runtime.errors import PackError, TDGError
from tdg_runtime.formats import stamp
from tdg_runtime.jobs import Job, pause
from tdg_runtime.packs.builtin import BUILTIN
from tdg_runtime.packs.examples import Example, Points
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.session import Session

MOST_RECORDED = 500  # examples recorded over OSC
MOST_SOURCES = 128
BUDGET_MS = 0.5  # the longest that a stroke's last packet waits behind continuous input


class PackReloader:
    """Keeps a session on the latest pack and recorded examples.

    Recorded examples have a file of their own, so the user's pack is never written to.
    """

    def __init__(
        self,
        pack: str | None,
        examples: Path | None,
        log: Callable[[str], object],
        watch: bool = True,
    ) -> None:
        self._log, self._watching = log, watch
        self._next: GesturePack | None = None
        self.enabled: dict[str, float] | None = None
        """The weights that the session has, or `None` if it looks for everything."""
        self._path = Path(pack) if pack and pack not in BUILTIN else None
        self.examples = examples or (self._path and self._path.with_suffix(".recorded.yaml"))
        self._stamps = self._read_stamps()
        self._base = GesturePack.find(pack) if pack else GesturePack("generic")
        if self._path and self.examples and self.examples.resolve() == self._path.resolve():
            raise PackError(
                "--examples must be another file than the pack, which is never changed."
            )
        self._recorded = self._read_recorded()
        self.taught = self._blank()
        """The pack and the recorded examples, as they are in use."""
        self.dimensions: int | None = None
        self.session: Session | None = None
        """`None` while there are no gestures."""
        self.disabled: set[str] = set()
        self.only: dict[str, float] | None = None
        self.on_change: list[Callable[[], object]] = []
        self.on_takeover: list[Callable[[str, Finding], object]] = []
        self._unchecked: list[tuple[str, Example]] = []
        self._job: Job | None = None
        self._adopt(self._base)

    @property
    def pack(self) -> GesturePack:
        """`taught`, plus the attempts that were confirmed."""
        return self.session.pack if self.session else self.taught

    @property
    def busy(self) -> bool:
        return self._job is not None or bool(self.session and self.session.swapping)

    @property
    def weights(self) -> dict[str, float]:
        chosen = dict.fromkeys(self.taught, 1.0) if self.only is None else self.only
        return {name: weight for name, weight in chosen.items() if name not in self.disabled}

    def apply_weights(self) -> None:
        if self.session:
            everything, known = self.only is None and not self.disabled, self.session.learned.taught
            weights = {name: weight for name, weight in self.weights.items() if name in known}
            self.enabled = None if everything else weights
            self.session.enable(self.enabled)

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

    def record(self, name: str, points: Points, times: list[Floats]) -> None:
        """Raises, and changes nothing, if the example is unusable or cannot be saved."""
        if sum(len(self._recorded.examples(each)) for each in self._recorded) >= MOST_RECORDED:
            raise PackError(f"The bridge keeps at most {MOST_RECORDED} recorded examples.")
        recorded = self._recorded.copy()
        recorded.add(name, points, times=times)
        example = recorded.examples(name)[-1]
        self._keep(recorded)
        self._unchecked.append((name, example))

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
        if self._job is not None:  # the job being replaced may be a reload, so make `watch` redo it
            self._stamps = None, None
        self._job = Job(self._relearn)

    def _relearn(self) -> None:
        while self._unchecked:
            name, example = self._unchecked[0]
            found = takeovers(self.taught, name, example)
            del self._unchecked[0]
            for finding in found:
                self._log(finding.problem)
                for callback in self.on_takeover:
                    callback(name, finding)
        self._adopt(self._base if self._next is None else self._next)
        self._next = None

    def _reload(self, pack_changed: bool) -> None:
        """Load the changed files. The examples file changes if another bridge records to it."""
        base, recorded = self._base, self._recorded
        if self._path and pack_changed and not (base := GesturePack.load(self._path)):
            raise PackError(f"{self._path} has no gestures.")
        if self.examples and self.examples.exists():
            self._recorded = recorded.sync(self.examples)
        if pack_changed or self._recorded is not recorded:
            self._adopt(base)
            self._log(
                f"Reloaded {self._path if pack_changed else self.examples}: {len(self.taught)} gestures."
            )

    def _read_recorded(self) -> GesturePack:
        blank = self._blank()
        return GesturePack.load(self.examples, default=blank) if self.examples else blank

    def _adopt(self, base: GesturePack) -> None:
        pack, session = base.copy(), self.session
        try:
            pack.merge(self._recorded)
        except TDGError as error:
            raise PackError(
                f"The examples in {self.examples} do not fit the pack. {error}"
            ) from None
        if session and (self.taught.device, session.dimensions) == (pack.device, pack.dimensions):
            session.swap(pack)
            while session.swapping_packs:  # `Router.spot` advances the swap
                pause()
        else:
            session = Session(pack, BUDGET_MS, sources=24, own_clocks=True) if pack else None
        self._base = base
        self.taught = pack
        self.session = session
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
