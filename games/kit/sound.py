"""Plays the cues and the music. Without an audio device, all is silent."""

from collections.abc import Iterable

import pygame

from tdg_games.kit.arcade import Run, Stage
from tdg_games.kit.music import CUES, SONGS, TUNE
from tdg_games.kit.synthesiser import RATE, phrase_samples, song_samples
from tdg_games.kit.theme import Theme

CUE_VOLUME, TUNE_VOLUME, SONG_VOLUME = 0.6, 0.14, 0.42


class Speaker:
    def __init__(self, enabled: bool) -> None:
        self._muted = False
        self._cues: dict[str, pygame.mixer.Sound] = {}
        self._songs: dict[Stage, pygame.mixer.Sound] = {}
        self._tune: pygame.mixer.Sound | None = None
        self._theme: Theme | None = None
        self._playing: tuple[Stage, int] | None = None
        """The stage whose song is playing, and how many times it has looped."""
        try:
            if enabled:
                pygame.mixer.init(RATE, -16, 1, 512, allowedchanges=0)
                pygame.mixer.set_reserved(1)  # for the music
        except (pygame.error, NotImplementedError):
            enabled = False
        self._enabled = enabled

    @property
    def muted(self) -> bool:
        return self._muted

    def toggle(self) -> None:
        self._muted = not self._muted
        self._set_volumes()

    def tune_to(self, theme: Theme, stages: Iterable[Stage] = ()) -> None:
        """Play the theme's background tune, and synthesise the stages' songs in advance."""
        if not self._enabled:
            return
        if changed := theme != self._theme:
            self._theme, self._songs = theme, {}
            self._cues = {
                name: _sound(phrase_samples(theme.scale, each)) for name, each in CUES.items()
            }
            self._tune = _sound(phrase_samples(theme.scale, TUNE, looped=True))
        for stage in set(stages) - self._songs.keys():
            self._songs[stage] = _sound(
                song_samples(theme.scale, SONGS[stage.song], stage.tempo, stage.tracks)
            )
        self._set_volumes()
        if self._tune and (changed or self._playing):
            self._playing = None
            pygame.mixer.Channel(0).play(self._tune, loops=-1, fade_ms=1500)

    def follow(self, run: Run) -> None:
        """Keep the stage's song playing. Call it every frame.

        Each loop is restarted by the game's clock, so that music and play cannot drift apart.
        """
        wanted = run.stage, int(run.beats // SONGS[run.stage.song].beats)
        if run.stage in self._songs and wanted != self._playing:
            self._playing = wanted
            pygame.mixer.Channel(0).play(self._songs[run.stage], loops=-1)

    def hold(self, held: bool) -> None:
        """Pause or resume the stage's song."""
        if self._playing:
            channel = pygame.mixer.Channel(0)
            (channel.pause if held else channel.unpause)()

    def play(self, cue: str) -> None:
        if cue in self._cues:
            self._cues[cue].play()

    def _set_volumes(self) -> None:
        groups = self._cues.values(), [self._tune] if self._tune else [], self._songs.values()
        for sounds, volume in zip(groups, (CUE_VOLUME, TUNE_VOLUME, SONG_VOLUME), strict=True):
            for sound in sounds:
                sound.set_volume(0 if self._muted else volume)


def _sound(samples: bytes) -> pygame.mixer.Sound:
    return pygame.mixer.Sound(buffer=samples)
