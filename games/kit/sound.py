"""Every sound is synthesised from the game's scale. Without an audio device, all is silent."""

import numpy as np
import pygame

from tdg_games.kit.theme import Theme

# For each cue: the scale degrees played, the seconds between them, their length, and their roughness.
_PHRASES: dict[str, tuple[tuple[int, ...], float, float, float]] = {
    "success": ((5, 7, 10), 0.06, 0.5, 0.0),
    "near miss": ((6, 5), 0.11, 0.3, 0.05),
    "miss": ((-3, -5), 0.09, 0.22, 0.25),
    "hurt": ((-8,), 0, 0.25, 0.9),
    "pickup": ((7, 8, 9, 12), 0.04, 0.25, 0.0),
    "prompt": ((8, 10), 0.09, 0.35, 0.0),
    "click": ((5,), 0, 0.07, 0.1),
    "fanfare": ((0, 2, 3, 5, 7, 10), 0.11, 0.9, 0.0),
}
_TUNE = (0, 3, 5, 3, 2, 4, 6, 4, -1, 2, 4, 2, -2, 1, 3, 5)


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
        self._sounds = {name: _phrase(theme, *phrase) for name, phrase in _PHRASES.items()}
        self._sounds["music"] = _phrase(theme, _TUNE, 0.55, 1.6, 0.0, looped=True)
        self._set_volumes()
        self._sounds["music"].play(loops=-1, fade_ms=1500)

    def play(self, cue: str) -> None:
        if cue in self._sounds:
            self._sounds[cue].play()

    def _set_volumes(self) -> None:
        for name, sound in self._sounds.items():
            sound.set_volume(0 if self._muted else 0.14 if name == "music" else 0.6)


def _phrase(
    theme: Theme,
    degrees: tuple[int, ...],
    gap: float,
    length: float,
    roughness: float,
    looped: bool = False,
) -> pygame.mixer.Sound:
    rate = pygame.mixer.get_init()[0]
    t = np.arange(int(length * rate)) / rate
    envelope = np.minimum(t / 0.006, 1) * np.exp(-4 * t / length) * (1 - t / length)
    rumble = np.convolve(np.random.default_rng(0).uniform(-1, 1, len(t)), np.ones(6) / 3, "same")
    wave = np.zeros(int(gap * len(degrees) * rate) + (0 if looped else len(t)))
    for i, degree in enumerate(degrees):
        octave, step = divmod(degree, len(theme.scale))
        phase = 2 * np.pi * t * theme.root * 2 ** (octave + theme.scale[step] / 12)
        note = np.sin(phase) + 0.3 * np.sin(2 * phase) * envelope + roughness * rumble
        wave[(np.arange(len(t)) + int(i * gap * rate)) % len(wave)] += note * envelope
    return pygame.mixer.Sound(buffer=(wave / np.abs(wave).max() * 18000).astype(np.int16).tobytes())
