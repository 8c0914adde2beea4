"""The scales and phrases in `assets/music`."""

import msgspec

from tdg_assets import MUSIC
from tdg_runtime.formats import read_settings


class Scale(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    root: float
    """The pitch of the first note, in hertz."""
    semitones: tuple[int, ...]


class Phrase(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Its fields are explained in `cues.yaml`."""

    degrees: tuple[int, ...]
    length: float
    gap: float = 0.0
    roughness: float = 0.0


SCALES = read_settings(MUSIC / "scales.yaml", dict[str, Scale])
CUES = read_settings(MUSIC / "cues.yaml", dict[str, Phrase])
TUNE = read_settings(MUSIC / "tune.yaml", Phrase)
