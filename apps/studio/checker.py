"""Learns and checks the pack after each change, in the frames' spare time."""

import math

from tdg_apps.studio.document import Document
from tdg_runtime import GesturePack, Recognizer, Runtime
from tdg_runtime.checking import Checkup, check
from tdg_runtime.jobs import Job


class PackChecker:
    """Each result stays until a newer one is ready."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._pack: GesturePack | None = None
        self._job = Job(lambda: None)
        self.learned = GesturePack()
        """The pack that `recognizer` knows."""
        self.recognizer: Recognizer | None = None
        self.runtime: Runtime | None = None
        self.checkup: Checkup | None = None

    @property
    def busy(self) -> bool:
        return self._pack is not self._document.pack or not self._job.dead

    def work_until(self, deadline: float) -> None:
        if self._pack is not self._document.pack:
            self._pack, self._job = self._document.pack, Job(self._check)
        elif not self._job.dead:  # the frame of a change has new pictures to make
            self._job.work_until(deadline)

    def finish(self) -> None:
        while self.busy:
            self.work_until(math.inf)

    def _check(self) -> None:
        pack = self._document.pack
        self.recognizer, self.learned = Recognizer(pack, reject=False) if pack else None, pack
        self.runtime = Runtime(pack, sources=1) if pack else None
        self.checkup = check(pack) if pack else None
