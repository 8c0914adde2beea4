"""Gestures from a webcam: E3D (Chang et al. 2022). It needs the `camera` extra."""

from tdg_runtime.errors import needing

with needing("camera"):
    from tdg_runtime.camera.camera import Camera
    from tdg_runtime.camera.models import Classifier, Detector
    from tdg_runtime.camera.watching import Sighting, Watcher

__all__ = ["Camera", "Classifier", "Detector", "Sighting", "Watcher"]
