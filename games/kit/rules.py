"""What every game's rules have in common: settings, requests for gestures, and their log."""

import random
from dataclasses import dataclass
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

import msgspec
import pygame
from pygame import Vector2

from tdg_runtime import GesturePack
from tdg_runtime.pygame import Report
from tdg_runtime.recording import Prompt, PromptEnd, Recorder, Stroke

SHORT_ROUND = 10  # gestures asked for
MOST_ATTEMPTS = 3
Positive = Annotated[float, msgspec.Meta(gt=0, le=10_000)]


class Settings(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    samples: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 3
    """How often each gesture is asked for."""
    short: bool = False
    """Stop after ten gestures."""
    tutorial: bool = True
    assist: bool = True
    """Favour the gestures that are wanted, and show the rest of one that is under way."""
    already: tuple[str, ...] = ()
    """What was asked for before an interruption, and is not asked for again."""
    inflation: Annotated[float, msgspec.Meta(ge=0.1, le=10)] = 1.0

    def length(self, gestures: int) -> int:
        """How many requests a round has."""
        whole = gestures * self.samples
        return (min(whole, SHORT_ROUND) if self.short else whole) - len(self.already)


GameSettings = TypeVar("GameSettings", bound=Settings)


class Cue(NamedTuple):
    """Something that the player should see and hear."""

    kind: str
    place: Vector2
    words: str = ""


@dataclass(eq=False)
class Request:
    """One asking for a gesture."""

    id: int
    gesture: str
    opened: float
    attempts: int = 0


class Rules(Generic[GameSettings]):
    """One round. Subclasses override the methods from `step` to `key`."""

    continuous = False

    def __init__(
        self, settings: GameSettings, pack: GesturePack, seed: int, recorder: Recorder
    ) -> None:
        self.settings, self.pack, self.recorder = settings, pack, recorder
        self.random = random.Random(seed)
        self.now = 0.0
        self.cues: list[Cue] = []
        self.camera = Vector2()
        self.drawing = False
        """Whether a gesture stroke is under way."""
        self.score = self.completed = self.first_tries = self.first_hits = 0
        self.deck = self._deal()
        self.total = len(self.deck)
        self._prompts = self._strokes = 0

    def step(self, dt: float) -> None:
        """Move the world on."""

    def gesture(self, event: pygame.event.Event) -> None:
        """Take a `GESTURE` or `NO_GESTURE` event."""

    def claim(self, report: Report) -> bool:
        """Whether this press is a control, such as a route, and not the start of a gesture."""
        return False

    def point(self, report: Report, claimed: bool) -> None:
        """Follow any pointer."""

    def let_go(self) -> None:
        """Forget the claimed pointers, whose release may never come."""

    def key(self, event: pygame.event.Event) -> None:
        """Take a key press or a turn of the mouse wheel."""

    @property
    def expected(self) -> set[str]:
        """The gestures that would do some good now."""
        return set()

    @property
    def hint(self) -> str:
        return ""

    @property
    def learning(self) -> bool:
        """Whether the tutorial is still on. It ends with the first gesture."""
        return self.settings.tutorial and not self.completed

    @property
    def done(self) -> bool:
        return self.completed >= self.total

    @property
    def accuracy(self) -> float:
        return self.first_hits / max(self.first_tries, 1)

    @property
    def rating(self) -> float | None:
        """From 0 to 1, for the stars on the results screen."""
        return self.accuracy

    def results(self) -> dict[str, str]:
        return {
            "Score": f"{self.score:,}",
            "Right first time": f"{self.first_hits} of {self.first_tries}",
        }

    def ask(self, gesture: str) -> Request:
        self._prompts += 1
        self.recorder.write(Prompt(self.now, self._prompts, gesture))
        return Request(self._prompts, gesture, self.now)

    def settle(self, request: Request, success: bool) -> None:
        self.recorder.write(PromptEnd(self.now, request.id, "done" if success else "given up"))

    def log(self, event: Any, request: Request | None) -> int:
        """Record a stroke as an attempt at `request`, or with `None` as of unknown intent."""
        self._strokes += 1
        if request:
            request.attempts += 1
            self.first_tries += request.attempts == 1
            self.first_hits += request.attempts == 1 and event.name == request.gesture
        stroke = Stroke(
            self.now,
            self._strokes,
            event.source,
            event.times.tolist(),
            event.points.tolist(),
            not self.continuous,
            intended=request.gesture if request else None,
            prompt=request.id if request else None,
            attempt=request.attempts if request else None,
            recognized=event.name or None,
            confidence=event.confidence,
            breaks=event.breaks,
        )
        self.recorder.write(stroke)
        return self._strokes

    def judge(self, event: pygame.event.Event, request: Request | None) -> bool:
        """Log a stroke, cue its failure if it failed, and say whether it was what `request` asked.

        A tap is logged with no intent, so that it costs no attempt.
        """
        if not event.nearest:
            self.log(event, None)
            return False
        self.log(event, request)
        if request is None or event.name == request.gesture:
            return request is not None
        near = event.nearest == request.gesture and event.confidence > 0.05
        words = (
            "so close"
            if near
            else f"that was {event.name.replace('_', ' ')}"
            if event.name
            else "fizzle"
        )
        self.cues.append(Cue("near miss" if near else "miss", self.camera + event.center, words))
        return False

    def _deal(self) -> list[str]:
        """Each gesture `samples` times, in shuffled rounds, so that leaving early stays balanced."""
        names = self.pack.names
        deck = [
            name
            for _ in range(self.settings.samples)
            for name in self.random.sample(names, len(names))
        ]
        left = self.settings.length(len(names))
        for name in self.settings.already:
            if name in deck:
                deck.remove(name)
        return deck[:left]
