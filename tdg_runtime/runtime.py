"""Finding gestures in continuous input, inside a frame budget."""

from typing import Any

from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.session import Session


class Runtime(Session):
    """Spots gestures in the samples of one or more sources.

    Args:
        pack: What to look for. It is learned here, and later changes to it have no effect.
        budget_ms: The most time that `push`, `progress` and `update` take in a frame; what does not
            fit waits for the next one. `None` lifts the limit.
        max_backlog: How many samples of one source may wait. Past that, the oldest are dropped.
        sources: How many sources get their memory now. Each further one may overrun a frame.
        own_clocks: Each source stamps its samples by a clock of its own, as remote ones do.
        settings: Fields of `Settings`.

    One runtime serves one thread at a time.
    """

    def __init__(
        self,
        pack: GesturePack,
        budget_ms: float | None = 1.0,
        *,
        max_backlog: int = 20_000,
        sources: int = 10,
        own_clocks: bool = False,
        **settings: Any,
    ) -> None:
        super().__init__(
            pack,
            budget_ms,
            strokes=False,
            max_backlog=max_backlog,
            sources=sources,
            own_clocks=own_clocks,
            **settings,
        )
