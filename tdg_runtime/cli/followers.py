"""`hub:NAME`, where a command takes a pack or a model."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING

from tdg_runtime.hub import Follower

if TYPE_CHECKING:
    from tdg_runtime.camera import Watcher
    from tdg_runtime.hub.following import Swappable

PREFIX = "hub:"


class Followers:
    def __init__(self, hub: str | None, stack: ExitStack, log: Callable[[str], object]) -> None:
        self._hub, self._stack, self._log = hub, stack, log
        self._models: list[Follower] = []
        self.pack: Follower | None = None

    def path(self, given: str) -> str:
        if not given.startswith(PREFIX):
            return given
        follower = self._stack.enter_context(
            Follower(given.removeprefix(PREFIX), self._hub, log=self._log)
        )
        if follower.version.kind == "pack":
            self.pack = follower
        else:
            self._models.append(follower)
        return str(follower.path)

    def feed(self, finder: "Swappable | None", watcher: "Watcher | None") -> None:
        if self.pack and finder:
            self.pack.feed(finder)
        for each in self._models:
            if watcher:
                each.feed(watcher)
