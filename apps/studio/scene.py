"""The studio's one screen."""

from functools import partial
from time import perf_counter

import pygame

from tdg_apps.studio.document import Document
from tdg_apps.studio.layout import LIST, PAD, THEME
from tdg_apps.studio.ordinary import OrdinaryTab
from tdg_apps.studio.pads import Pad
from tdg_apps.studio.panels import Findings, GestureList, StrictnessControl
from tdg_apps.studio.pictures import backdrop
from tdg_apps.studio.pointer import pressed
from tdg_apps.studio.state import StudioState
from tdg_apps.studio.tab import Tab
from tdg_apps.studio.teaching import TeachTab
from tdg_apps.studio.trying import TryTab
from tdg_games.kit import art
from tdg_games.kit.app import App, Scene
from tdg_games.kit.menu import Button, Menu

SLICE = 0.006  # seconds of each frame for saving, learning and checking
LONGEST_NAME = 60  # characters that can be typed
TABS = [pygame.Rect(PAD.left + 223 * i, 14, 214, 42) for i in range(3)]
NEW = pygame.Rect(LIST.left, LIST.bottom + 10, LIST.width, 46)


class Studio(Scene):
    def __init__(self, app: App, document: Document, pad: Pad) -> None:
        self.app = app
        self.state = state = StudioState(document, pad)
        self._teaching, self._list = TeachTab(state, app), GestureList(state)
        self.tabs: list[Tab] = [self._teaching, TryTab(state), OrdinaryTab(state)]
        self.tab = self.tabs[0]
        self._panels = self._list, Findings(state), StrictnessControl(state)
        self._menu = Menu(app, THEME, [], navigable=False)
        pad.on_take = lambda take: self.tab.take(take)
        pad.on_sample = lambda each: self.tab.sample(each)
        state.on_select = self._show_selected
        app.shortcuts = False
        if not document.pack:
            state.new()

    def show(self, tab: Tab) -> None:
        self.tab, self.state.note = tab, ""
        self.state.pad.cancel()

    def handle(self, event: pygame.event.Event) -> None:
        state = self.state
        if state.typed is not None and self._type(event, state.typed):
            return
        if event.type == pygame.KEYDOWN and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
            if event.key in (pygame.K_z, pygame.K_y):
                state.undo_or_redo(
                    back=event.key == pygame.K_z and not event.mod & pygame.KMOD_SHIFT
                )
        elif event.type == pygame.KEYDOWN and event.key in (pygame.K_UP, pygame.K_DOWN):
            state.select_near(
                state.names.index(state.selected) + (1 if event.key == pygame.K_DOWN else -1)
            )
        elif event.type == pygame.WINDOWFOCUSLOST and not state.pad.remote:
            state.pad.cancel()
        elif not self._menu.handle(event):
            for part in (state.pad, self.tab, *self._panels):
                part.handle(event)

    def update(self, dt: float) -> None:
        state = self.state
        deadline = perf_counter() + SLICE
        state.pad.streaming = self.tab.streaming
        state.pad.update(dt)
        self.tab.update()
        state.document.work_until(deadline)
        state.checker.work_until(deadline)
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
            Button("New gesture (Tab)", state.new, NEW, pygame.K_TAB),
            Button("Undo", partial(state.undo_or_redo, back=True), pygame.Rect(1100, 14, 78, 42)),
            Button("Redo", partial(state.undo_or_redo, back=False), pygame.Rect(1186, 14, 78, 42)),
            *state.pad.buttons(),
            *self.tab.buttons(),
        ]

    def draw(self, screen: pygame.Surface) -> None:
        state, document = self.state, self.state.document
        screen.blit(backdrop(), (0, 0))
        art.text(
            screen, document.path.name, 30, THEME.text, LIST.width - 8, midleft=(LIST.left + 4, 26)
        )
        status = (
            "not saved"
            if document.save_error
            else "every change is saved"
            if document.saved
            else "saving"
        )
        art.text(
            screen,
            status,
            19,
            THEME.danger if document.save_error else THEME.dim,
            midleft=(LIST.left + 4, 49),
        )
        for part in (*self._panels, self.tab, state.pad, self._menu):
            part.draw(screen)
        words, color = self.tab.prompt, THEME.dim
        if document.save_error:
            words, color = document.save_error, THEME.danger
        elif state.note and state.pad.now < state.note_until and not state.pad.active:
            words, color = state.note, state.note_color
        art.text(screen, words, 28, color, PAD.width - 30, center=(PAD.centerx, PAD.top + 30))

    def close(self) -> None:
        if self.state.typed:
            self.state.accept_name(self.state.typed)
        self.state.document.close()

    def _show_selected(self, example: int) -> None:
        self.show(self._teaching)
        self._teaching.shown = example
        self._list.reveal(self.state.names.index(self.state.selected))

    def _type(self, event: pygame.event.Event, typed: str) -> bool:
        """Edit the name being typed. True if that consumed the event.

        A press ends the typing, and is then handled as usual.
        """
        if event.type == pygame.KEYDOWN:
            if event.key in (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_ESCAPE):
                self.state.accept_name("" if event.key == pygame.K_ESCAPE else typed)
            elif event.key == pygame.K_BACKSPACE:
                self.state.typed = typed[:-1]
        elif event.type == pygame.TEXTINPUT:
            self.state.typed = (typed + event.text)[:LONGEST_NAME]
        elif pressed(event, self.app.screen.get_rect()):
            self.state.accept_name(typed)
        return event.type in (pygame.KEYDOWN, pygame.TEXTINPUT)
