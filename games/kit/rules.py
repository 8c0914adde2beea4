"""What every game's rules have in common: settings, requests for gestures, and their log."""

import random
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

import msgspec
import pygame
from pygame import Vector2

from tdg_games.kit.arcade import Campaign, Difficulty, Run
from tdg_runtime import GesturePack
from tdg_runtime.pygame import Report
from tdg_runtime.recording import Prompt, PromptEnd, Recorder, Stroke

SHORT_ROUND = 10  # gestures asked for
MOST_ATTEMPTS = 3  # failures after which Collect gives up on a request
Positive = Annotated[float, msgspec.Meta(gt=0, le=10_000)]


class Settings(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    mode: Literal["collect", "arcade"] = "collect"
    difficulty: Difficulty = "normal"
    samples: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 3
    """How often each gesture is asked for."""
    short: bool = False
    """Stop after ten gestures."""
    tutorial: bool = True
    assist: bool = True
    """Favour the gesture that is wanted, and after a miss show the rest of it as it is drawn."""
    already: tuple[str, ...] = ()
    """Gestures already collected before an interruption, which are not asked for again."""
    inflation: Annotated[float, msgspec.Meta(ge=0.1, le=10)] = 1.0
    matcher: Literal["jackknife", "penny-pincher"] = "jackknife"

    def length(self, gestures: int) -> int:
        """How many requests a round has."""
        whole = gestures * self.samples
        return (min(whole, SHORT_ROUND) if self.short else whole) - len(self.already)

    def check(self) -> None:
        """Raise if a file that the settings name is unusable."""


GameSettings = TypeVar("GameSettings", bound=Settings)


class Cue(NamedTuple):
    """Something that the player should see and hear."""

    kind: str
    place: Vector2
    words: str = ""


@dataclass(eq=False)
class Request:
    """One prompt for a gesture, and the attempts at it so far."""

    id: int
    gesture: str
    opened: float
    attempts: int = 0
    failures: int = 0


class Rules(Generic[GameSettings]):
    """The rules of one round.

    Subclasses override the methods from `step` to `hint`. Arcade's rules also set `campaign`.
    """

    continuous = False
    campaign: ClassVar[Campaign | None] = None

    def __init__(
        self, settings: GameSettings, pack: GesturePack, seed: int, recorder: Recorder
    ) -> None:
        self.settings, self.pack, self.recorder = settings, pack, recorder
        self.random = random.Random(seed)
        self.run = Run(self.campaign, pack, settings.difficulty) if self.campaign else None
        self.now = 0.0
        self.cues: list[Cue] = []
        self.camera = Vector2()
        self.drawing = False
        """Whether a gesture stroke is under way."""
        self.mid_drawing = False
        """True from a drawing's first press until it is judged, including between its strokes."""
        self.meant: Request | None = None
        """`current` as it was at that press. It is the stroke's label, whatever is recognised."""
        self.score = self.completed = self.first_tries = self.first_hits = 0
        self.deck = self._deal()
        self.total = len(self.deck)
        self._prompts = self._strokes = 0
        self._bag: list[str] = []

    def step(self, dt: float) -> None:
        """Advance the game by `dt` seconds."""

    def gesture(self, event: pygame.event.Event) -> None:
        """Take a `GESTURE` or `NO_GESTURE` event."""

    def claim(self, report: Report) -> bool:
        """Whether this press is a control, such as a route, and not the start of a gesture."""
        return False

    def point(self, report: Report, claimed: bool) -> None:
        """Take a report from any pointer. `claimed` is what `claim` answered at its press."""

    def let_go(self) -> None:
        """Forget the claimed pointers, whose release may never come."""

    def key(self, event: pygame.event.Event) -> None:
        """Take a key press or a turn of the mouse wheel."""

    @property
    def current(self) -> Request | None:
        """What a stroke that began now would be an attempt at."""
        return None

    @property
    def expected(self) -> set[str]:
        """The gestures that the assist should favour now."""
        request = self.meant if self.mid_drawing else self.current
        return {request.gesture} if request else set()

    @property
    def hint(self) -> str:
        return ""

    @property
    def learning(self) -> bool:
        """Whether the tutorial is still on. It ends with the first gesture."""
        return self.settings.tutorial and not self.completed

    @property
    def needs_guide(self) -> bool:
        """Whether to show guide dots.

        Not on first attempts after the tutorial, which are measured.
        """
        return self.learning or bool(self.meant and self.meant.failures)

    @property
    def done(self) -> bool:
        return self.run.outcome is not None if self.run else self.completed >= self.total

    @property
    def share(self) -> float:
        """How much of the round has been played."""
        return self.run.share if self.run else self.completed / self.total

    @property
    def accuracy(self) -> float:
        return self.first_hits / max(self.first_tries, 1)

    @property
    def rating(self) -> float | None:
        """From 0 to 1, for the stars on the results screen."""
        return self.accuracy

    def results(self) -> dict[str, str]:
        # With no button, other movement may have been taken for a first attempt.
        right = f"{'at least ' * self.continuous}{self.first_hits} of {self.first_tries}"
        found = {"Score": f"{self.score:,}", "Right first time": right}
        if run := self.run:
            reached = (
                "the end"
                if run.outcome == "won"
                else f"stage {run.number + 1} of {len(run.stages)}"
            )
            found |= {"Best combo": str(run.best_combo), "Reached": reached}
        return found

    def begin_drawing(self) -> None:
        if not self.mid_drawing:
            self.mid_drawing, self.meant = True, self.current

    def end_drawing(self) -> None:
        self.mid_drawing, self.meant = False, None

    def pick(self, count: int = 1) -> list[str]:
        """Draw gestures from a shuffled bag of the stage's, with no immediate repeat in one call."""
        names, picked = self.run.gestures if self.run else list(self.pack), list[str]()
        while len(picked) < count:
            self._bag = self._bag or self.random.sample(names, len(names))
            if [name := self._bag.pop()] != picked[-1:] or len(names) == 1:
                picked.append(name)
        return picked

    def earn(self, points: int, place: Vector2, kind: str = "success", words: str = "") -> None:
        """Add points, with a cue. In Arcade they are multiplied, and the combo grows."""
        if run := self.run:
            points, before = points * run.multiplier, run.multiplier
            run.extend_combo()
            if run.multiplier > before:
                self.cues.append(Cue("combo", place + Vector2(0, -40), f"combo x{run.multiplier}"))
        self.score += points
        self.cues.append(Cue(kind, Vector2(place), words or f"+{points}"))

    def ask(self, gesture: str) -> Request:
        self._prompts += 1
        self.recorder.write(Prompt(self.now, self._prompts, gesture))
        return Request(self._prompts, gesture, self.now)

    def settle(self, request: Request, success: bool, again: bool = False) -> None:
        """Record a request's outcome. With `again`, its gesture goes back in the deck."""
        if again:
            self.deck.append(request.gesture)
        outcome: Any = "asked again" if again else "done" if success else "given up"
        self.recorder.write(PromptEnd(self.now, request.id, outcome))

    def log(self, event: Any, request: Request | None, prompt: Request | None = None) -> int:
        """Record a stroke as an attempt at `request`, or with `None` as of unknown intent.

        The result without the assist is the one recorded and counted; `Round` puts it in
        `event.plain`. `prompt` is the open request, for a stroke not known to answer it. Returns
        the stroke's id.
        """
        name, confidence = getattr(event, "plain", (event.name, event.confidence))
        guided, prompt = getattr(event, "guided", False), request or prompt
        self._strokes += 1
        if request:
            request.attempts += 1
            counts = request.attempts == 1 and not guided
            self.first_tries += counts
            self.first_hits += counts and name == request.gesture
        stroke = Stroke(
            self.now,
            self._strokes,
            event.source,
            event.times.tolist(),
            event.points.tolist(),
            not self.continuous,
            intended=request.gesture if request else None,
            prompt=prompt.id if prompt else None,
            attempt=request.attempts if request else None,
            recognized=name or None,
            confidence=confidence,
            breaks=event.breaks,
            guided=guided,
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
        request.failures += 1
        if self.run:
            self.run.combo = 0
        near = event.nearest == request.gesture and event.confidence > 0.05
        other = f"that was {event.name.replace('_', ' ')}" if event.name else "fizzle"
        self.cues.append(
            Cue(
                "near miss" if near else "miss",
                self.camera + event.center,
                "so close" if near else other,
            )
        )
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
