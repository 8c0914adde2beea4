"""The studio's one screen."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from time import perf_counter

import pygame

from tdg_apps.studio.analyst import Analyst
from tdg_apps.studio.document import Document
from tdg_apps.studio.look import LIST, PAD, THEME, backdrop, pressed
from tdg_apps.studio.ordinary import Ordinary
from tdg_apps.studio.pads import Pad
from tdg_apps.studio.panels import Findings, GestureList, StrictnessControl
from tdg_apps.studio.tab import Tab
from tdg_apps.studio.teaching import Teaching
from tdg_apps.studio.trying import Trying
from tdg_games.kit import art
from tdg_games.kit.app import App, Scene
from tdg_games.kit.menu import Button, Menu
from tdg_games.kit.theme import RGB
from tdg_runtime import GesturePack, PackError
from tdg_runtime.checking import Finding

SLICE = 0.006  # seconds of each frame for saving, learning and checking
NOTE_SECONDS = 5.0
LONGEST_NAME = 60
TABS = [pygame.Rect(PAD.left + 223 * i, 14, 214, 42) for i in range(3)]
NEW = pygame.Rect(LIST.left, LIST.bottom + 10, LIST.width, 46)


class Studio(Scene):
    def __init__(self, app: App, document: Document, pad: Pad) -> None:
        self.app, self.document, self.pad, self.analyst = app, document, pad, Analyst(document)
        self.selected = next(iter(document.pack), "")
        """It need not be in the pack, which holds no gesture without an example."""
        self.typed: str | None = None
        """The name so far, while one is being typed."""
        self.note, self._note_color, self._note_until = "", THEME.text, 0.0
        self._teaching, self._list = Teaching(self), GestureList(self)
        self.tabs: list[Tab] = [self._teaching, Trying(self), Ordinary(self)]
        self.tab = self.tabs[0]
        self._panels = self._list, Findings(self), StrictnessControl(self)
        self._menu = Menu(app, THEME, [], navigable=False)
        pad.on_take, pad.on_sample = (
            lambda take: self.tab.take(take),
            lambda each: self.tab.sample(each),
        )
        document.on_outside_change = self._show_outside_change
        app.shortcuts = False
        if not document.pack:
            self.new()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.document.pack, self.selected)))

    @property
    def findings(self) -> list[Finding]:
        found, known = self.analyst.checkup, set(self.document.pack)
        return [each for each in found.findings if known.issuperset(each.gestures)] if found else []

    def say(self, note: str, color: RGB = THEME.text) -> None:
        self.note, self._note_color, self._note_until = note, color, self.pad.now + NOTE_SECONDS

    @contextmanager
    def editing(self) -> Iterator[GesturePack]:
        """A change that the pack refuses becomes a note."""
        try:
            with self.document.edit() as pack:
                yield pack
        except PackError as error:
            self.say(str(error), THEME.danger)

    def show(self, tab: Tab) -> None:
        self.tab, self.note = tab, ""
        self.pad.cancel()

    def select(self, name: str, example: int = 0) -> None:
        self.show(self._teaching)
        self.selected, self._teaching.shown = name, example
        self._list.reveal(self.names.index(name))

    def new(self) -> None:
        names = (f"gesture {number}" for number in itertools.count(len(self.document.pack) + 1))
        self.select(next(name for name in names if name not in self.document.pack))
        self.typed = ""

    def rename(self) -> None:
        self.select(self.selected)
        self.typed = self.selected

    def delete(self) -> None:
        name, index = self.selected, self.names.index(self.selected)
        if name in self.document.pack:
            with self.editing() as pack:
                pack.remove(name)
        self._select_near(index)
        self.say(f"Deleted “{name}”. Undo brings it back.")

    def handle(self, event: pygame.event.Event) -> None:
        if self.typed is not None and self._type(event, self.typed):
            return
        if event.type == pygame.KEYDOWN and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
            if event.key in (pygame.K_z, pygame.K_y):
                self._travel(back=event.key == pygame.K_z and not event.mod & pygame.KMOD_SHIFT)
        elif event.type == pygame.KEYDOWN and event.key in (pygame.K_UP, pygame.K_DOWN):
            self._select_near(
                self.names.index(self.selected) + (1 if event.key == pygame.K_DOWN else -1)
            )
        elif event.type == pygame.WINDOWFOCUSLOST and not self.pad.trims:
            self.pad.cancel()
        elif not self._menu.handle(event):
            for part in (self.pad, self.tab, *self._panels):
                part.handle(event)

    def update(self, dt: float) -> None:
        deadline = perf_counter() + SLICE
        self.pad.streaming = self.tab.streaming
        self.pad.update(dt)
        self.tab.update()
        self.document.work_until(deadline)
        self.analyst.work_until(deadline)
        self._menu.buttons = [
            *(
                Button(
                    tab.title,
                    partial(self.show, tab),
                    place,
                    pygame.K_1 + i,
                    chosen=tab is self.tab,
                )
                for i, (tab, place) in enumerate(zip(self.tabs, TABS, strict=True))
            ),
            Button("New gesture (Tab)", self.new, NEW, pygame.K_TAB),
            Button("Undo", partial(self._travel, back=True), pygame.Rect(1100, 14, 78, 42)),
            Button("Redo", partial(self._travel, back=False), pygame.Rect(1186, 14, 78, 42)),
            *self.pad.buttons(),
            *self.tab.buttons(),
        ]

    def draw(self, screen: pygame.Surface) -> None:
        document = self.document
        screen.blit(backdrop(), (0, 0))
        art.text(
            screen, document.path.name, 30, THEME.text, LIST.width - 8, midleft=(LIST.left + 4, 26)
        )
        status = (
            "not saved"
            if document.trouble
            else "every change is saved"
            if document.saved
            else "saving"
        )
        art.text(
            screen,
            status,
            19,
            THEME.danger if document.trouble else THEME.dim,
            midleft=(LIST.left + 4, 49),
        )
        for part in (*self._panels, self.tab, self.pad, self._menu):
            part.draw(screen)
        words, color = self.tab.prompt, THEME.dim
        if document.trouble:
            words, color = document.trouble, THEME.danger
        elif self.note and self.pad.now < self._note_until and not self.pad.active:
            words, color = self.note, self._note_color
        art.text(screen, words, 28, color, PAD.width - 30, center=(PAD.centerx, PAD.top + 30))

    def close(self) -> None:
        if self.typed:
            self._take_name(self.typed)
        self.document.close()

    def _select_near(self, index: int) -> None:
        if names := self.document.pack.names:
            self.select(names[min(max(index, 0), len(names) - 1)])
        else:
            self.new()

    def _travel(self, back: bool) -> None:
        """Undo or redo, and show the gesture that came back or changed."""
        before = self.document.pack
        try:
            (self.document.undo if back else self.document.redo)()
        except PackError as error:  # another program has made it a different device's pack
            self.say(str(error), THEME.danger)
            return
        after, self.note = self.document.pack, ""
        if changed := _changed(before, after):
            self.select(changed[0], len(after.examples(changed[0])) - 1)

    def _show_outside_change(self, before: GesturePack) -> None:
        after = self.document.pack
        names = ", ".join(f"“{name}”" for name in _changed(before, after)[:3])
        self.say(f"Another program has changed {names or 'the pack'}.", THEME.accent)

    def _type(self, event: pygame.event.Event, typed: str) -> bool:
        """True if the event was for the name. A press anywhere ends it, and then does its own job."""
        if event.type == pygame.KEYDOWN:
            if event.key in (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_ESCAPE):
                self._take_name("" if event.key == pygame.K_ESCAPE else typed)
            elif event.key == pygame.K_BACKSPACE:
                self.typed = typed[:-1]
        elif event.type == pygame.TEXTINPUT:
            self.typed = (typed + event.text)[:LONGEST_NAME]
        elif pressed(event, self.app.screen.get_rect()):
            self._take_name(typed)
        return event.type in (pygame.KEYDOWN, pygame.TEXTINPUT)

    def _take_name(self, name: str) -> None:
        self.typed, name = None, name.strip()
        if name in ("", self.selected):
            return
        if self.selected in self.document.pack:
            with self.editing() as pack:
                pack.rename(self.selected, name)
                self.selected = name
        else:
            self.select(name)


def _changed(before: GesturePack, after: GesturePack) -> list[str]:
    """The gestures that are new, or have other examples."""
    return [
        name
        for name in after
        if name not in before or after.examples(name) != before.examples(name)
    ]
