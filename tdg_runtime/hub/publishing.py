"""Train, convert, verify, store, promote (Chang et al. 2022, algorithm 3)."""

import hashlib
import secrets
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from tdg_runtime.errors import FileError, InputError, TDGError
from tdg_runtime.formats.files import write_bytes
from tdg_runtime.hub import candidates
from tdg_runtime.hub.candidates import Candidate
from tdg_runtime.hub.held_out import other_half
from tdg_runtime.hub.measuring import input_of, measure
from tdg_runtime.hub.objections import Live, objections
from tdg_runtime.hub.records import LOST_AFTER, Order, Run, Stage, StoredOrder, Version
from tdg_runtime.hub.repository import Repository
from tdg_runtime.hub.results import Measured

WATCH = 1.0  # seconds between checks of the files, for --watch
SETTLE = 2.0  # seconds for which changed files must stay the same before a run starts


def new_run(order: Order) -> Run:
    for held_out in (Path(each).resolve() for each in order.held_out):
        for data in (Path(each).resolve() for each in (*order.data, *filter(None, [order.file]))):
            if held_out.is_relative_to(data) or data.is_relative_to(held_out):
                raise InputError(
                    f"{held_out} overlaps {data}. Held-out data must lie apart, or any candidate would pass."
                )
    return Run(
        id=f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(3)}",
        order=StoredOrder(**{each: getattr(order, each) for each in StoredOrder.__struct_fields__}),
        may_be_untested=order.may_be_untested,
        strokes_only=order.strokes_only,
    )


class Publisher:
    def __init__(
        self, repository: Repository, name: str, run: Run, say: Callable[[str], object] = print
    ) -> None:
        self._repository, self._name, self._run, self._say = repository, name, run, say
        self._saving, self._ended = threading.Lock(), threading.Event()

    def publish(self) -> Run:
        """Carry out the run.

        If it is refused or fails, its `reason` says why and nothing goes live.
        """
        threading.Thread(target=self._heartbeat, daemon=True).start()
        stage: Stage = "failed"
        reason = "It was interrupted."
        try:
            with tempfile.TemporaryDirectory() as scratch:
                stage, reason = self._carry_out(self._run.order, Path(scratch))
        except (TDGError, OSError) as error:
            reason = str(error)
        finally:
            self._ended.set()
            self._run.reason = reason
            with suppress(TDGError):  # the disk may be full
                self._enter(stage)
        return self._run

    def _carry_out(self, order: StoredOrder, scratch: Path) -> tuple[Stage, str]:
        repository, name, run = self._repository, self._name, self._run
        self._enter("training" if order.train else "verifying")
        data = {each: _digest(Path(each)) for each in _inputs(order)}
        if order.upload:
            write_bytes(scratch / "upload.zip", repository.blob(order.upload))
        candidate = (
            candidates.train(order, scratch, self._enter, self._say)
            if order.train
            else candidates.from_file(Path(order.file or scratch / "upload.zip"))
        )
        self._enter("verifying")
        measured = measure(candidate, order, scratch)
        for note in measured.left_out:
            self._say(f"Left out {note}")
        run.metrics, run.counts = measured.metrics, measured.counts
        while True:  # retry if another run changes the live version meanwhile
            change = repository.latest_change(name)
            live = repository.version(name, change.stack[-1]) if change else None
            if live and live.sha256 == hashlib.sha256(candidate.data).hexdigest():
                repository.add_blob(candidate.data)  # repairs the stored copy if it is damaged
                return "unchanged", f"It is the same as version {live.number}."
            if objection := self._objection(candidate, measured, live, scratch):
                return "refused", objection
            self._enter("storing")
            summary = measured.summary()
            if run.number is None:
                version = Version(
                    number=0, kind=candidate.kind, sha256=repository.add_blob(candidate.data),
                    size=len(candidate.data), created=time.time(), metrics=measured.metrics,
                    data=data, settings=order.settings, measured=summary,
                )  # fmt: skip
                run.number = repository.add_version(name, version).number
            if repository.promote(name, run.number, change, f"Promoted with {summary}"):
                return "promoted", f"Version {run.number} is live, with {summary}"

    def _objection(
        self, candidate: Candidate, new: Measured, live: Version | None, scratch: Path
    ) -> str:
        """Why the candidate is refused, or "".

        The live version is measured again, since the held-out data may have changed.
        """
        if live is None:
            return " ".join(objections(self._run, new, None))
        if live.kind != candidate.kind:
            return f"It is a {candidate.kind}, and version {live.number} is a {live.kind}."
        former = Candidate(live.kind, self._repository.blob(live.sha256))
        if (takes := input_of(candidate, scratch)) != (took := input_of(former, scratch)):
            return f"It is for {takes}, and version {live.number} is for {took}."
        old = Live(live.number, measure(former, self._run.order, scratch))
        return " ".join(objections(self._run, new, old))

    def _enter(self, stage: Stage) -> None:
        with self._saving:
            self._run.stage = stage
            self._repository.save_run(self._name, self._run)

    def _heartbeat(self) -> None:
        while not self._ended.wait(LOST_AFTER / 6):
            with self._saving, suppress(TDGError):
                self._repository.save_run(self._name, self._run)


def changes(order: Order) -> Iterator[None]:
    """Yields at once, and again each time that the order's files have changed and then settled."""

    def stamps() -> object:
        with suppress(OSError):  # a file was deleted during the scan
            return [
                (path, path.stat().st_size, path.stat().st_mtime_ns)
                for each in _inputs(order)
                for path in _files(Path(each))
            ]
        return object()

    while True:
        used = stamps()
        yield
        while (latest := stamps()) == used:
            time.sleep(WATCH)
        while latest != used:
            time.sleep(SETTLE)
            used, latest = latest, stamps()


def _inputs(order: StoredOrder) -> list[str]:
    halves = filter(None, (other_half(Path(each)) for each in order.held_out))
    return [*filter(None, [order.file]), *order.data, *order.held_out, *map(str, halves)]


def _files(path: Path) -> list[Path]:
    return (
        [path] if path.is_file() else sorted(each for each in path.rglob("[!.]*") if each.is_file())
    )


def _digest(path: Path) -> str:
    if not path.exists():
        raise FileError(f"{path}: There is no such file or folder.")
    whole = hashlib.sha256()
    for each in _files(path):
        with each.open("rb") as file:
            whole.update(
                bytes(each.relative_to(path)) + hashlib.file_digest(file, "sha256").digest()
            )
    return whole.hexdigest()
