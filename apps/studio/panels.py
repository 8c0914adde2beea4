"""The side panels: the list of gestures, the findings, and the pack's strictness and use."""

import textwrap
from collections.abc import Iterator
from typing import get_args

import pygame

from tdg_apps.studio.layout import FINDINGS, GOOD, INSET, LIST, STRICTNESS, THEME
from tdg_apps.studio.pictures import thumbnail
from tdg_apps.studio.pointer import pressed, scrolled
from tdg_apps.studio.state import StudioState
from tdg_games.kit import art
from tdg_games.kit.theme import mix
from tdg_runtime import Strictness, Use
from tdg_runtime.checking import FIX_LABELS, Finding

ROWS = [pygame.Rect(LIST.left + 8, LIST.top + 10 + 56 * i, LIST.width - 22, 54) for i in range(10)]
LEVELS: dict[Strictness, str] = dict(
    zip(
        get_args(Strictness),
        (
            "Only careful gestures count.",
            "Fewer false gestures, more misses.",
            "A miss is as bad as a false gesture.",
            "Fewer misses, more false gestures.",
            "Even hurried gestures count.",
        ),
        strict=True,
    )
)
STOPS = [
    pygame.Rect(STRICTNESS.left + 12 + 58 * i, STRICTNESS.top + 38, 58, 44)
    for i in range(len(LEVELS))
]
USES: dict[Use, pygame.Rect] = {
    use: pygame.Rect(STRICTNESS.left + 12 + 98 * i, STRICTNESS.bottom - 42, 94, 30)
    for i, use in enumerate(get_args(Use))
}
SERIOUS = ("confusable", "odd example", "not found", "takeover")
FIX_HEIGHT = 34


def scroll_bar(
    screen: pygame.Surface, area: pygame.Rect, first: int, shown: int, total: int
) -> None:
    if total > shown:
        track = area.inflate(0, -24)
        top = track.top + track.height * first // total
        height = max(track.height * shown // total, 8)
        pygame.draw.rect(screen, THEME.dim, (area.right - 9, top, 4, height), border_radius=2)


def scroll_to(event: pygame.event.Event, area: pygame.Rect, first: int, total: int) -> int:
    """The new first row after a turn of the wheel, or a press on the scroll bar."""
    if place := pressed(event, pygame.Rect(area.right - 16, area.top, 16, area.height)):
        return int((place[1] - area.top) / area.height * total)
    return first + scrolled(event, area)


class GestureList:
    def __init__(self, state: StudioState) -> None:
        self._state, self._first = state, 0

    def reveal(self, index: int) -> None:
        self._first = min(max(self._first, index + 1 - len(ROWS)), index)

    def handle(self, event: pygame.event.Event) -> None:
        self._first = scroll_to(event, LIST, self._first, len(self._state.names))
        for name, row in self._rows():
            if pressed(event, row):
                self._state.select(name)

    def draw(self, screen: pygame.Surface) -> None:
        state, pack = self._state, self._state.document.pack
        troubled = {
            name for each in state.findings if each.kind in SERIOUS for name in each.gestures
        }
        for name, row in self._rows():
            if name == state.selected:
                art.panel(screen, row, mix(THEME.panel, THEME.text, 0.08), 10, THEME.accent)
            examples = pack.examples(name) if name in pack else ()
            if examples:
                art.put(screen, thumbnail(pack, examples[0], 46), (row.left + 30, row.centery))
            typing = name == state.selected and state.typed is not None
            words = state.typed if typing else name
            place = art.text(
                screen, words or " ", 26, THEME.text, 140, midleft=(row.left + 62, row.top + 19)
            )
            if typing and state.pad.now % 1 < 0.6:
                screen.fill(
                    THEME.accent, (place.right + 1 if words else place.left, row.top + 9, 2, 20)
                )
            note = (
                "Type a name, then Enter"
                if typing
                else f"{len(examples)} example{'s' * (len(examples) != 1)}"
            )
            art.text(
                screen,
                note,
                19,
                THEME.accent if typing else THEME.dim,
                midleft=(row.left + 62, row.top + 39),
            )
            if name in troubled:
                art.put(screen, art.disc(5, THEME.danger), (row.right - 14, row.top + 18))
        scroll_bar(screen, LIST, self._first, len(ROWS), len(state.names))

    def _rows(self) -> list[tuple[str, pygame.Rect]]:
        names = self._state.names
        self._first = max(min(self._first, len(names) - len(ROWS)), 0)
        return list(zip(names[self._first :], ROWS, strict=False))


class Findings:
    def __init__(self, state: StudioState) -> None:
        self._state, self._first = state, 0

    def handle(self, event: pygame.event.Event) -> None:
        self._first = scroll_to(event, FINDINGS, self._first, len(self._state.findings))
        for finding, card, _, _ in self._cards():
            # While a check runs, the findings shown are out of date, so fixes are disabled.
            if finding.fix and not self._state.checker.busy and pressed(event, _fix_button(card)):
                with self._state.editing() as pack:
                    finding.apply(pack)
                    self._state.say("Done. Undo takes it back.")
            elif pressed(event, card) and finding.gestures:
                self._state.select(finding.gestures[0], finding.example or 0)

    def draw(self, screen: pygame.Surface) -> None:
        state, left = self._state, FINDINGS.left + 16
        checkup, cards = state.checker.checkup, list(self._cards())
        art.text(screen, "Will it work?", 28, THEME.text, midleft=(left, FINDINGS.top + 26))
        status = (
            "checking" if state.checker.busy else f"{len(state.findings)} to look at" * bool(cards)
        )
        art.text(screen, status, 20, THEME.dim, midright=(FINDINGS.right - 16, FINDINGS.top + 27))
        for finding, card, problem, advice in cards:
            art.panel(screen, card, INSET, 10)
            color = (
                THEME.danger
                if finding.kind in SERIOUS
                else GOOD
                if finding.kind == "closed"
                else THEME.accent
            )
            if finding.fix:
                button = _fix_button(card)
                art.panel(screen, button, mix(THEME.panel, THEME.text, 0.1), 8, THEME.edge)
                ink = THEME.dim if state.checker.busy else THEME.text
                art.text(screen, FIX_LABELS[finding.fix], 20, ink, center=button.center)
            pygame.draw.rect(
                screen, color, (card.left + 7, card.top + 10, 3, card.height - 20), border_radius=2
            )
            for i, line in enumerate(problem + advice):
                size, ink = (21, THEME.text) if i < len(problem) else (19, THEME.dim)
                art.text(
                    screen,
                    line,
                    size,
                    ink,
                    card.width - 26,
                    topleft=(card.left + 18, card.top + 10 + 18 * i + 3 * (i >= len(problem))),
                )
        scroll_bar(screen, FINDINGS, self._first, len(cards), len(state.findings))
        if not cards and not state.checker.busy:
            words = (
                "Nothing stands in its way." if checkup else "Problems appear here as you teach."
            )
            art.text(screen, words, 24, GOOD if checkup else THEME.dim, 290, center=FINDINGS.center)
        if checkup:
            stroke, frame = checkup.stroke_ms * 1000, checkup.frame_ms * 1000
            cost = f"{stroke:.0f} µs a stroke" + f"; {frame:.0f} µs a frame with no button" * bool(
                frame
            )
            art.text(screen, cost, 18, THEME.dim, 286, midleft=(left, FINDINGS.bottom - 17))

    def _cards(self) -> Iterator[tuple[Finding, pygame.Rect, list[str], list[str]]]:
        findings, top = self._state.findings, FINDINGS.top + 50
        self._first = max(min(self._first, len(findings) - 1), 0)
        for finding in findings[self._first :]:
            problem = textwrap.wrap(finding.problem, 35, max_lines=6)
            advice = textwrap.wrap(finding.advice, 40)
            height = 20 + 18 * len(problem + advice) + FIX_HEIGHT * bool(finding.fix)
            card = pygame.Rect(FINDINGS.left + 10, top, FINDINGS.width - 26, height)
            if card.bottom > FINDINGS.bottom - 30:
                return
            yield finding, card, problem, advice
            top = card.bottom + 6


def _fix_button(card: pygame.Rect) -> pygame.Rect:
    return pygame.Rect(
        card.left + 18, card.bottom - FIX_HEIGHT - 2, card.width - 30, FIX_HEIGHT - 6
    )


class StrictnessControl:
    def __init__(self, state: StudioState) -> None:
        self._state = state

    def handle(self, event: pygame.event.Event) -> None:
        for level, stop in zip(LEVELS, STOPS, strict=True):
            if pressed(event, stop) and level != self._state.document.pack.strictness:
                with self._state.editing() as pack:
                    pack.strictness = level
        for use, place in USES.items():
            if pressed(event, place) and use != self._state.document.pack.use:
                with self._state.editing() as pack:
                    pack.use = use

    def draw(self, screen: pygame.Surface) -> None:
        chosen, area = self._state.document.pack.strictness, STRICTNESS
        art.text(
            screen, chosen.capitalize(), 28, THEME.text, midleft=(area.left + 16, area.top + 26)
        )
        screen.fill(
            THEME.edge,
            (STOPS[0].centerx, STOPS[0].centery - 2, STOPS[-1].centerx - STOPS[0].centerx, 4),
        )
        for level, stop in zip(LEVELS, STOPS, strict=True):
            art.put(
                screen,
                art.disc(12, THEME.accent) if level == chosen else art.disc(6, THEME.dim),
                stop.center,
            )
        for words, stop in (("strict", STOPS[0]), ("forgiving", STOPS[-1])):
            art.text(screen, words, 19, THEME.dim, center=(stop.centerx, stop.bottom + 1))
        art.text(
            screen, LEVELS[chosen], 21, THEME.text, 286, center=(area.centerx, area.bottom - 62)
        )
        for use, place in USES.items():
            on = use == self._state.document.pack.use
            art.panel(screen, place, INSET, 8, THEME.accent if on else None)
            art.text(
                screen, use.capitalize(), 20, THEME.text if on else THEME.dim, center=place.center
            )
