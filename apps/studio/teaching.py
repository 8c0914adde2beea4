"""Adding and deleting a gesture's examples."""

from functools import lru_cache, partial

import pygame

from tdg_apps.studio.layout import GOOD, INSET, PAD, SHELF, SLOTS, THEME
from tdg_apps.studio.pictures import thumbnail
from tdg_apps.studio.pointer import pressed, scrolled
from tdg_apps.studio.state import StudioState
from tdg_apps.studio.tab import Tab
from tdg_games.kit import art
from tdg_games.kit.app import App
from tdg_games.kit.menu import Button
from tdg_games.kit.theme import RGB, mix
from tdg_runtime import Example
from tdg_runtime.pygame import Ghost, project, sketch

STAGE = PAD.inflate(-300, -140)
OPTIONS = {
    "any_rotation": "Any rotation",
    "any_direction": "Any direction",
    "any_start": "Any start",
    "either_hand": "Either hand",
    "size_matters": "Size matters",
}


class TeachTab(Tab):
    title = "Teach"

    def __init__(self, state: StudioState, app: App) -> None:
        super().__init__(state)
        self._app = app
        self.shown = 0
        """The example that the pad shows."""

    @property
    def examples(self) -> tuple[Example, ...]:
        pack, name = self.document.pack, self.state.selected
        return pack.examples(name) if name in pack else ()

    @property
    def prompt(self) -> str:
        return f"{self.pad.instruction} “{self.state.selected}”{' again' * bool(self.examples)}"

    def buttons(self) -> list[Button]:
        def row(right: int, width: int) -> pygame.Rect:
            return pygame.Rect(SHELF.right - right, SHELF.top + 12, width, 34)

        buttons = [
            Button("Rename", self.state.rename, row(254, 96), pygame.K_F2),
            Button("Delete gesture", self.state.delete, row(150, 136)),
        ]
        if self.examples and not self.pad.active:
            options = self.document.pack.options(self.state.selected)
            for i, (option, label) in enumerate(OPTIONS.items()):
                place = pygame.Rect(PAD.left + 14, PAD.top + 62 + 40 * i, 128, 32)
                on = getattr(options, option)
                buttons.append(
                    Button(label, partial(self._allow, option, not on), place, chosen=on)
                )
        if len(self.examples) > len(SLOTS):
            buttons += [
                Button("<", partial(self._turn, -1), row(342, 36)),
                Button(">", partial(self._turn, 1), row(300, 36)),
            ]
        return buttons

    def take(self, take: Example) -> None:
        name = self.state.selected
        verdict = self._verdict(name, take)
        with self.state.editing() as pack:
            pack.add(name, take.strokes, times=take.times, trim=self.pad.remote)
            self.shown = len(pack.examples(name)) - 1
            self.checker.newest = name, pack.examples(name)[-1]
            self.state.say(*verdict)

    def handle(self, event: pygame.event.Event) -> None:
        self._turn(scrolled(event, SHELF))
        if event.type == pygame.KEYDOWN and event.key == pygame.K_DELETE and self.examples:
            self._delete(self.shown)
        for index, slot in self._slots():
            if pressed(event, _cross(slot)):
                self._delete(index)
            elif pressed(event, slot):
                self.shown = index

    def update(self) -> None:
        self._turn(0)

    def draw(self, screen: pygame.Surface) -> None:
        pack, examples, t = self.document.pack, self.examples, self._app.time
        if examples and not self.pad.active:
            if pack.dimensions == 2:
                _ghost(examples[self.shown], pack.y_axis == "up").draw(screen, STAGE.center, t)
            else:
                screen.blit(
                    sketch(project(pack, examples[self.shown], t * 0.7), STAGE.size, THEME.ink, 4),
                    STAGE,
                )
        count = f"{len(examples)} example{'s' * (len(examples) != 1)}"
        art.text(screen, count, 26, THEME.text, midleft=(SHELF.left + 18, SHELF.top + 30))
        odd = {
            each.example
            for each in self.state.findings
            if each.gestures[:1] == (self.state.selected,)
        }
        for index, slot in self._slots():
            border = THEME.accent if index == self.shown else THEME.danger if index in odd else None
            art.panel(screen, slot, INSET, 10, border)
            art.put(
                screen,
                thumbnail(pack, examples[index], 80, THEME.danger if index in odd else THEME.ink),
                slot.center,
            )
            art.text(
                screen, str(index + 1), 18, THEME.dim, bottomleft=(slot.left + 7, slot.bottom - 4)
            )
            art.text(screen, "\N{MULTIPLICATION SIGN}", 24, THEME.dim, center=_cross(slot).center)
        if len(examples) < 2:
            advice = (
                "One is enough to start, and a second makes it surer."
                if examples
                else "Examples appear here."
            )
            art.text(
                screen,
                advice,
                23,
                THEME.dim,
                midleft=(SLOTS[len(examples)].left + 8, SLOTS[0].centery),
            )

    def _slots(self) -> list[tuple[int, pygame.Rect]]:
        first = self.shown // len(SLOTS) * len(SLOTS)
        return list(zip(range(first, len(self.examples)), SLOTS, strict=False))

    def _turn(self, pages: int) -> None:
        self.shown = max(min(self.shown + pages * len(SLOTS), len(self.examples) - 1), 0)

    def _allow(self, option: str, on: bool) -> None:
        with self.state.editing() as pack:
            pack.set_options(self.state.selected, **{option: on})

    def _delete(self, index: int) -> None:
        with self.state.editing() as pack:
            pack.remove(self.state.selected, index)
            self.state.say("Deleted the example. Undo brings it back.")

    def _verdict(self, name: str, take: Example) -> tuple[str, RGB]:
        """A message on a new example, and its colour.

        It uses the recogniser from before the example was added, so that there is no wait.
        """
        recognizer, learned = self.checker.recognizer, self.checker.learned
        usable = recognizer and learned.dimensions == take.points.shape[1]
        sure = (
            [m.name for m in recognizer.rank(take.strokes) if m.accepted]
            if recognizer and usable
            else []
        )
        if rivals := [other for other in sure if other != name and other in self.document.pack]:
            return f"Kept, but it also passes for “{rivals[0]}”.", THEME.danger
        if not (self.examples and name in learned):
            return "Learned. It is like no other gesture.", GOOD
        if name in sure:
            return "Kept. It agrees with the other examples.", GOOD
        return "Kept, but it is unlike the other examples. Undo it if it was a slip.", THEME.accent


def _cross(slot: pygame.Rect) -> pygame.Rect:
    return pygame.Rect(slot.right - 26, slot.top, 26, 26)


@lru_cache(maxsize=4)
def _ghost(example: Example, upside_down: bool) -> Ghost:
    upright = Example(tuple(stroke * (1, -1 if upside_down else 1) for stroke in example.strokes))
    return Ghost(upright, STAGE.size, mix(INSET, THEME.ink, 0.6), 5)
