"""The Virtual Motion Capture protocol: headsets, controllers and trackers."""

import math
import re

from tdg_runtime.osc.dialects.base import Dialect
from tdg_runtime.osc.packets import Message
from tdg_runtime.osc.router import Router
from tdg_runtime.osc.sending import Sender

_POSE = re.compile(r"/VMC/Ext/(Hmd|Con|Tra)/Pos(/Local)?")
_RELEASE, _PRESS = 0, 1
_PARTS = {
    4: slice(3, 7),
    7: slice(7),
}  # of a pose, by the pack's dimensions; otherwise its position


class Vmc(Dialect):
    """Every device is continuous input. Holding a trigger makes a stroke."""

    prefixes = ("/VMC/",)
    ports = (39539, 9001)

    def __init__(self, router: Router, sender: Sender) -> None:
        super().__init__(router, sender)
        self._time: float | None = None
        self._addresses: dict[str, str] = {}
        self._travels: dict[str, float] = {}
        self._points: dict[str, list[float]] = {}
        """Since the trigger was pressed: how far each controller has moved, and where it is."""

    def handle(self, message: Message) -> None:
        if message.address == "/VMC/Ext/T":
            self._time = message.take("n")[0]
        elif message.address == "/VMC/Ext/Con":
            action, button, _, touched = message.take("nsnn")
            if "trigger" in button.lower() and not touched and action in (_PRESS, _RELEASE):
                self._trigger(action == _PRESS)
        elif _POSE.fullmatch(message.address):
            serial, *pose = message.take("snnnnnnn")
            if serial not in self.router.tracks:
                self._addresses = {
                    each: at for each, at in self._addresses.items() if each in self.router.tracks
                }
            # A device may be sent in both world and local space; the first one heard is used.
            if self._addresses.setdefault(serial, message.address) == message.address:
                point = pose[_PARTS.get(self.packs.dimensions or 3, slice(3))]
                self.router.point(serial, point, self._time)
                if self.router.tracks[serial].stroke:
                    step = math.dist(point, self._points.get(serial, point))
                    self._travels[serial], self._points[serial] = (
                        self._travels.get(serial, 0.0) + step,
                        point,
                    )

    def _trigger(self, pressed: bool) -> None:
        """VMC does not say which serial a button is on, so the controller that moved most counts."""
        tracks = self.router.tracks
        controllers = [
            serial
            for serial, address in self._addresses.items()
            if "/Con/" in address and serial in tracks
        ]
        if pressed:
            self._travels, self._points = {}, {}
            for serial in controllers:
                self.router.begin(serial)
        elif drawing := [serial for serial in controllers if tracks[serial].stroke]:
            mover = max(drawing, key=lambda serial: self._travels.get(serial, 0.0))
            for serial in drawing:
                if serial != mover:
                    self.router.drop_stroke(serial)
            self.router.end(mover)
