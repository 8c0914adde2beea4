"""The lines of a recording. `t` is in seconds of play."""

from typing import Any, Literal

import numpy as np
from msgspec import Struct

from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.options import Options
from tdg_runtime.packs.settings import Strictness

FORMAT = "tdg-recording"
# In version 1, some games took a stroke's label from the recogniser. See `Recording.labels_leaned`.
VERSION = 2

Action = Literal["press", "move", "release", "hover"]


class StoredExample(Struct):
    gesture: str
    strokes: list[list[list[float]]]
    times: list[list[float]] | None


class StoredPack(Struct):
    device: str
    y_axis: Literal["down", "up"]
    examples: list[StoredExample]
    strictness: Strictness = "normal"
    options: dict[str, Options] = {}
    ordinary: list[StoredExample] = []
    """Their `gesture` is empty."""


class Header(Struct, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    game: str
    participant: str
    synthetic: bool
    """Made by a bot."""
    seed: int | None
    started: str
    canvas: tuple[int, int] | None
    settings: dict[str, Any]
    recognition: dict[str, Any]
    """The fields of `Settings` that were set."""
    pack: StoredPack
    condition: str | None = None
    """A study's name for this way of playing."""
    practice: bool = False
    mode: str = "collect"
    """Or "arcade", which can be lost."""


class _Record(Struct, tag=lambda name: name.lower(), omit_defaults=True, gc=False):
    t: float


class Sample(_Record):
    source: str
    action: Action
    point: list[float]
    spotted: bool = False
    """Whether it was searched for gestures as part of a continuous stream."""


class Gap(_Record):
    """A continuous source went away."""

    source: str


class Found(_Record):
    """A gesture was spotted in a continuous stream, and delivered at `t`."""

    source: str
    name: str
    confidence: float
    start: float
    end: float


class Enabled(_Record):
    """The game chose which gestures to look for, and their weights. `None` is all of them."""

    weights: dict[str, float] | None


class Turn(_Record):
    """A source's player has turned, or is mirrored, until the next of these."""

    source: str
    heading: float
    mirrored: bool


class Body(_Record):
    """Where a source's player stands, for the samples that follow. `None` ends that."""

    source: str
    place: list[float] | None
    heading: float


class Display(_Record):
    """The window, frame rate and pointer since the previous `Display` record."""

    window: tuple[int, int]
    """Its size in screen pixels. Points are in canvas pixels, and the canvas is scaled to fit."""
    frame_rate: float
    pointer: Literal["mouse", "touch", "camera"] | None
    """The pointer that was used last. The system reports a pen as a mouse or as touch."""


class Prompt(_Record):
    id: int
    gesture: str


class PromptEnd(_Record):
    prompt: int
    outcome: Literal["done", "given up", "asked again"]


class Stroke(_Record):
    """An attempt at a gesture, whatever came of it."""

    id: int
    source: str
    times: list[float]
    points: list[list[float]]
    drawn: bool
    """True between a press and a release; False for a stretch of a continuous stream."""
    intended: str | None
    """What the game's state says that the player meant, or `None` if it does not say."""
    prompt: int | None
    attempt: int | None
    """1 for the first stroke in answer to its prompt."""
    recognized: str | None
    """The result without the game's assist, with which the game may have accepted more."""
    confidence: float
    breaks: tuple[int, ...] = ()
    """The indices of `points` at which the pen came down again."""
    guided: bool = False
    """Whether dots showed the player where to draw."""

    @property
    def example(self) -> Example:
        parts = (np.split(np.array(each), self.breaks) for each in (self.points, self.times))
        return Example(*map(tuple, parts))


class Verdict(_Record):
    """The player chose to keep a stroke, or to try again."""

    stroke: int
    kept: bool


class End(_Record):
    finished: bool
    """False if the player left early."""


Record = (
    Sample
    | Gap
    | Found
    | Enabled
    | Turn
    | Body
    | Display
    | Prompt
    | PromptEnd
    | Stroke
    | Verdict
    | End
)
