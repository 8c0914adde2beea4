"""The Virtual Motion Capture protocol: headsets, controllers and trackers."""

import re

import numpy as np

from tdg_runtime.osc.desk import Desk
from tdg_runtime.osc.dialects.base import Dialect
from tdg_runtime.osc.packets import Message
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

    def __init__(self, desk: Desk, sender: Sender) -> None:
        super().__init__(desk, sender)
        self._time: float | None = None
        self._addresses: dict[str, str] = {}

    def handle(self, message: Message) -> None:
        if message.address == "/VMC/Ext/T":
            self._time = message.take("n")[0]
        elif message.address == "/VMC/Ext/Con":
            action, button, _, touched = message.take("nsnn")
            if "trigger" in button.lower() and not touched and action in (_PRESS, _RELEASE):
                self._trigger(action == _PRESS)
        elif _POSE.fullmatch(message.address):
            serial, *pose = message.take("snnnnnnn")
            if serial not in self.desk.tracks:
                self._addresses = {
                    each: at for each, at in self._addresses.items() if each in self.desk.tracks
                }
            # A device may be sent in both world and local space; the first one heard is used.
            if self._addresses.setdefault(serial, message.address) == message.address:
                self.desk.point(
                    serial, pose[_PARTS.get(self.library.dimensions or 3, slice(3))], self._time
                )

    def _trigger(self, pressed: bool) -> None:
        """VMC does not say which serial a button is on, so the controller that moved most counts."""
        tracks = self.desk.tracks
        controllers = [
            serial
            for serial, address in self._addresses.items()
            if "/Con/" in address and serial in tracks
        ]
        if pressed:
            for serial in controllers:
                self.desk.begin(serial)
        elif drawing := {
            serial: np.linalg.norm(np.diff(stroke.samples().points, axis=0), axis=1).sum()
            for serial in controllers
            if (stroke := tracks[serial].stroke) is not None
        }:
            mover = max(drawing, key=drawing.__getitem__)
            for serial in drawing:
                if serial != mover:
                    tracks[serial].stroke = None
            self.desk.end(mover)
