"""The Virtual Motion Capture protocol: headsets, controllers, trackers and an avatar's bones."""

import math
import re
from dataclasses import dataclass

from tdg_runtime.osc.dialects import humanoid
from tdg_runtime.osc.dialects.base import Dialect
from tdg_runtime.osc.packets import Message
from tdg_runtime.osc.router import Router
from tdg_runtime.osc.sending import Sender

_POSE = re.compile(r"/VMC/Ext/(Hmd|Con|Tra)/Pos(/Local)?")
_RELEASE, _PRESS = 0, 1
# Which part of a pose (position, then quaternion) a pack of 4 or 7 dimensions gets. Any other pack
# gets the position.
_PARTS = {4: slice(3, 7), 7: slice(7)}
SKELETON, SKELETON_DIMENSIONS = "skeleton", 3 * len(humanoid.JOINTS)
SIDE_MEMORY = 300  # poses averaged (a few seconds), so that crossing the hands does not swap them
APART = 0.1  # metres between two controllers' mean sideways offsets, needed to tell left from right


@dataclass
class _Device:
    address: str
    pose: list[float]
    travel: float = 0.0
    """How far it has moved since its stroke began."""
    rightwards: float = 0.0
    """How far to the headset's right it usually is."""
    poses: int = 0


class Vmc(Dialect):
    """Every device is continuous input. Holding a trigger makes a stroke."""

    prefixes = ("/VMC/",)
    ports = (39539, 9001)

    def __init__(self, router: Router, sender: Sender) -> None:
        super().__init__(router, sender)
        self._time: float | None = None
        self._devices: dict[str, _Device] = {}
        self._headset: _Device | None = None
        self._held: dict[bool, list[str]] = {}
        """For each held trigger (True is the left), the controllers that it may belong to."""
        self._bones: dict[str, list[float]] = {}
        self._fresh_bones: set[str] = set()

    def handle(self, message: Message) -> None:
        if message.address == "/VMC/Ext/T":
            time = message.take("n")[0]
            try:
                self._send_skeleton()
            finally:
                self._time = time
        elif message.address == "/VMC/Ext/Con":
            action, button, left, touched = message.take("nsnn")
            # A finger that only rests on the trigger sends TouchTrigger.
            pulled = "trigger" in button.lower() and "touch" not in button.lower() and not touched
            if pulled and action == _PRESS:
                self._press(bool(left))
            elif pulled and action == _RELEASE:
                self._release(bool(left))
        elif message.address in ("/VMC/Ext/Bone/Pos", "/VMC/Ext/Root/Pos"):
            bone, *pose = message.take("snnnnnnn")
            self._take_bone(bone if "Bone" in message.address else "root", pose)
        elif _POSE.fullmatch(message.address) and self.packs.dimensions != SKELETON_DIMENSIONS:
            serial, *pose = message.take("snnnnnnn")
            self._take_pose(serial, message.address, pose)

    def _take_pose(self, serial: str, address: str, pose: list[float]) -> None:
        tracks = self.router.tracks
        if serial not in tracks:
            self._devices = {each: known for each, known in self._devices.items() if each in tracks}
        device = self._devices.setdefault(serial, _Device(address, pose))
        # A device may be sent in both world and local space; the first one heard is used.
        if device.address != address:
            return
        part = _PARTS.get(self.packs.dimensions or 3, slice(3))
        self.router.point(serial, pose[part], self._time)
        device.travel, device.pose = device.travel + math.dist(pose[part], device.pose[part]), pose
        if "/Hmd/" in address:
            self._headset = device
        elif self._headset:
            head, right = self._headset.pose, humanoid.turned((1, 0, 0), self._headset.pose[3:])
            side = sum((pose[axis] - head[axis]) * right[axis] for axis in range(3))
            if math.isfinite(side):
                device.poses = min(device.poses + 1, SIDE_MEMORY)
                device.rightwards += (side - device.rightwards) / device.poses

    def _press(self, left: bool) -> None:
        others = self._held.get(not left, ())
        self._held[left] = [each for each in self._in_hand(left) if each not in others]
        for serial in self._held[left]:
            self._devices[serial].travel = 0.0
            self.router.begin(serial)

    def _release(self, left: bool) -> None:
        """End the stroke. If the trigger may belong to several controllers, take the most moved."""
        tracks, devices = self.router.tracks, self._devices
        held = (each for each in self._held.pop(left, ()) if each in tracks and each in devices)
        if drawing := [serial for serial in held if tracks[serial].stroke]:
            mover = max(drawing, key=lambda serial: devices[serial].travel)
            for serial in drawing:
                if serial != mover:
                    self.router.drop_stroke(serial)
            self.router.end(mover)

    def _in_hand(self, left: bool) -> list[str]:
        """The controllers that may be in one hand.

        VMC does not say which controller a button is on, so go by their names and by which side of
        the headset they are.
        """
        controllers = {
            serial: device.rightwards
            for serial, device in self._devices.items()
            if "/Con/" in device.address and serial in self.router.tracks
        }
        other = "right" if left else "left"
        serials = sorted(
            (s for s in controllers if other not in s.lower()), key=controllers.__getitem__
        )
        if len(serials) == 2 and controllers[serials[1]] - controllers[serials[0]] > APART:
            return serials[:1] if left else serials[1:]
        return serials

    def _take_bone(self, bone: str, pose: list[float]) -> None:
        wanted = self.packs.dimensions in (None, SKELETON_DIMENSIONS)
        if not wanted or not (bone == "root" or bone in humanoid.PARENTS):
            return
        try:
            if bone in self._fresh_bones:  # the next frame has begun
                self._send_skeleton()
        finally:
            self._bones[bone] = pose
            self._fresh_bones.add(bone)

    def _send_skeleton(self) -> None:
        fresh, self._fresh_bones = self._fresh_bones, set()
        if fresh and self._bones.keys() >= set(humanoid.JOINTS):
            self.router.point(SKELETON, humanoid.joints(self._bones), self._time)
