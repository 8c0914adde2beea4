"""What the studio's tabs and panels share: the pack, the selected gesture, and the latest note."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tdg_apps.studio.checker import PackChecker
from tdg_apps.studio.document import Document
from tdg_apps.studio.layout import THEME
from tdg_apps.studio.pads import Pad
from tdg_games.kit.theme import RGB
from tdg_runtime import GesturePack, PackError
from tdg_runtime.checking import Finding

NOTE_SECONDS = 5.0


class StudioState:
    def __init__(self, document: Document, pad: Pad) -> None:
        self.document, self.pad, self.checker = document, pad, PackChecker(document)
        self.selected = next(iter(document.pack), "")
        """The selected name. A new one is not in the pack until it has an example."""
        self.on_select: Callable[[int], object] = lambda example: None
        """Called with the example to show, once a gesture has been selected."""
        self.typed: str | None = None
        """The name so far, while one is being typed."""
        self.note, self.note_color, self.note_until = "", THEME.text, 0.0
        document.on_outside_change = self._show_outside_change

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.document.pack, self.selected)))

    @property
    def findings(self) -> list[Finding]:
        found, known = self.checker.checkup, set(self.document.pack)
        listed = [*self.checker.takeovers, *found.findings, *found.tips] if found else []
        return [each for each in listed if known.issuperset(each.gestures)]

    def say(self, note: str, color: RGB = THEME.text) -> None:
        self.note, self.note_color, self.note_until = note, color, self.pad.now + NOTE_SECONDS

    @contextmanager
    def editing(self) -> Iterator[GesturePack]:
        """As `Document.edit`, but a `PackError` is shown as a note instead of raised."""
        try:
            with self.document.edit() as pack:
                yield pack
        except PackError as error:
            self.say(str(error), THEME.danger)

    def select(self, name: str, example: int = 0) -> None:
        self.selected = name
        self.on_select(example)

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
        self.select_near(index)
        self.say(f"Deleted “{name}”. Undo brings it back.")

    def select_near(self, index: int) -> None:
        if names := self.document.pack.names:
            self.select(names[min(max(index, 0), len(names) - 1)])
        else:
            self.new()

    def undo_or_redo(self, back: bool) -> None:
        """Undo or redo, then select the gesture that came back or changed."""
        before = self.document.pack
        try:
            (self.document.undo if back else self.document.redo)()
        except PackError as error:  # another program has made it a different device's pack
            self.say(str(error), THEME.danger)
            return
        after, self.note = self.document.pack, ""
        if changed := _changed(before, after):
            self.select(changed[0], len(after.examples(changed[0])) - 1)

    def accept_name(self, name: str) -> None:
        self.typed, name = None, name.strip()
        if name in ("", self.selected):
            return
        if self.selected in self.document.pack:
            with self.editing() as pack:
                pack.rename(self.selected, name)
                self.selected = name
        else:
            self.select(name)

    def _show_outside_change(self, before: GesturePack) -> None:
        after = self.document.pack
        names = ", ".join(f"“{name}”" for name in _changed(before, after)[:3])
        self.say(f"Another program has changed {names or 'the pack'}.", THEME.accent)


def _changed(before: GesturePack, after: GesturePack) -> list[str]:
    """The gestures that are new, or have other examples."""
    return [
        name
        for name in after
        if name not in before or after.examples(name) != before.examples(name)
    ]
