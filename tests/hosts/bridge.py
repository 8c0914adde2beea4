"""Drivers for the bridge, over a real socket."""

from time import perf_counter

from peers import message

from hosts.host import ABILITIES, FRAME, Event, Host


class BridgeStreams(Host):
    """Over real sockets. A pack is swapped by saving it over the bridge's file."""

    can = frozenset(ABILITIES.keys() - {"strokes", "joining", "taps", "one device"})

    def __init__(self, pack, fixture):
        super().__init__(pack, fixture)
        self._peer, self._path = fixture("peer"), fixture("tmp_path") / "pack.yaml"
        self._bridge = fixture("start_bridge")(pack.copy())
        self._peer.pump = self._step

    def point(self, point, source="a"):
        self._send("/tdg/point", source, round(self.now * 1000), *map(float, point))

    def draw_by_motion(self, motions):
        for motion in motions:
            self._send("/tdg/motion", "a", round(self.now * 1000), *map(float, motion))
            self.wait(FRAME)

    def frame(self):
        self._step(0)

    def events(self):
        return [Event(each[0], each[2], each[3]) for each in self._received("/tdg/gesture")]

    def enable(self, gestures):
        if isinstance(gestures, dict):
            gestures = [each for name in gestures for each in (name, float(gestures[name]))]
        self._send("/tdg/enable", *gestures or ())

    def orient(self, heading=0, mirrored=False, source="a"):
        self._send("/tdg/player", source, float(heading), int(mirrored))

    def progress(self, source="a"):
        self._send("/tdg/watch", 1)
        self.wait(3 * FRAME)  # it is told 30 times a second, a source at a time
        told = [each[2:] for each in self._received("/tdg/progress") if each[0] == source]
        return list(zip(told[-1][::3], told[-1][1::3], strict=True)) if told else []

    def confirm(self, name):
        self._send("/tdg/confirm", name, "a")
        self._learn()

    def swap(self, pack):
        self._path.unlink()  # or saving would merge the two packs
        pack.copy().save(self._path)
        self._learn()

    @property
    def pack(self):
        return self._bridge.packs.pack

    def _learn(self):
        self.wait(0.3)  # it looks for changes four times a second
        self._peer.until(lambda: not self._bridge.packs.busy)

    def _send(self, address, *args):
        self._peer.send(message(address, *args))

    def _received(self, address):
        """All that the bridge sent there before it answered a ping."""
        answered = len(self._peer.got("/tdg/pong"))
        self._send("/tdg/ping")
        self._peer.expect("/tdg/pong", answered + 1)
        return self._peer.got(address)

    def _step(self, wait):
        # Its clock is set, and not only moved on, so that a busy machine adds no pauses.
        self._bridge._started = perf_counter() - self.now
        self._bridge.step(wait)


class BridgeStrokes(BridgeStreams):
    can = frozenset(ABILITIES.keys() - {"streams", "one device"})

    def press(self, point, source="a"):
        self._send("/tdg/stroke/begin", source)
        self.point(point, source)

    def release(self, source="a"):
        self._send("/tdg/stroke/end", source)

    def draw_by_motion(self, motions):
        self._send("/tdg/stroke/begin", "a")
        super().draw_by_motion(motions)
        self.release()

    def taps(self):
        self._received("")
        kinds = ("/tdg/tap", "/tdg/double_tap", "/tdg/long_press")
        told = (each for each in self._peer.heard if each.address in kinds)
        return [(each.address.removeprefix("/tdg/"), *each.params[1:]) for each in told]
