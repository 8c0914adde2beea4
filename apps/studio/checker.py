"""Learns and checks the pack after each change, in the frames' spare time."""

import math
from dataclasses import replace

from tdg_apps.studio.document import Document
from tdg_runtime import Example, GesturePack, Recognizer, Runtime
from tdg_runtime.checking import Checkup, Finding, check, takeovers
from tdg_runtime.jobs import Job


class PackChecker:
    """Keeps each result available until a newer one is ready."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._pack: GesturePack | None = None
        self._job = Job(lambda: None)
        self.learned = GesturePack()
        """The pack that `recognizer` knows."""
        self.recognizer: Recognizer | None = None
        self.runtime: Runtime | None = None
        self.checkup: Checkup | None = None
        self.takeovers: list[Finding] = []
        """The gestures that lose attempts to the newest example, while that is in the pack."""
        self.newest: tuple[str, Example] | None = None

    @property
    def busy(self) -> bool:
        return self._pack is not self._document.pack or not self._job.dead

    def work_until(self, deadline: float) -> None:
        if self._pack is not self._document.pack:
            self._pack, self._job = self._document.pack, Job(self._check)
        elif not self._job.dead:  # skip the frame of a change, which is busy drawing new pictures
            self._job.work_until(deadline)

    def finish(self) -> None:
        while self.busy:
            self.work_until(math.inf)

    def _check(self) -> None:
        pack = self._document.pack
        self.recognizer, self.learned = Recognizer(pack, reject=False) if pack else None, pack
        self.runtime = Runtime(pack, sources=1) if pack else None
        self.takeovers = self._takeovers(pack)
        self.checkup = check(pack) if pack else None

    def _takeovers(self, pack: GesturePack) -> list[Finding]:
        if not self.newest or self.newest[0] not in pack:
            return []
        name, example = self.newest
        if example not in pack.examples(name):
            return []
        index, before = pack.examples(name).index(example), pack.copy()
        before.remove(name, index)
        return [
            replace(each, example=index, fix="delete example")
            for each in takeovers(before, name, example)
        ]
