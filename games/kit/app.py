"""The window and the loop."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import perf_counter

import pygame

from tdg_games.kit.sound import Speaker
from tdg_runtime.pygame import CameraInput, open_window

FPS = 60
PREVIEW = pygame.Rect(16, 554, 200, 150)
# Seconds; a longer stall is cut to this, so the game does not race to catch up.
LONGEST_FRAME = 0.25


class Scene:
    def handle(self, event: pygame.event.Event) -> None: ...

    def update(self, dt: float) -> None: ...

    def draw(self, screen: pygame.Surface) -> None: ...

    def close(self) -> None:
        """The program is ending."""


class App:
    def __init__(self, screen: pygame.Surface, headless: bool) -> None:
        self.screen, self.headless = screen, headless
        self.speaker = Speaker(enabled=not headless)
        self.scene = Scene()
        self.running = True
        self.reduced_motion = False
        """Reduced motion: no shake, flashes, particles or swaying scenery."""
        self.time = 0.0
        """Seconds, for decorative animation only. It stands still under reduced motion."""
        self.shortcuts = True
        """Whether M mutes. Turn it off where the player types text."""
        self.hand: CameraInput | None = None

    def frame(self, dt: float, draw: bool = True) -> None:
        self.time += 0 if self.reduced_motion else dt
        if self.hand:
            self.hand.update()
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                self.running = False
            elif event.type == pygame.KEYDOWN and event.key == pygame.K_F11:
                self.toggle_fullscreen()
            elif event.type == pygame.KEYDOWN and event.key == pygame.K_m and self.shortcuts:
                self.speaker.toggle()
            else:
                self.scene.handle(event)
        self.scene.update(dt)
        if draw:
            self.scene.draw(self.screen)
            if self.hand:
                self.hand.draw(self.screen, PREVIEW)
            pygame.display.flip()

    def run(self) -> None:
        """Run frames until the player quits. Headless, it runs just one."""
        pace, last = pygame.time.Clock(), perf_counter()
        while self.running:
            now = perf_counter()
            self.frame(min(now - last, LONGEST_FRAME))
            last = now
            pace.tick(FPS)
            self.running &= not self.headless

    def quit(self) -> None:
        self.running = False

    def toggle_reduced_motion(self) -> None:
        self.reduced_motion = not self.reduced_motion

    def toggle_fullscreen(self) -> None:
        with suppress(pygame.error):  # not every video driver can
            pygame.display.toggle_fullscreen()


@contextmanager
def open_app(caption: str, headless: bool = False) -> Iterator[App]:
    app = App(open_window(caption, headless), headless)
    try:
        yield app
    finally:
        try:
            app.scene.close()
        finally:
            pygame.quit()
