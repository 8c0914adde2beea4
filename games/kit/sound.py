"""Every sound is synthesised from the game's scale. Without an audio device, all is silent."""

import numpy as np
import pygame

from tdg_games.kit.music import CUES, TUNE, Phrase, Scale
from tdg_games.kit.theme import Theme


class Speaker:
    def __init__(self, enabled: bool) -> None:
        self._muted = False
        self._sounds: dict[str, pygame.mixer.Sound] = {}
        self._theme: Theme | None = None
        try:
            if enabled:
                pygame.mixer.init(22050, -16, 1, 512, allowedchanges=0)
        except (pygame.error, NotImplementedError):
            enabled = False
        self._enabled = enabled

    @property
    def muted(self) -> bool:
        return self._muted

    def toggle(self) -> None:
        self._muted = not self._muted
        self._set_volumes()

    def tune_to(self, theme: Theme) -> None:
        if not self._enabled or theme == self._theme:
            return
        pygame.mixer.stop()
        self._theme = theme
        self._sounds = {name: _synthesise(theme.scale, phrase) for name, phrase in CUES.items()}
        self._sounds["music"] = _synthesise(theme.scale, TUNE, looped=True)
        self._set_volumes()
        self._sounds["music"].play(loops=-1, fade_ms=1500)

    def play(self, cue: str) -> None:
        if cue in self._sounds:
            self._sounds[cue].play()

    def _set_volumes(self) -> None:
        for name, sound in self._sounds.items():
            sound.set_volume(0 if self._muted else 0.14 if name == "music" else 0.6)


def _synthesise(scale: Scale, phrase: Phrase, looped: bool = False) -> pygame.mixer.Sound:
    degrees, gap, length = phrase.degrees, phrase.gap, phrase.length
    rate = pygame.mixer.get_init()[0]
    t = np.arange(int(length * rate)) / rate
    envelope = np.minimum(t / 0.006, 1) * np.exp(-4 * t / length) * (1 - t / length)
    rumble = np.convolve(np.random.default_rng(0).uniform(-1, 1, len(t)), np.ones(6) / 3, "same")
    wave = np.zeros(int(gap * len(degrees) * rate) + (0 if looped else len(t)))
    for i, degree in enumerate(degrees):
        octave, step = divmod(degree, len(scale.semitones))
        phase = 2 * np.pi * t * scale.root * 2 ** (octave + scale.semitones[step] / 12)
        note = np.sin(phase) + 0.3 * np.sin(2 * phase) * envelope + phrase.roughness * rumble
        wave[(np.arange(len(t)) + int(i * gap * rate)) % len(wave)] += note * envelope
    return pygame.mixer.Sound(buffer=(wave / np.abs(wave).max() * 18000).astype(np.int16).tobytes())
