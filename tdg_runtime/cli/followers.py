"""Resolves `hub:NAME` arguments, for commands that take a pack or a model."""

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
        """The local file for `hub:NAME`, which is followed from now on.

        Other paths pass through.
        """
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
        """Send new versions of the pack to `finder`, and of models to `watcher`."""
        if self.pack and finder:
            self.pack.feed(finder)
        for each in self._models:
            if watcher:
                each.feed(watcher)
