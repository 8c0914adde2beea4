"""Raw points from any OSC dialect, for a program that has its own loop."""

from tdg_runtime.osc.bridge import Bridge, listen
from tdg_runtime.osc.pack_reloader import PackReloader
from tdg_runtime.osc.sending import Sender


class Listener:
    """Listens on `[HOST:]PORT`. If `dimensions` is given, points of other sizes are dropped."""

    def __init__(self, address: str, dimensions: int | None = None) -> None:
        packs = PackReloader(None, None, print)
        packs.dimensions = dimensions
        self._bridge = Bridge(listen(address), Sender([]), packs, print)
        self._points: list[tuple[str, float, list[float]]] = []
        self._bridge.router.on_point.append(lambda *point: self._points.append(point))

    def poll(self) -> list[tuple[str, float, list[float]]]:
        """The (source, time, point) of what has come since the last call. It never waits."""
        self._bridge.step(0)
        points, self._points = self._points, []
        return points

    @property
    def dropped(self) -> dict[str, int]:
        """How many messages were dropped, by cause."""
        return dict(self._bridge.drops)

    def close(self) -> None:
        self._bridge.inbox.close()
