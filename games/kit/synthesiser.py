"""Makes the samples of cues and songs. Every note is on the game's scale."""

from collections.abc import Callable

import numpy as np

from tdg_games.kit.music import Phrase, Scale, Song

RATE = 22050  # samples a second
PEAK = 18000  # the loudest sample, out of 32767
Wave = np.ndarray
_NOISE = np.random.default_rng(0).uniform(-1, 1, RATE * 8)


def _plucked(t: Wave, seconds: float) -> Wave:
    return np.asarray(np.minimum(t / 0.006, 1) * np.exp(-4 * t / seconds) * (1 - t / seconds))


def _swelling(t: Wave, seconds: float) -> Wave:
    return np.asarray(np.sin(np.pi * t / seconds) ** 2)


# For each voice: (note length in steps of its track, fixed length in seconds, waveform). One of the
# lengths is 0. The waveform takes the times, the phase of the pitch, and the length in seconds.
_VOICES: dict[str, tuple[float, float, Callable[[Wave, Wave, float], Wave]]] = {
    "pluck": (
        2.5,
        0,
        lambda t, p, s: (np.sin(p) + 0.4 * np.sin(2 * p) * _plucked(t, s)) * _plucked(t, s),
    ),
    "bell": (
        0,
        1.4,
        lambda t, p, s: np.sin(p + 1.2 * np.sin(3 * p) * np.exp(-7 * t)) * _plucked(t, s),
    ),
    "reed": (
        1.6,
        0,
        lambda t, p, s: np.tanh(2.2 * np.sin(p + 0.25 * np.sin(35 * t))) * _plucked(t, s),
    ),
    "bass": (
        1.8,
        0,
        lambda t, p, s: (np.sin(p) + 0.5 * np.sin(2 * p) + 0.2 * np.sin(3 * p)) * _plucked(t, s),
    ),
    "pad": (
        1.5,
        0,
        lambda t, p, s: (
            (np.sin(p) + np.sin(1.004 * p) + 0.5 * np.sin(1.5 * p)) * _swelling(t, s) / 2
        ),
    ),
    "kick": (
        0,
        0.22,
        lambda t, p, s: np.sin(330 * t + 22 * (1 - np.exp(-38 * t))) * _plucked(t, s) * 1.6,
    ),
    "snare": (
        0,
        0.16,
        lambda t, p, s: (_NOISE[: len(t)] + 0.5 * np.sin(1150 * t)) * _plucked(t, s),
    ),
    "hat": (0, 0.05, lambda t, p, s: np.diff(_NOISE[: len(t) + 1]) * _plucked(t, s) / 2),
}


def phrase_samples(scale: Scale, phrase: Phrase, looped: bool = False) -> bytes:
    t = np.arange(int(phrase.length * RATE)) / RATE
    rumble = np.convolve(_NOISE[: len(t)], np.ones(6) / 3, "same") * _plucked(t, phrase.length)
    wave = np.zeros(int(phrase.gap * len(phrase.degrees) * RATE) + (0 if looped else len(t)))
    for i, degree in enumerate(phrase.degrees):
        note = _VOICES["pluck"][2](t, _phase(scale, degree, t), phrase.length)
        _add(wave, note + phrase.roughness * rumble, i * phrase.gap)
    return _as_samples(wave)


def song_samples(scale: Scale, song: Song, tempo: float, tracks: int) -> bytes:
    """One loop of the song's first `tracks` tracks. Its last notes wrap round to its start."""
    beat = 60 / tempo
    wave = np.zeros(round(song.beats * beat * RATE))
    for track in song.tracks[:tracks]:
        steps, fixed, sound = _VOICES[track.voice]
        seconds, notes = min(fixed or steps * track.step * beat, 7), track.notes.split()
        t = np.arange(int(seconds * RATE)) / RATE
        sounds = {
            note: track.volume
            * sound(t, _phase(scale, 0 if note == "x" else int(note), t), seconds)
            for note in set(notes) - {"."}
        }
        for i in range(round(song.beats / track.step)):
            if (note := notes[i % len(notes)]) != ".":
                _add(wave, sounds[note], i * track.step * beat)
    return _as_samples(wave)


def _phase(scale: Scale, degree: int, t: Wave) -> Wave:
    octave, step = divmod(degree, len(scale.semitones))
    return np.asarray(2 * np.pi * t * scale.root * 2 ** (octave + scale.semitones[step] / 12))


def _add(wave: Wave, note: Wave, seconds: float) -> None:
    start = int(seconds * RATE)
    fits = min(len(note), len(wave) - start)
    wave[start : start + fits] += note[:fits]
    wave[: len(note) - fits] += note[fits:]


def _as_samples(wave: Wave) -> bytes:
    return bytes((wave / np.abs(wave).max() * PEAK).astype(np.int16).tobytes())
