"""The scales, phrases and songs in `assets/music`."""

from typing import Literal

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


class Track(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Its fields are explained in `songs.yaml`."""

    voice: Literal["pluck", "bell", "reed", "bass", "pad", "kick", "snare", "hat"]
    step: float
    volume: float
    notes: str


class Song(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    beats: int
    tracks: tuple[Track, ...]


SONGS = read_settings(MUSIC / "songs.yaml", dict[str, Song])
SCALES = read_settings(MUSIC / "scales.yaml", dict[str, Scale])
CUES = read_settings(MUSIC / "cues.yaml", dict[str, Phrase])
TUNE = read_settings(MUSIC / "tune.yaml", Phrase)
