"""Training and export. It needs the `camera-train` extra."""

from tdg_runtime.errors import needing

with needing("camera-train"):
    from tdg_runtime.camera.training.exporting import export
    from tdg_runtime.camera.training.loop import train

__all__ = ["export", "train"]
