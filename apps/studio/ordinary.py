"""Recording movement that is no gesture, for the pack to learn from."""

from time import perf_counter

import pygame

from tdg_apps.studio.layout import GOOD, INSET, PAD, SHELF, SLOTS, THEME
from tdg_apps.studio.pads import CORNER, MOST_POINTS, Sample, as_example
from tdg_apps.studio.pictures import thumbnail
from tdg_apps.studio.tab import Tab
from tdg_games.kit import art
from tdg_games.kit.menu import Button
from tdg_runtime import Example, Runtime
from tdg_runtime.jobs import Job, breathe

SLICE = 0.004  # seconds of each frame for replaying the recorded movement


class OrdinaryTab(Tab):
    title = "Ordinary movement"
    streaming = True
    _samples: list[Sample] | None = None
    _take: Example | None = None
    _job: Job | None = None
    fired: tuple[tuple[str, Example], ...] = ()

    @property
    def prompt(self) -> str:
        if not self.document.pack:
            return "Teach it a gesture first"
        if self._samples is None:
            return "Record half a minute of moving as in play, with no gestures"
        seconds = self._samples[-1][0] - self._samples[0][0] if self._samples else 0
        return f"Recording: {seconds:.0f} s. Move as you would in play"

    def buttons(self) -> list[Button]:
        label = "Record (Space)" if self._samples is None else "Stop (Space)"
        place = CORNER.move(PAD.left + 12 - CORNER.left, 0)
        buttons = [Button(label, self._toggle, place, pygame.K_SPACE)] if self.document.pack else []
        right = pygame.Rect(SHELF.right - 174, SHELF.top + 12, 160, 34)
        if self._take:
            buttons.append(Button("Learn from it", self._learn, right, pygame.K_RETURN))
        elif self.document.pack.ordinary:
            buttons.append(Button("Forget it", self._forget, right))
        return buttons

    def sample(self, sample: Sample | None) -> None:
        if sample and self._samples is not None:
            self._samples.append(sample)
            if len(self._samples) >= MOST_POINTS:
                self._toggle()

    def update(self) -> None:
        if self._job is not None and self._job.work_until(perf_counter() + SLICE):
            self._job = None

    def draw(self, screen: pygame.Surface) -> None:
        pack = self.document.pack
        if self._take:
            words = f"It would have fired {len(self.fired)} gesture{'s' * (len(self.fired) != 1)}"
            words = "Looking for false gestures" if self._job is not None else words
        elif pack.ordinary:
            words = f"The pack has learned from {sum(each.clock[-1] for each in pack.ordinary):.0f} s of it"
        else:
            words = "Gestures that would have fired appear here"
        art.text(
            screen,
            words,
            26,
            THEME.text if self._take else THEME.dim,
            450,
            midleft=(SHELF.left + 18, SHELF.top + 30),
        )
        for (name, example), slot in zip(self.fired, SLOTS, strict=False):
            art.panel(screen, slot, INSET, 10)
            art.put(
                screen, thumbnail(pack, example, 68, THEME.danger), (slot.centerx, slot.top + 40)
            )
            art.text(screen, name, 20, THEME.text, 92, center=(slot.centerx, slot.bottom - 14))

    def _toggle(self) -> None:
        samples, self._samples = self._samples, [] if self._samples is None else None
        self._take, self._job, self.fired = None, None, ()
        if samples and len(samples) > 1:
            self._take = take = as_example(samples)
            self._job = Job(lambda: self._replay(take))

    def _replay(self, take: Example) -> None:
        if take.points.shape[1] != self.document.pack.dimensions or not self.document.pack:
            return
        runtime, found = Runtime(self.document.pack, None, sources=1), []
        runtime.accept_any_clock()
        for t, point in zip(take.clock.tolist(), take.points, strict=True):
            breathe()
            runtime.push(point, t)
            found += runtime.update(t)
        found += runtime.update(take.clock[-1] + 10)
        self.fired = tuple((each.name, Example((each.points,))) for each in found)

    def _learn(self) -> None:
        if take := self._take:
            with self.state.editing() as pack:
                pack.add_ordinary(take.strokes, times=take.times)
                self._take, self._job, self.fired = None, None, ()
                self.state.say("Learned. What it still sets off is listed on the right.", GOOD)

    def _forget(self) -> None:
        with self.state.editing() as pack:
            pack.clear_ordinary()
