"""`tdg review`: a recording's strokes as a grid, doubtful ones first."""

from functools import cache, partial
from pathlib import Path

import pygame

from tdg_games.kit import art
from tdg_games.kit.app import App, Scene, open_app
from tdg_games.kit.menu import Button, Menu
from tdg_games.kit.theme import DEFAULT_THEME as THEME
from tdg_runtime import FileError
from tdg_runtime.pygame import pointer_report, save_screenshot, sketch
from tdg_runtime.recording import (
    Label,
    Mark,
    Recording,
    Review,
    Stroke,
    default_folder,
    find_recordings,
    load_recordings,
)

COLUMNS, ROWS = 7, 3
PAGE = COLUMNS * ROWS
CELLS = [
    pygame.Rect(24 + 177 * (i % COLUMNS), 76 + 186 * (i // COLUMNS), 169, 178) for i in range(PAGE)
]
_MOVES = {
    pygame.K_LEFT: -1,
    pygame.K_RIGHT: 1,
    pygame.K_UP: -COLUMNS,
    pygame.K_DOWN: COLUMNS,
    pygame.K_PAGEUP: -PAGE,
    pygame.K_PAGEDOWN: PAGE,
}
_ERRORS: dict[Mark, str] = {
    "misfire": "a slip, or a stroke left unfinished",
    "mistaken": "a different gesture was drawn",
    "malformed": "the right gesture, badly drawn",
    "false negative": "well drawn, and not recognised",
}


def run(path: Path | None, headless: bool, screenshot: Path | None) -> None:
    path = path or default_folder()
    found = [path] if path.is_file() else find_recordings(path)
    found.sort(key=lambda each: each.stat().st_mtime, reverse=True)
    empty: list[str] = []
    recording = next(load_recordings(found, empty), None)
    if recording is None:
        raise FileError(" ".join(empty) or f"{path}: Found no recording. `tdg play` makes them.")
    for note in empty:
        print(f"Left out {note}")
    if not recording.all(Stroke):
        raise FileError(f"{recording.path}: The recording holds no strokes.")
    with open_app("tdg review", headless) as app:
        app.scene = ReviewScreen(app, recording)
        app.run()
        if screenshot:
            save_screenshot(app.screen, screenshot)


def doubt(stroke: Stroke) -> tuple[int, float]:
    """A sort key: strokes whose label and result disagree, then unknown intent, then weak matches."""
    rank = 1 if stroke.intended is None else 0 if stroke.intended != stroke.recognized else 2
    return rank, stroke.confidence


class Grid(Scene):
    """Pages of cells, of which one is selected."""

    def __init__(self, app: App, count: int, buttons: list[Button]) -> None:
        self.app, self.count, self.selected = app, count, 0
        pages = [
            Button("<", partial(self.move, -PAGE), pygame.Rect(1090, 20, 44, 40)),
            Button(">", partial(self.move, PAGE), pygame.Rect(1212, 20, 44, 40)),
        ]
        self._menu = Menu(app, THEME, buttons + pages, navigable=False)

    def draw_cell(self, screen: pygame.Surface, index: int, cell: pygame.Rect) -> None: ...

    def clicked(self) -> None: ...

    def move(self, by: int) -> None:
        self.selected = min(max(self.selected + by, 0), self.count - 1)

    def handle(self, event: pygame.event.Event) -> None:
        if self._menu.handle(event):
            return
        if event.type == pygame.KEYDOWN:
            self.move(_MOVES.get(event.key, 0))
        elif event.type == pygame.MOUSEWHEEL:
            self.move(-event.y * PAGE)
        elif (report := pointer_report(event)) and report.action == "press":
            cell = pygame.Rect(report.position, (1, 1)).collidelist(CELLS)
            if cell >= 0 and (index := self.selected // PAGE * PAGE + cell) < self.count:
                self.selected = index
                self.clicked()

    def draw(self, screen: pygame.Surface) -> None:
        screen.fill(THEME.ground)
        page = self.selected // PAGE
        for index, cell in zip(range(page * PAGE, self.count), CELLS, strict=False):
            art.panel(
                screen, cell, THEME.panel, border=THEME.accent if index == self.selected else None
            )
            self.draw_cell(screen, index, cell)
        art.text(
            screen, f"{page + 1} / {-(-self.count // PAGE)}", 24, THEME.dim, 72, center=(1173, 40)
        )
        self._menu.draw(screen)


def _row(i: int) -> pygame.Rect:
    return pygame.Rect(24 + 177 * i, 640, 169, 42)


class ReviewScreen(Grid):
    def __init__(self, app: App, recording: Recording) -> None:
        self.review, self.pack, self._header = Review(recording), recording.pack(), recording.header
        self.strokes = sorted(recording.all(Stroke), key=doubt)
        self._discarded = recording.discarded
        self._picture = cache(
            lambda index: sketch(
                [each[:, :2] for each in self.strokes[index].example.strokes], (112, 112), THEME.ink
            )
        )
        buttons = [
            Button("Confirm (Enter)", self._confirm, _row(0), pygame.K_RETURN),
            Button("Relabel (R)", self._relabel, _row(1), pygame.K_r),
            *(
                Button(
                    f"{mark.capitalize()} ({i})",
                    partial(self.judge, Label(mark)),
                    _row(1 + i),
                    pygame.K_0 + i,
                )
                for i, mark in enumerate(_ERRORS, 1)
            ),
            Button("Unmark (Del)", partial(self.judge, None), _row(6), pygame.K_DELETE),
            Button("Done", app.quit, pygame.Rect(980, 20, 90, 40), pygame.K_ESCAPE),
        ]
        super().__init__(app, len(self.strokes), buttons)

    def judge(self, label: Label | None) -> None:
        self.review.set(self.strokes[self.selected], label)
        self.app.scene = self
        self.move(label is not None)

    def draw(self, screen: pygame.Surface) -> None:
        super().draw(screen)
        header = self._header
        title = f"{header.game}, {header.participant}{' (synthetic)' if header.synthetic else ''}"
        art.text(screen, title, 36, THEME.text, 660, midleft=(26, 40))
        art.text(
            screen,
            f"{len(self.review.labels)} of {self.count} reviewed",
            24,
            THEME.dim,
            midright=(960, 40),
        )
        for i, meaning in enumerate(_ERRORS.values(), 2):
            art.text(screen, meaning, 17, THEME.dim, 169, center=(_row(i).centerx, 698))

    def draw_cell(self, screen: pygame.Surface, index: int, cell: pygame.Rect) -> None:
        stroke = self.strokes[index]
        label = self.review.labels.get(stroke.id)
        meant = (label and label.gesture) or stroke.intended
        art.put(screen, self._picture(index), (cell.centerx, cell.top + 68))
        if meant and meant in self.pack:
            screen.blit(
                art.glyph(self.pack.examples(meant)[0], 30, THEME.dim, 1.5), cell.move(6, 6)
            )
        art.text(
            screen,
            meant or "intent unknown",
            24,
            THEME.text,
            155,
            center=(cell.centerx, cell.bottom - 40),
        )
        if label:
            status, color = str(label.mark), THEME.accent
        elif stroke.id in self._discarded:
            status, color = "the player tried again", THEME.dim
        else:
            status = (
                f"seen as {stroke.recognized}, {stroke.confidence:.0%}"
                if stroke.recognized
                else "rejected"
                if stroke.drawn
                else "nothing was spotted"
            )
            color = THEME.dim if meant and meant == stroke.recognized else THEME.danger
        art.text(screen, status, 20, color, 155, center=(cell.centerx, cell.bottom - 18))

    def _confirm(self) -> None:
        if self.strokes[self.selected].intended is None:
            self._relabel()
        else:
            self.judge(Label("confirmed"))

    def _relabel(self) -> None:
        self.app.scene = Relabelling(self)


class Relabelling(Grid):
    def __init__(self, parent: ReviewScreen) -> None:
        self._parent = parent
        buttons = [
            Button("Choose (Enter)", self.clicked, _row(0), pygame.K_RETURN),
            Button(
                "Back (Esc)", lambda: setattr(parent.app, "scene", parent), _row(1), pygame.K_ESCAPE
            ),
        ]
        super().__init__(parent.app, len(parent.pack), buttons)

    def clicked(self) -> None:
        self._parent.judge(Label("relabelled", self._parent.pack.names[self.selected]))

    def draw(self, screen: pygame.Surface) -> None:
        super().draw(screen)
        art.text(screen, "Which gesture is it?", 36, THEME.text, midleft=(26, 40))

    def draw_cell(self, screen: pygame.Surface, index: int, cell: pygame.Rect) -> None:
        name = self._parent.pack.names[index]
        art.put(
            screen,
            art.glyph(self._parent.pack.examples(name)[0], 112, THEME.accent, 3),
            (cell.centerx, cell.top + 74),
        )
        art.text(screen, name, 24, THEME.text, 155, center=(cell.centerx, cell.bottom - 24))
